// A correct program that does all that a sampler can trip over, in an order that a seed chooses.
// It counts its runs in a file. In its first it may do nothing, and it may begin to sleep only in a
// later one, which the fast timer has to survive. What it prints depends on the seed alone, and so
// does its status, in the third run.
//
//   program SEED LIBRARY FILE
#include <cerrno>
#include <csetjmp>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <pthread.h>
#include <random>
#include <shared_mutex>
#include <string>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <thread>
#include <ucontext.h>
#include <unistd.h>
#include <vector>

#define CHECK(condition) ((condition) ? (void)0 : Fail(#condition))

static void Fail(const char *condition) {
  dprintf(STDOUT_FILENO, "failed: %s\n", condition);
  _exit(99);
}

enum { STEPS = 1000000, SMALL_STACK = 1024, ALTERNATE_STACK = 8192, PATTERN = 0x5a };

static char **arguments;
static bool may_sleep;
static thread_local volatile int handled;
static thread_local sigjmp_buf recovery;

static void Spin(long steps = STEPS) {
  for (volatile long i = 0; i < steps; i = i + 1)
    continue;
}

// glibc passes setuid() on to every thread by a signal, which ends a sleep and overruns a small
// stack.
static std::shared_mutex undisturbed;

// A stack above data that nothing may touch.
template <size_t size> struct Stack {
  std::shared_lock<std::shared_mutex> in_use{undisturbed};
  char data[16384];
  alignas(16) char bytes[size];
  Stack() {
    memset(data, PATTERN, sizeof data), memset(bytes, PATTERN, size);
  }
  ~Stack() {
    CHECK(std::string(data, sizeof data) == std::string(sizeof data, PATTERN));
  }
};

static void Handle(int number, void (*handler)(int), int flags = 0) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  struct sigaction present;
  CHECK(sigaction(number, &action, nullptr) == 0 && sigaction(number, nullptr, &present) == 0);
  CHECK(present.sa_handler == handler && !sigismember(&present.sa_mask, SIGINT));
}

static bool IsOnAlternateStack() {
  stack_t stack;
  sigaltstack(nullptr, &stack);
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  return stack.ss_flags == SS_ONSTACK && here - (uintptr_t)stack.ss_sp < stack.ss_size;
}

template <size_t size> static void WithAlternateStack(void (*body)()) {
  Stack<size> stack;
  stack_t wanted = {stack.bytes, 0, size};
  stack_t previous;
  CHECK(sigaltstack(&wanted, &previous) == 0);
  body();
  CHECK(sigaltstack(&previous, nullptr) == 0);
}

static void Throw() {
  for (int i = 0; i < 1000; i++) {
    try {
      std::string cleaned_up(40, 'x');
      throw i;
    } catch (int caught) {
      CHECK(caught == i);
    }
  }
}

// As a JIT does: one CIE, one FDE for 16 bytes at 0x1000, and the end mark.
extern "C" void __register_frame(void *);
static void RegisterTables() {
  static const uint32_t tables[] = {12, 0, 0x78010001, 16, 20, 20, 0x1000, 0, 16, 0, 0};
  __register_frame(memcpy(malloc(sizeof tables), tables, sizeof tables));
  Throw();
}

#ifdef __x86_64__
#define LIAR(name, lie)                                                                            \
  extern "C" void name(long steps);                                                                \
  __asm__(".pushsection .text; " #name ": .cfi_startproc; xor %eax, %eax; push $42; " lie          \
          "; 1: dec %rdi; jnz 1b; pop %rax; ret; .cfi_endproc; .popsection");
LIAR(BadCaller, "nop")
LIAR(BadFrame, ".cfi_def_cfa %rax, 16")
LIAR(BadRule, ".cfi_escape 0x0f, 1, 0x13") // an expression that drops from an empty stack
static void FollowWrongTables() {
  for (auto liar : {BadCaller, BadFrame, BadRule})
    liar(2 * STEPS);
}
#else
static void FollowWrongTables() {
}
#endif

static void BlockEverything() {
  if (!may_sleep)
    return;
  sigset_t all, previous, pending;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  for (int number : {SIGURG, SIGPROF, SIGSEGV, SIGRTMAX}) {
    raise(number);
    FollowWrongTables();
    CHECK(sigwaitinfo(&all, nullptr) == number);
  }
  // Another thread's SIGCHLD waits while that thread is being sampled; docs/recording.md says so.
  CHECK(sigpending(&pending) == 0 && sigdelset(&pending, SIGCHLD) == 0 && sigisemptyset(&pending));
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
}

static void Count(int) {
  Spin();
  handled = handled + 1;
}

static void CountSignals() {
  for (int number : {SIGURG, SIGPROF, SIGRTMIN}) {
    signal(number, Count);
    int before = handled;
    Spin();
    raise(number);
    CHECK(handled == before + 1);
  }
}

static void Inner(int) {
  CHECK(IsOnAlternateStack());
  Count(0);
}

static void Outer(int) {
  volatile int kept = PATTERN;
  raise(SIGUSR1);
  CHECK(kept == PATTERN && IsOnAlternateStack());
}

static void HandleOnAlternateStack() {
  Handle(SIGUSR1, Inner, SA_ONSTACK);
  Handle(SIGUSR2, Outer, SA_ONSTACK);
  WithAlternateStack<ALTERNATE_STACK>([] { raise(SIGUSR1); });
  WithAlternateStack<4 * ALTERNATE_STACK>([] { raise(SIGUSR2); });
}

// Without a signal, nothing may be written there.
static void LeaveAlternateStackUnused() {
  WithAlternateStack<ALTERNATE_STACK>([] {
    stack_t stack;
    sigaltstack(nullptr, &stack);
    Spin();
    CHECK(((char *)stack.ss_sp)[stack.ss_size - 8] == PATTERN);
  });
}

// As a test framework or a garbage collector does. A fault that is not expected is a crash.
static thread_local volatile bool expects_fault;
static void Recover(int) {
  CHECK(expects_fault && IsOnAlternateStack());
  expects_fault = false;
  siglongjmp(recovery, 1);
}

static void FaultAndRecover() {
  Handle(SIGSEGV, Recover, SA_ONSTACK);
  WithAlternateStack<ALTERNATE_STACK>([] {
    static volatile char *page = (char *)mmap(nullptr, 1, 0, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (volatile int i = 0; i < 300; i = i + 1) {
      expects_fault = true;
      if (sigsetjmp(recovery, true) == 0)
        *page = 1;
      CHECK(!expects_fault);
    }
  });
}

static void RunCoroutine() {
  Stack<SMALL_STACK> stack;
  ucontext_t caller, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = {stack.bytes, 0, sizeof stack.bytes};
  coroutine.uc_link = &caller;
  makecontext(
      &coroutine, [] { Spin(); }, 0);
  swapcontext(&caller, &coroutine);
}

static void Sleep() {
  std::shared_lock in_use(undisturbed);
  for (int i = 0; may_sleep && i < 10; i++) {
    errno = 0;
    Spin(STEPS / 10);
    CHECK(errno == 0 && usleep(50) == 0 && poll(nullptr, 0, 0) == 0);
  }
}

// The sampler cannot see this coming, and its run may have to be made again.
static void SleepWithoutLibc() {
  static auto call = (long (*)(long, ...))dlsym(dlopen("libc.so.6", RTLD_NOW), "syscall");
  timespec left = {0, 2000000};
  while (may_sleep && call(SYS_nanosleep, &left, &left) != 0)
    CHECK(errno == EINTR);
}

static thread_local volatile bool was_woken;
static void Wake(int) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  was_woken = sigismember(&mask, SIGTERM);
}

// Only the awaited signal may end the sleep, and its handler runs with the sleep's mask.
static void SleepWithMask() {
  std::shared_lock in_use(undisturbed);
  sigset_t one, others, previous;
  sigemptyset(&one), sigaddset(&one, SIGWINCH);
  sigfillset(&others), sigdelset(&others, SIGWINCH);
  Handle(SIGWINCH, Wake, SA_ONSTACK);
  pthread_sigmask(SIG_BLOCK, &one, &previous);
  for (int i = 0; may_sleep && i < 1000; i++) {
    was_woken = false;
    raise(SIGWINCH);
    CHECK((i % 2 ? sigsuspend(&others) : ppoll(nullptr, 0, nullptr, &others)) < 0 && was_woken);
  }
  pthread_sigmask(SIG_SETMASK, &previous, &others);
  CHECK(sigismember(&others, SIGWINCH) && !sigismember(&others, SIGTERM));
}

static void Descend(int depth) {
  volatile int kept = depth;
  depth > 0 ? Descend(depth - 1) : Spin(5 * STEPS);
  CHECK(kept == depth);
}

// They never call malloc, and so fit under a cap on memory.
static void StartCrowd() {
  std::shared_lock in_use(undisturbed);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  pthread_t threads[50];
  pthread_barrier_t all;
  pthread_barrier_init(&all, nullptr, std::size(threads));
  auto body = [](void *barrier) -> void * {
    pthread_barrier_wait((pthread_barrier_t *)barrier);
    return nullptr;
  };
  for (pthread_t &thread : threads)
    CHECK(pthread_create(&thread, &attributes, body, &all) == 0);
  for (pthread_t thread : threads)
    pthread_join(thread, nullptr);
}

static void OpenLibrary() {
  for (int i = 0; i < 10; i++) {
    void *library = dlopen(arguments[2], RTLD_NOW);
    CHECK(library);
    ((void (*)(void (*)(long)))dlsym(library, "CallBack"))(Spin);
    dlclose(library);
  }
}

static void SetUser() {
  std::lock_guard none_in_use(undisturbed);
  CHECK(setuid(getuid()) == 0);
}

static void CancelSmallThread() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, PTHREAD_STACK_MIN);
  pthread_t thread;
  auto body = [](void *) -> void * {
    for (;; pthread_testcancel())
      Spin();
  };
  void *result;
  CHECK(pthread_create(&thread, &attributes, body, nullptr) == 0 && pthread_cancel(thread) == 0);
  CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
}

// The child of a program with threads may call little but this.
static void Fork() {
  for (bool executes : {false, true}) {
    pid_t child = fork();
    if (child == 0) {
      FollowWrongTables();
      if (executes)
        execl("/bin/sh", "sh", "-c", "exit 7", nullptr);
      signal(SIGSEGV, SIG_DFL);
      raise(SIGSEGV);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    CHECK(executes ? WEXITSTATUS(status) == 7 : WTERMSIG(status) == SIGSEGV);
  }
}

static void (*const actions[])() = {Throw,
                                    RegisterTables,
                                    FollowWrongTables,
                                    BlockEverything,
                                    CountSignals,
                                    HandleOnAlternateStack,
                                    LeaveAlternateStackUnused,
                                    FaultAndRecover,
                                    RunCoroutine,
                                    Sleep,
                                    SleepWithoutLibc,
                                    SleepWithMask,
                                    [] { Descend(50000); },
                                    StartCrowd,
                                    OpenLibrary,
                                    SetUser,
                                    CancelSmallThread,
                                    Fork};

static void Act(unsigned seed, std::string *log) {
  std::mt19937 random(seed);
  for (int i = 0; i < 16; i++) {
    size_t action = random() % std::size(actions);
    actions[action]();
    *log += std::to_string(action) + ":" + std::to_string(handled) + " ";
  }
}

static int Overflow(volatile char *above) {
  volatile char frame[1000] = {*above};
  return frame[0] ? 0 : Overflow(frame) + frame[1];
}

static void End(unsigned way) {
  int number = way % 2 ? SIGSEGV : SIGPROF;
  if (way == 0)
    abort();
  if (way <= 2) {
    struct sigaction present;
    sigaction(number, nullptr, &present);
    printf("%s\n", present.sa_handler == SIG_DFL ? "default" : "handled");
    signal(number, SIG_DFL);
    raise(number);
  }
  if (way == 3) {
    Handle(
        SIGSEGV, [](int) { _exit(IsOnAlternateStack() ? 70 : 71); }, SA_ONSTACK);
    WithAlternateStack<ALTERNATE_STACK>([] { Overflow((volatile char *)""); });
  }
}

int main(int, char **given) {
  arguments = given;
  setvbuf(stdout, nullptr, _IONBF, 0);
  std::mt19937 random((unsigned)atoi(arguments[1]));
  int counter = open(arguments[3], O_WRONLY | O_CREAT | O_APPEND, 0600);
  CHECK(write(counter, "", 1) == 1);
  unsigned long run = (unsigned long)lseek(counter, 0, SEEK_CUR);
  may_sleep = run > random() % 4;
  if (random() % 4 > 0 && run == 1)
    return 0;
  std::vector<std::string> logs(1 + random() % 4);
  std::vector<std::thread> threads;
  for (size_t i = 1; i < logs.size(); i++)
    threads.emplace_back(Act, random(), &logs[i]);
  Act((unsigned)random(), &logs[0]);
  for (std::thread &thread : threads)
    thread.join();
  for (const std::string &log : logs)
    puts(log.c_str());
  if (run >= 3)
    End(random() % 6);
}
