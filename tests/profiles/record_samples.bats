#!/usr/bin/env bats
# The sample mode, on programs that were built without the kit.

load recording

# build_plainly [FLAG...]
build_plainly() {
  "${CC:-cc}" -O2 -g -DATPOS_PROFILED -I"$ATPOS_BUILD/include" -o program program.c "$@"
}

# sample [COMMAND...] names no mode.
sample() {
  atpos-prof record -o profile.json -- "${@:-./program}"
}

# has_time STACK: whether samples ended there.
has_time() {
  path_has "$1" '.self > 0'
}

# Prints "FILE:LINE" of the line with the most time in a column of line_times.
hottest_line() {
  jq -r --argjson column "$1" '.sources as $sources | .line_times | group_by(.[1:3])
    | max_by(map(.[$column]) | add)[0] | "\($sources[.[1]][0]):\(.[2])"' profile.json
}

@test "an ordinary program is sampled from main on, and a clone has its original's name" {
  write_burner <<<'int main(void) { Work(32); }'
  for compiler in clang gcc; do
    CC=$compiler build_plainly
    sample
    [ "$(query .mode)" = sample ]
    path_has 'main;Work;Burn' '.self > 0 and .calls == null and .source == "program.c"'
    prints_nothing warnings
  done
  nm program | grep 'Burn\.'
}

@test "inlined functions are shown, but not helpers" {
  write_program <<'C'
static void Inner(void) { for (volatile int i = 0; i < 100000; i++); }
ATPOS_HELPER void Helper(void) { Inner(); }
static void Outer(void) { while (TICKED < 32) Helper(); }
int main(void) { Outer(); }
C
  for compiler in gcc clang; do
    CC=$compiler build sample
    run -1 grep Inner < <(nm program)
    record sample
    path_has 'main;Outer;Inner' '.self > 0 and .source == "program.c"'
  done
}

@test "a line's time is its own, also in an inlined header, and the text is kept" {
  printf 'static inline void Spin(void) {\n  for (volatile int i = 0; i < 1000000; i++);\n}\n' >spin.h
  write_program <<'C'
#include "spin.h"
int main(void) {
  while (TICKED < 32)
    Spin();
}
C
  for compiler in gcc clang 'gcc -gdwarf-4' 'gcc -flto' 'gcc -gsplit-dwarf'; do
    read -ra words <<<"$compiler"
    CC=${words[0]} build_plainly "${words[@]:1}"
    sample
    [ "$(hottest_line 3) $(hottest_line 4)" = "spin.h:2 spin.h:2" ]
    jq -e '.sources as $sources
      | any(.line_times[]; $sources[.[1]][0] == "program.c" and .[2] == 4 and .[5] > .[3])' profile.json
    jq -j '.sources[] | select(.[0] == "spin.h")[1]' profile.json | cmp - spin.h
  done
  touch -d tomorrow spin.h
  sample
  warnings | grep 'spin.h is newer than program'
  jq -e 'any(.sources[]; .[0] == "spin.h" and .[1] == null)' profile.json
}

@test "a library's time goes to the program's line that asked for it" {
  write_program <<'C'
static char text[1 << 20];
int main(void) {
  while (TICKED < 32)
    memset(text, 1, sizeof text - 1);
  return text[0] != 1;
}
C
  build_plainly -fno-builtin
  sample
  [ "$(hottest_line 4)" = program.c:4 ]
}

@test "code without a name goes to its module, not to the exported function before it" {
  write_burner <<<'int main(void) { Work(150); }'
  sed -i 's/^__attribute__((noinline)) static void Burn/void Exported(void) {}\n&/' program.c
  build_plainly -fno-toplevel-reorder -rdynamic -s
  sample
  path_has 'main;[program]' '.self > 0 and .source == "program"'
  [ "$(query 'any(.paths[]; .name == "Exported")')" = false ]
  warnings | grep -F 'without a name, shown as [program]'
}

@test "names and lines come from a separate debug file, unless it is another build's" {
  write_burner <<<'int main(void) { Work(32); }'
  build_plainly
  objcopy --only-keep-debug program program.debug
  objcopy --strip-all --add-gnu-debuglink=program.debug program
  sample
  path_has 'main;Work;Burn' '.self > 0 and .source == "program.c"'
  [ "$(hottest_line 3)" = program.c:4 ]

  cc -g -DATPOS_PROFILED -I"$ATPOS_BUILD/include" -o program.debug program.c
  sample
  has_time '[program]'
}

@test "a handler is followed through libc, under its usual names" {
  write_burner <<<'static void Handle(int number) { Work(32); done = 1; }
    int main(void) { signal(SIGUSR1, Handle); raise(SIGUSR1); }'
  build_plainly
  sample
  query '.paths[].stack' | grep -x 'main;raise;.*Handle;Work;Burn'
}

@test "threads are sampled, though they block every signal, and so are libraries' constructors" {
  write_burner <<<'void InLibrary(void) { Work(24); done = 1; }
    __attribute__((constructor)) static void Early(void) { Work(24); done = 1; }'
  build_plainly -shared -fPIC -o libwork.so
  write_program <<'C'
#include <threads.h>
void InLibrary(void);
static sigset_t all;
static void *Posix(void *unused) { pthread_sigmask(SIG_BLOCK, &all, NULL); InLibrary(); return unused; }
static int C11(void *unused) { InLibrary(); return sigtimedwait(&all, NULL, &(struct timespec){0}) > 0; }
int main(void) {
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  pthread_t first;
  pthread_create(&first, NULL, Posix, NULL);
  pthread_join(first, NULL);
  thrd_t second;
  int got_signal;
  thrd_create(&second, C11, NULL);
  thrd_join(second, &got_signal);
  return got_signal;
}
C
  build_plainly -pthread -L. -lwork -Wl,-rpath,"$PWD"
  sample
  has_time 'Posix;InLibrary;Work;Burn'
  has_time 'C11;InLibrary;Work;Burn'
  query '.paths[].stack' | grep 'Early;Work;Burn$'
}

@test "a shell's pipe, a fork and an exec add up to one profile" {
  write_burner <<'C'
KEPT void InChild(void) { Work(24); done = 1; }
KEPT void AfterExec(void) { Work(24); done = 1; }
int main(int count, char **arguments) {
  if (count > 1) return AfterExec(), puts("ended") < 0;
  if (fork() == 0) { InChild(); execl(arguments[0], "", "again", NULL); }
  wait(NULL);
}
C
  build_plainly
  [ "$(sample sh -c './program | sort')" = ended ]
  has_time 'main;InChild;Work;Burn'
  has_time 'main;AfterExec;Work;Burn'
  prints_nothing warnings
}

@test "no way of ending loses the samples, or changes the status" {
  write_burner <<'C'
int main(int count, char **arguments) {
  Work(24);
  if (arguments[1][0] == '_') _exit(3);
  if (arguments[1][0] == '*') *(volatile int *)16 = 0;
  raise(atoi(arguments[1]));
}
C
  build_plainly -w
  ulimit -c 0
  for ending in _exit:3 '*:139' 11:139 9:137; do
    run "-${ending#*:}" sample ./program "${ending%:*}"
    has_time 'main;Work;Burn'
    [ "$(query .facts.exit_status)" = "${ending#*:}" ]
  done
}

@test "the program keeps its sleeps, descriptors and own preloaded library" {
  echo 'int Preloaded(void) { return 0; }' | cc -shared -fPIC -x c -o own.so -
  write_burner <<'C'
int main(void) {
  int first = dup(0);
  close(first);
  for (int i = 0; i < 10; i++) {
    Work(1);
    if (usleep(500)) return 1;
  }
  return dup(0) != first || !dlsym(RTLD_DEFAULT, "Preloaded");
}
C
  build_plainly
  ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/own.so sample
}

@test "a wrong unwind table costs the callers, not the program" {
  [ "$(uname -m)" = x86_64 ] || skip "the program is in x86-64 assembly"
  write_program <<'C'
__asm__(".type Liar, @function; Liar: .cfi_startproc; xor %eax, %eax; .cfi_def_cfa %rax, 16;"
        "1: dec %rdi; jnz 1b; ret; .cfi_endproc; .size Liar, . - Liar");
void Liar(long steps);
int main(void) { while (TICKED < 32) Liar(1000000); }
C
  build_plainly
  sample
  has_time Liar
}

@test "a program with a sanitizer or with -pg can be sampled" {
  write_burner <<<'int main(void) { Work(32); }'
  for flag in -fsanitize=address -pg; do
    build_plainly $flag
    sample
    has_time 'main;Work;Burn'
  done
  CC=clang build_plainly -fsanitize=thread
  ./program || skip "ThreadSanitizer does not run on this kernel"
  sample
}

@test "a program that cannot be sampled is told so before it runs" {
  write_program <<<'int main(void) { return !fopen("ran", "w"); }'
  build_plainly -static
  echo "#!$PWD/program" >script
  chmod +x script
  for command in ./program ./script; do
    run -1 sample $command
    [[ $output == *"program is linked statically"*"without -static"* ]]
  done
  build_plainly -Wl,--dynamic-linker=/lib/ld-musl.so.1
  run -1 record sample
  [[ $output == *"another processor or C library (its loader is ld-musl.so.1)"* ]]
  [ ! -e ran ]
  run -2 build sample -static
  [[ $output == *"cannot link statically"* ]]
}

@test "a set-user-ID program is refused before it runs" {
  [ "$EUID" = 0 ] || skip "only root can give a file away"
  cp /bin/touch program
  chown 1 program
  chmod u+s program
  run -1 sample ./program ran
  [[ $output == *"set-user-ID"*"record a copy"* && ! -e ran ]]
}

@test "CPU time that the samples miss gets a warning, and so does a run too short for them" {
  write_burner <<<'int main(void) { Work(150); }'
  build_plainly -static
  sample sh -c './program; true'
  warnings | grep 'samples cover .* linked statically'
  run -0 sample true
  [[ $output == *"too few samples"* ]]
}

@test "a build for sampling keeps its tail calls" {
  write_program <<'C'
KEPT long Odd(long steps);
KEPT long Even(long steps) { return steps ? Odd(steps - 1) : 0; }
KEPT long Odd(long steps) { return steps ? Even(steps - 1) : 1; }
int main(void) { return Even(10000000); }
C
  build sample
  record sample
}

@test "programs that mix throws, handlers, masks, small stacks, threads and forks end as they would alone" {
  "$BATS_TEST_DIRNAME/stress/run" 3
}

@test "time in the kernel is kept apart, for functions and lines" {
  write_program <<'C'
#include <sys/mman.h>
KEPT void Touch(char *pages) {
  for (long at = 0; at < 1 << 24; at += 4096) pages[at] = 1;
  madvise(pages, 1 << 24, MADV_DONTNEED);
}
int main(void) {
  char *pages = mmap(NULL, 1 << 24, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise(pages, 1 << 24, MADV_NOHUGEPAGE);
  for (int i = 0; i < 5 || TICKED < 150; i++) Touch(pages);
}
C
  build_plainly
  sample
  atpos-prof report --format json profile.json | jq -e '.page_faults > 20000 and .system_seconds > 0
    and any(.functions[]; .name == "Touch" and .system_seconds > 0)
    and all(.functions[]; .system_seconds <= .self_seconds)'
  atpos-prof annotate --format json profile.json | jq -e 'any(.lines[]; .line == 3 and .system_seconds > 0)'
}

@test "a run that mostly sleeps says so first, and names the mode that shows where" {
  sample sh -c 'sleep 1 & wait'
  query '.warnings[0]' | grep "asleep for .*record --mode light -o PROFILE -- sh -c 'sleep 1 & wait'"
}

@test "a program or library that is rebuilt or deleted during the recording never gets wrong names" {
  write_burner <<<'void NAME(void) { Work(30); done = 1; } int main(void) { NAME(); }'
  build_plainly -DNAME=Old -o old
  build_plainly -DNAME=New -o new
  sample sh -c 'cp old bench; ./bench; rm bench; cp new bench; ./bench'
  [ "$(query 'any(.paths[]; .name == "[bench]" and .self > 0)')" = true ]
  has_time 'main;New;Work;Burn'
  warnings | grep 'bench was rebuilt or deleted'
  build_plainly -shared -fPIC -o libwork.so
  cc -o program -L. -lwork -Wl,-rpath,"$PWD"
  sample sh -c './program; rm libwork.so'
  warnings | grep 'libwork.so was rebuilt or deleted'
}

@test "a program can still use gperftools' profiler itself" {
  write_burner <<<'#include <gperftools/profiler.h>
    int main(void) { ProfilerStart("own.prof"); Work(24); ProfilerStop(); }'
  build_plainly -lprofiler
  sample
  [ -s own.prof ]
}

@test "stacks are walked in a program that has another unwinder, or a thread that libc made" {
  echo 'void _exit(int); void _Unwind_Backtrace(void) { _exit(9); }' >other.c
  cc -shared -fPIC -o libother.so other.c
  write_burner <<'C'
#include <aio.h>
static void Notify(union sigval unused) {}
static struct aiocb request = {.aio_fildes = 1, .aio_buf = "", .aio_sigevent.sigev_notify = SIGEV_NONE};
int main(int count, char **arguments) {
  if (count > 1) aio_write(&request);
  else timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_THREAD, .sigev_notify_function = Notify}, &(timer_t){0});
  Work(32);
}
C
  build_plainly -Wl,--no-as-needed,-rpath,"$PWD" -L. -lother
  sample
  has_time 'main;Work;Burn'
  sample ./program aio
  has_time 'main;Work;Burn'
}

# in_runs N [ARGUMENT...]
in_runs() {
  atpos-prof record --runs "$1" -o profile.json -- ./program "${@:2}"
}

# The mean time that a sample stands for, in ticks of the scheduler.
ticks_a_sample() {
  cc -x c -o tick - <<<'#include <time.h>
    #include <stdio.h>
    int main(void) { struct timespec t; clock_getres(CLOCK_MONOTONIC_COARSE, &t); printf("%ld", t.tv_nsec); }'
  query ".total_seconds * (.runs | length) / .samples * 1e9 / $(./tick) | $1"
}

@test "later runs get more samples than the tick gives, unless the command sleeps, and all add up" {
  write_burner <<<'int main(int count, char **arguments) { Work(40); return count > 1 && usleep(1); }'
  build_plainly
  in_runs 4
  [ "$(ticks_a_sample '. < 0.7')" = true ]
  jq -e -f "$BATS_TEST_DIRNAME/adds_up.jq" profile.json
  [ "$(query 'any(.functions[]; .[4] | test("atpos|profiler|unwind"))')" = false ]
  in_runs 2 sleep
  [ "$(ticks_a_sample '. > 0.7')" = true ]
}

@test "a sleep in a later run is never cut short in libc, and otherwise its run is made again" {
  write_burner <<'C'
#include <sys/syscall.h>
KEPT void Failed(void) { Work(20); exit(1); }
int main(int count, char **arguments) {
  FILE *runs = fopen(arguments[1], "a");
  fputc('x', runs);
  fflush(runs);
  if (*arguments[1] == 'l' && count > 2) { // it leaves the fast timer at a wait, before it sleeps
    if (fork() == 0) Work(8), _exit(0);
    wait(NULL);
  }
  struct timespec pause = {0, 30000000};
  long (*call)(long, ...) = *arguments[1] == 'u' ? dlsym(dlopen("libc.so.6", RTLD_NOW), "syscall") : syscall;
  if (ftell(runs) > 1 && (*arguments[1] == 'l' ? nanosleep(&pause, NULL) : call(SYS_nanosleep, &pause, NULL)))
    Failed();
  Work(8);
}
C
  build_plainly
  for way in libc direct; do
    in_runs 3 $way
    [ "$(cat $way)" = xxx ]
    run -1 grep 'made again' profile.json
  done
  in_runs 3 late wait
  [ "$(cat late)" = xxx ]
  in_runs 3 unseen
  [ "$(cat unseen)" = xxxx ]
  [ "$(query '(.runs | length) == 3 and all(.paths[]; .name != "Failed")')" = true ]
  [ "$(warnings | grep -c 'in run 2, so that run was made again')" = 1 ]
}

@test "a loop that keeps step with the tick gets no shares, and the command that gives them" {
  write_program <<'C'
int main(void) {
  struct timespec tick, now;
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  for (int i = 0; i < 100; i++) {
    clock_gettime(CLOCK_MONOTONIC, &now);
    long next = (now.tv_nsec / tick.tv_nsec + 1) * tick.tv_nsec + tick.tv_nsec / 4;
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &(struct timespec){now.tv_sec + next / 1000000000, next % 1000000000}, NULL);
    for (clock_t end = clock() + tick.tv_nsec / 1000; clock() < end;);
  }
}
C
  build_plainly
  sample
  atpos-prof report --format json profile.json | jq -e 'all(.functions[]; .share == null)'
  [ "$(query '.warnings | length')" = 1 ]
  warnings | grep 'in step .* record --mode light -o PROFILE -- ./program'
}

@test "a function that gcc splits is not its own caller, and a recursive one is" {
  write_program <<'C'
volatile int sink;
int Split(int count) {
  if (__builtin_expect(count == 0, 1)) return 0;
  for (int i = 0; i < count; i++) sink += i;
  if (sink == 7) printf("%d %d %d\n", sink, sink, sink), puts("seven"), puts("again");
  return sink;
}
static int Twice(int depth) { return depth ? Twice(depth - 1) + Twice(depth - 1) + sink : sink; }
__attribute__((noipa)) void First(int count) { sink = Split(count); }
__attribute__((noipa)) void Second(int count) { sink = Split(count); }
int main(int count, char **arguments) {
  int (*volatile whole)(int) = Split;
  while (TICKED < 40) First(count * 9999), Second(count * 9999), whole(count * 9999);
  while (TICKED < 60) sink = Twice(count + 14);
}
C
  for level in -O2 -Os; do
    CC=gcc build_plainly $level
    sample
    [ "$(query '[any(.paths[]; .stack | test("Split;Split")), any(.paths[]; .stack | test("Twice;Twice"))] | @text')" = '[false,true]' ]
  done
}

@test "without debug information, a function's cold part is still that function" {
  write_program <<'C'
__attribute__((cold, noipa)) void Rare(void) {}
__attribute__((noipa)) void Both(int is_rare) {
  if (is_rare) { Rare(); while (TICKED < 48) for (volatile int i = 0; i < 99999; i++); }
  else while (TICKED < 24) for (volatile int i = 0; i < 99999; i++);
}
int main(void) { Both(0); Both(1); }
C
  CC=gcc build_plainly -g0 -freorder-blocks-and-partition
  sample
  [ "$(query '[.functions[] | select(.[0] == "Both")] | length')" = 1 ]
}

@test "a profile holds only the source round the lines that ran, or none" {
  { echo 'const char *password = "swordfish";' && seq 5 | sed 's,^,// ,' &&
    echo 'int main(void) { while (TICKED < 24) for (volatile int hot = 0; hot < 99999; hot++); }'; } | write_program
  sed -i '/^#line/d' program.c
  for mode in sample lines; do
    build $mode
    record $mode
    run -1 grep 'swordfish\|// 3' profile.json
    atpos-prof annotate profile.json program.c | grep -A2 '// 4' | grep 'int main'
    atpos-prof record --no-source -o profile.json ./program
    run -1 grep hot profile.json
    atpos-prof annotate profile.json | grep 'text was not recorded'
  done
}

@test "amdahl gives a function its calls into libc, but not what libc calls back" {
  write_burner <<'C'
static char text[1 << 20];
KEPT void Clear(void) { while (TICKED < 40) memset(text, done, sizeof text); }
static int Compare(const void *left, const void *right) { Work(20); return 0; }
KEPT void Sort(void) { qsort(text, 2, 1, Compare); done = 1; }
int main(void) { Clear(); Sort(); }
C
  build_plainly -fno-builtin
  sample
  seconds() { atpos-prof amdahl profile.json -f json --speed-up "$@" | jq '.functions[0].self_seconds * 1e6 | round'; }
  [ "$(seconds Clear)" = "$(seconds Clear --with-callees)" ]
  atpos-prof amdahl profile.json --speed-up Sort | tr '\n' ' ' | grep 'add *--with-callees'
  (($(seconds Clear) > 0 && $(seconds Sort) < $(seconds Sort --with-callees)))
}

@test "strict seccomp ends the sampling, and not the program" {
  write_program <<'C'
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
int main(int count, char **arguments) {
  if (count > 1 ? syscall(SYS_seccomp, SECCOMP_SET_MODE_STRICT, 0, NULL) : prctl(PR_SET_SECCOMP, SECCOMP_MODE_STRICT)) return 77;
  for (volatile int i = 0; i < 30000000; i++);
  syscall(SYS_exit, 0);
}
C
  build_plainly
  ./program || skip "this process has a seccomp filter already"
  sample
  warnings | grep seccomp
  sample ./program directly
  warnings | grep seccomp
}
