#include "benchmarks/course/seal.h"

#include <string.h>

#include "profiles/support/error.h"

// Base64 of a GVariant: the seed, the start, the bar, and an array that only older seals fill.
#define MARK "// seal "
#define LAYOUT "(suuaq)"

void AppendSeal(GString *source, const char *seed, const Seal *seal) {
  g_autoptr(GVariant) fields = g_variant_new(LAYOUT, seed, seal->start, seal->bar, NULL);
  g_autofree char *letters =
      g_base64_encode(g_variant_get_data(fields), g_variant_get_size(fields));
  g_string_append_printf(
      source,
      "\n// The grader reads your bar from the next line. Keep it in the file.\n" MARK "%s\n",
      letters);
}

static GVariant *Decode(const char *source) {
  g_autoptr(GString) letters = g_string_new(NULL);
  for (const char *at = source; (at = strstr(at, MARK)) != NULL;) {
    at += strlen(MARK);
    g_string_append_len(letters, at, (gssize)strcspn(at, "\r\n"));
  }
  size_t size;
  guchar *bytes = g_base64_decode(letters->str, &size);
  return g_variant_new_from_data(G_VARIANT_TYPE(LAYOUT), bytes, size, false, g_free, bytes);
}

bool ReadSeal(const char *source, const char *seed, Seal *seal, GError **error) {
  g_autoptr(GVariant) fields = Decode(source);
  const char *sealed_seed;
  g_variant_get(fields, "(&suuaq)", &sealed_seed, &seal->start, &seal->bar, NULL);
  if (seal->bar == 0 || seal->start <= seal->bar + 1)
    return SetError(error,
                    "The seal, which holds your bar, is missing or damaged. Copy it back: it is "
                    "the comment that ended the file as you got it.");
  return g_ascii_strcasecmp(sealed_seed, seed) == 0 ||
         SetError(error, "This is the mystery of '%s', and your seed is '%s'.", sealed_seed, seed);
}
