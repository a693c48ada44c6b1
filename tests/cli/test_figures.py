"""Any figure through `plot`, and users' own samples wherever a result file works."""

import json
import re
from pathlib import Path

import pytest
from command import ROOT, run, with_window

pytestmark = with_window

RUN = str(ROOT / "tests/samples/format-1.threadlat")
MAP = str(ROOT / "tests/samples/maps/two-dies.csv")


def drawn(*options):
    run("plot", *options, "-o", "out.svg")
    return " ".join(re.findall(r">([^<>]+)</text>", Path("out.svg").read_text()))


def test_the_overview_is_four_plots_with_a_credit():
    words = drawn(RUN, "--view", "overview", "--credit", "<b>Lab</b>")
    for part in ("Starting a thread", "Waking a thread", "Contention", "Core to core", "&lt;b&gt;Lab"):
        assert part in words


def test_several_metrics_and_suites_share_one_chart():
    words = drawn(RUN, "--tests", "thread.std,wake.spin", "--metric", "cost,latency", "--view", "cdf")
    assert words.count("share of samples ") == 2  # One axis, and the sentence that explains it.
    assert "cost to the caller" in words and "spinning" in words


def test_where_keeps_one_setting():
    words = drawn(RUN, "--tests", "contention.ticket-spin", "--where", "threads=1", "--view", "cdf")
    assert "1 thread" in words and words.count("2 threads") == 1  # The machine has two.


def test_where_draws_every_setting_that_it_names_and_a_crowded_team_is_no_sweep():
    teams = [*(("compact", threads) for threads in (1, 2, 4, 8, 16)), ("crowded", 8)]
    lines = [
        f"contention.std-mutex,op,{placement},{threads},10,{20 * threads},{20 * threads}"
        for placement, threads in teams
    ]
    Path("a.csv").write_text("\n".join(["test,metric,placement,threads,min_ns,p50_ns,mean_ns", *lines]))
    assert "16 threads" in drawn("a.csv", "--view", "cdf", *(f"--where=threads={threads}" for _, threads in teams))
    assert drawn("a.csv", "--view", "sweep").count("against") == 1


def test_a_ranking_of_two_metrics_gives_no_places_and_says_what_each_point_is():
    words = drawn(RUN, "--view", "ranking", "--tests", "contention.atomic-add,wake.spin", "--metric", "op,latency")
    assert "for an operation the mean" in words and "share a place" not in words


def test_a_range_sets_the_colours_and_the_time_axis():
    assert "≥ 60" in drawn(MAP, "--range", "20ns,60ns")
    words = drawn(RUN, "--tests", "wake.spin", "--view", "cdf", "--range", "1ms,1s")
    assert "100 ms" in words and "100 ns" not in words


def test_a_map_folds_into_its_groups():
    assert "A cell is the median between two groups" in drawn(MAP, "--view", "groups")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--metric speed", "latency"),
        ("--where colour=red", "threads"),
        ("--where threads", "threads=2"),
        ("--range 60ns,20ns", "20ns,60ns"),
        ("--view ranking --range 20ns,60ns", "only to the views cdf, tail"),
        ("--view ladder --where threads=1", "only to the views cdf, tail"),
        ("--range 20,60", "ns, us"),
    ],
)
def test_a_bad_choice_names_what_would_work(options, words):
    assert words in run("plot", RUN, *options.split(), "-o", "a.png", code=2).stderr


def test_samples_are_shown_drawn_and_compared():
    for name, factor in (("a.csv", 1), ("b.csv", 2)):
        Path(name).write_text("frame (us)\n" + "".join(f"{factor * time}\n" for time in range(1, 402)))
    (row,) = json.loads(run("show", "a.csv", "--json").stdout)["results"]
    assert (row["test"], row["metric"], row["samples"]) == ("samples.frame", "latency", 401)
    assert row["p50_ns"] == pytest.approx(201_000, rel=0.004)
    assert "share of samples" in drawn("a.csv")
    assert "--repeat" not in run("compare", "a.csv", "b.csv").stdout
    compared = json.loads(run("compare", "a.csv", "b.csv", "--json").stdout)["rows"][0]
    assert compared["ratio"] == pytest.approx(2, rel=0.01)
