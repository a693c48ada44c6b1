"""Follows each kind of advice in a program of its own, and sets what that gets against what was promised."""

import json
from collections.abc import Callable
from statistics import median
from typing import Any

from load import CPUS
from rig import Rig, timed

Data = dict[str, Any]

TRIES = 5
TRIAL_NS = 200_000_000
LOCKS = [
    "std-mutex",
    "native-mutex",
    "native-adaptive",
    "std-shared-mutex",
    "native-rwlock",
    "atomic-flag",
    "spin",
    "spin-pause",
    "spin-yield",
    "spin-backoff",
    "mcs",
    "spin-wake-all",
    "wake-all",
    "wake-one",
    "three-state",
    "ticket-spin",
    "ticket-yield",
]
# A rival must be better by more than the noise of five tries to beat a spin.
LEAST_GAIN = 0.9


def findings(rig: Rig, code: str, *options: str) -> list[Data]:
    """The data of the findings with this code, from a fresh run."""
    saved = rig.scratch / "advice.threadlat"
    seconds = timed(rig.threadlat, "--batch", *options, "--save", saved).seconds
    print(f"{' '.join(options)} took {seconds:.1f} s", flush=True)
    found = json.loads(timed(rig.threadlat, "show", saved, "--json").out)["findings"]
    return [finding["data"] for finding in found if finding["code"] == code]


def follow(rig: Rig, program: str, *arguments: object) -> list[float]:
    return [float(word) for word in timed(rig.bin / f"follow_{program}", *map(str, arguments)).out.split()]


def medians(rivals: list[Any], attempt: Callable[[Any], list[float]]) -> dict[Any, list[float]]:
    """The rivals take turns, so that drift falls on all alike."""
    tries = [[attempt(rival) for rival in rivals] for _ in range(TRIES)]
    return {
        rival: [median(figures) for figures in zip(*(one[place] for one in tries), strict=True)]
        for place, rival in enumerate(rivals)
    }


def follow_lock(rig: Rig, advice: Data) -> None:
    setting = [advice[name] for name in ("threads", "hold_ns", "think_ns", "reads")]
    rates = medians(LOCKS, lambda lock: follow(rig, "locks", lock, *setting, TRIAL_NS))
    best = max(rates, key=lambda lock: rates[lock])
    chosen = advice["best"][0].removeprefix("contention.")
    print(f"  {setting}: {chosen} gives {rates[chosen][0] / rates[best][0]:.0%} of {best}", flush=True)


def advice_locks(rig: Rig) -> None:
    """The recommended lock's throughput as a share of the best, which should be 90% or more; 3 minutes."""
    crowded = str(2 * len(CPUS))
    for options in (["--hold", "0"], ["--hold", "300ns", "--threads", crowded], ["--reads", "90%"]):
        follow_lock(rig, findings(rig, "lock-advice", "--scenario", "locks", *options)[0])


def follow_spin(rig: Rig, advice: Data) -> None:
    way, gap = advice["test"].removeprefix("fanout."), advice["gap_ns"]
    spins = sorted({advice["spin_ns"], advice["fastest_spin_ns"], 0, gap // 2, 2 * gap, 10 * gap})
    got = medians(spins, lambda spin: follow(rig, "pool", way, advice["threads"], gap, spin, TRIAL_NS))
    for aim, prefix in (("least CPU", ""), ("least latency", "fastest_")):
        chosen = advice[prefix + "spin_ns"]
        latency, share = got[chosen]
        beaten_by = [one for one in spins if got[one][0] < LEAST_GAIN * latency and got[one][1] < LEAST_GAIN * share]
        print(
            f"  {advice['threads']} workers, gap {gap} ns, spin {chosen} ns for the {aim}: latency"
            f" {latency / advice[prefix + 'latency_ns']:.2f} and CPU share {share / advice[prefix + 'cpu_share']:.2f}"
            f" times the promise; beaten on both by {beaten_by or 'none'}",
            flush=True,
        )


def advice_pools(rig: Rig) -> None:
    """A pool's latency and CPU share over the promised ones, which should be within 1.5 times; 1 minute."""
    for advice in findings(rig, "spin-advice", "--scenario", "pool", "--gap", "5us,100us,1ms"):
        follow_spin(rig, advice)


def follow_margin(rig: Rig, advice: Data) -> None:
    margin = round(advice["margin_ns"])
    met, share = medians([margin], lambda ns: follow(rig, "frames", advice["period_ns"], ns, 400))[margin]
    print(
        f"  period {advice['period_ns']} ns, margin {margin} ns: met {met:.1%} against {advice['met']:.1%} promised,"
        f" with {share:.1%} of a CPU against {advice['cpu_share']:.1%}",
        flush=True,
    )


def advice_frames(rig: Rig) -> None:
    """The share of deadlines that a frame loop meets, which should be within 2 points of the promise; 1 minute."""
    for advice in findings(rig, "frame-advice", "--scenario", "frames"):
        follow_margin(rig, advice)


def advice_busy(rig: Rig) -> None:
    """How often the scenario `busy` gives its answer on wake-ups; 4 minutes."""
    runs = rig.runs or 10
    answers = [findings(rig, "load-effect", "--scenario", "busy") for _ in range(runs)]
    given = sum(any(one.get("test") == "wake.address-wait" and "p50_ns" in one for one in run) for run in answers)
    print(f"  the wake-up answer came in {given} of {runs}")


def advice(rig: Rig) -> None:
    """All four kinds of advice; 10 minutes."""
    for bench in (advice_locks, advice_pools, advice_frames, advice_busy):
        bench(rig)
