// From the files that the user named to the link that the cross compiler would run.
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "benchmarks/study/study.h"
#include "benchmarks/trials/elf_file.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

typedef enum { KIND_LINKER_INPUT, KIND_SOURCE, KIND_CXX_SOURCE } FileKind;

static const struct {
  const char *suffix;
  FileKind kind;
} source_suffixes[] = {
    {".c", KIND_SOURCE},      {".s", KIND_SOURCE},       {".S", KIND_SOURCE},
    {".cc", KIND_CXX_SOURCE}, {".cpp", KIND_CXX_SOURCE}, {".cxx", KIND_CXX_SOURCE},
};

static FileKind KindOf(const char *path) {
  for (size_t i = 0; i < G_N_ELEMENTS(source_suffixes); i++)
    if (g_str_has_suffix(path, source_suffixes[i].suffix))
      return source_suffixes[i].kind;
  return KIND_LINKER_INPUT;
}

// Every back end reads the files again, so a pipe will not do.
static bool CheckFile(const char *path, GError **error) {
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0)
    return SetError(error, "%s: %s", path, g_strerror(errno));
  return S_ISREG(status.st_mode) ||
         SetError(error, "%s: not a regular file; name sources, objects and archives", path);
}

// With an object for any other machine it does not matter: the linker will refuse that by name.
static const Toolchain *ChooseToolchain(const Request *request) {
  if (request->toolchain != NULL)
    return request->toolchain;
  for (guint i = 0; i < request->files->len; i++) {
    uint16_t machine = ReadElfFacts(request->files->pdata[i]).machine;
    for (size_t j = 0; j < TOOLCHAIN_COUNT; j++)
      if (toolchains[j].machine == machine)
        return &toolchains[j];
  }
  return &toolchains[TOOLCHAIN_RISCV64];
}

static const char *ChooseCompiler(const Request *request, const Toolchain *toolchain) {
  for (guint i = 0; i < request->files->len; i++)
    if (KindOf(request->files->pdata[i]) == KIND_CXX_SOURCE)
      return toolchain->cxx_compiler;
  return toolchain->c_compiler;
}

static bool CheckCompiler(const char *compiler, const Toolchain *toolchain, GError **error) {
  if (IsInstalled(compiler))
    return true;
  const char *extra = compiler == toolchain->cxx_compiler ? toolchain->cxx_package : "";
  return SetError(error, "%s is not installed; on Debian: apt-get install %s%s%s", compiler,
                  toolchain->packages, *extra != '\0' ? " " : "", extra);
}

// The object for one of the user's files. No tool mistakes an absolute path for an option.
static char *ObjectFor(const Request *request, guint index, const Toolchain *toolchain,
                       GError **error) {
  const char *file = request->files->pdata[index];
  g_autofree char *here = g_get_current_dir();
  g_autofree char *path = g_build_filename(g_path_is_absolute(file) ? "/" : here, file, NULL);
  if (KindOf(file) == KIND_LINKER_INPUT)
    return g_steal_pointer(&path);

  g_autoptr(GPtrArray) flags = g_ptr_array_copy(request->compile_flags, NULL, NULL);
  g_ptr_array_add(flags, "-O2");
  g_ptr_array_add(flags, NULL);
  g_autofree char *name = g_path_get_basename(file);
  g_autofree char *object = ScratchPath("%u-%s.o", index + 1, name);
  ShowProgress("compiling %s", file);
  if (!Compile(toolchain->c_compiler, (const char **)flags->pdata, path, object, error))
    return NULL;
  return g_steal_pointer(&object);
}

static char *NameLink(const GPtrArray *files) {
  char *first = g_path_get_basename(files->pdata[0]);
  if (files->len == 1)
    return first;
  char *name =
      g_strdup_printf("%s and %u more file%s", first, files->len - 1, files->len > 2 ? "s" : "");
  g_free(first);
  return name;
}

static bool PrepareUsersLink(const Request *request, Link *link, GError **error) {
  for (guint i = 0; i < request->files->len; i++)
    if (!CheckFile(request->files->pdata[i], error))
      return false;
  *link = (Link){.name = NameLink(request->files), .toolchain = ChooseToolchain(request)};
  const char *compiler = ChooseCompiler(request, link->toolchain);
  if (!CheckCompiler(compiler, link->toolchain, error))
    return false;

  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  for (guint i = 0; i < request->files->len; i++) {
    g_autofree char *object = ObjectFor(request, i, link->toolchain, error);
    if (object == NULL)
      return false;
    // -Xlinker keeps the compiler from going by the file's suffix.
    g_strv_builder_add_many(builder, "-Xlinker", object, NULL);
    if (ReadElfFacts(object).defines_start)
      g_strv_builder_add(builder, "-nostartfiles");
  }
  for (guint i = 0; i < request->link_flags->len; i++)
    g_strv_builder_add(builder, request->link_flags->pdata[i]);
  g_auto(GStrv) arguments = g_strv_builder_end(builder);
  link->arguments = AskLinkLine(compiler, (const char **)arguments, error);
  return link->arguments != NULL;
}

bool PrepareLink(const Request *request, Link *link, GError **error) {
  if (!IsGenerated(request))
    return PrepareUsersLink(request, link, error);
  g_autofree char *folder = ScratchPath("workload");
  if (!GenerateLink(folder, request->scale, request->seed, link, error))
    return false;
  link->name = g_strdup_printf("the workload at scale %g", request->scale);
  return true;
}
