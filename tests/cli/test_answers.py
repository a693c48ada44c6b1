"""The short report, the headlines, the views of plot, and the export for dashboards."""

import json
import re
import struct
import xml.dom.minidom
from pathlib import Path

import pytest
from command import CPUS, SAMPLE, TRIANGLE, run, two_cpus, with_window
from outputs import rows

SOURCES = {
    "thread-start": ("thread.native", "latency", ""),
    "wake-sleeping": ("wake.address-wait", "latency", ""),
    "wake-spinning": ("wake.spin", "latency", ""),
    "lock-alone": ("contention.native-mutex", "op", "1"),
    "lock-contended": ("contention.native-mutex", "op", "2"),
}
PLOTTED = {"thread-start", "wake-sleeping", "lock-contended", "cache-line-near"}  # The card's four plots.


def three_digits(ns):
    value, unit = next(
        (ns / scale, unit) for scale, unit in ((1, "ns"), (1e3, "µs"), (1e6, "ms")) if ns / scale < 999.5
    )
    return f"{value:#.3g}".rstrip(".") + " " + unit


def svg_text(path):
    texts = xml.dom.minidom.parse(path).getElementsByTagName("text")
    return " ".join(" ".join(text.firstChild.data for text in texts if text.firstChild).split())


@pytest.fixture(scope="module")
def default_run(tmp_path_factory):
    """The default tests, cut short. Returns its result file, and all that it printed."""
    saved = str(tmp_path_factory.mktemp("default") / "a.threadlat")
    done = run("--batch", "--cpus", ",".join(map(str, CPUS[:2])), "--time", "30ms", "--save", saved)
    return saved, done.stderr + done.stdout


@two_cpus
def test_the_default_run_fits_a_screen_and_details_has_every_row(default_run):
    saved, printed = default_run
    assert len(printed.splitlines()) <= 40 and max(map(len, printed.splitlines())) <= 80
    assert printed.index("Start a pinned thread") < printed.index("Findings") < printed.index("--details")
    details = run("show", saved, "--details").stdout
    assert details.index("Findings") < details.index("ticket-yield")
    measured = [row for row in rows(run("show", saved, "--csv", "-").stdout) if row["test"] != "c2c.cas"]
    assert len(re.findall(r"^  \S+ +(latency|cost|join|op|wait)\*? ", details, re.MULTILINE)) == len(measured)


@two_cpus
@with_window
def test_each_headline_equals_its_row_in_the_json_the_terminal_the_card_and_the_report(default_run):
    saved, printed = default_run
    run("plot", saved, "-o", "card.svg")
    run("plot", saved, "-o", "report.html")
    medians = {
        (r["test"], r["metric"], r["threads"]): r["p50_ns"]
        for r in rows(run("show", saved, "--csv", "-").stdout)
        if r["placement"] != "unpinned" and r["gap_ns"] in ("", "100000")  # Headlines are at the default setting.
    }
    sources = {**SOURCES, "cache-line-near": ("c2c.cas", "latency", "")}
    headlines = json.loads(run("show", saved, "--json").stdout)["headlines"]
    assert {"lock-alone", "wake-spinning", *PLOTTED} <= {headline["id"] for headline in headlines}
    for headline in headlines:
        assert headline["value_ns"] == float(medians[sources[headline["id"]]])
        figure = three_digits(headline["value_ns"])
        assert re.search(f"{headline['title']} +{figure}", printed)
        assert headline["id"] not in PLOTTED or figure in svg_text("card.svg")
        assert re.search(f">{headline['title']}</td><td[^>]*>{figure}", Path("report.html").read_text())
    markdown = run("show", saved, "--markdown", "-").stdout
    assert "99%" not in markdown.split("**Contention")[1].split("Source:")[0].split("- Also")[0], "averages have no p99"
    report = Path("report.html").read_text()
    assert report.index("<img") < report.index("<nav>") < report.index("Findings")


@with_window
def test_plot_draws_locks_and_counters_together_and_names_each_test_that_it_cannot_draw(default_run):
    tests = "contention.std-mutex,contention.atomic-flag,contention.atomic-add,c2c.cas,queue.spsc*"
    done = run("plot", default_run[0], "--view", "cdf", "--tests", tests, "-o", "out.svg")
    text = svg_text("out.svg")
    assert all(name in text for name in ("std::mutex", "std::atomic_flag lock", "atomic add"))
    assert text.count("cumulative distribution") == 1
    assert "no file has it: queue.spsc" in done.stderr and "contention" not in done.stderr
    assert "c2c.cas" in done.stderr


def test_compare_leads_with_its_verdict_and_the_largest_sure_change():
    for name, factors in (("base.csv", (1, 1, 1)), ("new.csv", (1.3, 3, 1))):
        tests = zip(("wake.pipe", "wake.event", "wake.spin"), factors, strict=True)
        lines = [f"{n},{test},latency,{factor * (1000 + n)}" for test, factor in tests for n in range(1, 6)]
        Path(name).write_text("\n".join(["run,test,metric,p50_ns", *lines]))
    printed = run("compare", "base.csv", "new.csv").stdout
    assert printed.startswith("Worse than before\n") and "Verdict of the gate: regression\n" in printed
    assert re.findall(r"- (\S+) latency is slower", printed) == ["wake.event", "wake.pipe"]


def test_gbench_has_a_benchmark_for_each_row_and_tier_and_a_median_of_repeats():
    Path("two.threadlat").write_text(
        Path(SAMPLE).read_text() + Path(SAMPLE).read_text().replace('"started":"2', '"started":"3')
    )
    found = json.loads(run("show", "two.threadlat", "--gbench", "-").stdout)
    by_name = {}
    for entry in found["benchmarks"]:
        by_name.setdefault(entry["name"], []).append(entry)
    row = next(r for r in rows(run("show", SAMPLE, "--csv", "-").stdout) if r["test"] == "wake.spin")
    name = f"wake.spin/{row['metric']}/placement:{row['placement']}/gap_ns:{row['gap_ns']}"
    assert [entry["repetition_index"] for entry in by_name[name]][:2] == [0, 1]
    assert by_name[name][0]["real_time"] == pytest.approx(float(row["p50_ns"]), abs=0.001)
    assert by_name[name + "_median"][0]["run_type"] == "aggregate"
    assert "c2c.cas/latency/tier:1" in by_name and found["context"]["kernel"].startswith("Linux")


@with_window
@pytest.mark.parametrize("view", ["card", "overview", "groups", "ranking", "cdf", "tail", "sweep", "map", "tiers"])
def test_each_view_takes_a_size_and_a_title_that_stays_text(view):
    title = '<b>&amp; "%1"</b>'
    for name in ("a.png", "a.svg"):
        run("plot", SAMPLE, "--view", view, "--title", title, "--size", "1200x700", "-o", name)
    assert struct.unpack(">II", Path("a.png").read_bytes()[16:24]) == (1200, 700)
    assert title in svg_text("a.svg")


@with_window
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--view pie", ["'pie'", "ranking", "timeline"]),
        ("--view timeline", ["nothing to draw", "card, map, groups and tiers"]),
        ("--size 9000x600", ["'9000x600'", "8192x8192"]),
        ("--size big", ["1200x800"]),
        ("--scale some", ["shared, separate"]),
    ],
)
def test_plot_refuses_what_it_cannot_draw_and_names_what_would_work(options, words):
    Path("map.csv").write_text(TRIANGLE)
    said = run("plot", "map.csv", *options.split(), "-o", "a.png", code=2).stderr
    assert all(word in said for word in words), said
    assert not Path("a.png").exists()
