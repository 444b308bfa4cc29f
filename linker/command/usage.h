// What the linker says about itself.
#ifndef LINKER_COMMAND_USAGE_H
#define LINKER_COMMAND_USAGE_H

void PrintHelp(void);
void PrintVersion(void);

#endif
