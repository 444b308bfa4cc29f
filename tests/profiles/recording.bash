# Loaded by the tests that build and record programs.

load ../common

unset CC CXX DEBUGINFOD_URLS

# TICKED is the thread's CPU time in milliseconds, as the scheduler's ticks count it on clock -4. On
# a busy machine a thread can run between ticks for long, and only ticks give samples.
TICKED='#define TICKED ({ struct timespec t; clock_gettime(-4, &t); t.tv_sec * 1000 + t.tv_nsec / 1000000; })'

# Saves stdin as NAME.c, after the usual includes. KEPT marks a function that must not be inlined.
write_program() {
  {
    echo '#define _GNU_SOURCE'
    printf '#include <%s.h>\n' atpos/probe dlfcn errno pthread setjmp signal stdio stdlib string \
      sys/wait time unistd
    echo '#define KEPT ATPOS_NAMED static'
    echo "$TICKED"
    echo '#line 1'
    cat
  } >"${1:-program}.c"
}

# Burn spins for some milliseconds of CPU time. gcc clones it, since one argument is constant.
write_burner() {
  {
    cat <<'C'
__attribute__((noinline)) static void Burn(int milliseconds, int steps) {
  long end = TICKED + milliseconds;
  while (TICKED < end)
    for (volatile int i = 0; i < steps; i++);
}
static volatile int done; // set after a call, so that it is no tail call
KEPT void Work(int milliseconds) { Burn(milliseconds, 100000); done = 1; }
C
    cat
  } | write_program program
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
    | .paths |= reduce .[] as [$parent, $function, $calls, $self, $blocked, $hook, $errors, $collisions, $waiting]
        ([]; $functions[$function] as [$name, $source]
          | . + [{stack: ((if $parent then .[$parent].stack + ";" else "" end) + $name),
                  $name, $source, $calls, $self, $blocked, $hook, $errors, $collisions, $waiting}])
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

# Leaves out the warnings about few samples and costly hooks, which small programs all get.
warnings() {
  jq -r '.warnings[] | select(test("^too few samples|no time|^the hooks cost") | not)' profile.json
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
