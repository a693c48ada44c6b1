"""What runs and files cost."""

import csv
import itertools
import random
import subprocess

from rig import Rig, timed


def runs(rig: Rig) -> None:
    """Time and memory of the default run, of all tests, and of ten times the samples."""
    print("default run:", rig.cost("--batch"))
    print("all tests:", rig.cost("--batch", "--tests", "all"))
    for samples in ("3000", "30000"):
        print(
            f"{samples} samples:",
            rig.cost("--batch", "--tests", "thread.std,wake.spin,contention.spin,c2c.cas", "--samples", samples),
        )


def sweeps(rig: Rig) -> None:
    """show on a sweep of 16 locks, at ever more settings. Its time should grow as the rows do."""
    found = rig.measure("--tests", "contention", "--threads", "1,2,4", "--think", "1us", "--time", "2ms")
    locks = sorted({row["test"] for row in found if row["metric"] == "wait"})[:16]
    rows = [row for row in found if row["test"] in locks]
    path = rig.scratch / "sweep.csv"
    for holds in (2, 16, 64):
        with open(path, "w", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            for hold, think, row in itertools.product(range(holds), range(1, 33), rows):
                writer.writerow(row | {"hold_ns": str(10 * hold), "think_ns": str(100 * think)})
        print(f"{holds * 32 * len(rows)} rows: show {rig.cost('show', path)};", end=" ")
        print(f"plot {rig.cost('plot', path, '--tests', 'contention', '-o', rig.scratch / 'sweep.png')}")


def samples(rig: Rig) -> None:
    """show on ten million samples of a user's own, as whole numbers and as a table with decimals."""
    path = rig.scratch / "samples.csv"
    chance = random.Random(1)
    for header, line in (("latency_ns", "{1:.0f}\n"), ("frame,frame (us)", "{0},{1:.3f}\n")):
        with open(path, "w") as file:
            print(header, file=file)
            file.writelines(line.format(index, chance.lognormvariate(10, 0.5)) for index in range(10_000_000))
        print(f"{header}: {rig.cost('show', path)}")


def files(rig: Rig) -> None:
    """show and advise on generated machines."""
    for cpus in ("256", "384", "1024"):
        results, matrix = rig.scratch / "big.threadlat", rig.scratch / "big.csv"
        with open(results, "w") as file:
            subprocess.run([rig.bin / "threadlat_bench", "file", cpus], stdout=file, check=True)
        timed(rig.threadlat, "show", results, "--matrix", matrix)
        for path in (results, matrix):
            print(
                f"{cpus} CPUs, {path.suffix} of {path.stat().st_size / 1e6:.1f} MB: show {rig.cost('show', path)};",
                f"--json {rig.cost('show', path, '--json')}; advise {rig.cost('advise', path, '--count', '24')}",
            )
    print(f"plot of 16 such matrices: {rig.cost('plot', *[matrix] * 16, '-o', rig.scratch / 'maps.png')}")
