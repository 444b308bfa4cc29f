# Loaded by the profiler's benchmarks. They work in a scratch folder, with the kit on their PATH.

set -euo pipefail
export LC_ALL=C

sources=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
build=$(realpath "${ATPOS_BUILD:-build}")
export sources PATH=$build/bin:$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

missed=0

calculate() {
  awk "BEGIN { printf \"%.4g\", ($1) }"
}

# check TITLE VALUE CONDITION
check() {
  local verdict=ok
  [[ $(calculate "$2 $3") == 1 ]] || verdict=MISSED missed=1
  printf '  %-48s %9s  %-10s %s\n' "$1" "$2" "$3" "$verdict"
}

median() {
  sort -g "$1" | awk '{ values[NR] = $1 } END { print values[int((NR + 1) / 2)] }'
}

# Exits with 1 if a check has missed.
finish() {
  exit $missed
}
