// The program's symbol table, for debuggers, profilers and nm.
#ifndef LINKER_OUTPUT_SYMBOL_TABLE_H
#define LINKER_OUTPUT_SYMBOL_TABLE_H

#include "linker/link.h"

// Adds .symtab and .strtab to the file, unless the options leave them out.
void BuildSymbolTable(Link *link);

#endif
