// The program's symbol table, for debuggers, profilers and nm.
#ifndef LINKER_OUTPUT_SYMBOL_TABLE_H
#define LINKER_OUTPUT_SYMBOL_TABLE_H

#include "linker/output/headers.h"

// Makes room for .symtab and .strtab in the file, unless the options leave them out. The two get no
// bytes here: they are built slice by slice while the file is written.
void MeasureSymbolTable(Link *link);

// Neighbouring entries, and their names. The caller frees both.
typedef struct {
  Block entries;
  Block names;
} SymbolSlice;

uint32_t CountSymbolSlices(const Link *link);

// For any thread.
SymbolSlice BuildSymbolSlice(const Link *link, uint32_t number);

#endif
