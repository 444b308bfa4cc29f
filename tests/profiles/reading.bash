# Loaded by the tests of the commands that read profiles.

load ../common

# shellcheck disable=SC2034 # the tests use these
FIXTURE=$ATPOS_SOURCE/tests/profiles/data/version-1.json
# shellcheck disable=SC2034
PROFILE_2008=$ATPOS_SOURCE/profiles/recorded/2008.txt

# reported FILTER PROFILE [OPTION...] runs jq on the JSON report.
reported() {
  atpos-prof report --format json "${@:2}" | jq -rc "$1"
}

# edited FILTER saves the fixture, as changed by jq, as edited.json.
edited() {
  jq "$1" "$FIXTURE" >edited.json
}

# jq 1.6 prints 4.0 as 4, and jq 1.7 as it was written.
without_point_zero() {
  sed -E 's/([0-9])\.0([], }]|$)/\1\2/g' <<<"$1"
}

# same ACTUAL EXPECTED. Nothing is never right, since a command that failed prints just that.
same() {
  diff -u <(without_point_zero "$2") <(without_point_zero "$1") && [ -n "$1" ]
}

# refuses STATUS TEXT COMMAND... expects that status, TEXT on stderr, and nothing on stdout.
refuses() {
  local status=0
  "${@:3}" >refusal.out 2>refusal.err || status=$?
  cat refusal.err
  [ "$status" -eq "$1" ] && [ ! -s refusal.out ] && grep -qF -- "$2" refusal.err
}

# The width in characters of the widest line of stdin.
widest_line() {
  LC_ALL=C.UTF-8 wc -L
}

# Limits the calling shell's memory, unless a sanitizer needs the address space.
cap_memory() {
  ldd "$(command -v atpos-prof)" | grep -q asan || [[ $ATPOS_BUILD == */sanitize ]] || ulimit -v "$1"
}
