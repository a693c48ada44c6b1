"""How often the gate is right on a machine that has not changed."""

import collections
import csv
from pathlib import Path

from rig import Rig, rows, timed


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
