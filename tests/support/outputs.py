"""Reading what threadlat writes, and waiting until it has."""

import csv
import io
import time
from pathlib import Path

import pytest


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def wait_for(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.02)
    pytest.fail("it never happened")


def holds_a_slice(path):
    return Path(path).exists() and '"slice"' in Path(path).read_text()


def wait_for_a_slice(path):
    wait_for(lambda: holds_a_slice(path))
