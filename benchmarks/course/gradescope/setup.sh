#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends make jq
cd /autograder/source
tar --extract --file atpos-handout.tar.gz
mv mystery.c mysteries atpos-handout/benchmarks/course/
make -C atpos-handout deps all
