#!/usr/bin/env bats
# What atpos-prof cc and record do as commands.

load recording

write_waiter() {
  write_program <<'C'
static void Wait(void) {
  if (fork() == 0) { signal(SIGINT, SIG_IGN); printf("%d\n", getpid()); fflush(stdout); }
  for (;;) pause();
}
int main(void) { Wait(); }
C
}

# Starts the recorder as a terminal would: in a process group of its own, and with SIGINT in force.
start_recorder() {
  setsid env --default-signal=INT atpos-prof record -o profile.json -- ./program >child 3>&- &
  recorder=$!
  eventually test -s child
}

@test "input, output, arguments and exit status pass through in every mode" {
  write_program <<'C'
KEPT void Echo(char *word) { putchar(getchar()); fputs(word, stderr); }
int main(int count, char **arguments) { Echo(arguments[1]); return 5; }
C
  mkdir temporary
  for mode in trace light sample gprof lines; do
    build $mode
    TMPDIR=$PWD/temporary run -5 --separate-stderr record $mode ./program '--a b' <<<x
    # shellcheck disable=SC2154
    [[ $output == x && $stderr == '--a b'* ]]
    [ "$(query '.mode + " " + .facts.command')" = "$mode ./program '--a b'" ]
  done
  rmdir temporary
}

@test "Ctrl-C saves the profile, ends the recorder by that signal, and leaves no process" {
  write_waiter
  build trace
  start_recorder
  kill -INT -- "-$recorder"
  wait "$recorder" || status=$?
  [ "$status" = 130 ]
  is_gone "$(cat child)"
  expect_paths <<<$'main 1\nmain;Wait 1'
  warnings | grep 'stopped by a signal'
}

@test "a signal reaches the program once, whether sent to the group or to the recorder" {
  write_program <<'C'
static volatile int count;
static void Count(int number) { count++; }
int main(void) {
  signal(SIGINT, Count);
  puts("ready");
  fflush(stdout);
  while (!count) usleep(1000);
  usleep(200000);
  return 10 + count;
}
C
  build trace
  for group in - ''; do
    rm -f child
    start_recorder
    kill -INT -- "$group$recorder"
    wait "$recorder" || status=$?
    [ "$status" = 11 ]
  done
}

@test "killing the recorder kills the program's processes" {
  write_waiter
  build trace
  start_recorder
  kill -KILL "$recorder"
  eventually is_gone "$(cat child)"
}

@test "a process that is left in the background stays, with a warning" {
  write_program <<<'int main(void) { int child = fork(); if (child) printf("%d", child); else pause(); }'
  build trace
  record trace >child 2>/dev/null 3>&-
  kill "$(cat child)"
  warnings | grep 'still running'
}

@test "a program built without the mode's flags is told how to build, and the old profile stays" {
  echo 'int main(void) {}' >program.c
  echo old >profile.json
  cc -c program.c
  for mode in trace light gprof lines; do
    cc -o program program.o
    run -1 record $mode
    [[ $output == *"compile and link it with 'atpos-prof cc --mode $mode'"* ]]
  done
  for mode in trace gprof lines; do
    atpos-prof cc --mode $mode -o program program.o
    run -1 record $mode
    [[ $output == *"compile and link it with 'atpos-prof cc --mode $mode'"* ]]
  done
  run -1 record trace
  [[ $output == *"was built for the lines mode; record it with --mode lines"* ]]
  [ "$(cat profile.json)" = old ]
}

@test "a missing program or an impossible output is refused before anything runs" {
  run -1 record trace ./absent
  [[ $output == *"cannot run ./absent: No such file"* ]]
  run -1 atpos-prof record -o absent/profile.json -- touch ran
  [[ $output == *"absent/profile.json: No such file"* ]]
  run -1 atpos-prof record -o . -- touch ran
  cp /bin/touch program
  run -1 atpos-prof record -o program -- ./program ran
  [[ $output == *"would replace the program"* ]]
  [ ! -e ran ]
}

@test "the profile never replaces a file that the command reads" {
  echo precious >'my data'
  ln -s 'my data' link
  for script in 'wc <"my data"' 'cat my\ data|wc' 'wc my*' 'dd if=link' "sh -c 'wc <link'" 'grep -flink'; do
    run -1 atpos-prof record -o 'my data' -- sh -c "$script"
    [[ $output == *"would replace a file that the command uses"* ]]
  done
  run -1 atpos-prof record -o link -- wc './my data'
  # shellcheck disable=SC2094 # that is the mistake
  run -1 atpos-prof record -o link -- wc <./link
  [ "$(cat link)" = precious ]
  atpos-prof record -o link -- sh -c 'echo my data links'
}

@test "a program of another release is told to be linked again" {
  write_burner <<<'int main(void) { Work(24); }'
  build trace
  sed -i 's/atpos region [0-9]/atpos region 0/' program
  for command in ./program 'sh -c ./program'; do
    # shellcheck disable=SC2086 # several words
    run -1 atpos-prof record -o profile.json -- $command
    [[ $output == *"program was built by another release"*"link it again"* ]]
  done
}

@test "a wrong call exits 2, and a mistyped mode gets the choices" {
  for command in cc record; do
    run -2 atpos-prof $command --mode tarce true
    [[ $output == *"trace, light, sample, gprof, lines"* ]]
    run -2 atpos-prof $command --mode
    run -2 atpos-prof $command
    run -0 atpos-prof $command --help
    [[ $output == *Example:* ]]
    [[ $(atpos-prof $command --version) == "$(atpos-prof --version)"* ]]
  done
  run -2 atpos-prof record true
}

@test "a profiled program runs by itself, and then writes nothing" {
  write_program <<<'int main(void) { ATPOS_COUNT_ERROR(); return 4; }'
  for mode in trace sample; do
    build $mode
    run -4 ./program
    ATPOS_REGION=-1 run -4 ./program
  done
  [ "$(find . -type f | sort | xargs)" = "./program ./program.c" ]
}

@test "cc compiles and links in separate steps without a word, with gcc and clang" {
  write_program <<<'int main(void) {}'
  echo '-c program.c' >options
  for compiler in gcc 'clang -Werror'; do
    export CC=$compiler
    run -0 sh -ec 'atpos-prof cc @options; atpos-prof cc --mode=light -o program program.o
      atpos-prof cc -x c -o program - <program.c'
    [ -z "$output" ]
    record trace
    atpos-prof cc -v
  done
}

@test "cc defines ATPOS_PROBES only where counters work, and passes the compiler's failure on" {
  for mode in trace:2 light:2 sample:1 gprof:1 lines:1; do
    [ "$(atpos-prof cc --mode "${mode%:*}" -dM -E -x c /dev/null | grep -c ATPOS_PRO)" = "${mode#*:}" ]
  done
  run -1 atpos-prof cc absent.c
  CC=absent run -1 atpos-prof cc absent.c
  [[ $output == *"cannot run absent"* ]]
}

@test "cc can be make's CC without calling itself" {
  write_program <<<'int main(void) {}'
  env -u MAKEFLAGS -u CFLAGS timeout 20 make CC='atpos-prof cc' program
  record trace
}

@test "closed streams and an ignored SIGCHLD do no harm" {
  write_program <<<'int main(void) { return 6; }'
  build trace <&-
  run -6 timeout 20 env --ignore-signal=CHLD atpos-prof record -o profile.json ./program
}

@test "a program may use the sanitizers" {
  write_program <<<'static jmp_buf target; static void Jump(void) { longjmp(target, 1); }
    static void After(void) {} int main(void) { if (!setjmp(target)) Jump(); After(); }'
  build trace -fsanitize=address,undefined
  record trace
  expect_paths <<<$'main 1\nmain;After 1\nmain;Jump 1'
}

@test "a moved kit works in a folder with spaces, commas and accents" {
  mkdir -p "é t, é/bin" && cd "é t, é"
  cp -r "$ATPOS_BUILD"/{lib,include} .
  install -D -t libexec/atpos "$ATPOS_BUILD/libexec/atpos/libatpos-sampler.so"
  cp "$ATPOS_BUILD/bin/atpos-prof" bin
  PATH=$PWD/bin:$PATH
  write_program "à b" <<<'KEPT void Spin(void) { while (TICKED < 50) for (volatile int i = 0; i < 99999; i++); }
    int main(void) { Spin(); }'
  for mode in trace sample gprof lines; do
    atpos-prof cc --mode $mode -o "à b" "à b.c"
    TMPDIR=$PWD record $mode "./à b"
    [ "$(query 'any(.paths[]; .name == "Spin" and .source == "à b.c")')" = true ]
  done
}

@test "without --mode, a program is recorded as it was built, also stripped or behind a shell" {
  write_program <<<'KEPT void Step(void) {} int main(void) { Step(); }'
  for mode in trace gprof lines sample; do
    build $mode
    for command in ./program 'env ./program'; do
      read -ra words <<<"$command"
      atpos-prof record -o profile.json -- "${words[@]}"
      [ "$(query .mode)" = $mode ]
    done
  done
  build trace -static -s
  atpos-prof record -o profile.json ./program
  [ "$(query .mode)" = trace ]
}

@test "--runs keeps the mean and each run's totals, and gives each run the whole input" {
  write_program <<<'KEPT void Step(void) {} int main(void) { while (getchar() == 120) Step(); }'
  echo xxxx >input
  for mode in trace light gprof lines; do
    build $mode
    atpos-prof record --mode $mode --runs 3 -o profile.json ./program <input
    [ "$(query '.paths[] | select(.name == "Step").calls')" = 4 ]
    jq -e '(.runs | length == 3) and ((.runs | map(.[2]) | add / 3) - .wall_seconds | fabs < 1e-9)
      and ((.runs | map(.[0] // 0) | add / 3) - (.total_seconds // 0) | fabs < 1e-6)' profile.json
  done
  atpos-prof record --runs 2 -o profile.json ./program <<<xxxx
  warnings | grep 'only the first run could read the pipe'
  run -2 atpos-prof record --runs 0 -o profile.json ./program
}

@test "--runs stops at a run that ends otherwise than the first" {
  run -1 atpos-prof record --runs 5 -o profile.json -- mkdir once
  [[ $output == *"run 2 of 5 was interrupted or failed"* ]]
  run -1 atpos-prof record --runs 3 -o profile.json -- false
  [ "$(query '.runs | length')" = 3 ]
}

@test "a link that fails for a plain inline function gets the cause" {
  write_program <<<'inline int Zero(void) { return 0; } int main(void) { return Zero(); }'
  for variant in gcc:trace clang:light gcc:lines; do
    CC=${variant%:*} run -1 build "${variant#*:}"
    [[ $output == *"undefined reference"*"make it 'static inline'"* ]]
  done
  echo 'no program' >program.c
  run -1 build trace
  [[ $output != *inline* ]]
}

@test "a command that fails at once does not replace a real profile" {
  jq '.cpu_seconds = 9' "$ATPOS_SOURCE/tests/profiles/data/version-1.json" | tee good.json >profile.json
  run -127 atpos-prof record -o profile.json -- sh -c './mistyped input'
  [[ $output == *"profile.json is left as it was"* ]]
  run -2 atpos-prof record -o profile.json -- ls --mistyped
  cmp good.json profile.json
}

@test "a series that is cut short never exits 0" {
  run -1 atpos-prof record --runs 3 -o profile.json -- sh -c '! mkdir once'
  write_program <<<'int main(void) { signal(SIGTERM, SIG_IGN); puts("ready"); fflush(stdout);
    while (access("sent", F_OK)) usleep(1000); }'
  build sample
  atpos-prof record --runs 10000 -o profile.json ./program >child 3>&- &
  eventually test -s child
  kill $! && touch sent
  wait $! || status=$?
  [ "$status" = 143 ]
}

@test "a running process is left to perf, with the commands" {
  run -2 atpos-prof record -p 4711
  [[ $output == *"perf record -e cpu-clock:u"*"--user-callchains"*"-p 4711"*"perf script"*"atpos-prof report"* ]]
}
