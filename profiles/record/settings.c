// The environment through which a recorded program finds the region, the sampler and the folder for
// other tools' files.
#include "profiles/record/recording.h"

#include "profiles/support/error.h"
#include "profiles/support/files.h"

#include <fcntl.h>
#include <unistd.h>

// The loader splits $LD_PRELOAD at spaces and colons, and has no way to quote them. A path with one
// is given as this process's descriptor of the file.
bool FindSampler(Recording *recording, GError **error) {
  g_autofree char *path = InstalledPath("libexec/atpos/" SAMPLER_NAME);
  recording->sampler_file = open(path, O_RDONLY | O_CLOEXEC);
  if (recording->sampler_file < 0)
    return SetError(error, "%s: %s; install the kit again", path, g_strerror(errno));
  recording->sampler = strpbrk(path, " :$")
                           ? g_strdup_printf("/proc/%d/fd/%d", getpid(), recording->sampler_file)
                           : g_steal_pointer(&path);
  return true;
}

static void Set(GStrv *settings, const char *name, const char *value) {
  *settings = g_environ_setenv(*settings, name, value, true);
}

// For a variable that holds a list, which the job or the caller may have begun.
static void Append(GStrv *settings, const char *name, const char *item) {
  const char *list = g_environ_getenv(*settings, name);
  list = list ? list : g_getenv(name);
  g_autofree char *longer = list && *list ? g_strconcat(list, ":", item, NULL) : g_strdup(item);
  Set(settings, name, longer);
}

GStrv JobSettings(const Recording *recording) {
  GStrv settings = g_strdupv((char **)recording->job->settings);
  g_autofree char *region = g_strdup_printf("%d", recording->region_id);
  Set(&settings, REGION_VARIABLE, region);
  if (MayRecord(recording, BUILD_GPROF)) {
    g_autofree char *prefix = g_build_filename(recording->directory, "gmon", NULL);
    Set(&settings, "GMON_OUT_PREFIX", prefix);
  }
  if (MayRecord(recording, BUILD_LINES)) {
    Set(&settings, "GCOV_PREFIX", recording->directory);
    Set(&settings, "GCOV_PREFIX_STRIP", "0");
  }
  if (recording->sampler) {
    Append(&settings, "LD_PRELOAD", recording->sampler);
    Set(&settings, "TCMALLOC_STACKTRACE_METHOD", "libgcc");        // see runtime/sampler/unwind.c
    Append(&settings, "ASAN_OPTIONS", "verify_asan_link_order=0"); // or ASan refuses to run
  }
  return settings;
}
