// Prints N relocation records, for scan.c.
//
//   invent SEED N [TYPE] >FILE
//
// With TYPE, one more record follows: of that type, and with an odd target.
#include <elf.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks/course/seed.h"

int main(int argc, char **argv) {
  if (argc != 3 && argc != 4)
    error(2, 0, "give a seed and a number of relocations");
  static const uint32_t types[] = {R_RISCV_CALL,       R_RISCV_CALL_PLT, R_RISCV_JAL, R_RISCV_HI20,
                                   R_RISCV_PCREL_HI20, R_RISCV_BRANCH,   R_RISCV_64};
  Dice dice = DiceOf(argv[1]);
  Elf64_Addr place = 1 << 24;
  for (unsigned long left = strtoul(argv[2], NULL, 10); left > 0; left--) {
    place += 2 * (Elf64_Addr)Roll(&dice, 2, 12);
    uint32_t reach = 1U << Roll(&dice, 8, 22);
    Elf64_Addr target = place - reach + 2 * (Elf64_Addr)Roll(&dice, 0, reach);
    // Some lie at the very limit of an instruction's reach, or just within or beyond it.
    if (left % 16 == 0) {
      Elf64_Addr limit = (Roll(&dice, 0, 1) ? 1U << 11 : 1U << 20) - 2 + 2 * Roll(&dice, 0, 2);
      target = Roll(&dice, 0, 1) ? place + limit : place - limit;
    }
    Elf64_Rela record = {place, ELF64_R_INFO(Roll(&dice, 1, 9999), types[Roll(&dice, 0, 6)]),
                         (Elf64_Sxword)target};
    fwrite(&record, sizeof record, 1, stdout);
  }
  if (argc == 4) {
    Elf64_Rela odd = {place + 8, ELF64_R_INFO(1, strtoul(argv[3], NULL, 10)),
                      (Elf64_Sxword)place + 1};
    fwrite(&odd, sizeof odd, 1, stdout);
  }
}
