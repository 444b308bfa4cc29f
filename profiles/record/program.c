// Looks at a program's file.
#include "profiles/record/program.h"

#include "profiles/support/error.h"

#include <gnu/lib-names.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_SCRIPT_LINE = 256 }; // the kernel's limit

// The program that a first line such as "#!/bin/sh -e" names, or NULL.
static char *ReadInterpreter(const char *path) {
  char line[MAX_SCRIPT_LINE] = "";
  FILE *script = fopen(path, "re");
  if (!script)
    return NULL;
  bool is_script = fgets(line, sizeof line, script) && g_str_has_prefix(line, "#!");
  fclose(script);
  const char *name = g_strchug(line + 2);
  return is_script ? g_strndup(name, strcspn(name, " \t\n")) : NULL;
}

char *FindProgram(const Job *job) {
  const char *name = job->arguments[0];
  g_autofree char *placed = job->directory && strchr(name, '/') && !g_path_is_absolute(name)
                                ? g_build_filename(job->directory, name, NULL)
                                : g_strdup(name);
  g_autofree char *path = g_find_program_in_path(placed);
  g_autofree char *interpreter = path ? ReadInterpreter(path) : NULL;
  return path ? realpath(interpreter ? interpreter : path, NULL) : NULL;
}

BuildKind BuildOfProgram(const ObjectFile *file) {
  static const char *const marks[BUILD_KINDS] = {[BUILD_HOOKS] = "AtposStartThread",
                                                 [BUILD_GPROF] = "AtposStartGprof",
                                                 [BUILD_LINES] = "AtposStartLines"};
  for (BuildKind build = 0; build < BUILD_KINDS; build++)
    if (marks[build] && MentionsSymbol(file, marks[build]))
      return build;
  return BUILD_SAMPLE;
}

static bool HoldsString(const ObjectFile *file, const char *string) {
  size_t size = 0;
  const char *bytes = elf_rawfile(file->elf, &size);
  return bytes && memmem(bytes, size, string, strlen(string) + 1);
}

bool MayHaveRuntime(const ObjectFile *file) {
  return HoldsString(file, REGION_VARIABLE);
}

// A stripped program with hooks still exports the probes.
bool CheckKit(const ObjectFile *file, GError **error) {
  return !MayHaveRuntime(file) || HoldsString(file, REGION_MAGIC) ||
         (BuildOfProgram(file) == BUILD_SAMPLE && !MentionsSymbol(file, "AtposCountError")) ||
         SetError(error,
                  "%s was built by another release of atpos-prof; link it again with this one's "
                  "'atpos-prof cc'",
                  file->name);
}

// The name of the dynamic loader that an ELF file asks for, without its folder, or NULL.
static char *ReadLoader(Elf *elf) {
  GElf_Phdr header;
  for (int i = 0; gelf_getphdr(elf, i, &header); i++) {
    Elf_Data *text =
        header.p_type == PT_INTERP
            ? elf_getdata_rawchunk(elf, (int64_t)header.p_offset, header.p_filesz, ELF_T_BYTE)
            : NULL;
    g_autofree char *path = text ? g_strndup(text->d_buf, text->d_size) : NULL;
    if (path)
      return g_path_get_basename(path);
  }
  return NULL;
}

// The loader preloads nothing into a program that has more rights than its caller.
static bool GainsRights(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 &&
         ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
          (status.st_mode & S_ISGID && status.st_gid != getgid()) ||
          (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0));
}

bool CheckCanSample(const char *path, const ObjectFile *file, GError **error) {
  if (!file->elf)
    return true;
  g_autofree char *loader = ReadLoader(file->elf);
  if (!loader && !g_str_equal(file->name, LD_SO))
    return SetError(error,
                    "%s is linked statically, so the sampler cannot be loaded into it; link it "
                    "without -static, or build it with 'atpos-prof cc' and record it with "
                    "--mode light",
                    path);
  if (loader && !g_str_equal(loader, LD_SO))
    return SetError(error,
                    "%s is for another processor or C library (its loader is %s), so the sampler "
                    "cannot be loaded into it; build it with this machine's own compiler",
                    path, loader);
  if (GainsRights(path))
    return SetError(error,
                    "%s is set-user-ID or has other rights of its own, so the sampler cannot be "
                    "loaded into it; record a copy of it, which has none",
                    path);
  return true;
}
