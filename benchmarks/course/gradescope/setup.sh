#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail

if ! command -v make >/dev/null || ! command -v jq >/dev/null; then
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends make jq
fi
cd "$(dirname "$0")"
tar --extract --file atpos-handout.tar.gz
make -C atpos-handout deps all
