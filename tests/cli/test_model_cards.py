"""The cards of the largest model machine, as pictures."""

import struct
import subprocess
from pathlib import Path

import pytest
from command import BIN, run

MODELS = BIN / "threadlat_models"
pytestmark = pytest.mark.skipif(
    not (MODELS.exists() and (BIN / "threadlat-gui").exists()), reason="this build has no models or no window"
)


@pytest.mark.parametrize("scenario", ["overview", "map", "busy", "pool", "frames", "locks", "stalls"])
def test_a_card_of_384_cpus_is_no_higher_than_it_is_wide(scenario):
    records = subprocess.check_output([MODELS, "server-with-browser", scenario, "fast"])
    Path("run.threadlat").write_bytes(records)
    run("plot", "run.threadlat", "--view", "card", "-o", "card.png")
    width, height = struct.unpack(">II", Path("card.png").read_bytes()[16:24])
    assert height <= width
