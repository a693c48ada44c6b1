"""Programs that stall a CPU, or that only crowd /proc. Each ends with its `with` block, or by itself after a while."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_SECONDS = 600

DISTURBER = """
import os, random, sys, time
name, cpu, busy, period, is_steady, seconds = sys.argv[1:]
with open("/proc/self/comm", "w") as file:
    file.write(name)
os.sched_setaffinity(0, [int(cpu)])
print(flush=True)
due = time.monotonic()
end = due + float(seconds)
while due < end:
    burst_end = time.thread_time() + float(busy)
    while time.thread_time() < burst_end:
        pass
    due += float(period) if is_steady == "True" else random.expovariate(1 / float(period))
    time.sleep(max(0, due - time.monotonic()))
"""

SLEEPERS = """
import sys, threading, time
count, seconds = map(int, sys.argv[1:])
threading.stack_size(65536)
for _ in range(count):
    threading.Thread(target=time.sleep, args=[seconds], daemon=True).start()
print(flush=True)
time.sleep(seconds)
"""


@contextmanager
def running(script: str, *arguments: object) -> Iterator[None]:
    command = [sys.executable, "-c", script, *map(str, arguments), str(LONGEST_SECONDS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout is not None
            process.stdout.readline()
            yield
        finally:
            process.kill()


@contextmanager
def disturber(name: str, cpu: int, busy: float = 0.002, period: float = 0.07, is_steady: bool = True) -> Iterator[None]:
    """Takes `busy` seconds of the CPU in every `period`, or at random times that far apart on average."""
    with running(DISTURBER, name, cpu, busy, period, is_steady):
        yield


@contextmanager
def sleeping_threads(count: int) -> Iterator[None]:
    with running(SLEEPERS, count):
        yield
