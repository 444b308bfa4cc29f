# shellcheck shell=bash
# The kit's own export, and the marks that other tools add.

atpos-prof report "$ATPOS_SOURCE/tests/profiles/data/version-1.json" --format folded >export.txt
printf '# a comment\nmain;_ZN4Grid4StepEi_[i];read_[k] 12\nmain;f<int>(int) const; 0.5\n 3\n' >marks.txt
