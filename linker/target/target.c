// The list of architectures, and names for the machines that are not among them.
#include "linker/target/target.h"

#include "linker/support/bytes.h"
#include "linker/support/memory.h"
#include <elf.h>

static const Architecture *const architectures[] = {&m68k_arch, &riscv64_arch};

const char supported_architectures[] = "m68k (-m m68kelf) and riscv64 (-m elf64lriscv)";

static const struct {
  unsigned machine;
  const char *names[2]; // with 32 and with 64 bits
} machine_names[] = {
    {EM_68K, {"m68k", "64-bit m68k"}}, {EM_RISCV, {"riscv32", "riscv64"}},
    {EM_X86_64, {"x32", "x86-64"}},    {EM_386, {"i386", "i386"}},
    {EM_ARM, {"Arm", "Arm"}},          {EM_AARCH64, {"AArch64", "AArch64"}},
    {EM_PPC, {"PowerPC", "PowerPC"}},  {EM_PPC64, {"PowerPC64", "PowerPC64"}},
    {EM_MIPS, {"MIPS", "MIPS64"}},     {EM_S390, {"s390", "s390x"}},
};

const Architecture *FindArchitectureByEmulation(const char *emulation) {
  // gcc adds the name of an ABI without hardware floating point, as in elf64lriscv_lp64.
  size_t length = strcspn(emulation, "_");
  for (size_t at = 0; at < LENGTH(architectures); at++)
    if (strlen(architectures[at]->emulation) == length &&
        StartsWith(emulation, architectures[at]->emulation))
      return architectures[at];
  return NULL;
}

UNTRACED const Architecture *FindArchitectureByMachine(unsigned machine, bool is_64_bit,
                                                       bool is_little_endian) {
  for (size_t at = 0; at < LENGTH(architectures); at++)
    if (architectures[at]->machine == machine && architectures[at]->is_64_bit == is_64_bit &&
        is_little_endian == is_64_bit)
      return architectures[at];
  return NULL;
}

const char *NameOfMachine(unsigned machine, bool is_64_bit) {
  for (size_t at = 0; at < LENGTH(machine_names); at++)
    if (machine_names[at].machine == machine)
      return machine_names[at].names[is_64_bit];
  return Format("machine number %u", machine);
}
