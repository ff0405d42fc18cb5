# shellcheck shell=bash
# Sourced by every script: stops on errors, moves to the project's root and defines what they share.
set -euo pipefail
self=$(realpath "$0")
cd "$(dirname "${BASH_SOURCE[0]}")/.."

say() { printf '==> %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

fail() {
  printf '%s: %s\n' "${self##*/}" "$*" >&2
  exit 1
}

# A script's opening comment is its help.
if [[ ${1:-} == -h || ${1:-} == --help ]]; then
  sed -n '2,/^[^#]/s/^# \{0,1\}//p' "$self" | grep -v '^shellcheck'
  exit 0
fi

# One job per core, as far as memory allows: a compiler can take a gigabyte, which is all a small board has.
job_count() {
  local cores gigabytes
  cores=$(nproc)
  gigabytes=$(awk '/^MemTotal/ { print int($2 / 1048576) }' /proc/meminfo)
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$((gigabytes < 1 ? 1 : gigabytes < cores ? gigabytes : cores))}"
}

# configure PRESET [CMAKE_OPTION]...
configure() {
  local launcher=
  if have ccache; then launcher=ccache; fi
  cmake --preset "$1" --log-level=NOTICE "-DCMAKE_CXX_COMPILER_LAUNCHER=$launcher" "${@:2}"
}

# compile FOLDER [BUILD_OPTION]...
compile() { cmake --build "$1" --parallel "$(job_count)" "${@:2}"; }
