import os
import socket
import subprocess
from pathlib import Path

import pytest
from command import BRIEF, CPUS, EMULATED, ROOT, SAMPLE, THREADLAT, in_little_memory, measure, run, two_cpus
from outputs import rows

COLUMNS = (
    "run,label,test,metric,placement,cpu_a,cpu_b,threads,clients,gap_ns,hold_ns,primitive,relation,status,samples,"
    "min_ns,p10_ns,p50_ns,p90_ns,p99_ns,p999_ns,max_ns,mean_ns,p50_low_ns,p50_high_ns,ops_per_s,fairness,parked,"
    "switches_per_op,kernel_share,level,elapsed_ns,ops_per_sample,method,reason,note,resolution_ns,"
    "load,priority,think_ns,started,cpu_model,kernel,cache_line_ns,"
    "cpu_per_op_ns,cpu_share,idle_state,margin_ns,met,threshold_ns\n"
)


@two_cpus
def test_every_test_measures_and_show_gives_the_same_csv():
    cpus = f"{CPUS[0]},{CPUS[1]}"
    options = ["--tests", "ALL", "--cpus", cpus, "--time", "40ms", "--details"]
    done = run("--batch", *options, "--csv", "a.csv", "--save", "a.threadlat")
    text = Path("a.csv").read_text()
    assert text.startswith(COLUMNS)
    assert run("show", "a.threadlat", "--csv", "-").stdout == text
    listed = {line.split()[0] for line in run("--list").stdout.splitlines()}
    assert len(listed) == 61
    assert {row["test"] for row in rows(text) if row["samples"]} == listed
    keys = [tuple(row.values())[2:11] for row in rows(text)]
    assert len(keys) == len(set(keys))
    # On a busy machine every row can be disturbed, and such a row has no level.
    assert ("Cost ladder" in done.stdout) == any(row["level"] and row["status"] == "ok" for row in rows(text))
    assert "Cost ladder" in run("show", SAMPLE, "--details").stdout
    assert f'"{socket.gethostname()}"' not in Path("a.threadlat").read_text()
    assert sorted(os.listdir()) == ["a.csv", "a.threadlat"]


@two_cpus
def test_samples_are_exact_and_raw_holds_each_one():
    found = measure(
        "--tests",
        "wake.pipe,c2c.cas",
        "--samples",
        "40",
        "--repeat",
        "2",
        "--raw",
        "r.csv",
        "--matrix",
        "m.csv",
        "--cpus",
        f"{CPUS[0]},{CPUS[1]}",
    )
    assert [row["samples"] for row in found] == ["40"] * 6
    assert all(row["p50_ns"] and not row["p99_ns"] for row in found)
    raw = rows(Path("r.csv").read_text())
    for row in found:
        values = [float(r["value_ns"]) for r in raw if list(r.values())[:11] == list(row.values())[:11]]
        assert (len(values), min(values), max(values)) == (40, float(row["min_ns"]), float(row["max_ns"]))
    assert Path("m.csv").read_text().startswith(f"cpu,{CPUS[0]},{CPUS[1]}\n{CPUS[0]},,")
    assert len(rows(run("show", "r.csv", "--csv", "-").stdout)) == 6


def test_one_cpu_skips_pairs_except_on_the_same_cpu():
    found = measure(
        "--tests",
        "wake.address-wait,thread.std,c2c.cas",
        "--placement",
        "near,unpinned,same-cpu",
        "--samples",
        "20",
        preexec_fn=lambda: os.sched_setaffinity(0, CPUS[:1]),
    )
    for row in found:
        assert (row["status"] == "skipped") == (row["placement"] != "same-cpu")
        assert row["relation"] == "cpu" or (row["reason"] == "needs-two-cpus" and not row["p50_ns"])


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("--batch --tests wake.spn", ["'wake.spn'", "wake.spin"]),
        ("--batch --tests futex", ["wake.address-wait"]),
        ("--batch --cpus 9999", ["9999", "usable CPUs"]),
        ("--batch --cpus 3-1", ["'3-1'"]),
        ("--batch --samples 0", ["'0'", "from 1"]),
        ("--batch --threads 2,4097", ["'4097'", "4096"]),
        ("--batch --clients 8193", ["8192"]),
        ("--batch --time 200", ["'200'", "ms"]),
        ("--batch --gap=-1us", ["'-1us'"]),
        ("--batch --preset fast", ["'fast'", "quick"]),
        ("--batch --placement nera", ["near?"]),
        ("--batch --load disk", ["'disk'", "none, cpu, memory"]),
        ("--batch --priority high", ["'high'", "normal, realtime"]),
        ("--batch --scenario lock", ["'lock'", "overview", "locks?"]),
        ("--batch --think 11ms", ["'11ms'", "10ms"]),
        ("--batch --think=-1us", ["'-1us'", "10ms"]),
        ("--batch --threshold 0", ["'0'", "100ns"]),
        ("--batch --tests timer.sleep --stalls s.csv", ["timer.stalls"]),
        ("--batch --smaples 3", ["--samples"]),
        ("--batch --csv - --save -", ["both"]),
        ("--batch --csv x --raw ./x", ["both"]),
        ("--batch --tests wake --matrix m.csv", ["c2c"]),
        ("--tests wake", ["--batch"]),
        ("shwo x.csv", ["show"]),
        ("show a.csv --csv a.csv", ["overwrite"]),
        ("show a.part --csv a", ["overwrite"]),
        ("show a.csv b.csv", ["b.csv"]),
        ("compare a b --fail-above 0.1", ["10%"]),
        ("plot a -o a.jpg", [".png"]),
    ],
)
def test_bad_usage_names_the_cause(args, words):
    done = run(*args.split(), code=2)
    assert all(word in done.stderr for word in words), done.stderr
    assert not done.stdout and not os.listdir()


def test_a_synthetic_topology_is_never_measured():
    env = {**os.environ, "HWLOC_SYNTHETIC": "core:8 pu:2", "HWLOC_THISSYSTEM": "1"}
    assert "HWLOC_SYNTHETIC" in run("--batch", "--csv", "a.csv", code=1, env=env).stderr
    assert not os.listdir()


def test_with_no_display_it_says_to_use_batch():
    assert "--batch" in run(code=1).stderr


@pytest.mark.skipif(EMULATED, reason="ldd reads only this machine's programs")
def test_the_command_links_no_qt():
    libraries = subprocess.run(["ldd", THREADLAT], capture_output=True, text=True, check=True).stdout
    assert "libhwloc" in libraries and "Qt" not in libraries


def test_a_label_stays_text():
    done = run("--batch", *BRIEF, "--label", "=cmd()\x1b[2J", "--csv", "a.csv")
    assert "\x1b" not in done.stdout
    assert rows(Path("a.csv").read_text())[0]["label"].startswith("'=cmd()")


def test_the_manual_has_every_option():
    options = {word.strip(",") for word in run("--help").stdout.split() if word.startswith("--") and word[2:].isalpha()}
    assert len(options) > 18
    for page in ("resources/threadlat.1", "docs/commands.md"):
        text = (ROOT / page).read_text().replace("\\-", "-")
        assert [option for option in options if option not in text] == [], page


def test_many_clients_overlap_from_a_low_soft_limit():
    for row in measure("--tests", "io", "--clients", "1024", limits=["--nofile=1024:4096"]):
        in_flight = float(row["ops_per_s"]) * float(row["mean_ns"]) / 1e9
        assert abs(in_flight / 1024 - 1) <= 0.25 or row["reason"] in ("no-overlap", "shared-cpu")


@pytest.mark.parametrize(
    ("limit", "args", "remedy"),
    [
        ("--nofile=256:256", "--tests io --clients 2,1024", "ulimit -Hn"),
        pytest.param(
            "--as=400000000", "--tests contention.atomic-add --threads 1,4096", "ulimit -v", marks=in_little_memory
        ),
    ],
)
def test_a_hard_limit_skips_the_row_with_the_remedy(limit, args, remedy):
    found = measure(*args.split(), "--time", "20ms", limits=[limit])
    for row in found:
        large = int(row["clients"] or row["threads"]) > 2
        assert (row["reason"] == "resource-limit" and remedy in row["note"]) if large else row["samples"]
