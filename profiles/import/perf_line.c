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
// count from the start of their object.
static bool IsLongAddress(const char *word) {
  return IsAddress(word) && WordLength(word) >= LONG_ADDRESS;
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

// A processor with two kinds of core has each event twice, as "cpu_core/cycles/" and
// "cpu_atom/cycles/". A tracepoint such as "sched:sched_switch" keeps its colon.
static const char *CutEvent(char *word) {
  word[WordLength(word) - 1] = '\0';
  if (g_str_has_prefix(word, "cpu") && word[strcspn(word, "-/")] == '/')
    word = strchr(word, '/') + 1;
  word[strcspn(word, "/")] = '\0';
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

// Cuts " (/usr/lib/libc.so.6)" off the end. A parameter list follows no space.
static const char *CutObject(char *text) {
  if (!g_str_has_suffix(text, ")"))
    return NULL;
  size_t length = strlen(text);
  size_t depth = 0;
  for (size_t i = length; i-- > 0;) {
    depth += text[i] == ')';
    if (text[i] != '(' || --depth > 0)
      continue;
    if (i > 0 && text[i - 1] != ' ')
      return NULL;
    text[length - 1] = text[i] = '\0';
    g_strchomp(text);
    return text + i + 1;
  }
  return NULL;
}

bool ScanPerfFrame(char *line, PerfFrame *frame) {
  if (!IsAddress(line))
    return false;
  char *symbol = NextWord(line);
  *frame = (PerfFrame){.address = g_ascii_strtoull(line, NULL, 16), .object = CutObject(symbol)};
  if (g_strcmp0(frame->object, "inlined") == 0)
    frame->object = NULL;
  char *offset = g_strrstr(symbol, "+0x");
  if (offset != NULL && offset[3 + strspn(offset + 3, HEX_DIGITS)] == '\0')
    *offset = '\0';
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

// A process id may pass for an address, but is followed by the real one.
static bool StartsLoneFrame(const char *word) {
  return IsLongAddress(word) && *NextWord(word) != '\0' && !IsLongAddress(NextWord(word));
}

char *FindPerfFrame(const char *line) {
  return (char *)FindWord(line, StartsLoneFrame);
}

bool LooksLikePerf(const char *line, char indent) {
  return FindWord(line, IsTime) != NULL || FindWord(line, IsUsualEvent) != NULL ||
         (indent == '\t' && IsAddress(line)) ||
         (FindPerfFrame(line) != NULL && strchr(line, ';') == NULL);
}
