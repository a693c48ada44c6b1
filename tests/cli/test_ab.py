"""Two sides that take turns."""

import json
import os
import signal
import time
from pathlib import Path

import pytest
from command import BIN, BRIEF, CPUS, EMULATED, THREADLAT, in_little_memory, is_gone, run, start, two_cpus
from planted import disturber

PREPARE = ["--base-prepare", "echo base >> log", "--new-prepare", "echo new >> log"]
SAVE = ["--save-base", "base.threadlat", "--save-new", "new.threadlat"]


def headers(name):
    return [record for record in map(json.loads, Path(name).read_text().splitlines()) if record["type"] == "run"]


def log():
    return Path("log").read_text().split()


def script(name, text):
    Path(name).write_text(f"#!/bin/sh\n{text}\n")
    Path(name).chmod(0o755)
    return name


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_like_sides_say_what_could_be_shown_and_their_files_compare_the_same():
    found = run("ab", *BRIEF, "--repeat", "6", "--json", *SAVE).stdout
    assert found == run("compare", "base.threadlat", "new.threadlat", "--json").stdout
    assert [header["turn"]["pair"] for header in headers("new.threadlat")] == list(range(6))
    comparison = json.loads(found)
    if comparison["rows"][0]["ratio_low"] is not None:  # Which a busy machine can prevent.
        assert "sensitivity" in [finding["code"] for finding in comparison["findings"]]


def test_the_order_is_random_and_balanced_and_no_file_holds_a_command():
    wraps = ["--base-wrap", "echo base >> log; env", "--new-wrap", "echo new >> log; nice -n 3"]
    run("ab", *BRIEF, "--repeat", "48", *wraps, *SAVE)
    leaders = log()[::2]
    assert all({first, second} == {"base", "new"} for first, second in zip(leaders, log()[1::2], strict=True))
    assert {tuple(leaders[at : at + 2]) for at in range(0, 48, 2)} == {("base", "new"), ("new", "base")}
    assert int(headers("new.threadlat")[0]["machine"]["nice"]) == os.nice(0) + 3
    assert "echo" not in Path("new.threadlat").read_text()


def test_each_side_is_measured_after_its_prepare_and_the_base_is_prepared_last():
    wraps = ["--base-wrap", "tail -1 log | grep -q base &&", "--new-wrap", "tail -1 log | grep -q new &&"]
    run("ab", *BRIEF, "--duration", "1s", *PREPARE, *wraps)
    assert log()[-1] == "base"


def test_a_prepare_that_fails_ends_the_run_with_its_message_and_loses_nothing():
    failing = "echo new >> log; test $(grep -c new log) -lt 2 || { echo no such governor; exit 7; }"
    done = run("ab", *BRIEF, "--base-prepare", "echo base >> log", "--new-prepare", failing, *SAVE, code=1)
    assert "--new-prepare ended with exit code 7: no such governor" in " ".join(done.stderr.split())
    assert log()[-1] == "base"
    run("compare", "base.threadlat", "new.threadlat")


@pytest.mark.parametrize("is_interrupted", [True, False])
def test_a_prepare_that_hangs_is_ended_with_all_that_it_started(is_interrupted):
    hanging = "sleep 600 & echo $! > pid.part; mv pid.part pid; wait"
    process = start("ab", *BRIEF, "--base-prepare", "echo base >> log", "--new-prepare", hanging)
    wait_for(Path("pid").exists)
    if is_interrupted:
        process.send_signal(signal.SIGINT)
    errors = process.communicate(timeout=90)[1]
    assert process.returncode == (130 if is_interrupted else 1)
    assert is_interrupted or "had not ended after 30 s" in errors
    assert log()[-1] == "base"
    wait_for(lambda: is_gone(int(Path("pid").read_text())))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGQUIT])
def test_after_a_signal_the_files_are_saved_and_the_base_is_prepared(number):
    process = start("ab", *BRIEF, *PREPARE, *SAVE)
    wait_for(lambda: Path("log").exists() and len(log()) > 5)
    process.send_signal(number)
    process.communicate(timeout=60)
    assert (process.returncode, log()[-1]) == (128 + number, "base")
    run("compare", "base.threadlat", "new.threadlat")


def test_what_a_prepare_leaves_running_is_neither_awaited_nor_ended():
    run("ab", *BRIEF, "--repeat", "1", "--base-prepare", "true", "--new-prepare", "sleep 60 & echo $! > pid")
    pid = int(Path("pid").read_text())
    assert not is_gone(pid)
    os.kill(pid, signal.SIGKILL)


def test_what_a_prepare_leaves_running_may_go_on_printing():
    talker = "(while [ ! -e end ]; do echo more || exit; sleep 0.01; done; touch survived) &"
    run("ab", *BRIEF, "--repeat", "1", "--base-prepare", "true", "--new-prepare", talker)
    time.sleep(0.1)
    Path("end").touch()
    wait_for(Path("survived").exists)


def test_only_the_end_of_a_prepares_output_is_kept_and_it_has_the_default_signals():
    flood = "while :; do echo; done | head -1; head -c 50000000 /dev/zero; test -p /dev/stdout && echo piped; exit 3"
    done = run("ab", *BRIEF, "--base-prepare", "true", "--new-prepare", flood, code=1)
    assert "piped" in done.stderr and len(done.stderr) < 10_000


@in_little_memory
@pytest.mark.parametrize("flood", ["yes", "yes {", "cat /dev/zero"])
def test_a_wrap_that_floods_its_output_is_refused_and_loses_nothing(flood):
    wrap = f"if [ -e ran ]; then timeout 3 {flood}; exit; fi; touch ran;"
    done = run("ab", *BRIEF, "--new-wrap", wrap, *SAVE, code=1, limits=["--as=1000000000"])
    assert "writes to its standard output" in " ".join(done.stderr.split())
    run("compare", "base.threadlat", "new.threadlat")


def test_a_wrap_has_time_to_clean_up():
    wrap = script("wrap", '"$@"; sleep 0.1; echo cleaned >> log')
    run("ab", *BRIEF, "--repeat", "2", "--new-wrap", f"./{wrap}", "--markdown", "card.md")
    assert log() == ["cleaned", "cleaned"]
    assert Path("card.md").read_text().startswith("## ")


@two_cpus
def test_a_wrap_that_chooses_other_cpus_is_refused():
    said = " ".join(run("ab", *BRIEF, "--new-wrap", f"taskset -c {CPUS[0]}", code=2).stderr.split())
    assert "--cpus" in said and "compare" in said
    run("ab", *BRIEF, "--repeat", "1", "--cpus", str(CPUS[0]), "--new-wrap", f"taskset -c {CPUS[0]}")


@pytest.mark.parametrize("wrap", ["./crash", "exec ./crash"])
def test_a_worker_that_crashes_at_once_is_said_to_have_crashed(wrap):
    script("crash", "kill -SEGV $$")
    said = " ".join(run("ab", *BRIEF, "--new-wrap", wrap, code=1).stderr.split())
    assert "crash, by signal 11" in said and "standard output" not in said


@pytest.mark.skipif(EMULATED, reason="an emulator hides the programs' names")
@pytest.mark.parametrize("command", [["ab", "--save-new"], ["--batch", "--scenario", "gate", "--save"]])
def test_a_disturbed_slice_is_kept_and_the_busy_program_is_named(command):
    options = ["--tests", "contention.atomic-add", "--threads", "1", "--time", "100ms", "--cpus", str(CPUS[0])]
    with disturber("neighbour", CPUS[0], busy=1, period=1):
        run(*command, "new.threadlat", *options, "--repeat", "2")
    text = Path("new.threadlat").read_text()
    assert "shared-cpu" in text and "repeated-slices" not in text
    assert '"busy_program"' in text


def test_bad_usage_is_refused_before_any_command_runs():
    run("ab", "--new-prepare", "touch ran", code=2)
    for bad in (["--duration", "soon"], ["--tests", "nothing"], ["--fail-above", "0.1"], ["--save-new", "-", "--json"]):
        run("ab", *PREPARE, *bad, code=2)
    run("ab", *PREPARE, "--csv", "no/such/folder.csv", code=1)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("wrap", ["no-such-program", "echo hello;"])
def test_a_wrap_that_does_not_start_the_worker_is_named(wrap):
    assert "--new-wrap" in run("ab", *BRIEF, "--new-wrap", wrap, code=1).stderr


def test_a_base_program_that_would_measure_another_plan_is_refused_with_the_difference():
    run("ab", *BRIEF, "--repeat", "2", "--base-program", script("same", f'exec "{THREADLAT}" "$@"'))
    other = script("other", f'"{THREADLAT}" "$@" | sed s/\\"threads\\":1/\\"threads\\":3/')
    said = " ".join(run("ab", *BRIEF, "--base-program", other, code=2).stderr.split())
    assert "lacks contention.atomic-add op (1 thread); it adds contention.atomic-add op (3 threads)" in said
    assert "measured nothing" in run("ab", *BRIEF, "--base-program", "/bin/true", code=2).stderr


def test_a_worker_with_another_plan_is_refused():
    wrap = script("wrap", """sed -u 's/"time":"5ms"/"time":"6ms"/' | "$@" """)
    assert "another plan" in " ".join(run("ab", *BRIEF, "--new-wrap", f"./{wrap}", code=1).stderr.split())


@pytest.mark.skipif(EMULATED or bool(os.environ.get("THREADLAT_SANITIZE")), reason="preloads a library")
def test_a_planted_delay_is_a_regression():
    wrap = f"env LD_PRELOAD={BIN / 'threadlat_planted_change.so'} PLANT_SLACK_NS=50000000"
    options = ["--tests", "timer.sleep", "--samples", "7", "--repeat", "12", "--fail-above", "10%"]
    assert "timer.sleep" in run("ab", *options, "--new-wrap", wrap, code=3).stdout
