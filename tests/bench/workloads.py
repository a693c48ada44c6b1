"""Figures under load, and stalls, beside those of other tools in alternation; and what the scenarios cost."""

import collections
import json
import shutil
from statistics import median

from load import CPUS, load_on
from rig import Rig, timed

Figures = dict[str, list[float]]
SCENARIOS = ("overview", "map", "gate", "busy", "pool", "frames", "locks", "stalls")


def median_of(histogram: dict[str, int], above: int = -1) -> float:
    """Both rt-tests tools count samples in buckets of a microsecond, named by their edge."""
    return median(int(bucket) for bucket, count in histogram.items() if int(bucket) > above for _ in range(count))


def report(ours: Figures, theirs: Figures) -> None:
    for name, values in ours.items():
        if len(theirs[name]) != len(values):
            print(f"{name}: not permitted")
            continue
        ratio = median(a / b for a, b in zip(values, theirs[name], strict=True))
        print(f"{name}: ours {median(values):.1f}, peer {median(theirs[name]):.1f}, median ratio {ratio:.2f}")


def loaded_sleeps(rig: Rig) -> None:
    """timer.sleep under our load, against cyclictest beside a busy process on each CPU."""
    if not shutil.which("cyclictest"):
        print("skipped: install rt-tests")
        return
    ours: Figures = collections.defaultdict(list)
    theirs: Figures = collections.defaultdict(list)
    output = rig.scratch / "cyclictest.json"
    for _ in range(rig.runs or 10):
        for priority, policy in (("normal", "--policy=other"), ("realtime", "--priority=1")):
            name = f"{priority} priority, median in us"
            row = rig.measure("--tests", "timer.sleep", "--load", "cpu", "--priority", priority, "--time", "1s")[0]
            ours[name].append(float(row["p50_ns"] or "nan") / 1000)
            options = ["-q", "-D", "1", "-i", "1000", "-h", "20000", "-a", str(CPUS[0]), "--default-system", policy]
            with load_on(CPUS):
                ran = timed("cyclictest", *options, f"--json={output}")
            if ran.code == 0:
                lower_edge = median_of(json.loads(output.read_text())["thread"]["0"]["histogram"])
                theirs[name].append(lower_edge + 0.5)
    report(ours, theirs)


def stalls(rig: Rig) -> None:
    """timer.stalls against oslat, on one CPU, for gaps of over 10 us."""
    if not shutil.which("oslat"):
        print("skipped: install rt-tests")
        return
    ours: Figures = collections.defaultdict(list)
    theirs: Figures = collections.defaultdict(list)
    output = rig.scratch / "oslat.json"
    cpu = str(CPUS[-1])
    for _ in range(rig.runs or 10):
        row = rig.measure("--tests", "timer.stalls", "--cpus", cpu, "--time", "2s")[0]
        ours["median length in us"].append(float(row["p50_ns"]) / 1000)
        ours["stalls a second"].append(float(row["samples"]) * 1e9 / float(row["elapsed_ns"]))
        if timed("oslat", "-q", "-D", "2", "-b", "1024", "-c", cpu, f"--json={output}").code == 0:
            watched = json.loads(output.read_text())["thread"]["0"]
            upper_edge = median_of(watched["histogram"], above=10)
            count = sum(count for bucket, count in watched["histogram"].items() if int(bucket) > 10)
            theirs["median length in us"].append(upper_edge - 0.5)
            theirs["stalls a second"].append(count / watched["duration"])
    report(ours, theirs)


def loaded_wakes(rig: Rig) -> None:
    """wake.address-wait under our load, against schbench's one worker beside a busy process on each CPU."""
    if "schbench" not in rig.peers:
        print("skipped: give --peer schbench=PROGRAM")
        return
    ours: Figures = collections.defaultdict(list)
    theirs: Figures = collections.defaultdict(list)
    output = rig.scratch / "schbench.json"
    waker, waiter = map(str, CPUS[:2])
    for _ in range(rig.runs or 10):
        options = ["--tests", "wake.address-wait", "--load", "cpu", "--gap", "10us", "--time", "1s"]
        row = next(row for row in rig.measure(*options, "--cpus", f"{waker},{waiter}") if row["metric"] == "latency")
        with load_on(CPUS):
            pins = ["-M", waker, "-W", waiter]
            timed(rig.peers["schbench"], "-m", "1", "-t", "1", "-n", "0", "-L", "-r", "1", *pins, "-j", output)
        found = json.loads(output.read_text())["int"]
        for figure, key in (("p50", "50.0"), ("p99", "99.0"), ("p999", "99.9")):
            ours[f"{figure} in us"].append(float(row[f"{figure}_ns"]) / 1000)
            theirs[f"{figure} in us"].append(found[f"wakeup_latency_pct{key}"])
    report(ours, theirs)


def scenarios(rig: Rig) -> None:
    """Time and memory of each scenario, and of a watch for stalls that is ten times as long as another."""
    for name in SCENARIOS:
        print(f"{name}:", rig.cost("--batch", "--scenario", name))
    for time in ("4s", "40s"):
        with load_on(CPUS, busy_seconds=0.000005, idle_seconds=0.00001):  # Over 100,000 stalls even in the shorter.
            used = rig.cost("--batch", "--tests", "timer.stalls", "--threshold", "1us", "--time", time)
        print(f"stalls for {time}:", used)
