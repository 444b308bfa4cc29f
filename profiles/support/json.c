// Between the model's figures and jansson.
#include "profiles/support/json.h"

#include <math.h>

// Nanoseconds in a run of an hour, without the noise of binary fractions.
enum { SIGNIFICANT_DIGITS = 13 };

json_t *JsonText(const char *text) {
  if (text == NULL)
    return json_null();
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  return json_string_nocheck(valid);
}

json_t *JsonTexts(const GPtrArray *texts) {
  json_t *array = json_array();
  for (guint i = 0; i < texts->len; i++)
    json_array_append_new(array, JsonText(texts->pdata[i]));
  return array;
}

json_t *JsonCount(uint64_t count) {
  return count == UINT64_MAX ? json_null() : json_integer((json_int_t)MIN(count, INT64_MAX));
}

json_t *JsonNumber(double number) {
  return isfinite(number) ? json_real(number) : json_null();
}

static int AppendChunk(const char *chunk, size_t size, void *out) {
  g_string_append_len(out, chunk, (gssize)size);
  return 0;
}

void AppendJson(GString *out, json_t *value, size_t flags) {
  json_dump_callback(value, AppendChunk, out,
                     flags | JSON_ENCODE_ANY | JSON_REAL_PRECISION(SIGNIFICANT_DIGITS));
  json_decref(value);
}

GString *AppendJsonFile(GString *out, json_t *document) {
  AppendJson(out, document, JSON_INDENT(2));
  return g_string_append_c(out, '\n');
}
