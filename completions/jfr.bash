# Completion of jfr for bash. The program supplies the candidates.
# shellcheck shell=bash

_jfr() {
  local word kind words=() partial=$2
  # Bash makes three words of --format=json, and two of --format=.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    [[ $word == = ]] || words+=("$word")
  done
  [[ $partial != = ]] || partial=

  COMPREPLY=()
  {
    read -r kind
    # Anything else comes from the JDK's jfr, or follows a mistake.
    [[ $kind == words || $kind == files ]] || { compopt -o default && return; }
    while IFS=$'\t' read -r word _; do COMPREPLY+=("$word"); done
  } < <("${1/#\~/$HOME}" __complete "${words[@]}" "$partial" 2>/dev/null)

  if [[ $kind == files ]]; then
    compopt -o filenames
    if ((${#COMPREPLY[@]} == 0)); then
      compopt -o default
    else
      mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$partial")
    fi
  fi
}

complete -F _jfr jfr jfrkit
