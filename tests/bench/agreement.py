"""Our figures beside those of other tools, run in alternation."""

import collections
import os
import re
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median

from rig import Rig, rows, spread, timed

PAIR = [str(cpu) for cpu in sorted(os.sched_getaffinity(0))[:2]]


@dataclass
class Round:
    ours: float
    our_mean: float
    theirs: float
    pair_ratio: float
    process_ratio: float


def c2clat_pair(rig: Rig) -> tuple[float, float]:
    ran = timed("taskset", "-c", ",".join(PAIR), rig.peers["c2clat"])
    return float(ran.out.splitlines()[1].split()[2]), ran.seconds


def peer_pair(rig: Rig) -> tuple[float, float]:
    """One pair's latency in ns, and the whole process's time in seconds."""
    if "core-to-core-latency" in rig.peers:
        ran = timed(rig.peers["core-to-core-latency"], "--csv", "--cores", ",".join(PAIR))
        return float(ran.out.strip().splitlines()[-1].split(",")[0]), ran.seconds
    ran = timed(rig.bin / "threadlat_baseline", *PAIR)
    return float(ran.out), ran.seconds


def placements(rounds: list[Round]) -> Iterator[list[Round]]:
    """A host that moves virtual CPUs gives several latencies. For each, the rounds in which both tools saw it."""

    def near(centre: float) -> list[Round]:
        return [each for each in rounds if all(1 / 1.4 < ns / centre < 1.4 for ns in (each.ours, each.theirs))]

    while rounds and len(kept := max((near(each.ours) for each in rounds), key=len)) >= 8:
        yield kept
        rounds = [each for each in rounds if each not in kept]


def report(rounds: list[Round]) -> None:
    groups = list(placements(rounds))
    print(f"in {len(rounds) - sum(map(len, groups))} of {len(rounds)} rounds the CPUs moved, or were in a rare place")
    for kept in groups:
        print(f"{len(kept)} rounds:")
        for name, values in (("ours", [each.ours for each in kept]), ("peer", [each.theirs for each in kept])):
            print(f"  {name}: median {median(values):.1f} ns, interquartile range {spread(values):.1%}")
        print(f"  our mean: {median(each.our_mean for each in kept):.1f} ns")
        if kept[0].pair_ratio:
            print(f"  the peer's time for a pair over ours: {median(each.pair_ratio for each in kept):.0f}")
        print(f"  our whole process over the peer's: {median(each.process_ratio for each in kept):.2f}")


def alternate(rig: Rig, test: str, peer: Callable[[Rig], tuple[float, float]], peer_trips: int = 0) -> None:
    """`peer_trips` gives the peer's time for a pair, leaving out its set-up."""
    rounds = []
    for _ in range(rig.runs or 100):
        ran = timed(rig.threadlat, "--batch", "--tests", test, "--cpus", ",".join(PAIR), "--csv", "-")
        row = rows(ran.out)[0]
        ns, seconds = peer(rig)
        pair_ratio = 2 * ns * peer_trips / float(row["elapsed_ns"])
        rounds.append(Round(float(row["p50_ns"]), float(row["mean_ns"]), ns, pair_ratio, ran.seconds / seconds))
    report(rounds)


def pairs(rig: Rig) -> None:
    """c2c.cas against core-to-core-latency's defaults, or else against one line for 300 x 1,000 trips."""
    alternate(rig, "c2c.cas", peer_pair, 300 * 1000)


def two_lines(rig: Rig) -> None:
    """c2c.load-store against c2clat."""
    if "c2clat" not in rig.peers:
        print("skipped: give --peer c2clat=PROGRAM")
        return
    alternate(rig, "c2c.load-store", c2clat_pair)


def counters(rig: Rig) -> None:
    """One thread's increment against concurrency-hierarchy-bench."""
    if "hierarchy" not in rig.peers:
        print("skipped: give --peer hierarchy=PROGRAM")
        return
    for test, name in (("atomic-add", "atomic add"), ("cas-loop", "cas add"), ("std-mutex", "mutex add")):
        ours, theirs = [], []
        for _ in range(rig.runs or 40):
            ours.append(
                float(rig.measure("--tests", f"contention.{test}", "--threads", "1", "--time", "50ms")[0]["p50_ns"])
            )
            out = timed(
                rig.peers["hierarchy"],
                f"--algos={name}",
                "--min-threads=1",
                "--max-threads=1",
                "--csv",
                "--trial-time=5",
            ).out
            theirs.append(median(float(row["Nanos/Op"]) for row in rows(out[out.index("Trial,") :])))
        ratio = median(a / b for a, b in zip(ours, theirs, strict=True))
        print(f"{test}: ours {median(ours):.2f} ns, peer {median(theirs):.2f} ns, median ratio {ratio:.2f}")


def wakes(rig: Rig) -> None:
    """Wake-ups against perf bench sched pipe, and sleeps against cyclictest."""
    if not (shutil.which("perf") and shutil.which("cyclictest")):
        print("skipped: install linux-perf and rt-tests")
        return
    figures: dict[str, list[float]] = collections.defaultdict(list)

    def ours(name: str, test: str, *args: str) -> None:
        row = next(row for row in rig.measure("--tests", test, *args) if row["metric"] == "latency")
        for figure in ("mean", "p50"):
            figures[f"{test}{name}, {figure}"].append(float(row[f"{figure}_ns"]) / 1000)

    for _ in range(rig.runs or 15):
        for cpus, placement in ((PAIR[0], "same-cpu"), (",".join(PAIR), "near")):
            out = timed("taskset", "-c", cpus, "perf", "bench", "sched", "pipe", "-T", "-l", "5000").out
            figures[f"perf on {cpus}, half a round trip"].append(float(re.findall(r"([\d.]+) usecs/op", out)[0]) / 2)
            for gap in ("0", "100us"):
                ours(
                    f" {placement}, gap {gap}", "wake.pipe", "--placement", placement, "--gap", gap, "--samples", "1000"
                )
        ours("", "c2c.wake", "--cpus", ",".join(PAIR), "--time", "100ms")
        for name, policy in (("ordinary", ["--policy=other"]), ("real-time", ["-p", "50"])):
            out = timed("cyclictest", "-q", "-l", "300", "-i", "1000", "-a", PAIR[0], "--default-system", *policy).out
            figures[f"cyclictest, {name} thread, mean"] += [float(us) for us in re.findall(r"Avg:\s*(\d+)", out)]
        ours("", "timer.sleep", "--samples", "300")
    for name, values in figures.items():
        print(f"{name}: {median(values):.1f} us" if values else f"{name}: not permitted")
