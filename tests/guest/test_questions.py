"""Every question on a large machine. The emulator's timings mean nothing, so each gets a short budget."""

import json

import pytest
from guest import CPUS, boot

QUESTIONS = {
    "overview": "--time 2ms --threads 1,2,8",
    "map": "",
    "gate": "--repeat 1",
    "busy": "--time 500ms --cpus 0-3",  # A load on all would leave no time for samples.
    "pool": "--repeat 1 --time 20ms --tests fanout.broadcast,fanout.tree",
    "frames": "--time 500ms",
    "locks": "--repeat 1",
    "stalls": "--time 1s --threshold 1ms",
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    script = "".join(
        f"""
        echo asking {name}
        threadlat --batch --scenario {name} {options} --save {name}.threadlat >{name}.txt 2>&1
        threadlat show {name}.threadlat --json >{name}.json 2>/dev/null
        """
        for name, options in QUESTIONS.items()
    )
    return boot(tmp_path_factory.mktemp("guest"), script)


def answer_to(out, name):
    return json.loads((out / f"{name}.json").read_text())


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_question_gets_a_short_answer(out, name):
    assert answer_to(out, name)["decision"] not in ("", "There is no answer")
    assert len((out / f"{name}.txt").read_text().splitlines()) <= 40


def test_the_groups_are_the_emulated_l3s(out):
    assert [group["cpus"] for group in answer_to(out, "map")["groups"]] == [CPUS[at : at + 18] for at in CPUS[::18]]


def test_locks_and_pools_try_the_counts_of_real_programs(out):
    def counts(name):
        return {row["threads"] for row in answer_to(out, name)["results"]}

    assert counts("locks") == {2, 8}
    assert counts("pool") == {1, 4, 8, 69}
