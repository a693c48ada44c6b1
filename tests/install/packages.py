"""What the package tests share."""

import subprocess
from pathlib import Path

from outputs import rows

ROOT = Path(__file__).resolve().parents[2]
DIST = ROOT / "build/dist"
MAIN_JOB = ["--batch", "--time", "30ms", "--quiet"]
SUITES = {"thread", "wake", "contention", "c2c"}


def run(*args, code=0, **options):
    done = subprocess.run(args, capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def suites_measured(text):
    return {row["test"].split(".")[0] for row in rows(text) if row["samples"]}
