# Completion of jfr for bash. The program supplies the candidates.
# shellcheck shell=bash

_jfr() {
  local word kind words=() partial=$2
  # Bash splits --format=json and 14:02 into three words each, and replaces only the last.
  for word in "${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if ((${#words[@]} > 0)) && [[ $word == [=:] || ${words[-1]} == *[=:] ]]; then
      words[-1]+=$word
    else
      words+=("$word")
    fi
  done
  ((${#words[@]} == 0)) || words[-1]=${words[-1]%=}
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
