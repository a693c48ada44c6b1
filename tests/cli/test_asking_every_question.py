"""The script that judges a first run on a new system fails on planted runs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from command import BRIEF, ROOT, SAMPLE, THREADLAT, run

QUESTIONS = ("overview", "map", "gate", "busy", "pool", "frames", "locks", "stalls")


def judged(planted):
    """Every other question gets a file that is sound."""
    for question in QUESTIONS:
        shutil.copy(planted if question == "locks" else SAMPLE, f"{question}.threadlat")
    script = [sys.executable, ROOT / "tools/ask_every_question.py", ".", THREADLAT]
    done = subprocess.run(script, capture_output=True, text=True, timeout=300)
    assert done.returncode == (1 if "FAILED" in done.stderr else 0), done.stderr
    return done.stderr


def test_a_question_with_no_answer_fails_and_its_card_is_kept():
    run("--batch", "--scenario", "locks", "--repeat", "1", *BRIEF, "--save", "planted")
    assert "FAILED locks: there is no answer" in judged("planted")
    assert "There is no answer" in Path("locks.md").read_text()


@pytest.mark.parametrize(
    ("kernel", "plain", "fails"), [("Windows NT", 400, True), ("Windows NT", 9000, False), ("Linux", 400, False)]
)
def test_a_plain_sleep_must_be_the_later_on_windows(kernel, plain, fails):
    rows = [f"timer.sleep,latency,{kernel},{plain}", f"timer.precise,latency,{kernel},500"]
    Path("planted").write_text("\n".join(["test,metric,kernel,p50_ns", *rows]))
    assert ("no later than a precise one" in judged("planted")) == fails


def test_a_spinner_may_not_be_slower_than_a_sleeper():
    rows = ["wake.spin,latency,near,100000,9000", "wake.address-wait,latency,near,100000,3000"]
    Path("planted").write_text("\n".join(["test,metric,placement,gap_ns,p50_ns", *rows]))
    assert "slower than a sleeper" in judged("planted")
