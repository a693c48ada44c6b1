"""Installs the build to a scratch prefix, and uses it as someone with a lock of their own would."""

import csv
import io
import os
import shutil
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
needs_two_cpus = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two CPUs")


def run(*words, code=0, **options):
    done = subprocess.run(words, capture_output=True, text=True, timeout=300, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done


def measure(program, tests, *options, code=0):
    done = run(program, "--batch", "--tests", tests, "--csv", "-", *options, code=code)
    return {(row["test"], row["metric"]): row for row in csv.DictReader(io.StringIO(done.stdout))}


def build_example(folder, prefix, *options, main=None):
    shutil.copytree(SOURCE / "examples/own-lock", folder / "source")
    if main:
        shutil.copy(main, folder / "source/main.cpp")
    run("cmake", "-S", folder / "source", "-B", folder / "build", f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    run("cmake", "--build", folder / "build")
    return folder / "build/my-bench"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """Moved after it is installed, so that no path of the build or of the first place can help."""
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", os.environ["THREADLAT_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def example(tmp_path_factory, prefix):
    return build_example(tmp_path_factory.mktemp("example"), prefix)


@pytest.fixture(scope="module")
def others(tmp_path_factory, prefix):
    return build_example(tmp_path_factory.mktemp("others"), prefix, main=SOURCE / "tests/library/other_locks.cpp")


def test_the_package_is_one_header_and_needs_no_qt(prefix, example):
    assert [path.name for path in (prefix / "include").rglob("*") if path.is_file()] == ["threadlat.h"]
    assert "Qt" not in run("ldd", example).stdout


def test_the_example_is_measured_and_the_stock_program_shows_compares_and_plots_it(prefix, example, tmp_path):
    saved, picture, stock = tmp_path / "mine.threadlat", tmp_path / "mine.svg", prefix / "bin/threadlat"
    tests = "contention.my-lock,contention.spin,timer.sleep"
    rows = measure(example, tests, "--time", "50ms", "--repeat", "2", "--save", saved)
    assert float(rows["contention.my-lock", "op"]["p50_ns"]) > 0
    assert rows["contention.my-lock", "op"]["reason"] != "unoptimised"
    assert ("contention.my-lock", "wait") in rows
    assert '"format":2' in saved.read_text()

    shown = run(stock, "show", saved).stdout
    assert shown.index("Contention") < shown.rindex("my-lock") < shown.index("Timers")
    assert "contention.my-lock op" in run(stock, "compare", saved, saved, "--tests", "contention.my-lock").stdout
    for program, options in ((stock, []), (stock, ["--tests", "*my-lock"]), (example, [])):
        run(program, "plot", saved, "-o", picture, *options)
        assert "my-lock" in picture.read_text()
        picture.unlink()


@needs_two_cpus
def test_a_lock_that_does_not_exclude_fails(others):
    rows = measure(others, "contention.open", "--threads", "2", "--time", "200ms", code=5)
    assert {(row["status"], row["reason"]) for row in rows.values()} == {("failed", "lost-updates")}


def test_a_deadlock_is_ended_and_the_run_goes_on(others):
    rows = measure(others, "contention.stuck,contention.copy", "--threads", "1", "--time", "20ms", code=5)
    assert rows["contention.stuck", "op"]["reason"] == "timeout"
    assert float(rows["contention.copy", "op"]["p50_ns"]) > 0


@needs_two_cpus
def test_a_fair_lock_shows_its_convoy_without_being_declared_fair(others):
    cpus = ",".join(map(str, sorted(os.sched_getaffinity(0))[:2]))
    rows = measure(others, "contention.ticket", "--threads", "4", "--cpus", cpus)
    assert float(rows["contention.ticket", "op"]["mean_ns"]) > 100_000


@pytest.mark.parametrize("name", ["", "My Lock", "a,b", "x" * 41, "spin", "open"])
def test_a_bad_or_repeated_name_is_refused(others, name):
    message = run(others, "--list", code=1, env={**os.environ, "LOCK_NAME": name}).stderr
    assert f"contention.{name}" in message
    assert ("two tests" if name in ("spin", "open") else "bad name") in message


def test_a_description_stays_on_its_line(others):
    assert all("." in line.split()[0] for line in run(others, "--list").stdout.splitlines())
    assert "Two\ufffdlines." in run(others, "--list").stdout


def test_a_build_without_optimisation_is_flagged(prefix, tmp_path):
    program = build_example(tmp_path, prefix, "-DCMAKE_BUILD_TYPE=Debug")
    row = measure(program, "contention.my-lock", "--threads", "1", "--time", "50ms")["contention.my-lock", "op"]
    assert row["status"] == "suspect"
    assert row["reason"] in ("unoptimised", "shared-cpu")


def test_ab_sets_two_builds_of_the_example_against_each_other(tmp_path, prefix, example):
    slower = tmp_path / "main.cpp"
    source = (SOURCE / "examples/own-lock/my_lock.h").read_text()
    delay = "void unlock() { for (volatile int i = 0; i < 300;) { i = i + 1; }"
    assert source.count("void unlock() {") == 1
    main = (SOURCE / "examples/own-lock/main.cpp").read_text()
    slower.write_text(main.replace('#include "my_lock.h"', source.replace("void unlock() {", delay)))
    changed = build_example(tmp_path, prefix, main=slower)
    options = ["--tests", "contention.my-lock", "--threads", "1", "--time", "5ms", "--repeat", "16"]
    done = run(changed, "ab", "--base-program", example, *options, "--fail-above", "10%", code=3)
    assert "contention.my-lock op (1 thread)" in done.stdout
