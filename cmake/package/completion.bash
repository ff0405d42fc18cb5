# shellcheck shell=bash
# Completion for gpucensus and gpucensus-server. It reads the programs' own help, so it cannot fall behind them.

_gpucensus_commands() { "$@" --help 2>/dev/null | sed -nE '/^(Subcommands|SUBCOMMANDS):/,$s/^  ([a-z]+) .*/\1/p'; }
_gpucensus_options() { "$@" --help 2>/dev/null | sed -nE 's/^ +(-[a-zA-Z], *)?(--[a-z-]+).*/\2/p'; }

_gpucensus() {
  local word=$2 previous=$3 command=("${1/#\~/$HOME}") given choices prefix=
  for given in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if _gpucensus_commands "${command[@]}" | grep -qxF -e "$given"; then command+=("$given"); fi
  done

  if [[ $word == -* ]]; then
    choices=$(_gpucensus_options "${command[@]}")
    # With no command, the probe means `run`.
    if [[ ${command[*]} == *gpucensus ]]; then choices+=" $(_gpucensus_options "${command[@]}" run)"; fi
  elif [[ $previous == --api ]]; then
    choices="opencl cuda"
  elif [[ $previous == --only ]]; then
    prefix=${word%"${word##*,}"}
    choices=$("${command[0]}" workloads | sed -E '/^$/,$d; s/^ *([^ ]+).*/\1/')
  elif [[ $previous == apply ]]; then
    choices=$("${command[0]}" workloads | sed -nE '/^filters/,/^[a-z]/s/^  ([^ ]+).*/\1/p')
  elif [[ $previous != -* ]]; then
    choices=$(_gpucensus_commands "${command[@]}")
  fi
  mapfile -t COMPREPLY < <(compgen -P "$prefix" -W "${choices:-}" -- "${word#"$prefix"}")
}

complete -o default -F _gpucensus gpucensus gpucensus-server
