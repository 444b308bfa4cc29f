// Demangles with libiberty, as c++filt does.
#include "profiles/analysis/demangle.h"

#include <glib.h>
#include <libiberty/demangle.h>
#include <setjmp.h>

// A mangled name may refer back to its own parts, so that each few bytes double the readable name.
// A name that grows by more than this factor stays mangled.
enum { MAX_GROWTH = 64 };

typedef struct {
  GString *text;
  size_t limit;
  jmp_buf too_long;
} Output;

// The demangler allocates nothing, so it may be left by a jump.
static void AppendPiece(const char *piece, size_t length, void *data) {
  Output *output = data;
  if (output->text->len + length > output->limit)
    longjmp(output->too_long, 1);
  g_string_append_len(output->text, piece, (gssize)length);
}

static gboolean DemangleInto(const char *symbol, Output *output) {
  if (setjmp(output->too_long) != 0)
    return FALSE;
  return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_RET_DROP, AppendPiece, output);
}

char *Demangle(const char *symbol) {
  if (!g_str_has_prefix(symbol, "_Z"))
    return g_strdup(symbol);
  Output output = {.text = g_string_new(NULL), .limit = MAX_GROWTH * strlen(symbol)};
  if (!DemangleInto(symbol, &output))
    g_string_assign(output.text, symbol);
  return g_string_free(output.text, FALSE);
}
