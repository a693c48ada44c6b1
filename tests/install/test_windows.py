"""The command-only MSI and the program in it, under Wine."""

import os
import signal
import subprocess
from pathlib import Path

import pytest
from outputs import rows, wait_for_a_slice
from packages import DIST, ROOT, run

DRIVE = Path(os.environ["WINEPREFIX"]) / "drive_c"
FOLDER = DRIVE / "Program Files/threadlat"
EXE = ROOT / "build/mingw/bin/threadlat.exe"
PATH_KEY = r"HKLM\System\CurrentControlSet\Control\Session Manager\Environment"
APPS_KEY = r"HKLM\Software\Microsoft\Windows\CurrentVersion\Uninstall"


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def registry(key):
    return run("wine", "reg", "query", key, "/s").stdout


def msiexec(action, package):
    return subprocess.run(
        ["wine", "msiexec", action, "Z:" + str(package).replace("/", "\\"), "/qn"], timeout=300
    ).returncode


def test_every_test_measures_and_linux_reads_the_file():
    name = "résultat à moi.threadlat"
    done = run(
        "wine",
        EXE,
        "--batch",
        "--tests",
        "all",
        "--time",
        "60ms",
        "--placement",
        "near,unpinned",
        "--label",
        "Büro",
        "--save",
        name,
        "--csv",
        "-",
    )
    found = rows(done.stdout)
    assert {"WaitOnAddress", "SRWLock", "IOCP", "CreateThread"} <= {row["primitive"] for row in found if row["samples"]}
    assert len({row["test"] for row in found if row["samples"] or row["reason"] == "library-hangs"}) == 47
    assert len({row["test"] for row in found if row["samples"]}) >= 42
    assert "Wine" in done.stderr and found[0]["label"] == "Büro"
    assert not any(row["parked"] for row in found), "Wine counts no context switches"
    assert run(ROOT / "build/release/bin/threadlat", "show", name, "--csv", "-").stdout == done.stdout
    run("wine", EXE, "--batch", "--tests", "nonsense", code=2)


def test_ctrl_c_keeps_the_rows():
    process = subprocess.Popen(["wine", EXE, "--batch", "--quiet", "--save", "a.threadlat"])
    wait_for_a_slice("a.threadlat.part")
    process.send_signal(signal.SIGINT)
    assert process.wait(timeout=60) == 130
    assert '"complete":false' in Path("a.threadlat").read_text()


def test_the_msi_installs_upgrades_refuses_a_downgrade_and_leaves_nothing(tmp_path):
    package = max(DIST.glob("*-cli.msi"), key=os.path.getmtime)
    run(
        ROOT / "installer/msi/build.sh",
        env={**os.environ, "MSI_VERSION": "99.0.0", "MSI_FOLDER": str(tmp_path), "QT_WINDOWS_PREFIX": ""},
    )
    newer = tmp_path / "threadlat-99.0.0-x64-cli.msi"
    saved_run = next(DRIVE.glob("users/*/AppData/Local")) / "threadlat/runs/mine.threadlat"
    saved_run.parent.mkdir(parents=True, exist_ok=True)
    saved_run.write_text("mine")

    assert msiexec("/i", package) == 0
    assert run("wine", FOLDER / "threadlat.exe", "--version").stdout.startswith("threadlat")
    assert (FOLDER / "licenses/threadlat.txt").exists()
    assert "\t768\t" in run("msiinfo", "export", package, "Upgrade").stdout, "the same version must be replaced too"
    assert msiexec("/i", newer) == 0
    assert registry(PATH_KEY).count("Program Files\\threadlat") == 1
    assert registry(APPS_KEY).count("REG_SZ    threadlat\n") == 1 and "99.0.0" in registry(APPS_KEY)
    assert msiexec("/i", package) != 0
    assert rows(run("wine", FOLDER / "threadlat.exe", "--batch", "--tests", "c2c.cas", "--csv", "-").stdout)

    assert msiexec("/x", newer) == 0
    assert not FOLDER.exists()
    assert "threadlat" not in registry(PATH_KEY) + registry(APPS_KEY)
    assert saved_run.read_text() == "mine"
    saved_run.unlink()
