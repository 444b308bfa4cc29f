// Prints an ELF object that has N symbols and no code, for lister.c.
//
//   invent SEED N >FILE
#include <elf.h>
#include <error.h>
#include <stdio.h>
#include <stdlib.h>

#include "benchmarks/course/seed.h"

enum { TEXT = 1, RODATA, DATA, BSS, SYMTAB, STRTAB, SECTION_COUNT };
enum { USUAL_LETTERS = 24, MANY_LETTERS = 5000, MOST_LETTERS = 100000, SMALL_OBJECT = 10 };

int main(int argc, char **argv) {
  if (argc != 3)
    error(2, 0, "give a seed and a number of symbols");
  size_t count = strtoul(argv[2], NULL, 10) + 1;
  Dice dice = DiceOf(argv[1]);
  Elf64_Sym *symbols = calloc(count, sizeof *symbols);
  char *names;
  size_t names_size;
  FILE *stream = open_memstream(&names, &names_size);
  fputc('\0', stream);

  // A few names are as long as those of C++ templates. They lie in another order than the symbols.
  for (size_t made = 1; made < count; made++) {
    size_t at = Roll(&dice, 1, (uint32_t)made);
    symbols[made] = symbols[at];
    symbols[at] =
        (Elf64_Sym){.st_name = (Elf64_Word)ftell(stream), .st_value = made << 29 | 16 * made};
    symbols[at].st_info = (unsigned char)ELF64_ST_INFO(Roll(&dice, STB_LOCAL, STB_WEAK), 0);
    symbols[at].st_shndx = (Elf64_Section)Roll(&dice, SHN_UNDEF, BSS);
    if (made % 7 == 0)
      symbols[at].st_shndx = made % 2 == 0 ? SHN_ABS : SHN_COMMON;
    symbols[at].st_size = Roll(&dice, 0, 2000);
    uint32_t letters = made % 400 == 0 ? MANY_LETTERS : Roll(&dice, 3, USUAL_LETTERS);
    if (count <= SMALL_OBJECT && made == 3) {
      letters = MOST_LETTERS;
      symbols[at].st_size += (Elf64_Xword)5 << 30;
    }
    while (letters-- > 0)
      fputc((int)Roll(&dice, 'a', 'z'), stream);
    fputc('\0', stream);
  }
  fclose(stream);

  Elf64_Ehdr header = {{ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                       .e_type = ET_REL,
                       .e_version = EV_CURRENT,
                       .e_shoff = sizeof header,
                       .e_ehsize = sizeof header,
                       .e_shentsize = sizeof(Elf64_Shdr),
                       .e_shnum = SECTION_COUNT};
  size_t start = sizeof header + SECTION_COUNT * sizeof(Elf64_Shdr);
  Elf64_Shdr sections[SECTION_COUNT] = {
      [TEXT] = {0, SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_EXECINSTR},
      [RODATA] = {0, SHT_PROGBITS, .sh_flags = SHF_ALLOC},
      [DATA] = {0, SHT_PROGBITS, .sh_flags = SHF_ALLOC | SHF_WRITE},
      [BSS] = {0, SHT_NOBITS, .sh_flags = SHF_ALLOC | SHF_WRITE},
      [SYMTAB] = {0, SHT_SYMTAB, .sh_offset = start, count * sizeof *symbols, STRTAB,
                  .sh_entsize = sizeof *symbols},
      [STRTAB] = {0, SHT_STRTAB, .sh_offset = start + count * sizeof *symbols, names_size},
  };
  fwrite(&header, sizeof header, 1, stdout);
  fwrite(sections, sizeof sections, 1, stdout);
  fwrite(symbols, sizeof *symbols, count, stdout);
  fwrite(names, 1, names_size, stdout);
  free(symbols);
  free(names);
}
