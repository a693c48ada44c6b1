#!/usr/bin/env bash
# Presses Run in a fresh window on the present X display, and keeps that run's card and a picture of the window.
# The argument, if there is one, is the Ryzen 9 7950X's matrix from nviennot/core-to-core-latency.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
home=$(mktemp -d)
XDG_DATA_HOME=$home XDG_CONFIG_HOME=$home "$root/build/release/bin/threadlat" &
app=$!
trap 'kill "$app"; rm -rf "$home"' EXIT
window=$(timeout 20 xdotool search --sync --onlyvisible --name threadlat)
xdotool windowfocus --sync "$window" key F5
for _ in {1..120}; do
    sleep 1
    ! grep -qs '"type":"end"' "$home"/threadlat/runs/* || break
done
sleep 1
cp "$home"/threadlat/runs/* "$home/Overview.threadlat" # The card names a run by its file.
"$root/build/release/bin/threadlat" plot "$home/Overview.threadlat" --size 1680x1000 -o "$root/docs/card.png"
if (($#)); then
    "$root/build/release/bin/threadlat" plot "$1" --view map --title 'Ryzen 9 7950X' --size 1000x1000 \
        --credit 'Data: nviennot/core-to-core-latency' -o "$root/docs/map.png"
fi
xdotool key ctrl+4 mousemove 0 0 sleep 1
import -window "$window" -strip "$root/docs/screenshot.png"
