"""Files as users have handled them, other tools' maps, and changes that a gate must not pass."""

import json
from pathlib import Path

import pytest
from command import ROOT, run
from outputs import rows

CASES = ROOT / "tests/samples/cases"


def case(name):
    return str(CASES / name)


def shown(name, *more):
    return json.loads(run("show", case(name), "--json", *more).stdout)


def codes(notices):
    return [notice["code"] for notice in notices]


def gate(base, new, *more, code):
    return json.loads(run("compare", case(base), case(new), "--fail-above", "10%", "--json", *more, code=code).stdout)


def test_a_cluster_that_splits_in_two_is_a_regression():
    found = gate("map-two-clusters.csv", "map-split-clusters.csv", code=3)
    assert [round(row["ratio"]) for row in found["rows"]] == [1, 4, 1]


def test_slow_runs_are_not_left_out():
    row, _tail = gate("lock-base.csv", "lock-half-slow.csv", code=4)["rows"]
    assert (round(row["ratio"], 2), row["stat"], row["new_left_out"]) == (1.73, "mean", 0)


def test_disturbed_runs_count_and_keep_the_gate_from_passing():
    found = gate("wake-base.csv", "wake-half-suspect.csv", code=4)
    assert (round(found["rows"][0]["ratio"], 1), found["rows"][0]["new_left_out"]) == (3.2, 0)
    assert "load-change" in codes(found["findings"])


@pytest.mark.parametrize(
    ("name", "ratio", "code", "words"),
    [
        ("far-more-often", 2.3, 4, "CPUs moved"),
        ("twice-as-fast", 0.52, 4, "CPUs moved"),
        ("busy-sibling", 1.52, 3, "+52%"),
        ("five-times", 5.1, 3, "5.1 times"),
        ("disturbed-fifth", 1.59, 4, "Other programs were busy after the change"),
        ("late-tail", 1.83, 4, "99th percentile"),
        ("failed-row", 1.01, 4, "kernel event"),
    ],
)
def test_a_comparison_gives_the_measured_ratio_and_no_false_pass(name, ratio, code, words):
    found = gate(f"{name}-base.csv", f"{name}-new.csv", code=code)
    assert found["rows"][-1]["ratio"] == pytest.approx(ratio, rel=0.01)
    assert words in found["reason"]


def test_a_comparisons_card_is_written_as_markdown():
    text = run("compare", case("wake-base.csv"), case("wake-half-suspect.csv"), "--markdown", "-").stdout
    assert text.startswith("## ") and ", 99th percentile" in text and "| runs_beside_other_load | 0% | 50% |" in text
    assert "Verdict of the gate" not in text
    run("compare", case("wake-base.csv"), case("wake-base.csv"), "--markdown", case("wake-base.csv"), code=2)


def test_a_tail_is_judged_unless_the_median_is_asked_for():
    found = gate("wake-base.csv", "wake-long-tail.csv", code=3)
    assert [(row["stat"], row["verdict"]) for row in found["rows"]] == [("p50", "same"), ("p99", "slower")]
    gate("wake-base.csv", "wake-long-tail.csv", "--stat", "p50", code=0)


@pytest.mark.parametrize("name", ["joined-other-order.csv", "joined-two-releases.csv"])
def test_each_header_names_the_columns_below_it(name):
    found = [(row["run"], round(row["p50_ns"], -3), round(row["p99_ns"], -3)) for row in shown(name)["results"]]
    assert found == [(1, 6000, 8000), (2, 6000, 8000)]


def test_a_row_with_no_status_is_not_ok_in_silence():
    done = run("show", case("few-columns.csv"), "--csv", "-")
    assert "`status`" in done.stderr and "no status" in rows(done.stdout)[0]["note"]


@pytest.mark.parametrize("path", sorted(CASES.glob("*.csv")), ids=lambda path: path.name)
def test_no_file_crashes_a_writer(path):
    json.loads(run("show", str(path), "--gbench", "-", "--csv", "out.csv").stdout)
    assert rows(Path("out.csv").read_text())
    run("compare", str(path), str(path), "--json")


@pytest.mark.parametrize("name", ["two-missing", "repeated", "both-ways", "with-index"])
def test_a_row_for_each_pair_is_a_map_of_its_cpus(name):
    found = shown(f"pairs-{name}.csv")
    assert found["tiers"][0]["groups"] == [[0, 1, 2], [3, 4, 5]]
    assert found["results"][0]["p50_ns"] == (24 if name == "both-ways" else 20.5)


def test_a_markdown_table_may_be_bold():
    assert [row["p50_ns"] for row in shown("bold-table.md")["results"]] == [30, 31, 32]


def test_a_table_of_nodes_is_not_taken_for_cpus_in_silence():
    assert "not-cpus" in codes(shown("sockets-table.txt")["warnings"])


def test_rows_in_logical_order_get_the_os_numbers():
    found = shown("logical-order.csv", "--topology", case("logical-order.xml"))
    assert [tier["groups"] for tier in found["tiers"][:2]] == [
        [[0, 4], [1, 5], [2, 6], [3, 7]],
        [[0, 1, 4, 5], [2, 3, 6, 7]],
    ]
    assert codes(found["warnings"]) == ["cpus-reordered"]


def test_advice_keeps_a_lone_pair_of_siblings_apart():
    assert json.loads(run("advise", case("one-sibling.csv"), "--count", "2", "--json").stdout)["worst_pair_ns"] == 22.5
