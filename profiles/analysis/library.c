// Tells the libraries' code by its object file or, where it is compiled into a program, its header.
#include "profiles/analysis/library.h"

#include "profiles/support/arrays.h"

static const char *const objects[] = {"libc.so",     "libm.so",   "libpthread.so", "libstdc++.so",
                                      "libgcc_s.so", "libc++.so", "libc++abi.so",  "ld-linux",
                                      "linux-vdso",  "[vdso]",    "[kernel"};

static const char *const header_folders[] = {"/usr/include/", "/usr/local/include/",
                                             "/usr/lib/gcc/", "/usr/lib/llvm", "/usr/lib/clang/"};

static bool HasAnyPrefix(const char *text, const char *const *prefixes, size_t count) {
  for (size_t i = 0; text != NULL && i < count; i++)
    if (g_str_has_prefix(text, prefixes[i]))
      return true;
  return false;
}

bool IsLibraryCode(const char *object, const char *source) {
  return HasAnyPrefix(object, objects, G_N_ELEMENTS(objects)) ||
         HasAnyPrefix(source, header_folders, G_N_ELEMENTS(header_folders)) ||
         (source != NULL && strstr(source, "/include/c++/") != NULL);
}

// A profile from perf has the object's path for a module, and names the stubs of the PLT.
bool IsLibraryFunction(const Function *function) {
  g_autofree char *file = g_path_get_basename(function->module != NULL ? function->module : "");
  return IsLibraryCode(function->object != NULL ? function->object : file, function->module) ||
         g_str_equal(function->symbol, STUBS_NAME) || g_str_has_suffix(function->symbol, "@plt");
}

const Function *FindOwnCaller(const Profile *profile, FunctionId function) {
  if (!IsLibraryFunction(FunctionAt(profile, function)))
    return NULL;
  g_autofree double *asked = NEW_ZEROED(double, profile->functions->len);
  FunctionId best = function;
  for (PathId id = 0; id < profile->paths->len; id++) {
    const CallPath *path = PathAt(profile, id);
    if (path->function != function)
      continue;
    double seconds = path->self_seconds;
    while (path != NULL && IsLibraryFunction(FunctionAt(profile, path->function)))
      path = path->parent != NO_PATH ? PathAt(profile, path->parent) : NULL;
    if (path != NULL && (asked[path->function] += seconds) > asked[best])
      best = path->function;
  }
  return best != function ? FunctionAt(profile, best) : NULL;
}
