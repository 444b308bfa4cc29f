// jansson values for the model's figures, in which null stands for "unknown".
#ifndef PROFILES_SUPPORT_JSON_H
#define PROFILES_SUPPORT_JSON_H

#include <glib.h>
#include <jansson.h>
#include <stdint.h>

json_t *JsonText(const char *text); // null for NULL; bytes that are not UTF-8 become U+FFFD
json_t *JsonTexts(const GPtrArray *texts);
json_t *JsonCount(uint64_t count); // null for UINT64_MAX
json_t *JsonNumber(double number); // null for NAN and infinity

// Appends `value`, dumped with jansson's `flags`, and releases it.
void AppendJson(GString *out, json_t *value, size_t flags);
GString *AppendJsonFile(GString *out, json_t *document); // indented, with a last newline

#endif
