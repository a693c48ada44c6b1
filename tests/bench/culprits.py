"""Plants programs that stall a CPU, and counts how often they are named."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from load import CPUS
from rig import Rig, rows, timed

sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))
from planted import disturber, sleeping_threads

NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"] if os.geteuid() == 0 else []
PERIOD_NS = 70e6


def watch(rig: Rig, name: str, *options: str) -> dict[int, dict[str, Any]]:
    """Runs the scenario without privilege, for 3 s on each half of the cores. Returns each CPU's data."""
    saved = rig.scratch / name
    saved.write_text(
        timed(*NOBODY, rig.threadlat, "--batch", "--scenario", "stalls", "--time", "3s", *options, "--save", "-").out
    )
    found = json.loads(timed(rig.threadlat, "show", saved, "--json").out)["findings"]
    return {finding["data"]["cpu"]: finding["data"] for finding in found}


def verdict(rig: Rig, base: str, new: str) -> tuple[str, str]:
    compared = json.loads(timed(rig.threadlat, "compare", rig.scratch / base, rig.scratch / new, "--json").out)
    return compared["verdict"], compared["decision"]


def name_one(rig: Rig, runs: int) -> None:
    named = 0
    for number in range(runs):
        cpu = CPUS[number % len(CPUS)]
        with disturber("planted", cpu):
            found = watch(rig, f"with {number}")
        is_only_there = [each for each, data in found.items() if data.get("culprit") == "planted"] == [cpu]
        named += is_only_there and abs(found[cpu].get("period_ns", 0) / PERIOD_NS - 1) <= 0.05
    print(f"named on the right CPU, with its period within 5%: {named} of {runs}", flush=True)


def stop_and_start(rig: Rig, runs: int) -> None:
    for number in range(runs):
        watch(rig, f"without {number}")
        print("stopped:", verdict(rig, f"with {number}", f"without {number}"), end="; ")
        print("started:", verdict(rig, f"without {number}", f"with {number}"), end="; ")
        print("unchanged:", verdict(rig, f"without {max(0, number - 1)}", f"without {number}"), flush=True)


def random_times(rig: Rig, runs: int) -> None:
    periods = []
    with ExitStack() as stack:
        for cpu in CPUS[:2]:
            stack.enter_context(disturber("random", cpu, is_steady=False))
        for _ in range(runs):
            found = watch(rig, "random", "--cpus", ",".join(map(str, CPUS[:2])))
            periods += ["period_ns" in data for data in found.values() if data.get("culprit") == "random"]
    print(f"stalls at random times got a period in {sum(periods)} of {len(periods)}", flush=True)


def among_sleepers(rig: Rig) -> None:
    with sleeping_threads(10_000), disturber("planted", CPUS[-1]):
        data = watch(rig, "sleepers")[CPUS[-1]]
        used = rig.cost("--batch", "--scenario", "stalls", "--time", "3s")
    stalls = rows(timed(rig.threadlat, "show", rig.scratch / "sleepers", "--stalls", "-").out)
    own = sum(stall["culprit"] == "threadlat" for stall in stalls)
    print(
        f"beside 10,000 threads: {data.get('culprit')} named, {data['watched']:.0%} watched,"
        f" {used}; {own} stalls of its own"
    )


def culprits(rig: Rig) -> None:
    """A planted program that takes 2 ms in every 70 ms: its name, its period, and what `compare` says; 3 minutes."""
    runs = rig.runs or 10
    name_one(rig, runs)
    stop_and_start(rig, runs // 2)
    with disturber("larger", CPUS[-1]), disturber("smaller", CPUS[-1], busy=0.0005, period=0.043):
        print("of two programs:", watch(rig, "two")[CPUS[-1]]["culprits"], flush=True)
    random_times(rig, runs)
    among_sleepers(rig)
