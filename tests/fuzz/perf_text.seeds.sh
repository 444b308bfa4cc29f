# shellcheck shell=bash
# Samples with stacks, with source lines too, and with neither.

cp "$ATPOS_SOURCE"/tests/profiles/data/perf-*.txt .
