# Loaded by the tests that build and record programs.

load ../common

unset CC

# Saves stdin as NAME.c, after the usual includes. KEPT marks a function that must not be inlined.
write_program() {
  {
    echo '#define _GNU_SOURCE'
    printf '#include <%s.h>\n' atpos/probe dlfcn errno pthread setjmp signal stdio stdlib string \
      sys/wait time unistd
    echo '#define KEPT ATPOS_NAMED static'
    echo '#line 1'
    cat
  } >"${1:-program}.c"
}

# build MODE [FLAG...]
build() {
  atpos-prof cc --mode "$1" -O2 -o program program.c "${@:2}"
}

# record MODE [COMMAND...] saves profile.json.
record() {
  local mode=$1
  shift
  atpos-prof record --mode "$mode" -o profile.json -- "${@:-./program}"
}

# query FILTER [PROFILE] runs jq on a profile whose paths are objects, each with its whole stack.
query() {
  jq -r '.functions as $functions
    | .paths |= reduce .[] as [$parent, $function, $calls, $self, $blocked, $hook, $errors, $collisions]
        ([]; $functions[$function] as [$name, $source]
          | . + [{stack: ((if $parent then .[$parent].stack + ";" else "" end) + $name),
                  $name, $source, $calls, $self, $blocked, $hook, $errors, $collisions}])
    | '"$1" "${2:-profile.json}"
}

# Compares stdin with the sorted "STACK CALLS" lines of a profile.
expect_paths() {
  diff -u - <(query '.paths | map("\(.stack) \(.calls)") | sort[]' "$@")
}

# path_has STACK CONDITION
path_has() {
  [ "$(query ".paths[] | select(.stack == \"$1\") | $2")" = true ]
}

# Leaves out the warning about few samples, which short runs all get.
warnings() {
  jq -r '.warnings[] | select(startswith("too few samples") or contains("no time") | not)' profile.json
}

# Waits until the command succeeds, for at most 20 s.
eventually() {
  local try
  for ((try = 0; try < 1000; try++)); do
    "$@" && return
    sleep 0.02
  done
  return 1
}

is_gone() {
  ! kill -0 "$1" 2>/dev/null
}
