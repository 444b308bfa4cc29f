# A private copy of the kit in ./kit, whose back ends a test can choose and spoil.

# make_kit BACK_END...: atpos finds its parts beside itself, so it has to be copied.
make_kit() {
  mkdir -p kit/bin kit/libexec/atpos/{trace,gprof,sample}
  cp "$ATPOS_BUILD/bin/atpos" kit/bin/
  ln -s "$ATPOS_BUILD/share" kit/share
  ln -s "$ATPOS_BUILD"/libexec/atpos/*.so kit/libexec/atpos/
  local name
  for name in "$@"; do
    add_back_end "$name" "$name"
  done
  PATH=$PWD/kit/bin:$PATH
}

# add_back_end NAME REAL: the back end REAL under another name.
add_back_end() {
  local folder
  for folder in bin libexec/atpos/{trace,gprof,sample}; do
    ln -s "$ATPOS_BUILD/$folder/atpos-ld-$2" "kit/$folder/atpos-ld-$1"
  done
}

# spoil PROGRAM SCRIPT: kit/PROGRAM links as before, and then runs SCRIPT with the output in $2.
spoil() {
  local real
  real=$(realpath "kit/$1")
  rm "kit/$1"
  cat >"kit/$1" <<SCRIPT
#!/usr/bin/env bash
$(printf %q "$real") "\$@" || exit
[[ \$1 == --describe* ]] && exit
$2
SCRIPT
  chmod +x "kit/$1"
}

# Counting is the slowest part of a tiny study, and the study goes on where valgrind fails.
skip_counting() {
  mkdir -p uncounting
  ln -sf /bin/false uncounting/valgrind
  PATH=$PWD/uncounting:$PATH
}

# path_without PROGRAM...: a PATH that has the kit and everything in /usr/bin but those.
path_without() {
  mkdir tools
  ln -s /usr/bin/* tools/
  (cd tools && rm -f "$@")
  echo "$PWD/kit/bin:$PWD/tools"
}

# The widest line of standard input, in characters.
widest_line() {
  LC_ALL=C.UTF-8 wc -L
}
