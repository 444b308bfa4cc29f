// Runs a script in Duktape, so that its compiler, collector, regular expressions and longjmp-based
// errors all have to be linked right.
#include <duktape.h>
#include <stdio.h>

static const char script[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }"
    "var caught;"
    "try { null.x; } catch (error) { caught = error.name; }"
    "JSON.stringify([fib(15), 'linker'.replace(/k(e)r/, '$1'), Math.pow(2.25, 0.5), caught]);";

int main(void) {
  duk_context *context = duk_create_heap_default();
  int failed = duk_peval_string(context, script);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
