#include "benchmarks/course/students.h"

#include <archive.h>
#include <archive_entry.h>
#include <dlfcn.h>
#include <locale.h>

#include "benchmarks/course/texts.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/files.h"
#include "profiles/support/text.h"

#define ARCHIVE "\\.(?:zip|7z|tgz|tar|tar\\.\\w+)"
#define CLUTTER "(?:^|/)(\\.[^./]|__MACOSX)"

// Each gives a name, an id, the number of the upload and the file's own name.
#define CANVAS "([^/]*?)(?:_LATE)?_(\\d+)_(\\d+)_(?!assignsubmission_)"
#define MOODLE "([^/]+?)_(\\d+)_()assignsubmission_[a-z]+_?"
#define DOWNLOADED "(?i)(?:^|/)(?|" MOODLE "|" CANVAS ")(.*)"

// What one student's archives may hold, by the sizes that they state. An entry is never free.
enum { MOST_UNPACKED_MIB = 256, ENTRY_BYTES = 4096, MOST_DEPTH = 16, MOST_NAME_COLUMNS = 300 };
#define MOST_UNPACKED_BYTES ((uint64_t)MOST_UNPACKED_MIB << 20)

// libarchive brings a dozen libraries along, and this program starts again for every job that it
// runs. So it is loaded only when there is an archive to read.
#define LIBARCHIVE "libarchive.so.13"
#define CALL(function) ((__typeof__(&(function)))dlsym(libarchive, #function))
static void *libarchive;

typedef struct {
  char *path;
  char *name; // as its author called it, without the number that a second upload gets
  uint64_t upload;
  GString *bytes;
} File;

typedef struct {
  Student student;
  GArray *files; // File; those of the lab's kind
  char *other;   // words about the first that is not
  uint64_t unpacked;
  bool has_handed_in;
} Pile;

typedef struct {
  const Lab *lab;
  const char *root;
  bool is_class;
  char *suffix;
  GTree *piles; // by name and id
} Finder;

bool IsArchive(const char *path) {
  return g_regex_match_simple("(?i)" ARCHIVE "$", path, G_REGEX_RAW, 0);
}

static void ClearFile(void *pointer) {
  File *file = pointer;
  g_free(file->path);
  g_free(file->name);
  if (file->bytes != NULL)
    g_string_free(file->bytes, true);
}

static void ClearStudent(void *pointer) {
  Student *student = pointer;
  ClearFile(&(File){student->path, student->name, 0, student->work});
  g_free(student->id);
  g_free(student->fault);
}

static void FreePile(void *pointer) {
  Pile *pile = pointer;
  ClearStudent(&pile->student);
  g_array_unref(pile->files);
  g_free(pile->other);
  g_free(pile);
}

// ---- Gathering ---------------------------------------------------------------------------------

// Whose it is that lies at this path below the root. Fills in `file`, but for its bytes.
static Pile *FindPile(Finder *finder, const char *relative, File *file) {
  g_auto(GStrv) parts = g_regex_split_simple(DOWNLOADED, relative, G_REGEX_RAW, 0);
  bool is_downloaded = finder->is_class && g_strv_length(parts) > 4;
  g_autofree char *path = g_build_filename(finder->root, relative, NULL);
  g_autofree char *base = g_path_get_basename(is_downloaded ? parts[4] : relative);
  *file = (File){ShortenText(path, MOST_NAME_COLUMNS),
                 Capture("^(.*?)(?:-\\d+| ?\\(\\d+\\))?(?:\\.[^.]*)?$", base),
                 is_downloaded ? g_ascii_strtoull(parts[3], NULL, 10) : 0, NULL};
  g_autofree char *name = is_downloaded
                              ? g_strdup(parts[1])
                              : Capture("(?i)^([^/]*?)(?:" ARCHIVE "(?:/|$)|/|\\.[^./]*$|$)",
                                        finder->is_class ? relative : "");
  char *key = g_strconcat(name, "\t", is_downloaded ? parts[2] : "", NULL);
  Pile *pile = g_tree_lookup(finder->piles, key);
  if (pile != NULL) {
    g_free(key);
    return pile;
  }
  pile = g_new(Pile, 1);
  *pile = (Pile){
      {ShortenText(name, MOST_NAME_COLUMNS), .id = is_downloaded ? g_strdup(parts[2]) : NULL},
      .files = NEW_GARRAY(File)};
  g_array_set_clear_func(pile->files, ClearFile);
  g_tree_insert(finder->piles, key, pile);
  return pile;
}

static void Spoil(Pile *pile, const char *path, const char *reason) {
  pile->has_handed_in = true;
  if (pile->student.fault == NULL)
    pile->student.fault = g_strdup_printf("%s: %s", path, reason != NULL ? reason : "is damaged");
}

// The archive's current entry.
static GString *ReadEntry(struct archive *archive, uint64_t limit, GError **error) {
  g_autoptr(GString) bytes = g_string_new(NULL);
  char block[BUFSIZ];
  la_ssize_t size;
  while ((size = CALL(archive_read_data)(archive, block, sizeof block)) > 0 && bytes->len <= limit)
    g_string_append_len(bytes, block, size);
  if (size != 0 || bytes->len > limit)
    SetError(error, "%s", size < 0 ? CALL(archive_error_string)(archive) : "is too large");
  return size == 0 && bytes->len <= limit ? g_steal_pointer(&bytes) : NULL;
}

static void Unpack(Finder *finder, const char *relative, const File *file, Pile *pile, int depth);

// A file on the disk or, with `entry`, in an archive. One that is not of the lab's kind shows that
// a student has handed something in, unless it lies loose in the class's folder.
static void Take(Finder *finder, const char *relative, struct archive *entry, uint64_t size,
                 int depth) {
  File file;
  Pile *pile = FindPile(finder, relative, &file);
  g_autofree char *path = g_build_filename(finder->root, relative, NULL);
  g_autofree char *lower = g_ascii_strdown(path, -1);
  bool is_archive = IsArchive(path);
  g_autofree char *saved_as_text = g_strconcat(finder->suffix, ".txt", NULL);
  bool is_wanted = is_archive || g_str_has_suffix(lower, finder->suffix) ||
                   g_str_has_suffix(lower, saved_as_text);
  if (!is_wanted && pile->other == NULL)
    pile->other = g_strconcat(", but ", file.path, NULL);
  pile->has_handed_in |= !is_archive && (is_wanted || pile->student.id || strchr(relative, '/'));
  pile->unpacked += entry != NULL ? MIN(size, MOST_UNPACKED_BYTES) + ENTRY_BYTES : 0;

  g_autoptr(GError) fault = NULL;
  uint64_t limit = is_archive ? MOST_UNPACKED_BYTES : MOST_SUBMISSION_BYTES;
  if (pile->unpacked > MOST_UNPACKED_BYTES || depth > MOST_DEPTH)
    SetError(&fault, "the archive unpacks to more than %d MiB, or is nested too deeply",
             MOST_UNPACKED_MIB);
  else if (is_wanted)
    file.bytes = entry != NULL ? ReadEntry(entry, limit, &fault) : ReadInput(path, limit, &fault);
  if (entry != NULL && file.bytes != NULL && file.bytes->len > size)
    pile->unpacked += file.bytes->len - size;
  if (fault != NULL)
    Spoil(pile, entry != NULL ? file.path : "It cannot be read", fault->message);
  if (file.bytes != NULL && is_archive)
    Unpack(finder, relative, &file, pile, depth);
  if (file.bytes != NULL && !is_archive)
    g_array_append_val(pile->files, file);
  else
    ClearFile(&file);
}

// libarchive gives a name in UTF-8 only in such a locale.
static void Unpack(Finder *finder, const char *relative, const File *file, Pile *pile, int depth) {
  locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
  locale_t before = uselocale(unicode);
  struct archive *archive = CALL(archive_read_new)();
  CALL(archive_read_support_filter_all)(archive);
  CALL(archive_read_support_format_all)(archive);
  int status = CALL(archive_read_open_memory)(archive, file->bytes->str, file->bytes->len);
  for (struct archive_entry *entry;
       status >= ARCHIVE_WARN && pile->student.fault == NULL &&
       (status = CALL(archive_read_next_header)(archive, &entry)) != ARCHIVE_EOF;) {
    const char *name = status >= ARCHIVE_WARN ? CALL(archive_entry_pathname)(entry) : NULL;
    if (name == NULL || CALL(archive_entry_filetype)(entry) != AE_IFREG)
      continue;
    g_autofree char *inner =
        g_build_filename(relative, name + (g_str_has_prefix(name, "./") ? 2 : 0), NULL);
    if (!g_regex_match_simple(CLUTTER, inner, G_REGEX_RAW, 0))
      Take(finder, inner, archive, (uint64_t)CALL(archive_entry_size)(entry), depth + 1);
  }
  if (status < ARCHIVE_WARN)
    Spoil(pile, file->path, CALL(archive_error_string)(archive));
  CALL(archive_read_free)(archive);
  uselocale(before);
  if (unicode != NULL)
    freelocale(unicode);
}

// A link to a folder is followed only at the top, where the instructor made it.
static bool Walk(Finder *finder, const char *relative, int depth, GError **error) {
  g_autofree char *path = g_build_filename(finder->root, relative, NULL);
  if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
    if (IsArchive(path) && libarchive == NULL &&
        (libarchive = dlopen(LIBARCHIVE, RTLD_NOW)) == NULL)
      return SetError(error, "%s: %s", path, dlerror());
    if (depth == 0 || g_file_test(path, G_FILE_TEST_IS_REGULAR))
      Take(finder, relative, NULL, 0, 0);
    return true;
  }
  if (depth > 1 && g_file_test(path, G_FILE_TEST_IS_SYMLINK))
    return true;
  g_autoptr(GDir) entries = g_dir_open(path, 0, error);
  for (const char *name; entries != NULL && (name = g_dir_read_name(entries)) != NULL;) {
    g_autofree char *inner = g_build_filename(relative, name, NULL);
    if (!g_regex_match_simple(CLUTTER, name, G_REGEX_RAW, 0) &&
        !Walk(finder, inner, depth + 1, error))
      return false;
  }
  return entries != NULL;
}

// ---- Choosing ----------------------------------------------------------------------------------

static bool IsCopyOf(const File *file, const char *path) {
  g_autoptr(GString) bytes = path != NULL ? ReadInput(path, MOST_SUBMISSION_BYTES, NULL) : NULL;
  return bytes != NULL && g_string_equal(file->bytes, bytes);
}

// How surely a file is the submission. count.c and count_v2.c are equally sure, and so in doubt.
typedef enum { REPLACED, OF_THE_LAB, STARTER, OWN, WELL_NAMED, WITH_SEED, WITH_BOTH } Rank;

static Rank RankOf(const Finder *finder, const Pile *pile, const File *file) {
  const Lab *lab = finder->lab;
  FOR_EACH (File, other, pile->files)
    if (other->upload > file->upload && g_ascii_strcasecmp(other->name, file->name) == 0)
      return REPLACED;
  g_autofree char *twin = g_strconcat(lab->folder, "/", file->name, finder->suffix, NULL);
  if (IsCopyOf(file, lab->starter) || IsCopyOf(file, twin))
    return IsCopyOf(file, lab->starter) ? STARTER : OF_THE_LAB;
  g_autofree char *stem = Capture("([^/]*?)(?:\\.[^./]*)?$", lab->file);
  bool is_named = strcasestr(file->name, stem) != NULL;
  g_autofree char *seed = Capture("(?im)(^\\W*seed\\h*[:=]|The mystery of ')", file->bytes->str);
  if (IsPersonal(lab) && seed != NULL)
    return is_named ? WITH_BOTH : WITH_SEED;
  return is_named ? WELL_NAMED : OWN;
}

static void Choose(const Finder *finder, Pile *pile) {
  Student *student = &pile->student;
  File *chosen = NULL;
  const File *rival = NULL;
  Rank best = REPLACED;
  g_array_sort(pile->files, CompareStrings);
  FOR_EACH (File, file, pile->files) {
    Rank rank = RankOf(finder, pile, file);
    if (rank > best) {
      best = rank;
      chosen = file;
      rival = NULL;
    } else if (rank == best && chosen != NULL && !g_string_equal(file->bytes, chosen->bytes)) {
      rival = file;
    }
  }
  if (chosen == NULL) {
    student->fault = g_strdup_printf("No %s file was handed in%s.", finder->suffix,
                                     pile->other != NULL ? pile->other : "");
  } else if (rival != NULL) {
    student->fault = g_strdup_printf("Either %s or %s could be the submission. Hand in one, as %s.",
                                     chosen->path, rival->path, finder->lab->file);
  } else {
    student->path = g_steal_pointer(&chosen->path);
    student->work = g_steal_pointer(&chosen->bytes);
  }
}

GArray *FindStudents(const Lab *lab, const char *path, bool is_class, GError **error) {
  g_autofree char *suffix =
      g_ascii_strdown(strrchr(lab->file, '.') ? strrchr(lab->file, '.') : lab->file, -1);
  g_autoptr(GTree) piles =
      g_tree_new_full((GCompareDataFunc)(void (*)(void))strcmp, NULL, g_free, FreePile);
  g_autoptr(GArray) students = NEW_GARRAY(Student);
  g_array_set_clear_func(students, ClearStudent);
  if (!is_class && !IsArchive(path) && !g_file_test(path, G_FILE_TEST_IS_DIR)) {
    g_autoptr(GError) fault = NULL;
    Student student = {.path = g_strdup(path),
                       .work = ReadInput(path, MOST_SUBMISSION_BYTES, &fault)};
    student.fault = fault != NULL ? g_strdup(fault->message) : NULL;
    return g_array_append_val((GArray *)g_steal_pointer(&students), student);
  }

  Finder finder = {lab, path, is_class, suffix, piles};
  if (!is_class) {
    File root;
    FindPile(&finder, "", &root)->has_handed_in = true;
    ClearFile(&root);
  }
  if (!Walk(&finder, "", 0, error))
    return NULL;
  for (GTreeNode *node = g_tree_node_first(piles); node != NULL; node = g_tree_node_next(node)) {
    Pile *pile = g_tree_node_value(node);
    if (!pile->has_handed_in)
      continue;
    if (pile->student.fault == NULL)
      Choose(&finder, pile);
    g_array_append_val(students, pile->student);
    pile->student = (Student){0};
  }
  if (students->len == 0)
    SetError(error, "%s: holds no submissions", path);
  return students->len > 0 ? g_steal_pointer(&students) : NULL;
}
