"""Side-by-side benchmarks. Run them on an otherwise idle machine; docs/performance.md has the figures."""

import argparse
import tempfile
from pathlib import Path

import advice
import agreement
import busy
import culprits
import footprint
import gate
import scale
import soak
import window
import workloads
from rig import Rig

USUAL = [
    footprint.runs,
    footprint.files,
    footprint.sweeps,
    footprint.samples,
    scale.estimates,
    window.window,
    window.watching,
    agreement.pairs,
    agreement.two_lines,
    agreement.counters,
    agreement.wakes,
    workloads.loaded_sleeps,
    workloads.stalls,
    workloads.loaded_wakes,
]
SLOW = [
    workloads.scenarios,
    scale.scale,
    busy.busy,
    gate.ab_alike,
    gate.ab_tenth,
    gate.ab_changes,
    gate.gate_changes,
    advice.advice,
    advice.advice_locks,
    advice.advice_pools,
    advice.advice_frames,
    advice.advice_busy,
    culprits.culprits,
    soak.soak,
]
BENCHMARKS = {bench.__name__.replace("_", "-"): bench for bench in [*USUAL, *SLOW]}
PEERS = ("core-to-core-latency", "c2clat", "hierarchy", "schbench")


def main() -> None:
    listing = "\n".join(f"  {name:14}{bench.__doc__}" for name, bench in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="./dev bench", description=__doc__, epilog=listing, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"default: all but the last {len(SLOW)}")
    parser.add_argument(
        "--peer", action="append", default=[], metavar="NAME=PROGRAM", help="one of " + ", ".join(PEERS)
    )
    parser.add_argument("--runs", type=int, help="rounds of each benchmark")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the files that are measured here")
    parser.add_argument("--bin", type=Path, required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    peers = {name: program for name, _, program in (peer.partition("=") for peer in args.peer)}
    if unknown := (set(args.names) - set(BENCHMARKS)) | (set(peers) - set(PEERS)):
        parser.error(f"unknown: {', '.join(sorted(unknown))}")
    if args.keep:
        args.keep.mkdir(parents=True, exist_ok=True)
    for bench in [BENCHMARKS[name] for name in args.names] or USUAL:
        print(f"\n== {bench.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            bench(Rig(args.bin, args.keep or Path(scratch), args.runs, peers))


if __name__ == "__main__":
    main()
