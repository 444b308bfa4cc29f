# shellcheck shell=bash
# A profile from each mode, and the version-1 fixture.

# shellcheck source=tests/fuzz/seed_program.bash
. "$ATPOS_SOURCE/tests/fuzz/seed_program.bash"

cp "$ATPOS_SOURCE/tests/profiles/data/version-1.json" .
for mode in trace light sample gprof lines; do
  build_seed_program "$mode"
  atpos-prof record --mode "$mode" -o "$mode.json" -- "$program"
done
