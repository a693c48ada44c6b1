"""Boots the built command in an emulated Linux machine with many CPUs, and brings back the files that it writes.

Numbering, pinning and scheduling there are real. Timings mean nothing.
"""

import os
import re
import shutil
import subprocess
import tarfile
import time
from pathlib import Path

THREADLAT = Path(os.environ["THREADLAT_BIN"]) / "threadlat"
CACHE = Path(__file__).resolve().parents[2] / "build/guest"

SOCKETS, DIES, CORES, THREADS = 2, 2, 9, 2
CPUS = list(range(SOCKETS * DIES * CORES * THREADS))

INIT = """#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc none /proc; mount -t sysfs none /sys; mount -t devtmpfs none /dev
mount -t cgroup2 none /sys/fs/cgroup
ip link set lo up
cd /out
echo booted
sh -e /script
echo $? >exit
stty -F /dev/ttyS1 raw
tar cz . >/dev/ttyS1
stty -F /dev/ttyS1 raw # Waits until all has been sent.
reboot -f
"""


def relation(a, b):
    """From QEMU's numbering, not from hwloc. Each die has an L3, and each socket is a NUMA node."""
    sizes = {"cpu": 1, "core": THREADS, "l3": CORES * THREADS, "package": DIES * CORES * THREADS}
    return next((name for name, size in sizes.items() if a // size == b // size), "machine")


def kernel():
    """Debian's cloud kernel, unpacked and not installed."""
    if not list(CACHE.glob("boot/vmlinuz-*")):
        CACHE.mkdir(parents=True, exist_ok=True)
        needs = subprocess.check_output(["apt-cache", "depends", "linux-image-cloud-amd64"], text=True)
        subprocess.run(["apt-get", "-qq", "download", re.search(r"Depends: (\S+)", needs)[1]], cwd=CACHE, check=True)
        subprocess.run(["dpkg-deb", "-x", next(CACHE.glob("*.deb")), CACHE], check=True)
    return next(CACHE.glob("boot/vmlinuz-*"))


def pack_root(folder, script):
    root = folder / "root"
    for name in ("bin", "dev", "proc", "sys", "out"):
        (root / name).mkdir(parents=True)
    for program in (shutil.which("busybox"), THREADLAT):
        shutil.copy(program, root / "bin")
    for library in re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", THREADLAT], text=True)):
        (root / library[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(library, root / library[1:])
    (root / "script").write_text(script)
    (root / "init").write_text(INIT)
    (root / "init").chmod(0o755)
    names = "\n".join(str(path.relative_to(root)) for path in sorted(root.rglob("*")))
    with open(folder / "root.cpio", "wb") as archive:
        subprocess.run(
            ["cpio", "--quiet", "-o", "-H", "newc"], input=names.encode(), stdout=archive, cwd=root, check=True
        )
    return folder / "root.cpio"


def emulate(command, console):
    """Emulating this many CPUs, QEMU now and then stalls the kernel before any program runs. That boot is repeated."""
    for _ in range(4):
        console.write_text("")
        with subprocess.Popen(command) as qemu:
            try:
                for _ in range(60):
                    if b"booted" in console.read_bytes() or qemu.poll() is not None:
                        assert qemu.wait(timeout=900) == 0
                        return
                    time.sleep(1)
            finally:
                qemu.kill()
                print(console.read_text(errors="replace"))
    raise TimeoutError("the guest's kernel did not boot")


def boot(folder, script, arguments=""):
    """Runs the shell script, which must succeed. Returns a copy of its working folder."""
    command = ["qemu-system-x86_64", "-accel", "tcg,thread=multi", "-machine", "q35", "-cpu", "Nehalem", "-m", "1G"]
    command += ["-smp", f"{len(CPUS)},sockets={SOCKETS},dies={DIES},cores={CORES},threads={THREADS}"]
    each = len(CPUS) // SOCKETS
    for node in range(SOCKETS):
        command += ["-object", f"memory-backend-ram,id=m{node},size={1024 // SOCKETS}M"]
        command += ["-numa", f"node,memdev=m{node},cpus={node * each}-{(node + 1) * each - 1}"]
    command += ["-nic", "none", "-display", "none", "-monitor", "none", "-no-reboot"]
    command += ["-serial", f"file:{folder}/console", "-serial", f"file:{folder}/out.tar.gz"]
    command += ["-kernel", kernel(), "-initrd", pack_root(folder, script)]
    command += ["-append", f"console=ttyS0 quiet panic=-1 nowatchdog {arguments}"]
    emulate(command, folder / "console")
    with tarfile.open(folder / "out.tar.gz") as archive:
        archive.extractall(folder / "out")
    assert (folder / "out/exit").read_text() == "0\n"
    return folder / "out"
