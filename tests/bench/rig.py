"""Running programs and reading their figures."""

import csv
import io
import os
import statistics
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

Row = dict[str, str]


@dataclass
class Ran:
    out: str
    seconds: float
    code: int


@dataclass
class Usage:
    seconds: float
    cpu_seconds: float
    kilobytes: float  # The peak of the largest process.
    code: int

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.kilobytes / 1000:.0f} MB" + (f", EXIT {self.code}" if self.code else "")


def timed(*command: str | Path, env: dict[str, str] | None = None) -> Ran:
    start = time.perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=env)
    return Ran(done.stdout, time.perf_counter() - start, done.returncode)


def rows(text: str) -> list[Row]:
    return list(csv.DictReader(io.StringIO(text)))


def spread(values: Sequence[float]) -> float:
    """The interquartile range over the median."""
    low, middle, high = statistics.quantiles(values, n=4)
    return (high - low) / middle


@dataclass
class Rig:
    bin: Path
    scratch: Path
    runs: int | None
    peers: dict[str, str]

    @property
    def threadlat(self) -> Path:
        return self.bin / "threadlat"

    def measure(self, *args: str) -> list[Row]:
        return rows(timed(self.threadlat, "--batch", "--csv", "-", *args).out)

    def usage(self, *command: str | Path) -> Usage:
        figures = self.scratch / "time"
        code = timed("/usr/bin/time", "-o", figures, "-f", "%e %U %S %M", *command).code
        seconds, user, kernel, kilobytes = map(float, figures.read_text().split()[-4:])
        return Usage(seconds, user + kernel, kilobytes, code)

    def cost(self, *args: str | Path) -> Usage:
        return self.usage(self.threadlat, *args)

    @contextmanager
    def display(self) -> Iterator[dict[str, str]]:
        """The environment for a window on a private X server, with a home of its own."""
        read, write = os.pipe()
        command = ["Xvfb", "-displayfd", str(write), "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24"]
        with subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL) as server:
            home = str(self.scratch / "home")
            try:
                yield {
                    **os.environ,
                    "DISPLAY": ":" + os.read(read, 16).decode().strip(),
                    "XDG_DATA_HOME": home,
                    "XDG_CONFIG_HOME": home,
                }
            finally:
                server.terminate()
