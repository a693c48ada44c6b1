"""Load, priority, work outside a lock, stalls and the scenarios, through the command."""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from command import CPUS, EMULATED, children_of, is_gone, measure, run, start, two_cpus
from outputs import rows, wait_for, wait_for_a_slice
from planted import disturber

PR_CAPBSET_DROP, CAP_SYS_NICE = 24, 23


def findings(path):
    return {found["code"]: found["text"] for found in json.loads(run("show", path, "--json").stdout)["findings"]}


def header_of(path):
    return json.loads(Path(path).read_text().splitlines()[0])


def test_a_sweep_at_its_default_leaves_the_key_as_it_was():
    brief = ["--batch", "--tests", "contention.spin,timer.stalls", "--threads", "1", "--time", "20ms"]
    run(*brief, "--load", "none", "--think", "0", "--priority", "normal", "--save", "one.threadlat")
    run(*brief, "--think", "0,2us", "--save", "two.threadlat", "--csv", "two.csv", "--raw", "raw.csv")
    assert [header_of(name)["format"] for name in ("one.threadlat", "two.threadlat")] == [2, 2]
    assert {"scheduling_policy", "nice", "preemption", "timer_slack", "preloaded_library"} <= set(
        header_of("one.threadlat")["machine"]
    )
    assert sorted(row["think_ns"] for row in rows(Path("two.csv").read_text()) if row["metric"] == "op") == ["", "2000"]
    assert run("show", "two.threadlat", "--csv", "-").stdout == Path("two.csv").read_text()
    assert Path("raw.csv").read_text().splitlines()[0].endswith(",hold_ns,value_ns,load,priority,think_ns")
    compared = run("compare", "two.csv", "two.threadlat", "--csv", "-").stdout
    assert compared.splitlines()[0].endswith(",think_ns,stat,base_left_out,new_left_out")
    locks = [row for row in rows(compared) if row["test"] == "contention.spin" and row["stat"] != "p99"]
    assert len(locks) == 4 and all(row["ratio"] for row in locks)


@two_cpus
def test_our_own_load_is_not_blamed():
    selection = ["--tests", "thread.pool,wake.pipe,fanout.tree,contention.atomic-add,timer.sleep", "--threads", "1"]
    found = measure(*selection, "--cpus", f"{CPUS[0]},{CPUS[1]}", "--load", "cpu,memory", "--time", "150ms")
    assert {row["load"] for row in found} == {"cpu", "memory"}
    assert all(row["samples"] and row["reason"] != "shared-cpu" and not row["level"] for row in found)


def test_no_load_outlives_a_killed_command():
    process = start("--batch", "--tests", "timer.sleep", "--load", "cpu", "--time", "60s", "--save", "a.threadlat")
    wait_for_a_slice("a.threadlat.part")
    worker = children_of(process.pid)[0]
    process.kill()
    process.communicate(timeout=60)
    wait_for(lambda: is_gone(worker))
    assert rows(run("show", "a.threadlat.part", "--csv", "-").stdout)[0]["load"] == "cpu"


def test_without_permission_a_realtime_row_is_skipped_with_the_remedy():
    def give_up_the_right():
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_SYS_NICE, 0, 0, 0)

    options = ["--tests", "timer.sleep", "--priority", "normal,realtime", "--samples", "10"]
    found = {row["priority"]: row for row in measure(*options, limits=["--rtprio=0"], preexec_fn=give_up_the_right)}
    assert found[""]["samples"] == "10"
    assert (found["realtime"]["status"], found["realtime"]["reason"]) == ("skipped", "no-permission")
    assert "rtprio" in found["realtime"]["note"]


@pytest.mark.skipif(EMULATED, reason="the emulator keeps limits to itself")
def test_only_the_measuring_thread_is_realtime_and_its_spinning_is_limited():
    if subprocess.run(["chrt", "-f", "1", "true"], stderr=subprocess.DEVNULL).returncode:
        pytest.skip("no permission for real-time priority")
    process = start("--batch", "--tests", "timer.sleep", "--priority", "realtime", "--load", "cpu", "--time", "60s")
    try:
        worker = wait_for(lambda: children_of(process.pid))[0]

        def realtime_threads():
            try:
                return [task for task in os.listdir(f"/proc/{worker}/task") if os.sched_getscheduler(int(task))]
            except ProcessLookupError:
                return []

        assert len(wait_for(realtime_threads)) == 1
        limits = Path(f"/proc/{worker}/limits").read_text().splitlines()
        assert next(line for line in limits if "realtime timeout" in line).split()[3:5] == ["1000000"] * 2
    finally:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert process.returncode == 130


@two_cpus
def test_a_planted_program_shows_as_preempted_stalls_on_its_cpu_at_its_time():
    began = time.monotonic()
    options = ["--scenario", "stalls", "--time", "4s", "--cpus", f"{CPUS[0]},{CPUS[1]}"]
    process = start("--batch", *options, "--stalls", "s.csv", "--save", "a.threadlat")
    wait_for_a_slice("a.threadlat.part")
    spin = "import time\nend = time.monotonic() + 0.5\nwhile time.monotonic() < end: pass"
    subprocess.run(["taskset", "-c", str(CPUS[1]), sys.executable, "-c", spin], check=True)
    ended_ns = (time.monotonic() - began) * 1e9
    assert "not quiet" in process.communicate(timeout=120)[0]
    assert Path("s.csv").read_text().startswith("run,cpu,at_ns,length_ns,cause,culprit,threshold_ns\n")
    stalls = [
        row for row in rows(Path("s.csv").read_text()) if (row["cpu"], row["cause"]) == (str(CPUS[1]), "preempted")
    ]
    assert sum(int(row["length_ns"]) for row in stalls if 0.5e9 < int(row["at_ns"]) < ended_ns) > 100e6
    assert run("show", "a.threadlat", "--stalls", "-").stdout == Path("s.csv").read_text()
    assert "cpu-not-quiet" in findings("a.threadlat")


@two_cpus
@pytest.mark.skipif(EMULATED, reason="the emulator keeps other processes' clocks to itself")
def test_a_planted_program_is_named_with_its_period_and_stopping_it_is_a_sure_improvement():
    watch = ["--batch", "--scenario", "stalls", "--cpus", str(CPUS[1]), "--time", "4s"]
    with disturber("=a) b,\x1b[1m", CPUS[1], busy=0.002, period=0.035):
        printed = run(*watch, "--save", "with", "--stalls", "s.csv").stdout
    name = "=a) b,\ufffd[1m"
    data = json.loads(run("show", "with", "--json").stdout)["findings"][0]["data"]
    assert (data["cpu"], data["cause"], data["culprit"]) == (CPUS[1], "preempted", name)
    assert data["period_ns"] == pytest.approx(35e6, rel=0.05)
    assert name in printed and "\x1b" not in printed
    assert "'" + name in {row["culprit"] for row in rows(Path("s.csv").read_text())}
    assert "python" not in Path("with").read_text()
    run(*watch, "--save", "without")
    compared = {row["metric"]: row["verdict"] for row in rows(run("compare", "with", "without", "--csv", "-").stdout)}
    assert compared["lost-to-programs"] == "faster"
    run("compare", "without", "with", "--fail-above", "10%", code=3)


@two_cpus
def test_the_halves_of_the_cores_are_watched_one_after_the_other():
    run("--batch", "--scenario", "stalls", "--time", "1s", "--save", "a")
    logs = [record for record in map(json.loads, Path("a").read_text().splitlines()) if record["type"] == "stalls"]
    first, last = ([log for log in logs if log["cpu_a"] == end["cpu_a"]] for end in (logs[0], logs[-1]))
    assert {log["cpu_a"] for log in logs} == set(CPUS)
    assert first[-1]["until_ns"] < last[0]["from_ns"] or len(header_of("a")["topology"]["core"]) == 1


@two_cpus
def test_a_watch_whose_worker_is_killed_fails():
    process = start(
        "--batch", "--tests", "timer.stalls", "--cpus", f"{CPUS[0]},{CPUS[1]}", "--time", "5s", "--save", "a"
    )
    wait_for_a_slice("a.part")
    time.sleep(0.2)
    os.kill(children_of(process.pid)[0], signal.SIGKILL)
    assert "rows failed" in process.communicate(timeout=60)[1] and process.returncode != 0


def test_a_second_run_says_before_it_starts_that_another_is_measuring():
    process = start("--batch", "--tests", "timer.sleep", "--time", "60s", "--save", "a")
    try:
        wait_for_a_slice("a.part")
        said = run("--batch", "--tests", "timer.sleep", "--samples", "6").stderr
    finally:
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=60)
    assert said.index("Another threadlat is measuring") < said.index("Measuring 1 test")
    assert "Another" not in run("--batch", "--tests", "timer.sleep", "--samples", "6").stderr


@two_cpus
@pytest.mark.parametrize(
    ("scenario", "code", "keys"),
    [
        ("busy", "load-effect", "test load p50_ns p99_ns p999_ns"),
        ("pool", "fanout-advice", "best threads gap_ns"),
        ("pool --threads 1 --gap 500us", "spin-advice", "threads gap_ns spin_ns latency_ns cpu_share"),
        ("frames", "frame-advice", "period_ns test margin_ns met cpu_share"),
        ("locks --threads 1 --reads 90%", "lock-advice", "best threads hold_ns think_ns reads"),
        ("stalls", "cpu-", "cpu lost worst_ns"),
    ],
)
def test_a_scenario_ends_in_one_decision_everywhere(scenario, code, keys):
    brief = ["--time", "40ms", "--repeat", "1", "--cpus", f"{CPUS[0]},{CPUS[1]}"]
    done = run("--batch", "--scenario", *scenario.split(), *brief, "--save", "a", "--markdown", "a.md")
    shown = json.loads(run("show", "a", "--json").stdout)
    answers = [found for found in shown["findings"] if "decision" in found]
    assert set(keys.split()) <= set(next(found for found in answers if found["code"].startswith(code))["data"])
    assert shown["decision"] == answers[0]["decision"] and answers[0]["text"].startswith(shown["decision"] + ". ")
    assert f"\n{shown['decision']}\n" in done.stdout
    assert Path("a.md").read_text().replace("\\", "").startswith(f"## {shown['decision']}\n")
    assert run("show", "a", "--markdown", "-").stdout == Path("a.md").read_text()


@two_cpus
def test_the_new_sweeps_have_columns_that_read_back():
    tests = ["--tests", "contention.native-rwlock,fanout.tree,timer.precise", "--threads", "1", "--time", "30ms"]
    run("--batch", *tests, "--reads", "0,90%", "--spin", "0,20us", "--period", "1ms,144Hz", "--csv", "a.csv")
    found = rows(Path("a.csv").read_text())

    def values(suite, column):
        return {row[column] for row in found if row["test"].startswith(suite)}

    assert values("contention", "sweep_reads") == {"0", "90"} and values("timer", "sweep_reads") == {""}
    assert values("fanout", "sweep_spin_ns") == {"0", "20000"}
    assert values("timer", "sweep_period_ns") == {"1000000", "6944444"}
    assert all(0 < float(share) <= 1 for share in values("fanout", "cpu_share") | values("timer", "cpu_share"))
    assert all(float(row["cpu_per_op_ns"]) > 0 for row in found if row["metric"] == "op")
    assert run("show", "a.csv", "--csv", "-").stdout == Path("a.csv").read_text()


@pytest.mark.parametrize(
    ("option", "limit"),
    [("--reads=101%", "100%"), ("--period=50us", "100us"), ("--period=0.5Hz", "1s"), ("--spin=2s", "1s")],
)
def test_a_value_past_its_limit_is_refused_with_the_limit(option, limit):
    assert limit in run("--batch", option, code=2).stderr


def test_an_option_that_changes_nothing_names_where_it_would():
    done = run("--batch", "--tests", "contention.spin", "--threads", "1", "--time", "5ms", "--priority", "realtime")
    assert "wake, fanout, timer." in " ".join(done.stderr.split())
