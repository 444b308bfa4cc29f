// Says how many bytes a RISC-V linker could save, for each amount of padding that it must allow
// for.
//
//   scan FILE
//
// The file holds relocation records, in whose addends the targets have been filled in. An
// instruction can shrink if its target is near, and stays near when the padding between them grows
// by the *slack*. All addresses are below 2 GiB.
#include <elf.h>
#include <errno.h>
#include <error.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { SLACK_STEP = 32, SLACK_COUNT = 64 };

// How far the shorter instructions reach, in either direction.
enum { TINY_REACH = 1 << 11, SHORT_REACH = 1 << 20 };

typedef enum { CALL, JUMP, ADDRESS, FIXED } Kind;

typedef struct {
  Elf64_Rela record; // as it was read
  uint64_t number;   // in the file
  uint64_t place;
  uint64_t target;
  uint32_t symbol;
  Kind kind;
  const char *type_name;
  char problem[64]; // for messages; empty if there is none
} Reloc;

typedef struct {
  Reloc *relocs;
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

static void Decode(Reloc *reloc, Elf64_Rela record, uint64_t number) {
  *reloc = (Reloc){.record = record,
                   .number = number,
                   .place = record.r_offset,
                   .target = (uint64_t)record.r_addend,
                   .symbol = (uint32_t)ELF64_R_SYM(record.r_info)};
  for (size_t at = 0; at < sizeof types / sizeof *types; at++)
    if (types[at].type == ELF64_R_TYPE(record.r_info)) {
      reloc->kind = types[at].kind;
      reloc->type_name = types[at].name;
    }
  if (reloc->type_name == NULL)
    snprintf(reloc->problem, sizeof reloc->problem, "has an unknown type");
  else if (reloc->target % 2 != 0)
    snprintf(reloc->problem, sizeof reloc->problem, "is a %s to an odd address", reloc->type_name);
}

static Table ReadTable(const char *path) {
  FILE *file = fopen(path, "rb");
  struct stat status;
  if (file == NULL || fstat(fileno(file), &status) != 0)
    error(EXIT_FAILURE, errno, "%s", path);
  size_t room = (size_t)status.st_size / sizeof(Elf64_Rela);
  Table table = {malloc((room + 1) * sizeof(Reloc)), 0};
  if (table.relocs == NULL)
    error(EXIT_FAILURE, 0, "out of memory");
  for (Elf64_Rela record; table.count < room && fread(&record, sizeof record, 1, file) == 1;) {
    Reloc *reloc = &table.relocs[table.count];
    Decode(reloc, record, table.count++);
    if (reloc->problem[0] != '\0')
      error(EXIT_FAILURE, 0, "relocation %" PRIu64 " %s", reloc->number, reloc->problem);
  }
  fclose(file);
  return table;
}

// ---- Scanning ----------------------------------------------------------------------------------

static bool Reaches(const Reloc *reloc, uint64_t slack, uint64_t reach) {
  if (reloc->target >= reloc->place)
    return reloc->target - reloc->place + slack < reach;
  return reloc->place - reloc->target + slack <= reach;
}

// A call takes 8 bytes, and can become a jump of 4 or of 2.
static void ShrinkCall(const Reloc *reloc, uint64_t slack, Savings *savings) {
  if (Reaches(reloc, slack, TINY_REACH)) {
    savings->tiny++;
    savings->saved += 6;
  } else if (Reaches(reloc, slack, SHORT_REACH)) {
    savings->near++;
    savings->saved += 4;
  }
}

static Savings Scan(const Table *table, uint64_t slack) {
  Savings savings = {0};
  for (size_t at = 0; at < table->count; at++) {
    const Reloc *reloc = &table->relocs[at];
    if (reloc->kind == CALL) {
      ShrinkCall(reloc, slack, &savings);
    } else if (reloc->kind != FIXED && Reaches(reloc, slack, TINY_REACH)) {
      savings.tiny++;
      savings.saved += reloc->kind == JUMP ? 2 : 4;
    }
  }
  return savings;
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
  free(table.relocs);
}
