// The model answer to the lab 'scan'. It makes the same 64 passes as the starter, each still O(n).
//
// A pass needs 4 bytes of a relocation, not 128: its distance. Those of each kind have an array of
// their own, so a pass uses all of each cache line, and never asks for the kind. What is left is
// one comparison, which is added up instead of being branched on.
#include <elf.h>
#include <errno.h>
#include <error.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { SLACK_STEP = 32, SLACK_COUNT = 64 };

// How far the shorter instructions reach, in either direction.
enum { TINY_REACH = 1 << 11, SHORT_REACH = 1 << 20 };

typedef enum { CALL, JUMP, ADDRESS, FIXED } Kind;

// A distance is one less where the target lies in front, since an instruction reaches one further
// that way.
typedef struct {
  uint32_t *distances[FIXED + 1]; // by kind
  size_t counts[FIXED + 1];
  size_t count;
} Table;

typedef struct {
  uint64_t tiny;  // instructions that reach with 12 bits
  uint64_t near;  // calls that need 21
  uint64_t saved; // bytes
} Savings;

// ---- Reading -----------------------------------------------------------------------------------

static const struct {
  uint32_t type;
  Kind kind;
  const char *name;
} types[] = {
    {R_RISCV_CALL, CALL, "CALL"},  {R_RISCV_CALL_PLT, CALL, "CALL_PLT"},
    {R_RISCV_JAL, JUMP, "JAL"},    {R_RISCV_PCREL_HI20, ADDRESS, "PCREL_HI20"},
    {R_RISCV_HI20, FIXED, "HI20"}, {R_RISCV_BRANCH, FIXED, "BRANCH"},
    {R_RISCV_64, FIXED, "64"},
};

static void Add(Table *table, Elf64_Rela record) {
  size_t at = 0;
  while (at < sizeof types / sizeof *types && types[at].type != ELF64_R_TYPE(record.r_info))
    at++;
  if (at == sizeof types / sizeof *types)
    error(EXIT_FAILURE, 0, "relocation %zu has an unknown type", table->count);
  if (record.r_addend % 2 != 0)
    error(EXIT_FAILURE, 0, "relocation %zu is a %s to an odd address", table->count,
          types[at].name);
  int64_t distance = record.r_addend - (int64_t)record.r_offset;
  Kind kind = types[at].kind;
  table->distances[kind][table->counts[kind]++] = (uint32_t)(distance < 0 ? ~distance : distance);
  table->count++;
}

static Table ReadTable(const char *path) {
  FILE *file = fopen(path, "rb");
  struct stat status;
  if (file == NULL || fstat(fileno(file), &status) != 0)
    error(EXIT_FAILURE, errno, "%s", path);
  size_t room = (size_t)status.st_size / sizeof(Elf64_Rela);
  Table table = {0};
  for (Kind kind = CALL; kind <= FIXED; kind++)
    if ((table.distances[kind] = malloc((room + 1) * sizeof(uint32_t))) == NULL)
      error(EXIT_FAILURE, 0, "out of memory");
  for (Elf64_Rela record; table.count < room && fread(&record, sizeof record, 1, file) == 1;)
    Add(&table, record);
  fclose(file);
  return table;
}

// ---- Scanning ----------------------------------------------------------------------------------

static uint64_t CountReaching(const Table *table, Kind kind, uint64_t slack, uint64_t reach) {
  uint64_t count = 0;
  for (size_t at = 0; at < table->counts[kind]; at++)
    count += table->distances[kind][at] + slack < reach;
  return count;
}

// A call takes 8 bytes, and can become a jump of 4 or of 2.
static Savings Scan(const Table *table, uint64_t slack) {
  uint64_t calls = CountReaching(table, CALL, slack, TINY_REACH);
  uint64_t near = CountReaching(table, CALL, slack, SHORT_REACH) - calls;
  uint64_t jumps = CountReaching(table, JUMP, slack, TINY_REACH);
  uint64_t addresses = CountReaching(table, ADDRESS, slack, TINY_REACH);
  return (Savings){calls + jumps + addresses, near, 6 * calls + 4 * (near + addresses) + 2 * jumps};
}

int main(int argc, char **argv) {
  if (argc != 2)
    error(2, 0, "name a file of relocations");
  Table table = ReadTable(argv[1]);
  printf("%zu relocations\n%8s %10s %10s %10s\n", table.count, "slack", "tiny", "near", "saved");
  for (uint64_t step = 0; step < SLACK_COUNT; step++) {
    Savings savings = Scan(&table, step * SLACK_STEP);
    printf("%8" PRIu64 " %10" PRIu64 " %10" PRIu64 " %10" PRIu64 "\n", step * SLACK_STEP,
           savings.tiny, savings.near, savings.saved);
  }
  for (Kind kind = CALL; kind <= FIXED; kind++)
    free(table.distances[kind]);
}
