"""What two CPUs cannot show: numbering, pinning and placement on a large machine."""

import itertools
import json
import re

import pytest
from guest import CPUS, boot, relation
from outputs import rows

OFFLINE = [1, 6, 7, 18, 40, 41, 42, 65, 70, 71]
CPUSET = [3, 4, 5, 9, 17, 18, 19, 30, 35, 36, 37, 50, 53, 54, 63, 64, 65, 66, 71]
LEAVES = 8

# The kernel's own account of each worker thread, as it was when it had the most: the last CPU, then those allowed.
MAP = """
map() {
    name=$1
    shift
    threadlat --batch --quiet --tests c2c.cas --csv $name.csv --save $name.threadlat "$@" 2>$name.log &
    run=$!
    : >$name.pins
    while kill -0 $run 2>/dev/null; do
        sleep 1
        for process in $(pidof threadlat); do
            awk 'FILENAME ~ /stat$/ {cpu = $39} /^Cpus_allowed_list/ {print cpu, $2}' \
                $(for task in /proc/$process/task/*; do echo $task/stat $task/status; done) >pins 2>/dev/null || true
            [ $(wc -l <pins) -lt $(wc -l <$name.pins) ] || mv pins $name.pins
        done
    done
    wait $run
}
"""


def listed(cpus):
    return ",".join(map(str, cpus))


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    script = f"""{MAP}
        set_online() {{ state=$1; shift; for cpu in $@; do echo $state >/sys/devices/system/cpu/cpu$cpu/online; done; }}
        threadlat topology --json >topology.json
        map whole
        map parallel --parallel 3
        threadlat show whole.threadlat --matrix whole.matrix 2>/dev/null
        threadlat --batch --quiet --tests wake.address-wait,thread.native --placement near,far,same-cpu --samples 20 \
            --csv placed.csv 2>/dev/null
        threadlat --batch --quiet --tests contention.atomic-add --time 20ms --save teams.threadlat 2>/dev/null

        echo +cpuset >/sys/fs/cgroup/cgroup.subtree_control
        mkdir /sys/fs/cgroup/few
        echo {listed(CPUSET)} >/sys/fs/cgroup/few/cpuset.cpus
        echo $$ >/sys/fs/cgroup/few/cgroup.procs
        map cpuset
        threadlat --batch --cpus 0,3 2>outside.log || echo "exit $?" >>outside.log
        echo $$ >/sys/fs/cgroup/cgroup.procs

        set_online 0 {" ".join(map(str, OFFLINE))}
        map offline --cpus 0-71

        threadlat --batch --quiet --tests c2c.cas --csv leaving.csv --save leaving.threadlat 2>/dev/null &
        until grep -qs '"slice"' leaving.threadlat.part; do sleep 0.1; done
        set_online 0 {LEAVES}
        wait $!
    """
    return boot(tmp_path_factory.mktemp("guest"), script)


def pair_of(row):
    return int(row["cpu_a"]), int(row["cpu_b"])


def test_the_topology_is_the_one_emulated(out):
    topology = json.loads((out / "topology.json").read_text())
    assert topology["cpus"] == CPUS
    for key, size in {"cores": 2, "l3_groups": 18, "numa_nodes": 36, "packages": 36}.items():
        assert topology[key] == [CPUS[first : first + size] for first in CPUS[::size]]


@pytest.mark.parametrize(
    "name, cpus",
    [("whole", CPUS), ("parallel", CPUS), ("cpuset", CPUSET), ("offline", [cpu for cpu in CPUS if cpu not in OFFLINE])],
)
def test_the_map_holds_each_pair_once_from_pinned_threads(out, name, cpus):
    found = rows((out / f"{name}.csv").read_text())
    assert sorted(map(pair_of, found)) == list(itertools.combinations(cpus, 2))
    for row in found:
        assert row["relation"] == relation(*pair_of(row))
        assert row["status"] in ("ok", "suspect") and float(row["p50_ns"]) > 0
    threads = [line.split() for line in (out / f"{name}.pins").read_text().splitlines()]
    assert sorted(int(cpu) for cpu, allowed in threads if cpu == allowed) == cpus


def test_the_parallel_map_is_recorded_as_one(out):
    header = json.loads((out / "parallel.threadlat").read_text().splitlines()[0])
    assert header["machine"]["parallel"] == "3"


def test_the_matrix_is_numbered_and_full(out):
    lines = [line.split(",") for line in (out / "whole.matrix").read_text().splitlines()]
    assert lines[0][1:] == [line[0] for line in lines[1:]] == [str(cpu) for cpu in CPUS]
    assert all(line.count("") == 1 for line in lines[1:])


def test_cpus_that_cannot_be_used_are_named(out):
    assert "1,6-7,18,40-42,65,70-71" in (out / "offline.log").read_text()
    assert "cpuset" in (out / "cpuset.log").read_text()
    assert re.search(r"CPU 0 .*cpuset.*\nexit 2", (out / "outside.log").read_text())


def test_a_cpu_that_goes_offline_meanwhile_costs_its_own_pairs(out):
    found = rows((out / "leaving.csv").read_text())
    assert len(found) == len(list(itertools.combinations(set(CPUS) - set(OFFLINE), 2)))
    lost = [row for row in found if not row["p50_ns"]]
    assert lost and all(LEAVES in pair_of(row) and row["reason"] == "pin-failed" for row in lost)


def test_placements_choose_by_topology(out):
    found = rows((out / "placed.csv").read_text())
    assert {(row["placement"], row["relation"]) for row in found} == {
        ("near", "l3"),
        ("far", "machine"),
        ("same-cpu", "cpu"),
    }
    assert all(row["relation"] == relation(*pair_of(row)) and row["samples"] for row in found)


def test_teams_fill_cores_before_siblings(out):
    records = map(json.loads, (out / "teams.threadlat").read_text().splitlines())
    teams = {record["threads"]: record["cpus"] for record in records if record["type"] == "slice"}
    free_core = CPUS[-2:]
    order = CPUS[::2] + CPUS[1::2]
    assert teams.pop(70) == [cpu for cpu in order if cpu not in free_core]
    assert teams == {threads: order[:threads] for threads in (1, 2, 4, 8, 16, 32, 64)}


def test_isolated_cpus_are_left_out_unless_named(tmp_path):
    script = """
        threadlat --batch --quiet --tests contention.atomic-add --threads 1 --time 5ms 2>default.log
        threadlat --batch --quiet --tests c2c.cas --cpus 0,66-69 --csv named.csv
    """
    out = boot(tmp_path, script, "isolcpus=66-69")
    assert "left out (66-69)" in (out / "default.log").read_text()
    found = rows((out / "named.csv").read_text())
    assert sorted(pair_of(row) for row in found if row["p50_ns"]) == list(
        itertools.combinations([0, 66, 67, 68, 69], 2)
    )
