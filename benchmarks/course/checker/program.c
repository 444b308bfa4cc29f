#include "benchmarks/course/checker/program.h"

#include <errno.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

static const char opening[] =
    "// Calls that a back end gets wrong. Any failure ends in abort, where gdb stops.\n"
    "#include <atpos/index.h>\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "\n"
    "const char *__asan_default_options(void) {\n"
    "  return \"abort_on_error=1:detect_leaks=0\";\n"
    "}\n"
    "\n"
    "const char *__ubsan_default_options(void) {\n"
    "  return \"abort_on_error=1\";\n"
    "}\n"
    "\n"
    "void *AllocateZeroed(size_t count, size_t size) {\n"
    "  return calloc(count, size);\n"
    "}\n"
    "\n"
    "static void Expect(uint32_t answer, uint32_t right, int line) {\n"
    "  if (answer == right)\n"
    "    return;\n"
    "  fprintf(stderr, \"%s:%d: gives %d, but must give %d (-1 is NO_ID)\\n\", __FILE__, line - "
    "1,\n"
    "          (int)answer, (int)right);\n"
    "  abort();\n"
    "}\n"
    "\n"
    "int main(void) {\n"
    "  uint32_t answer;\n";

static void PrintStatement(const Script *script, const Call *call) {
  printf("  %s", call->kind == NEW_INDEX ? "Index *index = "
                 : HasAnswer(call->kind) ? "answer = "
                                         : "");
  PrintCall(script, call, true);
  if (HasAnswer(call->kind)) {
    printf("\n  Expect(answer, ");
    PrintAnswer(call->answer);
    printf(", __LINE__);");
  }
  printf("\n");
}

void WriteProgram(const Script *script, uint32_t last, const char *path) {
  if (freopen(path, "w", stdout) == NULL)
    error(EXIT_FAILURE, errno, "%s", path);
  printf("%s", opening);
  bool has_table[NAME_TABLES] = {false};
  for (const Call *call = script->calls; call <= script->calls + last; call++) {
    if ((call->kind == DEFINE_NAME || call->kind == RESOLVE_NAME) && !has_table[call->table]) {
      printf("  NameTable *table%u = NewNameTable();\n", call->table);
      has_table[call->table] = true;
    }
    PrintStatement(script, call);
  }
  printf("  puts(\"Every answer is right.\");\n}\n");
}
