"""Asks threadlat every question, keeps each result file and card, and fails on answers that cannot be right.

    ask_every_question.py FOLDER COMMAND...

COMMAND starts threadlat, as `build/release/bin/threadlat` or `wine threadlat.exe` do. A question whose result file is
in FOLDER already is judged, and not asked again.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Shown = dict[str, Any]  # What `threadlat show --json` prints.
LONGEST_QUESTION_S = 600


def impossible_sleeps(shown: Shown) -> Iterator[str]:
    """Windows ends a plain sleep at a tick of its timer. Wine has no such tick."""
    machine = shown["machine"]
    if not machine.get("kernel", "").startswith("Windows") or "wine" in machine:
        return
    late = {(row["test"], row.get("sweep_period_ns")): row["p50_ns"] for row in shown["results"] if row["p50_ns"]}
    for (test, period), plain in late.items():
        if test == "timer.sleep" and plain <= late.get(("timer.precise", period), 0):
            yield f"a plain sleep ends {plain:.0f} ns late, which is no later than a precise one"


def impossible_wake_ups(shown: Shown) -> Iterator[str]:
    headlines = {headline["id"]: headline["value_ns"] for headline in shown["headlines"]}
    spinner, sleeper = headlines.get("wake-spinning"), headlines.get("wake-sleeping")
    if spinner and sleeper and spinner > sleeper:
        yield f"a spinner wakes in {spinner:.0f} ns, which is slower than a sleeper's {sleeper:.0f} ns"


def faults_in(shown: Shown) -> Iterator[str]:
    if shown["decision"].startswith("There is no answer"):
        yield f"there is no answer. {shown['reason']}"
    yield from impossible_sleeps(shown)
    yield from impossible_wake_ups(shown)


class Threadlat:
    def __init__(self, command: list[str]) -> None:
        self.command = command

    def run(self, *arguments: str | Path) -> str:
        line = [*self.command, *map(str, arguments)]
        return subprocess.run(
            line, stdout=subprocess.PIPE, encoding="utf-8", timeout=LONGEST_QUESTION_S, check=True
        ).stdout

    def questions(self) -> list[str]:
        (names,) = re.findall(r"A question to answer: ([a-z, ]+)\.", " ".join(self.run("--help").split()))
        return str(names).split(", ")

    def ask(self, question: str, saved: Path) -> Shown:
        if not saved.exists():
            self.run("--batch", "--quiet", "--scenario", question, "--save", saved)
        self.run("show", saved, "--markdown", saved.with_suffix(".md"))
        shown: Shown = json.loads(self.run("show", saved, "--json"))
        return shown


def main(folder: Path, threadlat: Threadlat) -> int:
    folder.mkdir(parents=True, exist_ok=True)
    faults: list[str] = []
    for question in threadlat.questions():
        try:
            shown = threadlat.ask(question, folder / f"{question}.threadlat")
        except subprocess.SubprocessError as error:
            faults.append(f"{question}: {error}")
            continue
        print(f"{question}: {shown['decision']}", flush=True)
        faults += (f"{question}: {fault}" for fault in faults_in(shown))
    for fault in faults:
        print(f"FAILED {fault}", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), Threadlat(sys.argv[2:])))
