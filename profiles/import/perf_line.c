// Commands, symbols and paths may all hold spaces. So a heading is read outwards from its time, and
// a frame inwards from its two ends.
#include "profiles/import/perf_line.h"

#include "profiles/import/text_lines.h"

#define HEX_DIGITS DIGITS "abcdef"

enum { LONG_ADDRESS = 6, MAX_ADDRESS = 16, MAX_LINE_DIGITS = 9, LEAST_TIME_DECIMALS = 6 };

static size_t WordLength(const char *word) {
  return strcspn(word, " ");
}

static char *NextWord(const char *word) {
  const char *end = word + WordLength(word);
  return (char *)end + (*end == ' ');
}

// The word's length if it is made of these characters alone, or 0.
static size_t MadeOf(const char *word, const char *characters) {
  return strspn(word, characters) == WordLength(word) ? WordLength(word) : 0;
}

static bool IsAddress(const char *word) {
  return MadeOf(word, HEX_DIGITS) > 0 && WordLength(word) <= MAX_ADDRESS;
}

// Too long to be a word such as "cc1". Frames in a stack have short addresses too, since those
// count from the start of their object. A name such as "facade" has no digit.
static bool IsLongAddress(const char *word) {
  return IsAddress(word) && WordLength(word) >= LONG_ADDRESS &&
         strcspn(word, DIGITS) < WordLength(word);
}

// "767.746139:"
static bool IsTime(const char *word) {
  const char *point = word + strspn(word, DIGITS);
  size_t decimals = *point == '.' ? strspn(point + 1, DIGITS) : 0;
  return point > word && decimals >= LEAST_TIME_DECIMALS && MadeOf(point + 1 + decimals, ":") == 1;
}

// "cpu-clock:ppp:"
static bool IsEvent(const char *word) {
  return g_ascii_isalpha(*word) && word[WordLength(word) - 1] == ':';
}

static bool IsPeriod(const char *word) {
  return MadeOf(word, DIGITS) > 0 && WordLength(word) <= MAX_DIGITS;
}

static const char *FindWord(const char *line, bool (*is_wanted)(const char *)) {
  for (const char *word = line; *word != '\0'; word = NextWord(word))
    if (is_wanted(word))
      return word;
  return NULL;
}

// Without a time, only an event that perf is known to sample tells a heading from prose.
static bool IsUsualEvent(const char *word) {
  static const char *const events[] = {"cpu-clock", "task-clock", "cycles", "cpu-cycles", "cpu_"};
  for (size_t i = 0; i < G_N_ELEMENTS(events); i++)
    if (strncmp(word, events[i], strlen(events[i])) == 0)
      return IsEvent(word);
  return false;
}

static bool IsPeriodOfUsualEvent(const char *word) {
  return IsUsualEvent(IsPeriod(word) ? NextWord(word) : word);
}

// "PMU/EVENT/" is that event, whichever part of the processor counts it: one with two kinds of core
// has "cpu_core/cycles/" and "cpu_atom/cycles/". "cycles/period=9/" has only settings in its
// slashes, and "cpu/event=0x3c/" has no name but those. A tracepoint such as "sched:sched_switch"
// keeps its colon.
static const char *CutEvent(char *word) {
  bool is_named_first = IsUsualEvent(word) && !g_str_has_prefix(word, "cpu_");
  word[WordLength(word) - 1] = '\0';
  char *slash = strchr(word, '/');
  if (slash != NULL && !is_named_first && slash[1 + strcspn(slash + 1, ",=/")] != '=') {
    word = slash + 1;
    word[strcspn(word, ",/")] = '\0';
  } else if (slash != NULL) {
    *(is_named_first ? slash : strrchr(word, '/')) = '\0';
  }
  char *colon = strrchr(word, ':');
  if (colon != NULL && MadeOf(colon + 1, "ukhIGHpPSDWebR") > 0)
    *colon = '\0';
  return word;
}

// The command is what stands before the process id and the CPU.
static const char *CutCommand(char *line, char *end) {
  if (end == line)
    return NULL;
  end[-1] = '\0';
  for (const char *const *field = (const char *[]){"[]" DIGITS, "-/" DIGITS, NULL}; *field != NULL;
       field++) {
    char *space = strrchr(line, ' ');
    if (space != NULL && MadeOf(space + 1, *field) > 0 && (**field != '[' || space[1] == '['))
      *space = '\0';
  }
  return line;
}

bool ScanPerfHeading(char *line, PerfHeading *heading) {
  char *time = (char *)FindWord(line, IsTime);
  char *word = time != NULL ? NextWord(time) : (char *)FindWord(line, IsPeriodOfUsualEvent);
  if (word == NULL)
    return false;
  *heading = (PerfHeading){.command = CutCommand(line, time != NULL ? time : word)};
  const char *next = NextWord(word);
  if (IsPeriod(word) && (*next == '\0' || IsEvent(next) || IsLongAddress(next))) {
    // With no time before it, the number could as well be a process id.
    heading->period = time != NULL ? g_ascii_strtoull(word, NULL, 10) : 0;
    word = NextWord(word);
  }
  heading->rest = IsEvent(word) ? NextWord(word) : word;
  heading->event = IsEvent(word) ? CutEvent(word) : NULL;
  return true;
}

bool StartsExtraFields(const char *word) {
  static const char *const labels[] = {"ABI:", "ilen: ", "insn: ", "IPC: "};
  for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
    if (strncmp(word, labels[i], strlen(labels[i])) == 0)
      return true;
  return false;
}

static void CutOffset(char *name) {
  char *offset = g_strrstr(name, "+0x");
  if (offset != NULL && strcspn(offset + 3, " ") == strspn(offset + 3, HEX_DIGITS))
    *offset = '\0';
}

// Cuts " (/usr/lib/libc.so.6)" off, with all that follows. A type such as "function<void (int)>"
// has a bracket after a space too, but no path in it and more after it.
static const char *CutObject(char *text) {
  for (char *open = strchr(text, '('); open != NULL; open = strchr(open + 1, '(')) {
    if (open > text && open[-1] != ' ')
      continue;
    char *close = open;
    for (size_t depth = 1; depth > 0 && *++close != '\0';)
      depth = depth + (*close == '(') - (*close == ')');
    if (*close == '\0')
      return NULL;
    if (open[1] == '/' || open[1] == '[' || close[1] == '\0') {
      *open = *close = '\0';
      g_strchomp(text);
      CutOffset(open + 1);
      return open + 1;
    }
    open = close;
  }
  return NULL;
}

bool ScanPerfFrame(char *line, PerfFrame *frame) {
  if (!IsAddress(line))
    return false;
  char *symbol = NextWord(line);
  char *extra = (char *)FindWord(symbol, StartsExtraFields);
  if (extra != NULL)
    *extra = '\0';
  *frame = (PerfFrame){.address = g_ascii_strtoull(line, NULL, 16),
                       .object = CutObject(g_strchomp(symbol))};
  if (g_strcmp0(frame->object, "inlined") == 0)
    frame->object = NULL;
  CutOffset(symbol);
  frame->symbol = *symbol != '\0' ? symbol : NULL;
  return true;
}

bool ScanPerfSource(char *line, PerfFrame *frame) {
  char *colon = strrchr(line, ':');
  size_t digits = colon != NULL ? MadeOf(colon + 1, DIGITS) : 0;
  const char *remark = digits > 0 ? NextWord(colon) : NextWord(line);
  if (*remark != '\0' && !g_str_has_prefix(remark, "(inlined") &&
      !g_str_has_prefix(remark, "(discriminator"))
    return digits == 0 && g_str_has_suffix(line, "]") && !IsAddress(line);

  // Where perf knows no line, it prints the object and an address.
  if (digits == 0)
    return strpbrk(line, "[+") != NULL;
  if (digits <= MAX_LINE_DIGITS) {
    frame->line = (uint32_t)g_ascii_strtoull(colon + 1, NULL, 10);
    frame->file = line;
    *colon = '\0';
  }
  return true;
}

// A process id or a data address may pass for the frame's, but is followed by the real one. The
// source of data, "1e05080021 |OP LOAD|...", is no frame either.
static bool StartsLoneFrame(const char *word) {
  return IsLongAddress(word) && strchr("|", *NextWord(word)) == NULL &&
         !IsLongAddress(NextWord(word));
}

char *FindPerfFrame(const char *line) {
  return (char *)FindWord(line, StartsLoneFrame);
}

bool LooksLikePerf(const char *line, char indent) {
  return FindWord(line, IsTime) != NULL || FindWord(line, IsUsualEvent) != NULL ||
         (indent == '\t' && IsAddress(line)) ||
         (FindPerfFrame(line) != NULL && strchr(line, ';') == NULL);
}
