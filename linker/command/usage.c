#include "linker/command/usage.h"

#include <atpos/index.h>
#include <errno.h>
#include <stdio.h>

static const char option_help[] =
    "Options:\n"
    "  -o FILE                   write the program to FILE (default a.out)\n"
    "  -m EMULATION              m68kelf or elf64lriscv (default: as the first object)\n"
    "  -l NAME, -L DIR           link libNAME.a, and look for it in DIR\n"
    "  -e SYMBOL                 start at SYMBOL, or at an address (default _start)\n"
    "  -u SYMBOL                 take SYMBOL from an archive even if nothing needs it\n"
    "  --wrap=SYMBOL             send references to SYMBOL to __wrap_SYMBOL, and those to\n"
    "                            __real_SYMBOL to SYMBOL\n"
    "  --defsym=SYMBOL=VALUE     define SYMBOL as a number or a symbol, plus or minus numbers\n"
    "  --start-group, --end-group\n"
    "                            search the archives between them until nothing is added\n"
    "  --whole-archive, --no-whole-archive\n"
    "                            take every member of the archives between them\n"
    "  --push-state, --pop-state\n"
    "                            save and restore --whole-archive\n"
    "  --sysroot=DIR             what a leading = or $SYSROOT in a path stands for\n"
    "  --no-relax                shorten no instructions\n"
    "  --gc-sections             drop the sections that the program cannot reach\n"
    "  --print-gc-sections       name each of those\n"
    "  -S, -s, -x                leave out debug sections, those and all symbols, local symbols\n"
    "  --build-id[=none]         add a note with a hash of the program\n"
    "  --package-metadata=JSON   add a note that says which package the program is from\n"
    "  --eh-frame-hdr            add a sorted index of the unwind tables\n"
    "  -z relro                  have tables of addresses made read-only before main runs\n"
    "  -z execstack, -z noexecstack\n"
    "                            make the stack executable or not, whatever the objects ask\n"
    "  --error-execstack, --error-rwx-segments\n"
    "                            fail if an object asks for memory that is writable and "
    "executable\n"
    "  --warn-execstack, --warn-rwx-segments\n"
    "                            only warn of that\n"
    "  --warn-common             warn where a common symbol meets another definition\n"
    "  --fatal-warnings          fail where there would be a warning\n"
    "  --sort-common[=ascending] place common symbols by alignment, the largest first or last\n"
    "  -z max-page-size=N        lay the program out for pages of N bytes\n"
    "  -Ttext=HEX                put .text at this address\n"
    "  -Ttext-segment=HEX, --image-base=HEX\n"
    "                            put the first byte of the file at this address\n"
    "  --oformat=binary          write a flash image in place of an ELF file\n"
    "  -Map=FILE                 write where each section and global symbol went\n"
    "  --dependency-file=FILE    write a rule for make that lists the files that were read\n"
    "  --stats                   print what was relaxed, and the time of each pass\n"
    "  --threads=N               use N threads, if this back end uses any\n"
    "  --schedule=sweep|pending  relax by this schedule (default: the back end's own)\n"
    "  --shuffle-visits=SEED     relax in another order; the output stays the same\n"
    "  @FILE                     read more arguments from FILE\n"
    "  --describe[=KEY]          say what this back end is, or give its schedule, uses-threads,\n"
    "                            builds-on or fixed-functions\n"
    "  --help                    give this help\n"
    "  --version                 print the version\n"
    "  -v                        the same, and go on with the link\n";

void PrintHelp(void) {
  const char *program = program_invocation_short_name;
  printf(
      "Usage: %s [OPTION...] -o OUT FILE...\n"
      "Link m68k or riscv64 ELF objects and archives into a static program.\n"
      "Back end: %s\n\n%s\n"
      "Options that have no effect on a static program, such as --as-needed, -rpath and -z now,\n"
      "are accepted. Any other gets a warning, or is refused by name.\n\n"
      "Example:\n"
      "  atpos gen work && %s -o program work/*.o work/lib.a && qemu-m68k program\n",
      program, back_end.description, option_help, program);
}

// Meson and libtool look for "GNU" in this line to learn how options are spelled.
void PrintVersion(void) {
  printf("%s (atpos) compatible with GNU linkers, version %s\n", program_invocation_short_name,
         ATPOS_VERSION);
}
