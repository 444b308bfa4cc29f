// Turns a file's bytes into text, and hands the text to the right parser.
#include "profiles/import/load.h"

#include "profiles/analysis/profile_file.h"
#include "profiles/import/gprof_text.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define GMON_MAGIC "gmon\1\0\0\0"
#define BLANKS " \t\r\n"

// The kit writes UTF-8, whatever the encoding of the gprof text that its file is compared with.
#define SAVED_START "{\n\"format_version\""

static bool CheckIsText(const char *bytes, size_t size, GError **error) {
  if (size >= sizeof GMON_MAGIC - 1 && memcmp(bytes, GMON_MAGIC, sizeof GMON_MAGIC - 1) == 0)
    return SetError(error, "this is gprof's binary data; turn it into text first: "
                           "gprof PROGRAM gmon.out > profile.txt");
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

Profile *ParseProfile(const char *bytes, size_t size, const char *encoding, GError **error) {
  g_autofree char *converted = NULL;
  bool is_as_saved =
      size >= strlen(SAVED_START) && memcmp(bytes, SAVED_START, strlen(SAVED_START)) == 0;
  if (encoding != NULL && !is_as_saved) {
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
  if (StartsLikeJson(text))
    return ParseProfileJson(text, strlen(text), error);
  return ParseGprofText(text, strlen(text), error);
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
