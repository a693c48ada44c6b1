"""show, compare, advise, topology and plot."""

import json
import os
import subprocess
import xml.dom.minidom
from pathlib import Path

import pytest
from command import BIN, BRIEF, ROOT, SAMPLE, THREADLAT, TRIANGLE, in_little_memory, run, with_window
from outputs import holds_a_slice, rows, wait_for

TOPOLOGY = str(ROOT / "tests/samples/topology.xml")
SHARED = ROOT.parent / "shared"
public_data = pytest.mark.skipif(not SHARED.exists(), reason="no public data beside the checkout")


def as_json(*args, **options):
    return json.loads(run(*args, "--json", **options).stdout)


def test_show_gives_tiers_and_names_them_by_a_topology():
    shown = as_json("show", "-", "--topology", TOPOLOGY, input=TRIANGLE)
    assert set(shown) == {
        "decision",
        "reason",
        "machine",
        "headlines",
        "results",
        "findings",
        "warnings",
        "cpus",
        "tiers",
        "groups",
    }
    assert [(tier["median_ns"], tier["groups"]) for tier in shown["tiers"]] == [
        (21, [[0, 1], [2, 3]]),
        (82, [[0, 1, 2, 3]]),
    ]
    assert shown["results"][0]["relation"] == "l3" and shown["results"][0]["p99_ns"] is None
    assert "2 L3 groups" in shown["findings"][0]["text"]


def test_topology_and_advise():
    assert as_json("topology", TOPOLOGY)["l3_groups"] == [[0, 1], [2, 3]]
    assert set(os.sched_getaffinity(0)) <= set(as_json("topology")["cpus"])
    advice = as_json("advise", "-", "--count", "2", input=TRIANGLE)
    assert (advice["cpus"], advice["worst_pair_ns"]) == ([0, 1], 20.5)
    assert "1 to 4" in run("advise", "-", "--count", "5", input=TRIANGLE, code=2).stderr


def test_the_gate_has_an_exit_code_for_each_verdict():
    def write(name, times):
        lines = [f"{number + 1},contention.atomic-add,op,{ns}" for number, ns in enumerate(times)]
        Path(name).write_text("\n".join(["run,test,metric,p50_ns", *lines]))
        return name

    base = write("base.csv", [10, 10.1, 9.9, 10.2, 9.8])
    for times, code, verdict in [
        ([10, 10.1, 10.2, 9.9], 0, "pass"),
        ([15, 15.1, 15.2, 14.9], 3, "regression"),
        ([15], 4, "inconclusive"),
    ]:
        assert as_json("compare", base, write("new.csv", times), "--fail-above", "10%", code=code)["verdict"] == verdict
        assert rows(run("compare", base, "new.csv", "--csv", "-").stdout)[0]["ratio"]


def test_joined_result_files_are_further_runs():
    text = "".join(run("--batch", *BRIEF, "--save", "-").stdout for _ in range(2))
    assert [row["run"] for row in rows(run("show", "-", "--csv", "-", input=text).stdout)] == ["1", "2"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"\x7fELF\0\0\1", "not text"),
        (b'{"type":"run","format":9}\n', "newer"),
        (b'{"type":"run","format":1}\n{]\n{}\n', "line 2"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_the_output_is_left(content, words):
    if content is not None:
        Path("in").write_bytes(content)
    Path("out.csv").write_text("older")
    assert words in run("show", "in", "--csv", "out.csv", code=1).stderr
    assert Path("out.csv").read_text() == "older"


def test_damaged_topologies_are_refused_and_never_crash():
    text = Path(TOPOLOGY).read_text()
    for old, new in [
        ("complete_cpuset", "x"),
        (' cpuset="', ' x="'),
        ('type="Machine"', 'type="PU"'),
        ("nodeset", "y"),
        ('cpuset="0x', 'cpuset=",0x'),
    ]:
        Path("bad.xml").write_text(text.replace(old, new))
        done = subprocess.run([THREADLAT, "topology", "bad.xml"], capture_output=True, text=True, timeout=60)
        assert done.returncode == 0 or (done.returncode == 1 and "bad.xml" in done.stderr), (old, done.stderr)


@in_little_memory
def test_limits_hold_under_a_memory_cap():
    cap = ["--as=300000000"]
    with open("huge", "wb") as file:
        file.truncate(2**30 + 1)
    assert "1 GiB" in run("show", "huge", code=1, limits=cap).stderr
    Path("long").write_text('{"type":"run","label":"' + "x" * 2**24)
    assert "16 MiB" in run("show", "long", code=1, limits=cap).stderr
    Path("wide").write_text(("20.5," * 1100 + "\n") * 1100)
    assert "1024" in run("show", "wide", code=1, limits=cap).stderr


@public_data
def test_the_sample_maps_and_the_two_9950x_maps():
    inputs = ROOT / "tests/samples/maps"
    assert "line 3" in run("show", inputs / "row-too-long.csv", code=1).stderr
    assert as_json("show", inputs / "c2clat.txt")["tiers"][0]["groups"] == [[2, 3], [8, 9]]
    spreadsheets = ["lower-triangle.csv", "powershell-utf16.csv", "excel-german.csv", "title-and-blank-rows.csv"]
    for name in [*spreadsheets, "x-diagonal.txt", "core-headers.csv"]:
        assert as_json("show", inputs / name)["tiers"][0]["groups"] == [[0, 1], [2, 3]], name
    matrices = SHARED / "data/matrices"
    text = " ".join(run("compare", matrices / "ryzen-9950x-fast.csv", matrices / "ryzen-9950x-slow.csv").stdout.split())
    assert "2.6 times slower" in text and "barely changed" in text
    shown = as_json(
        "show", matrices / "epyc-9654-dual.csv", "--topology", SHARED / "data/topologies/epyc-9654-dual.xml"
    )
    assert [tier["name"] for tier in shown["tiers"]] == ["CCX", "socket", "machine"]


@with_window
def test_plot_sets_several_files_against_each_other():
    for name in ("first", "second", "third"):
        Path(f"{name}.csv").write_text(TRIANGLE)
    run("plot", "first.csv", "second.csv", "-o", "two.html")
    assert "first against second" in Path("two.html").read_text()
    run("plot", "-o", "three.svg", "first.csv", "second.csv", "--tests", "c2c", "third.csv")
    assert "first, second, third" in Path("three.svg").read_text()


@with_window
def test_plot_needs_no_display():
    for name in ("a.png", "a.svg", "a.html"):
        said = run("plot", SAMPLE, "--tests", "wake,c2c", "-o", name).stderr
        assert said.startswith("warning: Not drawn, since no file has it: c2c.load-store") and said.count("\n") == 1
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "futex" in xml.dom.minidom.parse("a.svg").toxml()
    assert all(
        word in Path("a.html").read_text()
        for word in ("Findings", "data:image/svg+xml", ">address-wait<", "Environment")
    )
    assert "wake.spin" in run("plot", SAMPLE, "--tests", "wake.spn", "-o", "b.png", code=2).stderr
    assert "missing" in run("plot", "missing", "-o", "b.png", code=1).stderr


@with_window
def test_the_window_program_hands_batch_to_the_command():
    done = subprocess.run(
        [BIN / "threadlat-gui", "--batch", *BRIEF, "--csv", "-"], capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 0 and rows(done.stdout)


@with_window
def test_killing_the_window_in_mid_run_leaves_a_run_that_opens():
    read, write = os.pipe()
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", str(write), "-nolisten", "tcp"], pass_fds=[write], stderr=subprocess.DEVNULL
    )
    env = {**os.environ, "DISPLAY": ":" + os.read(read, 16).decode().strip()}
    app = subprocess.Popen([THREADLAT], env=env)
    try:
        press = "search --sync --onlyvisible --name threadlat windowfocus --sync sleep 0.5 key --window 0 F5"
        subprocess.run(["xdotool", *press.split()], env=env, check=True, timeout=60)
        saved = wait_for(lambda: [path for path in Path("home").rglob("*.threadlat") if holds_a_slice(path)])
    finally:
        app.kill()
        app.wait()
        server.terminate()
        server.wait()
    assert as_json("show", saved[0])["results"]
