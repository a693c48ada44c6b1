"""The MSIs and the programs in them, under Wine."""

import json
import os
import re
import signal
import subprocess
from pathlib import Path

import pytest
from outputs import rows, wait_for, wait_for_a_slice
from packages import ROOT, VERSION, if_built, run
from wine import CLI_MSI, DRIVE, EXE, FOLDER, FULL_MSI, cli_msi_as, msiexec, registry

PATH_KEY = r"HKLM\System\CurrentControlSet\Control\Session Manager\Environment"
APPS_KEY = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall"
SAMPLE = ROOT / "tests/samples/format-1.threadlat"

with_window = if_built(FULL_MSI)


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def installed(request):
    package = getattr(request, "param", CLI_MSI)
    assert msiexec("/i", package) == 0
    yield
    assert msiexec("/x", package) == 0


@pytest.fixture
def users_files():
    """A saved run and the settings, which must be as they were after the test."""
    data = next(DRIVE.glob("users/*/AppData/Local")).parent
    files = [data / "Local/threadlat/runs/mine.threadlat", data / "Roaming/threadlat/threadlat.ini"]
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("mine")
    yield
    for file in files:
        assert file.read_text() == "mine"
        file.unlink()


@pytest.mark.usefixtures("installed")
def test_every_test_measures_and_linux_reads_the_file():
    name = "résultat à moi.threadlat"
    selection = ["--tests", "all", "--time", "60ms", "--placement", "near,unpinned"]
    done = run("wine", EXE, "--batch", *selection, "--label", "Büro", "--save", name, "--csv", "-")
    found = rows(done.stdout)
    primitives = {row["test"]: row["primitive"] for row in found if row["samples"]}
    assert len(primitives) == 61
    assert {"WaitOnAddress", "SRWLock", "IOCP", "CreateThread"} <= set(primitives.values())
    assert "WaitOnAddress" in primitives["wake.semaphore"] and "SRWLock" in primitives["wake.std-mutex"]
    assert "winpthreads" not in done.stdout and "libstdc++" not in done.stdout
    methods = {row["test"]: row["method"] for row in found}
    assert [methods[test] for test in ("wake.condvar", "thread.native", "wake.pipe")] == ["3", "3", "2"]
    assert primitives["timer.sleep"] == "Sleep" and methods["timer.sleep"] == "2"
    assert "Wine" in done.stderr and found[0]["label"] == "Büro"
    assert not any(row["parked"] for row in found), "Wine counts no context switches"
    assert run(ROOT / "build/release/bin/threadlat", "show", name, "--csv", "-").stdout == done.stdout
    run("wine", EXE, "--batch", "--tests", "nonsense", code=2)


@pytest.mark.usefixtures("installed")
def test_each_new_thread_runs_on_its_own_cpu():
    budget = ["--samples", "400", "--time", "120s"]  # So that a busy machine only takes longer.
    done = run("wine", EXE, "--batch", "--tests", "thread.std,thread.native", *budget, "--csv", "-")
    for row in rows(done.stdout):
        assert (row["placement"], row["samples"]) == ("near", "400")
        assert row["status"] == "ok" or row["reason"] in ("shared-cpu", "migrated")
        assert "rejected" not in row["note"]


@pytest.mark.usefixtures("installed")
def test_the_headlines_are_measured_and_not_suspect():
    # Wine cannot start a thread on a chosen CPU, so that headline is rightly flagged.
    missing = {"wake-sleeping", "wake-spinning", "lock-alone", "lock-contended", "cache-line-near"}
    tests = "wake.address-wait,wake.spin,contention.native-mutex,c2c.cas"
    for _try in range(3):  # Another program can disturb any one run.
        if missing:
            run("wine", EXE, "--batch", "--tests", tests, "--time", "100ms", "--save", "a")
            headlines = json.loads(run("wine", EXE, "show", "a", "--json").stdout)["headlines"]
            missing -= {each["id"] for each in headlines if "suspect" not in each}
    assert not missing


@pytest.mark.usefixtures("installed")
def test_placing_a_new_thread_leaves_the_load_on_its_cpus():
    options = ["--tests", "thread.std", "--load", "cpu", "--placement", "same-cpu", "--time", "300ms"]
    for row in rows(run("wine", EXE, "--batch", *options, "--csv", "-").stdout):
        assert row["samples"] and row["reason"] != "pin-failed"


@pytest.mark.usefixtures("installed")
def test_long_time_slices_give_a_convoy_longer_to_form():
    key = r"HKLM\System\CurrentControlSet\Control\PriorityControl"
    threads = str(2 * len(os.sched_getaffinity(0)))
    run("wine", "reg", "add", key, "/v", "Win32PrioritySeparation", "/t", "REG_DWORD", "/d", "24", "/f")
    try:
        done = run("wine", EXE, "--batch", "--tests", "contention.std-mutex", "--threads", threads, "--csv", "-")
    finally:
        run("wine", "reg", "delete", key, "/v", "Win32PrioritySeparation", "/f")
    assert sum(float(row["elapsed_ns"]) for row in rows(done.stdout)) > 3e9


def calls_of(test, *functions):
    """Wine ignores priority boosts and has no timer tick, but it can list each call, by thread."""
    key = r"HKCU\Software\Wine\Debug"
    run("wine", "reg", "add", key, "/v", "RelayInclude", "/d", ";".join(functions), "/f")
    try:
        options = ["--batch", "--tests", test, "--samples", "3"]
        log = run("wine", EXE, *options, env={**os.environ, "WINEDEBUG": "-all,+relay"}).stderr
    finally:
        run("wine", "reg", "delete", key, "/v", "RelayInclude", "/f")
    threads = {}
    for thread, function, last_argument in re.findall(r"^(\w+):Call \w+\.(\w+)\((?:\w+,)*(\w+)\)", log, re.MULTILINE):
        threads.setdefault(thread, []).append((function, int(last_argument, 16)))
    return list(threads.values())


@pytest.mark.usefixtures("installed")
def test_a_sleeper_leaves_the_start_line_with_no_boost_and_only_the_plain_one_calls_sleep():
    functions = ("SetThreadPriorityBoost", "Sleep")
    start = [("SetThreadPriorityBoost", 1), ("SetThreadPriorityBoost", 0)]
    assert [*start, ("Sleep", 1)] in [calls[:3] for calls in calls_of("timer.sleep", *functions)]
    assert all(calls == start for calls in calls_of("timer.precise", *functions) if calls[:2] == start)


@pytest.mark.usefixtures("installed")
def test_slow_thread_starts_get_over_a_second_to_reach_their_p99():
    found = rows(run("wine", EXE, "--batch", "--tests", "thread.native", "--csv", "-").stdout)
    has_all_its_samples = found[0]["samples"] == "3700"
    assert has_all_its_samples or sum(float(row["elapsed_ns"]) for row in found) > 1e9


@pytest.mark.usefixtures("installed")
def test_an_output_may_not_be_the_file_behind_standard_input():
    Path("a.threadlat").write_bytes(SAMPLE.read_bytes())
    # Through cmd, since Wine cannot tell which file is behind a stream that Linux redirected.
    Path("show.bat").write_text('"%ProgramFiles%\\threadlat\\threadlat.exe" show - --matrix a.threadlat <a.threadlat\n')
    assert "overwrite" in run("wine", "cmd", "/c", "show.bat", code=2).stderr


@pytest.mark.usefixtures("installed")
def test_a_path_may_start_with_a_slash():
    assert run("wine", EXE, "show", SAMPLE, "--csv", "-").stdout.startswith("run,")
    assert "missing.csv" in run("wine", EXE, "show", "/missing.csv", code=1).stderr


@pytest.mark.usefixtures("installed")
def test_ctrl_c_keeps_the_rows():
    process = subprocess.Popen(["wine", EXE, "--batch", "--quiet", "--save", "a.threadlat"], process_group=0)
    wait_for_a_slice("a.threadlat.part")
    os.killpg(process.pid, signal.SIGINT)
    assert process.wait(timeout=60) == 130
    assert '"complete":false' in Path("a.threadlat").read_text()


@with_window
@pytest.mark.parametrize("installed", [FULL_MSI], indirect=True)
def test_the_window_program_passes_on_exit_codes_and_ctrl_c(installed):
    run("wine", FOLDER / "threadlat-gui.exe", "--batch", "--tests", "nonsense", code=2)
    # Through cmd, since Ctrl-C comes by way of a console, and a window that Linux starts has none.
    Path("run.bat").write_text('"%ProgramFiles%\\threadlat\\threadlat-gui.exe" --batch --quiet --save a.threadlat\n')
    process = subprocess.Popen(["wine", "cmd", "/c", "run.bat"], stdin=subprocess.DEVNULL, process_group=0)
    wait_for_a_slice("a.threadlat.part")
    os.killpg(process.pid, signal.SIGINT)
    process.wait(timeout=60)
    wait_for(Path("a.threadlat").exists)
    assert '"complete":false' in Path("a.threadlat").read_text()


@pytest.mark.usefixtures("users_files")
def test_the_msi_upgrades_refuses_a_downgrade_and_leaves_nothing(tmp_path):
    older = cli_msi_as("0.1.0", tmp_path)
    assert msiexec("/i", older) == 0
    assert msiexec("/i", CLI_MSI) == 0
    assert (FOLDER / "licenses/threadlat.txt").exists()
    assert registry(PATH_KEY).count("Program Files\\threadlat") == 1
    assert registry(APPS_KEY).count("REG_SZ    threadlat\n") == 1 and VERSION in registry(APPS_KEY)
    assert msiexec("/i", older) != 0
    assert rows(run("wine", EXE, "--batch", "--tests", "c2c.cas", "--csv", "-").stdout)

    assert msiexec("/x", CLI_MSI) == 0
    assert not FOLDER.exists()
    assert "threadlat" not in registry(PATH_KEY) + registry(APPS_KEY)


@with_window
@pytest.mark.usefixtures("users_files")
def test_the_full_msi_replaces_the_one_without_the_window_and_draws():
    assert FULL_MSI.stat().st_size < 30_000_000
    assert msiexec("/i", CLI_MSI) == 0
    assert msiexec("/i", FULL_MSI) == 0
    assert registry(APPS_KEY).count("REG_SZ    threadlat\n") == 1
    run("xvfb-run", "-a", "sh", "-c", 'wineserver -w; wine "$0" plot "$1" -o a.png && wineserver -w', EXE, SAMPLE)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert msiexec("/x", FULL_MSI) == 0
    assert not FOLDER.exists()


@pytest.mark.usefixtures("installed")
def test_ab_takes_turns_through_cmd():
    brief = ["ab", "--tests", "contention.atomic-add", "--threads", "1", "--time", "5ms", "--repeat", "4"]
    prepare = ["--base-prepare", "echo base>> log", "--new-prepare", "echo new>> log"]
    wrap = ["--new-wrap", "echo wrapped>> wraps &&", "--base-program", "Z:" + str(EXE)]
    found = json.loads(run("wine", EXE, *brief, *prepare, *wrap, "--json").stdout)
    assert found["rows"][0]["ratio"] > 0
    assert Path("log").read_text().split()[-1] == "base"
    assert Path("wraps").read_text().split() == ["wrapped"] * 4
    done = run("wine", EXE, *brief, *prepare[:3], "echo no such plan && exit 7", code=1)
    assert "exit code 7: no such plan" in " ".join(done.stderr.split())
