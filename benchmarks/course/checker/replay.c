#include "benchmarks/course/checker/replay.h"

#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

// A back end that waits for ever uses no CPU time, so the wall clock has a limit too.
enum { PATIENCE_SECONDS = 8 };

// Shared with the child, which keeps it up to date in case the next call is its last.
static Replay *progress;

void *AllocateZeroed(size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size ? size : 1);
  if (memory)
    return memory;
  if (progress)
    progress->ending = OUT_OF_MEMORY;
  error(0, 0, "out of memory: cannot allocate %zu times %zu bytes", count, size);
  _exit(EXIT_FAILURE);
}

typedef struct {
  Index *index;
  NameTable *tables[NAME_TABLES];
} Subject;

static uint32_t CallNames(Subject *subject, const Call *call) {
  NameTable **table = &subject->tables[call->table];
  if (!*table)
    *table = NewNameTable();
  size_t length;
  char *text = Spell(call->name, FollowerIn(call), &length);
  if (call->kind == RESOLVE_NAME)
    return ResolveLocation(*table, text, length);
  DefineName(*table, text, length, call->id);
  return 0;
}

static uint32_t CallBackEnd(Subject *subject, const Script *script, const Call *call) {
  Index *index = subject->index;
  SectionId section = call->place.section;
  Position from = call->place.position;
  Position to = from + call->length;
  switch (call->kind) {
  case NEW_INDEX:
    subject->index = NewIndex(SizeOfIndex(script, call));
    break;
  case INSERT_SECTION:
    InsertSection(index, call->id, call->length, call->gap);
    break;
  case INSERT_SYMBOL:
    InsertSymbol(index, call->id, call->place, "label");
    break;
  case INSERT_RELOC:
    InsertReloc(index, call->id, call->place, call->target);
    break;
  case FIND_SYMBOL:
    return FindSymbolAtPos(index, section, from, to);
  case FIND_RELOC:
    return FindRelocAtPos(index, section, from, to, call->reloc);
  case FIND_SEGMENT:
    return FindSegmentAtPos(index, section, from, to);
  case GET_RELOC_POSITION:
    return GetRelocPosition(index, call->reloc);
  case GET_TARGET_POSITION:
    return GetTargetPosition(index, call->reloc);
  case CUT_RANGE:
    CutRange(index, section, from, to);
    break;
  case JOIN_SECTIONS:
    JoinSections(index, call->id, section);
    break;
  case DEFINE_NAME:
  case RESOLVE_NAME:
    return CallNames(subject, call);
  }
  return 0;
}

// A crash just after malloc has failed is the use of its NULL. The fault recurs on return.
static void NoteFailedAllocation(int signal) {
  (void)signal;
  if (errno == ENOMEM)
    progress->ending = OUT_OF_MEMORY;
}

static void Confine(double cpu_seconds, bool is_heard) {
  if (!is_heard)
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
  sigaction(SIGSEGV,
            &(struct sigaction){.sa_handler = NoteFailedAllocation, .sa_flags = (int)SA_RESETHAND},
            NULL);
  long microseconds = (long)(cpu_seconds * 1e6);
  struct itimerval limit = {.it_value = {microseconds / 1000000, microseconds % 1000000}};
  setitimer(ITIMER_VIRTUAL, &limit, NULL);
  alarm(PATIENCE_SECONDS);
}

static Ending Play(const Script *script) {
  Subject subject = {0};
  for (uint32_t at = 0; at < script->count; at++) {
    progress->call = at;
    progress->answer = CallBackEnd(&subject, script, &script->calls[at]);
    if (progress->answer != script->calls[at].answer)
      return WRONG_ANSWER;
  }
  return AGREED;
}

Replay ReplayScript(const Script *script, double cpu_seconds, bool is_heard) {
  if (!progress)
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (progress == MAP_FAILED)
    error(EXIT_FAILURE, errno, "cannot share memory");
  *progress = (Replay){.ending = EXITED};

  fflush(stdout);
  pid_t child = fork();
  if (child == 0) {
    Confine(cpu_seconds, is_heard);
    progress->ending = Play(script);
    fflush(stdout);
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0)
    error(EXIT_FAILURE, errno, "cannot start a process");

  Replay replay = *progress;
  if (WIFSIGNALED(status) && replay.ending != OUT_OF_MEMORY) {
    replay.signal = WTERMSIG(status);
    replay.ending = replay.signal == SIGVTALRM || replay.signal == SIGALRM ? HUNG : CRASHED;
  }
  return replay;
}
