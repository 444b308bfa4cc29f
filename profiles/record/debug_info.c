// Reads DWARF with libdw.
#include "profiles/record/debug_info.h"

#include "profiles/analysis/order.h"
#include "profiles/import/source_path.h"
#include "profiles/support/arrays.h"

#include <dwarf.h>

enum { MAX_TYPE_STEPS = 8 }; // from `this`, through const and pointer, to its class

// Addresses that belong to one compilation unit.
typedef struct {
  Dwarf_Addr start;
  Dwarf_Addr end;
  Dwarf_Die unit;
} Range;

// libdw's own pointers serve as keys: an entry's `addr`, and the names of files.
struct DebugInfo {
  GArray *ranges;         // Range, by address
  GHashTable *read_units; // a set
  GHashTable *sources;    // a file's name to its ShortSourcePath
  GHashTable *functions;  // a function's abstract entry to its Symbol
  GPtrArray *inlined;     // owns the Symbols of functions that exist only inlined
  GHashTable *lines;      // an address to its GArray of CodeLine
};

static void FreeSymbol(void *symbol) {
  g_free(((Symbol *)symbol)->name);
  g_free(symbol);
}

static void FreeDebugInfo(DebugInfo *debug) {
  g_array_unref(debug->ranges);
  g_hash_table_unref(debug->read_units);
  g_hash_table_unref(debug->sources);
  g_hash_table_unref(debug->functions);
  g_ptr_array_unref(debug->inlined);
  g_hash_table_unref(debug->lines);
  g_free(debug);
}

static int CompareRanges(const void *left, const void *right) {
  return LargerCountFirst(((const Range *)right)->start, ((const Range *)left)->start);
}

// clang writes no index of addresses, so this makes one. Code that the linker dropped is at 0.
static GArray *ListRanges(Dwarf *dwarf) {
  GArray *ranges = NEW_GARRAY(Range);
  Dwarf_Die die;
  Dwarf_Die split;
  uint8_t type;
  for (Dwarf_CU *unit = NULL;
       dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, &split) == 0;) {
    Range range = {.unit = type == DW_UT_skeleton && split.addr ? split : die};
    Dwarf_Addr base;
    for (ptrdiff_t next = 0;
         (next = dwarf_ranges(&die, next, &base, &range.start, &range.end)) > 0;)
      if (range.start > 1 && range.start < range.end)
        g_array_append_val(ranges, range);
  }
  g_array_sort(ranges, CompareRanges);
  return ranges;
}

static DebugInfo *OpenDebugInfo(ObjectFile *file) {
  if (file->debug)
    return file->debug;
  Dwarf_Addr bias;
  file->free_debug = FreeDebugInfo;
  file->debug = g_new(DebugInfo, 1);
  *file->debug = (DebugInfo){
      .ranges = ListRanges(dwfl_module_getdwarf(file->module, &bias)),
      .read_units = g_hash_table_new(NULL, NULL),
      .sources = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .functions = g_hash_table_new(NULL, NULL),
      .inlined = g_ptr_array_new_with_free_func(FreeSymbol),
      .lines = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
  };
  return file->debug;
}

static const char *ReadText(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static const char *InternSourcePath(DebugInfo *debug, Dwarf_Die *unit, const char *name) {
  char *source = name ? g_hash_table_lookup(debug->sources, name) : NULL;
  if (name && !source) {
    source = ShortSourcePath(ReadText(unit, DW_AT_comp_dir), name);
    g_hash_table_insert(debug->sources, (char *)name, source);
  }
  return source;
}

// The file that an attribute such as DW_AT_decl_file gives by its number, or NULL.
static const char *ReadSource(DebugInfo *debug, Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number;
  Dwarf_Die unit;
  Dwarf_Files *files;
  if (dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number) != 0 ||
      !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
      dwarf_getsrcfiles(&unit, &files, NULL) != 0)
    return NULL;
  return InternSourcePath(debug, &unit, dwarf_filesrc(files, number, NULL, NULL));
}

static uint32_t ReadNumber(Dwarf_Die *entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
  return (uint32_t)number;
}

// All copies of a function, inlined or not, refer to one abstract entry.
static void *AbstractEntry(Dwarf_Die *copy) {
  Dwarf_Attribute attribute;
  Dwarf_Die origin;
  return dwarf_formref_die(dwarf_attr(copy, DW_AT_abstract_origin, &attribute), &origin)
             ? origin.addr
             : copy->addr;
}

// gcc gives a lambda's function no place in the source. Its class, the type of `this`, has one.
static Dwarf_Die FindDeclaration(Dwarf_Die *function) {
  Dwarf_Die entry = *function;
  Dwarf_Attribute attribute;
  unsigned link = DW_AT_object_pointer;
  for (int step = 0; step < MAX_TYPE_STEPS && !dwarf_hasattr_integrate(&entry, DW_AT_decl_file);
       step++) {
    if (!dwarf_formref_die(dwarf_attr_integrate(&entry, link, &attribute), &entry))
      return *function;
    link = DW_AT_type;
  }
  return entry;
}

static void DescribeSymbol(DebugInfo *debug, Symbol *symbol, Dwarf_Die *function) {
  Dwarf_Die declaration = FindDeclaration(function);
  symbol->source = ReadSource(debug, &declaration, DW_AT_decl_file);
  symbol->line = ReadNumber(&declaration, DW_AT_decl_line);
  symbol->entry = *function;
  g_hash_table_insert(debug->functions, AbstractEntry(function), symbol);
}

// A function has several ranges if the compiler moved its cold part away.
static int ReadFunction(Dwarf_Die *function, void *data) {
  ObjectFile *file = data;
  Dwarf_Addr base;
  Dwarf_Addr start;
  Dwarf_Addr end;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(function, next, &base, &start, &end)) > 0;) {
    Symbol *symbol = SymbolAtAddress(file, start);
    if (symbol && symbol->start == start && !symbol->entry.addr)
      DescribeSymbol(file->debug, symbol, function);
  }
  return DWARF_CB_OK;
}

static int CompareAddressToRange(const void *key, const void *element) {
  uint64_t address = *(const uint64_t *)key;
  const Range *range = element;
  return address < range->start ? -1 : address >= range->end;
}

// The unit that holds an address, or NULL. Its functions are placed.
static Dwarf_Die *ReadUnit(ObjectFile *file, uint64_t address) {
  DebugInfo *debug = OpenDebugInfo(file);
  if (debug->ranges->len == 0)
    return NULL;
  Range *range = bsearch(&address, debug->ranges->data, debug->ranges->len, sizeof(Range),
                         CompareAddressToRange);
  if (range && g_hash_table_add(debug->read_units, range->unit.addr))
    dwarf_getfuncs(&range->unit, ReadFunction, file, 0);
  return range ? &range->unit : NULL;
}

void PlaceSymbol(ObjectFile *file, Symbol *symbol) {
  if (!symbol->entry.addr)
    ReadUnit(file, symbol->start);
}

// Moves `scope` to the block or inlined call inside it that holds the address, if there is one.
static bool EnterScope(Dwarf_Die *scope, uint64_t address) {
  for (int end = dwarf_child(scope, scope); end == 0; end = dwarf_siblingof(scope, scope))
    if (dwarf_haspc(scope, address) > 0)
      return true;
  return false;
}

static Symbol *SymbolOfInlinedCall(DebugInfo *debug, Dwarf_Die *call) {
  Symbol *symbol = g_hash_table_lookup(debug->functions, AbstractEntry(call));
  if (!symbol) {
    const char *mangled = ReadText(call, DW_AT_linkage_name);
    symbol = g_new0(Symbol, 1);
    symbol->name =
        g_strdup(mangled && g_str_has_prefix(mangled, "_Z") ? mangled : dwarf_diename(call));
    DescribeSymbol(debug, symbol, call);
    g_ptr_array_add(debug->inlined, symbol);
  }
  return symbol;
}

// gcc calls a lambda artificial too, though the programmer wrote it.
static bool IsHelper(Dwarf_Die *call) {
  const char *name = dwarf_diename(call);
  return !name ||
         (dwarf_hasattr_integrate(call, DW_AT_artificial) && !g_str_has_prefix(name, "operator()"));
}

static bool IsSameFunction(const Symbol *left, const Symbol *right) {
  return left->line == right->line && g_strcmp0(left->name, right->name) == 0;
}

// gcc may split a function in two, and then inline the rest again. It describes that as a call from
// the very place at which the function is declared.
static bool IsSplitPart(Dwarf_Die *call) {
  return ReadNumber(call, DW_AT_call_line) == ReadNumber(call, DW_AT_decl_line) &&
         ReadNumber(call, DW_AT_call_column) == ReadNumber(call, DW_AT_decl_column) &&
         dwarf_hasattr(call, DW_AT_call_column);
}

// Appends a function that has reached a line. The compiler gives some instructions no line, and
// those go to the function's first.
static void AppendLine(GArray *lines, CodeLine code, const char *source, uint32_t line) {
  code.source = line || !code.symbol ? source : code.symbol->source;
  code.line = line || !code.symbol ? line : code.symbol->line;
  g_array_append_val(lines, code);
}

static GArray *FindLines(ObjectFile *file, uint64_t address) {
  DebugInfo *debug = file->debug;
  GArray *lines = NEW_GARRAY(CodeLine);
  Dwarf_Die *unit = ReadUnit(file, address);
  CodeLine code = {.symbol = SymbolAtAddress(file, address)};

  // The line that an outer function has reached is that of the inlined call.
  Dwarf_Die scope = code.symbol ? code.symbol->entry : (Dwarf_Die){0};
  while (scope.addr && EnterScope(&scope, address)) {
    if (dwarf_tag(&scope) != DW_TAG_inlined_subroutine ||
        (IsSplitPart(&scope) && IsSameFunction(code.symbol, SymbolOfInlinedCall(debug, &scope))))
      continue;
    AppendLine(lines, code, ReadSource(debug, &scope, DW_AT_call_file),
               ReadNumber(&scope, DW_AT_call_line));
    code = (CodeLine){.symbol = SymbolOfInlinedCall(debug, &scope),
                      .is_inlined = true,
                      .is_helper = IsHelper(&scope)};
  }

  Dwarf_Line *row = dwarf_getsrc_die(unit, address);
  int line = 0;
  dwarf_lineno(row, &line);
  AppendLine(lines, code, InternSourcePath(debug, unit, dwarf_linesrc(row, NULL, NULL)),
             (uint32_t)line);
  return lines;
}

const GArray *LinesAtAddress(ObjectFile *file, uint64_t address) {
  GHashTable *known = OpenDebugInfo(file)->lines;
  GArray *lines = g_hash_table_lookup(known, GSIZE_TO_POINTER(address));
  if (!lines) {
    lines = FindLines(file, address);
    g_hash_table_insert(known, GSIZE_TO_POINTER(address), lines);
  }
  return lines;
}
