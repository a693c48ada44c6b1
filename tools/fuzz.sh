#!/usr/bin/env bash
# Fuzzes each file reader for SECONDS (600 if not given), starting from the samples. Findings land in build/fuzz.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# shellcheck source=tools/packages.sh
source "$root/tools/packages.sh"
need build
install_packages clang-19 libclang-rt-19-dev
CXX=clang++-19 build fuzz all
cd "$root/build/fuzz"
mkdir -p corpus/{records,csv,matrix}
{ head -n 12 "$root/tests/samples/format-1.threadlat" && tail -n 1 "$root/tests/samples/format-1.threadlat"; } >corpus/records/seed
head -n 12 "$root/tests/samples/format-1.csv" >corpus/csv/summary
printf 'run;test;metric;value_ns\n1;wake.spin;latency;1.085,5\n' >corpus/csv/raw
printf ',,,\n20.5,,,\n80.5,81.5,,\n82.5,83.5,21.5,\n' >corpus/matrix/triangle
printf ';Core 0;Core 1;Core 2\nCore 0;x;20,5;80\nCore 1;20,5;x;81\nCore 2;80;81;x\n' >corpus/matrix/labelled
printf 'Num cores: 3\n   0 1 2\n 0\n 1 20±0\n 2 80±12 81±3\n' >corpus/matrix/console
printf '%s\n' records csv matrix | xargs -P 3 -I{} sh -c \
    "bin/fuzz_{} corpus/{} -max_total_time=${1:-600} -max_len=8192 -timeout=20 -artifact_prefix={}- >{}.log 2>&1; status=\$?; tail -n 1 {}.log; exit \$status"
