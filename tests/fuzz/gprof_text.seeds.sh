# shellcheck shell=bash
# Each style of the real gprof's output, and the 2008 profile.

# shellcheck source=tests/fuzz/seed_program.bash
. "$ATPOS_SOURCE/tests/fuzz/seed_program.bash"

cp "$ATPOS_SOURCE/profiles/recorded/2008.txt" .
build_seed_program gprof
(cd "$work" && "$program")
for style in -b -bz -bT -bl -bp -bq; do
  gprof "$style" "$program" "$work/gmon.out" >"gprof$style.txt"
done
