#include "benchmarks/workload/archive_writer.h"

#include "profiles/support/arrays.h"
#include <ar.h>

// No date and no owner, so that the bytes are the same everywhere. Contents are padded to even
// sizes.
static void AppendFile(GString *to, const char *name, const void *contents, size_t size) {
  g_autofree char *field = g_strconcat(name, "/", NULL);
  g_string_append_printf(to, "%-16s%-12d%-6d%-6d%-8s%-10zu" ARFMAG, field, 0, 0, 0, "644", size);
  g_string_append_len(to, contents, (gssize)size);
  if (size % 2)
    g_string_append_c(to, '\n');
}

static void AppendBigEndian(GString *to, size_t value) {
  uint32_t stored = GUINT32_TO_BE((uint32_t)value);
  g_string_append_len(to, (const char *)&stored, sizeof stored);
}

ArchiveWriter StartArchive(void) {
  return (ArchiveWriter){g_string_new(NULL), g_string_new(NULL), NEW_GARRAY(uint32_t)};
}

void AddMember(ArchiveWriter *archive, const char *name, GBytes *object, const Assembly *assembly) {
  uint32_t offset = (uint32_t)archive->members->len;
  FOR_EACH (LabelInfo, label, assembly->labels)
    if (label->is_global && label->is_defined) {
      g_string_append_len(archive->names, label->name, (gssize)strlen(label->name) + 1);
      g_array_append_val(archive->offsets, offset);
    }
  AppendFile(archive->members, name, g_bytes_get_data(object, NULL), g_bytes_get_size(object));
}

// The index is the first member and has an empty name: a count, that many offsets, the names.
GString *FinishArchive(ArchiveWriter *archive) {
  size_t index_size = (archive->offsets->len + 1) * sizeof(uint32_t) + archive->names->len;
  size_t first_member = SARMAG + sizeof(struct ar_hdr) + index_size + index_size % 2;
  g_autoptr(GString) index = g_string_new(NULL);
  AppendBigEndian(index, archive->offsets->len);
  FOR_EACH (uint32_t, offset, archive->offsets)
    AppendBigEndian(index, first_member + *offset);
  g_string_append_len(index, archive->names->str, (gssize)archive->names->len);

  g_autoptr(GString) front = g_string_new(ARMAG);
  AppendFile(front, "", index->str, index->len);
  g_string_free(archive->names, TRUE);
  g_array_unref(archive->offsets);
  return g_string_prepend_len(archive->members, front->str, (gssize)front->len);
}
