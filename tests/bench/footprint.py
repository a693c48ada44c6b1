"""What runs and files cost, and whether runs survive ill treatment."""

import random
import signal
import subprocess
import sys
import time
from pathlib import Path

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
    """show and advise on generated machines, and the estimated time of their default run."""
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
    for cpus in ("16", "64", "256", "1024"):
        seconds = float(timed(rig.bin / "threadlat_bench", "estimate", cpus).out)
        print(f"{cpus} CPUs: default run estimated at {seconds:.0f} s")


def workers_of(rig: Rig) -> list[Path]:
    found = []
    for command in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            if command.read_bytes() == bytes(rig.threadlat) + b"\0--worker\0":
                found.append(command)
        except OSError:
            continue
    return found


def soak(rig: Rig) -> None:
    """Short runs in a row, a third of them killed at a random moment and a quarter under load."""
    chance = random.Random(1)
    ids = [line.split()[0] for line in timed(rig.threadlat, "--list").out.splitlines()]
    problems = killed = 0
    total = rig.runs or 200
    for number in range(total):
        saved = rig.scratch / f"soak{number}"
        tests = ",".join(chance.sample(ids, 3))
        spin = "import time\nend = time.time() + 20\nwhile time.time() < end: pass"
        load = subprocess.Popen([sys.executable, "-c", spin]) if number % 4 == 0 else None
        run = subprocess.Popen(
            [rig.threadlat, "--batch", "--quiet", "--tests", tests, "--time", "20ms", "--save", saved],
            stderr=subprocess.DEVNULL,
        )
        expected = {0}
        if number % 3 == 0:
            time.sleep(chance.uniform(0, 0.25))
            sent = chance.choice([signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
            run.send_signal(sent)
            expected |= {128 + sent, -sent}
        try:
            code: int | str = run.wait(timeout=20)
        except subprocess.TimeoutExpired:
            run.kill()
            code = "hang"
        if load:
            load.kill()
            load.wait()
        time.sleep(0.05)
        killed += code != 0
        unreadable = [
            path
            for path in rig.scratch.glob(f"soak{number}*")
            if path.stat().st_size and timed(rig.threadlat, "show", path).code
        ]
        if code not in expected or unreadable or workers_of(rig):
            problems += 1
            print(f"run {number} of {tests}: exit {code}, unreadable {unreadable}, workers {workers_of(rig)}")
    print(f"{total} runs, {killed} ended by a signal, {problems} with a problem")
