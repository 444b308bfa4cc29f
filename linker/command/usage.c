#include "linker/command/usage.h"

#include <atpos/index.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char option_help[] =
    "Options:\n"
    "  -o FILE                   write the program to FILE (default a.out)\n"
    "  -m EMULATION              m68kelf or elf64lriscv (default: as the first object)\n"
    "  -l NAME, -L DIR           link libNAME.a, and look for it in DIR\n"
    "  -e SYMBOL                 start at SYMBOL, or at an address (default _start)\n"
    "  -u SYMBOL                 take SYMBOL from an archive even if nothing needs it\n"
    "  --start-group, --end-group\n"
    "                            search the archives between them until nothing is added\n"
    "  --whole-archive, --no-whole-archive\n"
    "                            take every member of the archives between them\n"
    "  --push-state, --pop-state\n"
    "                            save and restore --whole-archive\n"
    "  --sysroot=DIR             what a leading = in -L stands for\n"
    "  --no-relax                shorten no instructions\n"
    "  -S, -s, -x                leave out debug sections, those and all symbols, local symbols\n"
    "  --build-id[=none]         add a note with a hash of the program\n"
    "  -z execstack              make the stack executable\n"
    "  -Ttext=HEX                put .text at this address\n"
    "  -Ttext-segment=HEX, --image-base=HEX\n"
    "                            put the first byte of the file at this address\n"
    "  --oformat=binary          write a flash image in place of an ELF file\n"
    "  -Map=FILE                 write where each section and global symbol went\n"
    "  --stats                   print what was relaxed, and the time of each pass\n"
    "  --threads=N               use N threads, if this back end uses any\n"
    "  --schedule=sweep|pending  relax by this schedule (default: the back end's own)\n"
    "  --shuffle-visits=SEED     relax in another order; the output stays the same\n"
    "  @FILE                     read more arguments from FILE\n"
    "  --describe[=KEY]          say what this back end is, or give its schedule, uses-threads,\n"
    "                            builds-on or fixed-functions\n"
    "  --help                    give this help\n"
    "  --version                 print the version\n";

void ExplainAndExit(const char *topic) {
  const char *program = program_invocation_short_name;
  if (strcmp(topic, "help") == 0)
    printf("Usage: %s [OPTION...] -o OUT FILE...\n"
           "Link m68k or riscv64 ELF objects and archives into a static program.\n"
           "Back end: %s\n\n%s\n"
           "Example:\n"
           "  atpos gen work && %s -o program work/*.o work/lib.a && qemu-m68k program\n",
           program, back_end.description, option_help, program);
  else
    printf("%s (atpos) %s\n", program, ATPOS_VERSION);
  exit(EXIT_SUCCESS);
}
