#include "benchmarks/grade/seal.h"

#include <string.h>

#include "benchmarks/grade/statements.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

// Base64 of a GVariant: the seed, the start, the bar and the statements.
#define MARK "// seal "
#define LAYOUT "(suuaq)"

enum { LETTERS_A_LINE = 88 };

void AppendSeal(GString *source, const char *seed, const Seal *seal) {
  GVariant *statements = g_variant_new_fixed_array(G_VARIANT_TYPE_UINT16, seal->statements->data,
                                                   seal->statements->len, sizeof(StatementHash));
  g_autoptr(GVariant) fields = g_variant_new("(suu@aq)", seed, seal->start, seal->bar, statements);
  g_autofree char *letters =
      g_base64_encode(g_variant_get_data(fields), g_variant_get_size(fields));
  g_string_append(source,
                  "\n// By this the grader knows the file as you got it. Leave it as it is.\n");
  for (size_t at = 0; at < strlen(letters); at += LETTERS_A_LINE)
    g_string_append_printf(source, MARK "%.*s\n", LETTERS_A_LINE, letters + at);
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
  g_autoptr(GVariant) statements = NULL;
  const char *sealed_seed;
  g_variant_get(fields, "(&suu@aq)", &sealed_seed, &seal->start, &seal->bar, &statements);
  size_t count;
  const void *hashes = g_variant_get_fixed_array(statements, &count, sizeof(StatementHash));
  if (count == 0 || seal->bar == 0 || seal->start <= seal->bar + 1)
    return SetError(
        error,
        "The seal is missing or damaged. It is the comment that ended the file as you got it.");
  if (g_ascii_strcasecmp(sealed_seed, seed) != 0)
    return SetError(error, "This is the mystery of '%s', and your seed is '%s'.", sealed_seed,
                    seed);
  seal->statements = g_array_append_vals(NEW_GARRAY(StatementHash), hashes, (guint)count);
  return true;
}

void ClearSeal(Seal *seal) {
  g_clear_pointer(&seal->statements, g_array_unref);
}
