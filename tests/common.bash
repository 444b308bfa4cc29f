# Loaded by every bats file. Each test starts in an empty folder, with the programs on its PATH.

bats_require_minimum_version 1.5.0

ATPOS_SOURCE=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
ATPOS_BUILD=${ATPOS_BUILD:-$ATPOS_SOURCE/build}
PATH=$ATPOS_BUILD/bin:$PATH

setup() {
  cd "$BATS_TEST_TMPDIR" || return
}

# `jq -e` 1.6 passes when its input is empty, as it is behind a command that failed. This one fails.
jq() {
  local answer status=0
  answer=$(command jq "$@") || status=$?
  [[ -z $answer ]] || printf '%s\n' "$answer"
  [[ -n $answer || " $* " != *" -e "* ]] && return "$status"
}

# prints_nothing COMMAND...: and succeeds. [ -z "$(COMMAND)" ] would also pass if the command failed.
prints_nothing() {
  local printed
  printed=$("$@") || return
  diff /dev/null <(printf '%s' "$printed")
}
