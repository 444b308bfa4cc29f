// Puts a file of the source tree into the program, so that pages, styles and scripts can be kept as
// the files that they are.
#ifndef PROFILES_SUPPORT_EMBED_H
#define PROFILES_SUPPORT_EMBED_H

// Defines `name` as the NUL-terminated text of `path`, which is written from the project's root.
// Use it at the start of a line and on one line: profiles/rules.mk finds dependencies that way.
#define EMBED_FILE(name, path)                                                                     \
  __asm__(".pushsection .rodata\n" #name ": .incbin \"" path "\"\n.byte 0\n.popsection");          \
  extern const char name[] __attribute__((visibility("hidden")))

#endif
