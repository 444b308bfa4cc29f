// Turns a file's bytes into text, and hands the text to the right parser.
#include "profiles/import/load.h"

#include "profiles/analysis/profile_file.h"
#include "profiles/import/folded_text.h"
#include "profiles/import/gprof_line.h"
#include "profiles/import/gprof_text.h"
#include "profiles/import/perf_line.h"
#include "profiles/import/perf_text.h"
#include "profiles/import/text_lines.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define GMON_MAGIC "gmon\1\0\0\0"
#define PERF_MAGIC "PERFILE2"
// Its first three words, of 64 bits each.
#define GPERFTOOLS_MAGIC "\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
#define BLANKS " \t\r\n"

// The kit writes UTF-8, whatever the encoding of a text that its file is compared with.
#define SAVED_START "{\n\"format_version\""

// A text's kind shows in this much of its start.
enum { TELLING_BYTES = 1024 * 1024 };

typedef Profile *(*Parser)(const char *text, size_t size, GError **error);

#define HAS_MAGIC(bytes, size, magic)                                                              \
  ((size) >= sizeof(magic) - 1 && memcmp(bytes, magic, sizeof(magic) - 1) == 0)

static bool CheckIsText(const char *bytes, size_t size, GError **error) {
  if (size == 0)
    return SetError(error, "no profile found: the file is empty");
  if (HAS_MAGIC(bytes, size, PERF_MAGIC))
    return SetError(error, "this is perf's binary data; turn it into text first: "
                           "perf script -i perf.data > profile.txt");
  if (HAS_MAGIC(bytes, size, GMON_MAGIC))
    return SetError(error, "this is gprof's binary data; turn it into text first: "
                           "gprof PROGRAM gmon.out > profile.txt");
  if (HAS_MAGIC(bytes, size, GPERFTOOLS_MAGIC))
    return SetError(
        error,
        "this is a CPU profile of gperftools; turn it into text first: "
        "google-pprof --collapsed PROGRAM FILE > profile.txt (Debian has it in google-perftools)");
  if (memchr(bytes, '\0', size) != NULL)
    return SetError(error, "not a profile in UTF-8 text: it has NUL bytes; if it is text, name its "
                           "encoding with --encoding, for example --encoding UTF-16");
  const char *invalid = NULL;
  if (g_utf8_validate_len(bytes, size, &invalid))
    return true;
  return SetError(error,
                  "byte %td is not UTF-8; name the text's encoding with --encoding, for example "
                  "--encoding ISO-8859-1",
                  invalid - bytes);
}

static bool StartsLikeJson(const char *text) {
  text += strspn(text, BLANKS);
  if (*text != '{')
    return false;
  text += 1 + strspn(text + 1, BLANKS);
  return *text == '"' || *text == '}' || *text == '\0';
}

// One row of gprof's is proof. Prose can look like the other two, so their lines must be many.
// gprof's parser takes what is left, as its rows may follow any amount of prose.
static Parser ChooseParser(const char *text) {
  if (StartsLikeJson(text))
    return ParseProfileJson;
  g_autofree char *start = g_strndup(text, TELLING_BYTES);
  TextLines lines = {.rest = start};
  size_t all = 0;
  size_t perf = 0;
  size_t folded = 0;
  for (char *line; (line = ReadTextLine(&lines)) != NULL;) {
    if (*line == '\0' ||
        (*line == '#' && !LooksLikePerf(line, lines.indent) && strchr(line, ';') == NULL))
      continue;
    all++;
    perf += LooksLikePerf(line, lines.indent);
    folded += LooksFolded(line);
    GprofShape shape = ClassifyGprofLine(line).shape;
    if (shape == GPROF_FLAT_ROW || shape == GPROF_ENTRY)
      return ParseGprofText;
  }
  if (perf > 0 && perf >= all / 4 && perf >= folded)
    return ParsePerfText;
  return folded > 0 && folded >= all / 2 ? ParseFoldedText : ParseGprofText;
}

Profile *ParseProfile(const char *bytes, size_t size, const char *encoding, GError **error) {
  g_autofree char *converted = NULL;
  if (encoding != NULL && !HAS_MAGIC(bytes, size, SAVED_START)) {
    converted = g_convert(bytes, (gssize)size, "UTF-8", encoding, NULL, &size, error);
    if (converted == NULL) {
      g_prefix_error(error, "--encoding %s: ", encoding);
      return NULL;
    }
    bytes = converted;
  }
  if (!CheckIsText(bytes, size, error))
    return NULL;

  g_autofree char *terminated = g_strndup(bytes, size);
  const char *text = terminated;
  if (g_str_has_prefix(text, BYTE_ORDER_MARK))
    text += strlen(BYTE_ORDER_MARK);
  return ChooseParser(text)(text, strlen(text), error);
}

Profile *LoadProfile(const char *path, const char *encoding, GError **error) {
  g_autoptr(GString) bytes = ReadInput(path, MAX_PROFILE_BYTES, error);
  if (bytes == NULL)
    return NULL;
  Profile *profile = ParseProfile(bytes->str, bytes->len, encoding, error);
  if (profile == NULL)
    g_prefix_error(error, "%s: ", path);
  return profile;
}
