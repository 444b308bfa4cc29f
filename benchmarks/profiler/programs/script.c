// Keeps the Duktape JavaScript engine busy with calls, objects, strings and sorting.
#include <duktape.h>

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var seed = 1, counts = {};"
    "function word() { seed = seed * 16807 % 2147483647; return 'w' + seed % 5000; }"
    "for (var round = 0; round < 8; round++) {"
    "  fib(22);"
    "  for (var i = 0; i < 20000; i++) { var w = word(); counts[w] = (counts[w] || 0) + 1; }"
    "  Object.keys(counts).sort(function (a, b) { return counts[a] - counts[b] || (a < b) - 0.5; "
    "});"
    "}";

int main(void) {
  duk_context *context = duk_create_heap_default();
  int failed = duk_peval_string(context, script);
  duk_destroy_heap(context);
  return failed;
}
