"""The window's speed, and whether watching changes the answer."""

import shutil
import subprocess
import time
from pathlib import Path
from statistics import median

from rig import Rig, rows, spread, timed


def open_window(rig: Rig, env: dict[str, str], options: str = "") -> tuple[subprocess.Popen[bytes], float]:
    home = rig.scratch / "home/threadlat"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    (home / "threadlat.ini").write_text(f"[options]\n{options}\n")
    start = time.perf_counter()
    app = subprocess.Popen([rig.threadlat], env=env, stderr=subprocess.DEVNULL)
    while timed("xdotool", "search", "--onlyvisible", "--name", "threadlat", env=env).code and app.poll() is None:
        time.sleep(0.01)
    return app, time.perf_counter() - start


def press_run(rig: Rig, env: dict[str, str], pause: float) -> Path:
    """Looks for the end only after `pause`, since looking disturbs too."""
    timed(
        "xdotool",
        *[
            "search",
            "--onlyvisible",
            "--name",
            "threadlat",
            "windowfocus",
            "--sync",
            "sleep",
            "0.2",
            "key",
            "--window",
            "0",
            "F5",
        ],
        env=env,
    )
    time.sleep(pause)
    for _ in range(200):
        for path in (rig.scratch / "home").rglob("*.threadlat"):
            if '"type":"end"' in path.read_text():
                return path
        time.sleep(0.3)
    raise TimeoutError("the run did not end")


def cpu_ticks(pid: int) -> int:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) + int(fields[12])


def window(rig: Rig) -> None:
    """Start-up, refresh, idle CPU and memory."""
    with rig.display() as env:
        sizes = {"curves": ["12"], "map": ["384", "1024"], "card": ["1024"], "stalls": ["100000"], "zoom": ["100000"]}
        for what, cpus in [(name, size) for name in sizes for size in sizes[name]]:
            print(
                f"refresh of {what} {cpus}: {float(timed(rig.bin / 'threadlat_bench', what, cpus, env=env).out):.1f} ms"
            )
        for words, *args in (("four plots, 384 CPUs", "sheet", "384"), ("the run before, of 500", "earlier", "500")):
            took = timed(rig.bin / "threadlat_bench", *args, env=env).out
            print(f"{words}: {float(took):.1f} ms")
        app, seconds = open_window(rig, env)
        print(f"shown after {seconds:.2f} s")
        press_run(rig, env, 14)
        time.sleep(1)
        before = cpu_ticks(app.pid)
        time.sleep(3)
        print(f"idle for 3 s: {cpu_ticks(app.pid) - before} ticks of CPU")
        peak = next(line for line in Path(f"/proc/{app.pid}/status").read_text().splitlines() if "VmHWM" in line)
        print(f"peak through a default run: {int(peak.split()[1]) / 1000:.0f} MB")
        app.kill()
        app.wait()


def watching(rig: Rig) -> None:
    """Medians from the window and from --batch, in alternation."""
    tests = "c2c.cas,wake.address-wait,contention.atomic-add"
    seen: dict[str, dict[str, list[float]]] = {}
    with rig.display() as env:
        for _ in range(rig.runs or 10):
            app, _ = open_window(rig, env, f'tests="{tests}"')
            watched = rows(timed(rig.threadlat, "show", press_run(rig, env, 1.3), "--csv", "-").out)
            app.kill()
            app.wait()
            for side, found in (("window", watched), ("batch", rig.measure("--tests", tests))):
                for row in found:
                    name = f"{row['test']} {row['metric']} {row['threads']}"
                    seen.setdefault(name, {}).setdefault(side, []).append(float(row["p50_ns"]))
    for name, sides in seen.items():
        ratio = median(sides["window"]) / median(sides["batch"])
        print(f"{name}: window over batch {ratio:.2f}; batch's interquartile range {spread(sides['batch']):.0%}")
