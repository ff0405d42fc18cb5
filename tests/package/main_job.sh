#!/usr/bin/env bash
# The main job, by the two programs on the PATH: survey, submit, restart the registry, find the device listed.
set -euo pipefail
work=$(mktemp -d)
cd "$work"
export HOME=$work
trap 'kill "${server:-}" 2>/dev/null && wait; rm -rf "$work"' EXIT

serve() {
  : >log
  gpucensus-server serve --listen 127.0.0.1:0 2>>log &
  server=$!
  until url=$(grep -oE 'http://127\.0\.0\.1:[0-9]+' log); do
    kill -0 "$server" || { cat log; exit 1; }
    sleep 0.1
  done
}

# expect PATH TEXT
expect() {
  curl -fsS --noproxy '*' "$url$1" -o answer
  grep -qF -- "$2" answer || { echo "$1 lacks $2"; exit 1; }
}

serve
gpucensus run --api opencl --only vector_add,fp32,median3 --submit "$url"
kill "$server"
wait "$server"

serve
expect /api/v1/devices '"support":"verified"'
device=$(grep -oP '"id":"\K[^"]+' answer | sed -n 1p)
expect / "/devices/$device"
expect "/devices/$device" median3
expect /static/site.css '{'
echo "The main job works with $(command -v gpucensus) and $(command -v gpucensus-server)"
