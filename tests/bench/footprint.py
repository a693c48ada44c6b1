"""What runs and files cost."""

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
