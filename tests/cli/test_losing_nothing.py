"""Interruptions, and outputs that fail."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest
from command import BRIEF, THREADLAT, children_of, is_gone, run, start
from outputs import rows, wait_for, wait_for_a_slice

LONG = ["--batch", "--tests", "contention.ticket-spin", "--threads", f"1,{2 * os.cpu_count()}", "--time", "600s"]


def started(*args):
    process = start(*LONG, "--save", "a.threadlat", *args)
    wait_for_a_slice("a.threadlat.part")
    return process, children_of(process.pid)[0]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_convoy_and_keeps_its_rows(number):
    process, worker = started("--csv", "a.csv")
    process.send_signal(number)
    process.communicate(timeout=60)
    assert process.returncode == 128 + number
    assert is_gone(worker)
    assert all(row["samples"] and row["status"] == "suspect" for row in rows(Path("a.csv").read_text()))
    shown = run("show", "a.threadlat", "--csv", "-")
    assert shown.stdout == Path("a.csv").read_text() and "incomplete" in shown.stderr


def test_a_run_stopped_before_its_first_row_leaves_only_files_that_open():
    slow = ["--tests", "wake.pipe", "--placement", "same-cpu", "--gap", "1s", "--time", "16s"]
    process = start("--batch", *slow, "--save", "a.threadlat", "--csv", "a.csv", "--raw", "raw.csv")
    wait_for(lambda: os.path.exists("a.threadlat.part") and os.path.getsize("a.threadlat.part"))
    process.send_signal(signal.SIGINT)
    assert "a.csv is not written" in process.communicate(timeout=60)[1]
    assert process.returncode == 130 and os.listdir() == ["a.threadlat"]
    assert "incomplete" in run("show", "a.threadlat").stderr


def test_an_interrupted_run_leaves_an_older_file_and_names_its_own():
    Path("a.threadlat").write_text("older")
    process, _ = started()
    assert "another process" in run("--batch", *BRIEF, "--save", "a.threadlat", code=1).stderr
    process.send_signal(signal.SIGINT)
    assert "a.threadlat.part" in process.communicate(timeout=60)[1]
    assert Path("a.threadlat").read_text() == "older"
    assert rows(run("show", "a.threadlat.part", "--csv", "-").stdout)


def test_the_worker_dies_with_its_parent_and_the_part_opens():
    process, worker = started()
    process.kill()
    process.communicate(timeout=60)
    wait_for(lambda: is_gone(worker))
    assert json.loads(run("show", "a.threadlat.part", "--json").stdout)["results"]


def test_a_killed_worker_costs_one_row_and_gives_exit_5():
    process = start(
        "--batch", "--tests", "contention.*-add", "--threads", "1", "--time", "2s", "--save", "a", "--csv", "-"
    )
    wait_for_a_slice("a.part")
    os.kill(children_of(process.pid)[0], signal.SIGKILL)
    found = rows(process.communicate(timeout=120)[0])
    assert process.returncode == 5
    assert sorted(row["reason"] == "worker-died" for row in found) == [False, True]


@pytest.mark.parametrize("output", ["no/such/folder.csv", "."])
def test_an_output_that_cannot_be_written_is_refused_before_measuring(output):
    done = run(*LONG, "--csv", "good.csv", "--save", output, code=1)
    assert output in done.stderr and not os.listdir()


def test_a_full_disk_is_named_and_the_other_outputs_survive():
    assert "No space left" in run("--batch", *BRIEF, "--csv", "/dev/full", "--save", "a", code=1).stderr
    assert rows(run("show", "a", "--csv", "-").stdout)


def test_a_write_error_leaves_the_older_file():
    Path("a.csv").write_text("older")
    assert "a.csv.part" in run("--batch", *BRIEF, "--csv", "a.csv", code=1, limits=["--fsize=100"]).stderr
    assert Path("a.csv").read_text() == "older"


def test_a_closed_pipe_ends_the_run_and_the_file_is_kept():
    process = subprocess.Popen([THREADLAT, *LONG, "--raw", "-", "--save", "a"], stdout=subprocess.PIPE)
    process.stdout.read(1000)
    process.stdout.close()
    assert process.wait(timeout=60) == 141
    assert "incomplete" in run("show", "a").stderr


def test_an_output_that_is_a_link_stays_one():
    os.symlink("real.csv", "link.csv")
    run("--batch", *BRIEF, "--csv", "link.csv")
    assert os.path.islink("link.csv") and rows(Path("real.csv").read_text())
