"""Runs beside other programs, and runs that are paused."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from command import CPUS, children_of, measure, run, start, two_cpus
from load import load_on
from outputs import rows, wait_for_a_slice

PAIR = ["--cpus", ",".join(map(str, CPUS[:2]))]


def shown(path):
    found = json.loads(run("show", path, "--json").stdout)
    return found["results"], [warning["code"] for warning in found["warnings"]]


def test_a_shared_cpu_is_measured_again_and_then_flagged():
    one_thread = ["--tests", "contention.atomic-add", "--threads", "1", "--cpus", str(CPUS[0])]
    with load_on(CPUS[:1]):
        done = run("--batch", *one_thread, "--time", "1500ms", "--save", "a")
    results, warnings = shown("a")
    assert (results[0]["reason"], results[0]["level"]) == ("shared-cpu", None)
    assert {"other-load", "repeated-slices"} <= set(warnings)
    assert "Repeated 2 short measurements" in done.stderr


@two_cpus
def test_every_suite_notices_a_program_on_its_second_cpu():
    tests = "thread.native,wake.address-wait,contention.ticket-blocking,contention.std-mutex,queue.one-lock,io"
    with load_on([CPUS[1]] * 2):
        found = measure("--tests", tests, "--threads", "2,4", "--clients", "4", "--time", "400ms", *PAIR)
    assert len(found) == 19
    assert [row for row in found if row["samples"] and row["reason"] != "shared-cpu"] == []


def test_a_timer_keeps_its_disturbance():
    with load_on(CPUS[:1]):
        run("--batch", "--tests", "timer.jitter", "--cpus", str(CPUS[0]), "--time", "300ms", "--save", "a")
    results, warnings = shown("a")
    assert results[0]["reason"] != "shared-cpu" and "repeated-slices" not in warnings
    assert results[0]["max_ns"] > 500_000


def assert_pause_is_in_no_row(hold, release, seconds):
    process = start("--batch", "--tests", "timer.sleep", "--time", "2s", "--save", "a")
    wait_for_a_slice("a.part")
    time.sleep(0.07)  # The file is written in a rest. This is the middle of a slice.
    both = [process.pid, *children_of(process.pid)]
    try:
        hold(both)
        time.sleep(seconds)
    finally:
        release(both)
        process.communicate(timeout=120)
    assert process.returncode == 0
    results, warnings = shown("a")
    assert results[0]["status"] == "ok" and results[0]["max_ns"] < 0.9e9 * seconds
    assert warnings.count("paused") == 1


def sender_of(number):
    return lambda pids: [os.kill(pid, number) for pid in pids]


@pytest.mark.parametrize("seconds", [1.5, 12])
def test_a_stopped_run_goes_on(seconds):
    assert_pause_is_in_no_row(sender_of(signal.SIGSTOP), sender_of(signal.SIGCONT), seconds)


def test_a_frozen_run_goes_on():
    version_1 = Path("/sys/fs/cgroup/freezer").is_dir()
    group = Path("/sys/fs/cgroup", "freezer" if version_1 else "", f"threadlat-test-{os.getpid()}")
    switch, on, off = ("freezer.state", "FROZEN", "THAWED") if version_1 else ("cgroup.freeze", "1", "0")

    def freeze(pids):
        for pid in pids:
            (group / "cgroup.procs").write_text(str(pid))
        (group / switch).write_text(on)

    try:
        group.mkdir()
    except OSError:
        pytest.skip("cannot create a control group")
    try:
        assert_pause_is_in_no_row(freeze, lambda _: (group / switch).write_text(off), 2)
    finally:
        group.rmdir()


@two_cpus
@pytest.mark.parametrize("budget", [["--time", "200ms"], ["--samples", "2", "--time", "200ms"]])
def test_a_starved_thread_is_among_the_waits(budget):
    tests = "contention.std-mutex,contention.three-state"
    found = measure("--tests", tests, "--hold", "10ms", "--threads", "2", "--repeat", "3", *budget, *PAIR)
    longest = [float(row["max_ns"]) for row in found if row["metric"] == "wait" and row["samples"]]
    assert longest and min(longest) > 3e6


def test_a_system_call_for_each_unlock_is_never_another_level():
    found = measure("--tests", "*wake-all", "--threads", "1", "--time", "24ms", "--repeat", "5")
    assert {row["level"] for row in found if row["metric"] == "op"} <= {"3", ""}


def test_a_csv_of_repeats_shows_the_maximum():
    maxima = [90_000, 3_990_000, 94_000]
    lines = [f"{number},wake.pipe,latency,5000,{ns}" for number, ns in enumerate(maxima, 1)]
    Path("a.csv").write_text("\n".join(["run,test,metric,p50_ns,max_ns", *lines]))
    assert "3.99 ms" in run("show", "a.csv").stdout
    assert [float(row["max_ns"]) for row in rows(run("show", "a.csv", "--csv", "-").stdout)] == maxima
