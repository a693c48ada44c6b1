"""Our figures beside those of other tools, run in alternation, and beside our own from run to run."""

import collections
import csv
import os
import re
import shutil
from pathlib import Path
from statistics import median

from rig import Rig, rows, spread, timed

PAIR = [str(cpu) for cpu in sorted(os.sched_getaffinity(0))[:2]]


def peer_pair(rig: Rig) -> tuple[float, float]:
    """One pair's latency in ns, and the whole process's time in seconds."""
    if "core-to-core-latency" in rig.peers:
        ran = timed(rig.peers["core-to-core-latency"], "--csv", "--cores", ",".join(PAIR))
        return float(ran.out.strip().splitlines()[-1].split(",")[0]), ran.seconds
    ran = timed(rig.bin / "threadlat_baseline", *PAIR)
    return float(ran.out), ran.seconds


def pairs(rig: Rig) -> None:
    """c2c.cas against core-to-core-latency's defaults, or else against one line for 300 x 1,000 trips."""
    ours, theirs, pair_ratios, process_ratios, c2clat = [], [], [], [], []
    for _ in range(rig.runs or 100):
        ran = timed(rig.threadlat, "--batch", "--tests", "c2c.cas", "--cpus", ",".join(PAIR), "--csv", "-")
        row = rows(ran.out)[0]
        ns, seconds = peer_pair(rig)
        ours.append(float(row["p50_ns"]))
        theirs.append(ns)
        pair_ratios.append(ns * 2 * 300 * 1000 / float(row["elapsed_ns"]))
        process_ratios.append(ran.seconds / seconds)
        if "c2clat" in rig.peers:
            c2clat.append(float(timed(rig.peers["c2clat"]).out.splitlines()[1].split()[2]))
    # A host that moves virtual CPUs gives several distinct latencies. Keep the rounds in which both saw the commonest.
    usual = max(ours, key=lambda centre: sum(1 / 1.4 < ns / centre < 1.4 for ns in ours + theirs))
    kept = [i for i in range(len(ours)) if all(1 / 1.4 < ns / usual < 1.4 for ns in (ours[i], theirs[i]))]
    print(f"{len(kept)} of {len(ours)} rounds with the CPUs in their usual place")
    for name, values in (("ours", ours), ("peer", theirs)):
        steady = [values[i] for i in kept]
        print(f"{name}: median {median(steady):.1f} ns, interquartile range {spread(steady):.1%}")
    print(f"the peer's time for a pair over ours: {median(pair_ratios[i] for i in kept):.0f}")
    print(f"our whole process over the peer's: {median(process_ratios):.1f}")
    if c2clat:
        ours_two_lines = [
            float(rig.measure("--tests", "c2c.load-store", "--cpus", ",".join(PAIR))[0]["p50_ns"]) for _ in range(20)
        ]
        print(f"c2clat {median(c2clat):.0f} ns, c2c.load-store {median(ours_two_lines):.0f} ns")


def counters(rig: Rig) -> None:
    """One thread's increment against concurrency-hierarchy-bench."""
    if "hierarchy" not in rig.peers:
        print("skipped: give --peer hierarchy=PROGRAM")
        return
    for test, name in (("atomic-add", "atomic add"), ("cas-loop", "cas add"), ("std-mutex", "mutex add")):
        ours, theirs = [], []
        for _ in range(rig.runs or 15):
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
    figures = collections.defaultdict(list)
    for _ in range(rig.runs or 5):
        for cpus, placement in ((PAIR[0], "same-cpu"), (",".join(PAIR), "near")):
            out = timed("taskset", "-c", cpus, "perf", "bench", "sched", "pipe", "-T", "-l", "20000").out
            figures[f"perf on {cpus}, half a round trip"].append(float(re.findall(r"([\d.]+) usecs/op", out)[0]) / 2)
            row = rig.measure("--tests", "wake.pipe", "--placement", placement, "--samples", "2000")[0]
            figures[f"wake.pipe {placement}, mean"].append(float(row["mean_ns"]) / 1000)
        figures["c2c.wake, mean"].append(
            float(rig.measure("--tests", "c2c.wake", "--time", "100ms")[0]["mean_ns"]) / 1000
        )
        for name, policy in (("ordinary", ["--policy=other"]), ("real-time", ["-p", "50"])):
            out = timed("cyclictest", "-q", "-l", "500", "-i", "1000", "-a", PAIR[0], "--default-system", *policy).out
            figures[f"cyclictest, {name} thread, mean"] += [float(us) for us in re.findall(r"Avg:\s*(\d+)", out)]
        figures["timer.sleep, mean"].append(
            float(rig.measure("--tests", "timer.sleep", "--samples", "500")[0]["mean_ns"]) / 1000
        )
    for name, values in figures.items():
        print(f"{name}: {median(values):.1f} us" if values else f"{name}: not permitted")


def slowed(path: Path, factor: float) -> Path:
    found = rows(path.read_text())
    with open(path.with_suffix(".slow"), "w", newline="") as file:
        writer = csv.DictWriter(file, found[0].keys())
        writer.writeheader()
        writer.writerows({**row, "p50_ns": float(row["p50_ns"]) * factor} for row in found)
    return path.with_suffix(".slow")


def verdicts(rig: Rig, selection: list[str], count: int, factors: tuple[float, ...]) -> None:
    """Each set of eight runs is compared with the one before it."""
    seen: dict[float, list[str]] = collections.defaultdict(list)
    for number in range(count + 1):
        base, new = rig.scratch / f"{number - 1}.csv", rig.scratch / f"{number}.csv"
        timed(rig.threadlat, "--batch", "--repeat", "8", *selection, "--csv", new)
        for factor in factors if number else ():
            code = timed(
                rig.threadlat, "compare", base, new if factor == 1 else slowed(new, factor), "--fail-above", "10%"
            ).code
            seen[factor].append({0: "pass", 3: "regression", 4: "cannot tell"}[code])
    for factor, outcomes in seen.items():
        print(f"times x {factor}: {dict(collections.Counter(outcomes))}")


def gate(rig: Rig) -> None:
    """The gate's verdicts on this unchanged machine, and with one side's times scaled."""
    verdicts(rig, ["--tests", "contention.atomic-add,contention.cas-loop", "--threads", "1"], rig.runs or 20, (1, 1.5))


def gate_default(rig: Rig) -> None:
    """The same on the default selection; about 13 minutes."""
    verdicts(rig, [], rig.runs or 5, (1,))
