# shellcheck shell=bash
# Completion for bash. Options, values and checks come from the program itself.
_cudamem_lint() {
  local word=$2 option=$3 words
  # Bash splits --option=value into three words.
  if [[ $word == = ]]; then
    word=
  elif [[ $option == = ]]; then
    option=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case $option in
  --checks | --explain) words=$("$1" --list-checks | cut -d' ' -f1) ;;
  --format | --log-format | --fail-on | --color)
    words=$("$1" --help | sed -n "s/^  ${option/log-/}=.*: //p" | sed 's/,//g; s/ or / /')
    ;;
  *) [[ $word == -* ]] && words=$("$1" --help | sed -nE 's/^  (-[a-z-]+=?).*/\1/p') ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
  return 0
}
complete -o default -F _cudamem_lint cudamem-lint
