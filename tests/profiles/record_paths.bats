#!/usr/bin/env bats
# The trace and light modes, on programs whose calls are known.

load recording

# Builds once, and compares the paths of both modes with stdin.
expect_in_both_modes() {
  local expected mode
  expected=$(cat)
  build trace "$@"
  for mode in trace light; do
    record $mode
    expect_paths <<<"$expected"
    prints_nothing warnings
  done
}

# The recorder looks at the program now and then, and on a busy machine may miss a short stay. So
# this records until it has seen one: sees MODE STACK CONDITION [STACK CONDITION]...
sees() {
  record "$1" || return
  for ((at = 2; at < $#; at += 2)); do path_has "${@:at:2}" || return; done
}

@test "each caller has its own exact count, inlined and static callees too, with gcc and clang" {
  write_program <<'C'
static volatile int sink;
static void Lookup(int steps) { while (steps--) sink++; }
static void Cheap(void) { for (int i = 0; i < 99000; i++) Lookup(1); }
static void Costly(void) { for (int i = 0; i < 100; i++) Lookup(1000); }
ATPOS_HELPER void Helper(void) { Costly(); }
int main(void) { Cheap(); Helper(); }
C
  for compiler in gcc clang; do
    CC=$compiler expect_in_both_modes <<'END'
main 1
main;Cheap 1
main;Cheap;Lookup 99000
main;Costly 1
main;Costly;Lookup 100
END
    [ "$(jq -c '.functions[] | select(.[0] == "Cheap")[1:3]' profile.json)" = '["program.c",3]' ]
  done
}

@test "functions are named in position-dependent, static, and link-time optimised executables" {
  write_program <<<'static void Leaf(void) {} int main(void) { Leaf(); }'
  for flag in -no-pie -static -static-pie -flto; do
    expect_in_both_modes $flag <<<$'main 1\nmain;Leaf 1'
  done
}

@test "libc's inline functions, which clang instruments, are named too" {
  write_program <<<'int main(int count, char **arguments) { return atoi(arguments[0]); }'
  for flag in -fPIE '-fno-pie -no-pie'; do
    CC="clang $flag" expect_in_both_modes <<<$'main 1\nmain;atoi 1'
  done
}

@test "static namesakes stay apart, and a header's function is one" {
  echo 'static inline void Shared(void) {}' >shared.h
  write_program <<<'#include "shared.h"
    static void Twin(void) { Shared(); } void Other(void); int main(void) { Twin(); Other(); }'
  write_program other <<<'#include "shared.h"
    static void Twin(void) { Shared(); } void Other(void) { Twin(); }'
  build trace other.c
  record trace
  [ "$(jq -r '.functions | map(.[1] + ":" + .[0]) | sort | join(" ")' profile.json)" = \
    "other.c:Other other.c:Twin program.c:Twin program.c:main shared.h:Shared" ]
}

@test "shared libraries are named, with their probes, even after dlclose and chdir" {
  write_program linked <<<'static void Inner(void) {} void Linked(void) { Inner(); }
    __attribute__((constructor)) static void Early(void) {}'
  write_program plugin <<<'void Plugin(void) { ATPOS_COUNT_ERROR(); }'
  write_program <<'C'
void Linked(void);
int main(void) {
  Linked();
  void *library = dlopen("./plugin.so", RTLD_NOW);
  ((void (*)(void))dlsym(library, "Plugin"))();
  dlclose(library);
  return chdir("/");
}
C
  atpos-prof cc -shared -fPIC -Wl,--no-undefined -o liblinked.so linked.c
  atpos-prof cc -shared -fPIC -o plugin.so plugin.c
  expect_in_both_modes -L. -llinked -Wl,-rpath,"$PWD" <<'END'
Early 1
main 1
main;Linked 1
main;Linked;Inner 1
main;Plugin 1
END
  path_has 'main;Plugin' '.errors == 1 and .source == "plugin.c"'
}

@test "threads that run at once lose no call" {
  write_program <<'C'
static void Step(void) {}
static void *Worker(void *unused) { for (int i = 0; i < 200000; i++) Step(); return unused; }
int main(void) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, Worker, NULL);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}
C
  expect_in_both_modes -pthread <<<$'Worker 4\nWorker;Step 800000\nmain 1'
}

@test "ended threads hand on their paths, even after pthread_exit and a destructor" {
  write_program <<'C'
static pthread_key_t key;
static void Destroy(void *unused) {}
static void Descend(int depth) { if (depth) Descend(depth - 1); else pthread_exit(NULL); }
static void *Worker(void *unused) { pthread_setspecific(key, &key); Descend(500); return unused; }
int main(void) {
  pthread_key_create(&key, Destroy);
  for (int i = 0; i < 700; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, Worker, NULL);
    pthread_join(thread, NULL);
  }
}
C
  build trace -pthread
  record trace
  prints_nothing warnings
  [ "$(query '.paths | length')" = 504 ]
  path_has Destroy '.calls == 700'
}

@test "a forked child adds its own calls and does not repeat its parent's" {
  write_program <<'C'
static void Before(void) {}
static void InChild(void) {}
static void Spawn(void) {
  if (fork() == 0) { Before(); InChild(); _exit(0); }
  wait(NULL);
}
int main(void) { Before(); Spawn(); Spawn(); }
C
  expect_in_both_modes <<'END'
main 1
main;Before 1
main;Spawn 2
main;Spawn;Before 2
main;Spawn;InChild 2
END
}

@test "exec and a wrapper script add up to one profile" {
  write_program <<'C'
static void Again(char *self) { execl(self, self, "last", NULL); }
int main(int count, char **arguments) { if (count == 1) Again(arguments[0]); }
C
  build trace
  record trace sh -c './program && ./program'
  expect_paths <<<$'main 4\nmain;Again 2'
}

@test "calls after longjmp go to the right caller, whatever the size of their frames" {
  write_program <<'C'
static jmp_buf target;
static void Fail(void) { longjmp(target, 1); }
KEPT void Deep(void) { Fail(); }
static void Inlined(void) { Deep(); }
KEPT void Large(void) { volatile char bytes[4000]; bytes[0] = 0; }
KEPT void Try(void) { if (!setjmp(target)) Inlined(); Large(); }
int main(void) { for (int i = 0; i < 1000; i++) Try(); Large(); }
C
  for variant in 'gcc -O0' 'gcc -D_FORTIFY_SOURCE=2' 'clang -O2'; do
    CC=${variant% *} expect_in_both_modes "${variant#* }" <<'END'
main 1
main;Large 1
main;Try 1000
main;Try;Inlined 1000
main;Try;Inlined;Deep 1000
main;Try;Inlined;Deep;Fail 1000
main;Try;Large 1000
END
  done
}

@test "a jump that the runtime cannot see is mended at the next return, with a warning" {
  write_program <<'C'
static void *target[5];
KEPT void Fail(void) { __builtin_longjmp(target, 1); }
KEPT void Try(void) { if (!__builtin_setjmp(target)) Fail(); }
static void After(void) {}
int main(void) { Try(); After(); }
C
  build trace
  record trace
  expect_paths <<<$'main 1\nmain;After 1\nmain;Try 1\nmain;Try;Fail 1'
  warnings | grep 'left without returning'
}

@test "signals that land inside the hooks lose no call" {
  write_program <<'C'
#include <sys/time.h>
static volatile int handled;
static void Note(void) { handled++; }
static void Handle(int number) { Note(); }
static void Step(void) {}
int main(void) {
  signal(SIGALRM, Handle);
  setitimer(ITIMER_REAL, &(struct itimerval){{0, 100}, {0, 100}}, NULL);
  long steps = 0;
  for (; handled < 1000; steps++) Step();
  signal(SIGALRM, SIG_IGN);
  printf("%d %d %ld 1\n", handled, handled, steps);
}
C
  build trace
  for mode in trace light; do
    counted=$(record $mode)
    [ "$counted" = "$(query '.paths | group_by(.name) | map(map(.calls) | add) | join(" ")')" ]
    prints_nothing warnings
    [ "$(query '.paths | length')" -le 6 ]
  done
}

@test "siglongjmp out of a handler on its own stack closes the handler" {
  write_program <<'C'
static sigjmp_buf target;
static void Handle(int number) { siglongjmp(target, 1); }
KEPT void Provoke(void) { raise(SIGUSR1); }
static void After(void) {}
KEPT void Try(void) { if (!sigsetjmp(target, 1)) Provoke(); After(); }
int main(void) {
  char stack[65536];
  sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  sigaction(SIGUSR1, &(struct sigaction){.sa_handler = Handle, .sa_flags = SA_ONSTACK}, NULL);
  Try();
}
C
  expect_in_both_modes <<'END'
main 1
main;Try 1
main;Try;After 1
main;Try;Provoke 1
main;Try;Provoke;Handle 1
END
}

@test "a function that never returns keeps its time, however the program ends" {
  write_program <<'C'
static void End(const char *how) {
  usleep(20000);
  if (how[0] == 'e') exit(7);
  if (how[0] == '_') _exit(7);
  raise(atoi(how));
}
int main(int count, char **arguments) { End(arguments[1]); }
C
  build trace
  ulimit -c 0
  ends() {
    record "$1" ./program "${ending%:*}"
    [ $? = "${ending#*:}" ] && path_has 'main;End' '.self > 0'
  }
  for mode in trace light; do
    for ending in exit:7 _exit:7 9:137 11:139; do
      eventually ends $mode
      expect_paths <<<$'main 1\nmain;End 1'
    done
  done
}

@test "the light mode sees a sleep as blocked time, and does not interrupt it" {
  write_program <<'C'
static int Sleep(void) { return usleep(20000); }
static void Spin(void) { for (volatile int i = 0; i < 10000000; i++); }
int main(void) { Spin(); return Sleep(); }
C
  build light
  record light
  eventually sees light 'main;Sleep' '.blocked > 0' 'main;Spin' '.self > 0 and .blocked == 0'
  [ "$(query .self_basis)" = sampled ]
}

@test "the trace mode takes the hooks' cost off, on either clock" {
  write_program <<<'static void Tiny(void) {} int main(void) { for (int i = 0; i < 9999; i++) Tiny(); }'
  build trace
  for clock in '' monotonic; do
    ATPOS_CLOCK=$clock record trace
    path_has 'main;Tiny' '.hook > 0 and .self >= 0 and .calls == 9999'
  done
  [ "$(query .facts.clock)" = monotonic ]
}

@test "recursion past the depth limit keeps its counts, and says so" {
  write_program <<<'static void Down(int depth) { if (depth) Down(depth - 1); }
    static void After(void) {} int main(void) { Down(49999); After(); }'
  build trace
  record trace
  [ "$(jq '.paths | length' profile.json)" = 1001 ]
  [ "$(jq '[.paths[][2]] | add' profile.json)" = 50002 ]
  [ "$(jq '.paths[-1][0]' profile.json)" = 0 ]
  warnings | grep 'nested too deep'
}

@test "paths past the cap keep their counts, and say so" {
  write_program <<'C'
static void Right(int depth);
static void Left(int depth) { if (depth) { Left(depth - 1); Right(depth - 1); } }
static void Right(int depth) { if (depth) { Left(depth - 1); Right(depth - 1); } }
int main(void) { Left(19); }
C
  build light
  record light
  [ "$(jq -c '[(.paths | length <= 300000), ([.paths[][2]] | add)]' profile.json)" = '[true,1048576]' ]
  warnings | grep 'too many call paths'
}

@test "a program's own profiled malloc and its errno are left alone" {
  write_program <<'C'
void *__libc_malloc(size_t size);
void *malloc(size_t size) { return __libc_malloc(size); }
static void Fresh(void) {}
int main(void) { errno = 42; Fresh(); return errno != 42 || !strdup("text"); }
C
  build trace -fno-builtin
  record trace
  path_has 'main;malloc' '.calls == 1'
}

@test "a stripped program is shown by address, with a warning" {
  write_program <<<'int main(void) {}'
  build trace -s
  record trace
  [[ $(query '.paths[0].name') == program+0x* ]]
  warnings | grep 'program is stripped'
}

@test "probes are charged to the running function" {
  write_program <<'C'
static void Insert(void) {
  ATPOS_COUNT_ALLOCATION("Node", 1, 24);
  ATPOS_COUNT_ALLOCATION("char", 10, 10);
  ATPOS_COUNT_COLLISIONS(3);
}
__attribute__((destructor, no_instrument_function)) static void Late(void) { ATPOS_COUNT_ERROR(); }
int main(void) { Insert(); Insert(); ATPOS_COUNT_ERROR(); }
C
  build trace
  for mode in trace light; do
    record $mode
    path_has main '.errors == 1 and .collisions == 0'
    path_has 'main;Insert' '.errors == 0 and .collisions == 6'
    path_has '[outside profiled code]' '.errors == 1'
    [ "$(query '[.paths[.allocations[][0]].name, .allocations[][1:][]] | join(" ")')" = \
      "Insert Insert Node 2 48 char 20 20" ]
  done
}

@test "each snapshot is a whole profile of the run so far, there when the call returns" {
  write_program <<'C'
static void Step(void) {}
int main(void) {
  if (chdir("folder") || ATPOS_WRITE_SNAPSHOT("missing/folder.json")) return 1;
  for (int i = 1; i <= 50; i++) {
    char name[32];
    sprintf(name, "%d.json", i);
    Step();
    if (!ATPOS_WRITE_SNAPSHOT(name) || access(name, R_OK)) return 2;
  }
}
C
  mkdir folder
  expect_in_both_modes <<<$'main 1\nmain;Step 50'
  expect_paths folder/1.json <<<$'main 1\nmain;Step 1'
  expect_paths folder/37.json <<<$'main 1\nmain;Step 37'
  run -2 ./program
}

@test "outside a profiled build, probes need no library and evaluate nothing" {
  cat >plain.c <<'C'
#include <atpos/probe.h>
#include <atpos/stopwatch.h>
int main(void) {
  int evaluated = 0;
  ATPOS_COUNT_ALLOCATION("Node", evaluated += 1, 8);
  ATPOS_COUNT_COLLISIONS(evaluated += 1);
  ATPOS_COUNT_ERROR();
  ATPOS_WRITE_SNAPSHOT("never.json");
  AtposStopwatch watch;
  AtposStopwatchInit(&watch);
  return evaluated + ATPOS_WRITE_SNAPSHOT("never.json");
}
C
  for compiler in 'gcc -std=c11' 'clang -std=c11' 'g++'; do
    $compiler -Wall -Wextra -Wpedantic -Werror -Wno-unevaluated-expression \
      -I"$ATPOS_BUILD/include" -o plain plain.c
    ./plain
  done
}

@test "code that runs before the runtime has started does not lose the profile" {
  write_program <<'C'
static int Chosen(void) { return 0; }
static void *Choose(void) { return Chosen; }
int Dispatched(void) __attribute__((ifunc("Choose")));
static void First(void) {}
__attribute__((section(".preinit_array"), used)) static void (*first)(void) = First;
int main(void) { return Dispatched(); }
C
  echo 'int clearenv(void); __attribute__((constructor)) void Clear(void) { clearenv(); }' >clear.c
  cc -shared -fPIC -o clear.so clear.c
  build trace -w -Wl,--no-as-needed ./clear.so
  record trace
  for variant in 'gcc -pie' 'gcc -static' 'clang -pie'; do
    CC=${variant% *} build trace -w "${variant#* }"
    record trace
    path_has 'main;Chosen' '.calls == 1'
  done
}

@test "a script's processes hand on their paths, so that together they pass no limit" {
  write_program <<'C'
static void Right(int depth);
static void Left(int depth) { if (depth) { Left(depth - 1); Right(depth - 1); } }
static void Right(int depth) { if (depth) { Left(depth - 1); Right(depth - 1); } }
int main(void) { Left(12); }
C
  build trace
  record trace sh -c "for n in $(seq 40 | xargs); do ./program; done"
  prints_nothing warnings
  [ "$(jq -c '[(.paths | length), ([.paths[][2]] | unique)]' profile.json)" = '[8192,[40]]' ]
}

@test "hooks that distort the times own up, and say how to get true ones" {
  write_program <<'C'
#include <profiles/runtime/region.h>
#include <sys/shm.h>
int main(int count, char **arguments) {
  Region *region = shmat(atoi(getenv(REGION_VARIABLE)), NULL, 0);
  region->hook_cost = (HookCost){count > 1 ? 1e15 : 0, 0}; // made up
}
C
  build trace -I"$ATPOS_SOURCE"
  for mode in trace light; do
    run -0 record $mode ./program costly
    [[ $output == *"distort the times"*"sample another build"* && $output != *"record --mode"* ]]
    [ "$(query .is_distorted)" = true ]
    record $mode
    [ "$(query .is_distorted)" = false ]
  done
  record sample
  warnings | grep 'built for the trace mode'
}

@test "a join or a wait for a child is waiting; a sleep, or a timeout with nobody at work, is not" {
  write_program <<'C'
#include <semaphore.h>
static void *Sleep(void *unused) { usleep(30000); return unused; }
static void Join(void) { pthread_t thread; pthread_create(&thread, NULL, Sleep, NULL); pthread_join(thread, NULL); }
static void Reap(void) { if (fork() == 0) _exit(!!Sleep(NULL)); wait(NULL); }
static void TimeOut(void) {
  sem_t never;
  struct timespec end;
  sem_init(&never, 0, 0);
  clock_gettime(CLOCK_REALTIME, &end);
  end.tv_sec += (end.tv_nsec += 30000000) / 1000000000;
  end.tv_nsec %= 1000000000;
  sem_timedwait(&never, &end);
}
int main(void) { Join(); Reap(); TimeOut(); }
C
  build trace -pthread
  for mode in trace light; do
    eventually sees $mode 'main;Join' '.waiting > 0' 'main;Reap' '.waiting > 0' \
      Sleep '.blocked > 0 and .waiting == 0' 'main;TimeOut' '.blocked > 0 and .waiting == 0'
  done
}
