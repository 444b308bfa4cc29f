// An object is linked as a whole, even if the program calls just one of its functions. But the
// linker can collect garbage as a language's runtime does, with sections for objects and
// relocations for pointers. It starts from the roots, which are used although nothing points at
// them, marks all that can be reached from there, and drops the rest. gcc's -ffunction-sections
// gives each function a section of its own, so that it can go by itself.
//
// Besides its relocations, a node of this graph may have ties to others that it needs:
//
//     a global symbol       -> its section
//     __start_X, __stop_X   -> every section named X
//     a member of a group   -> the group -> all its members
//     a section             -> those that describe it (SHF_LINK_ORDER)
//     a function's section  -> its unwind record -> its CIE, and what the two point at
//
// The last two run against the relocations, on purpose: an unwind table points at every function,
// and following it would keep them all. Debug sections are kept and not followed, for the same
// reason. A note is followed even if it is not loaded: a tool will use the addresses in it.
//
// Each node enters the worklist once, so the walk is linear in the sections and relocations.
#include "linker/arrange/unused.h"

#include "linker/arrange/linker_symbols.h"
#include "linker/input/referent.h"
#include "linker/input/unwind_records.h"
#include <err.h>
#include <stdlib.h>

// The global symbols come first, so a NameId is a NodeId too. A section's is its `id`.
typedef uint32_t NodeId;

typedef struct {
  const InputSection *section; // whose relocations are to be followed, or NULL
  uint32_t first_tie;          // plus one, or 0
  bool is_reached;
  bool is_attached; // to loaded sections, and of no use without them
} Node;

typedef struct {
  NodeId to;
  uint32_t next; // of the same node plus one, or 0
} Tie;

typedef struct {
  SymbolTable *symbols;
  VECTOR(Node) nodes;
  VECTOR(Tie) ties;
  VECTOR(NodeId) worklist; // reached, and not yet followed
} Graph;

// The C library runs these. A name matches with a dot and a priority behind it, too.
static const char *const root_sections[] = {
    ".init", ".fini", ".preinit_array", ".init_array", ".fini_array", ".ctors", ".dtors", ".jcr",
};
static const char *const root_symbols[] = {"_init", "_fini"};

ATPOS_HELPER NodeId AddNode(Graph *graph, const InputSection *section) {
  PUSH(graph->nodes, (Node){.section = section});
  return graph->nodes.count - 1;
}

// NO_ID for none, or for a section that is not part of the program anyway.
ATPOS_HELPER NodeId NodeOfSection(const InputSection *section) {
  return section && section->fate == SECTION_KEPT ? section->id : NO_ID;
}

ATPOS_HELPER NodeId NodeOfName(const Graph *graph, const char *name) {
  const Global *global = FindGlobal(graph->symbols, name);
  return global ? (NodeId)(global - graph->symbols->globals.items) : NO_ID;
}

ATPOS_HELPER NodeId NodeOfReloc(const InputSection *section, Reloc reloc) {
  const Object *object = section->object;
  CheckedTypeOf(section, reloc);
  if (reloc.symbol >= object->first_global)
    return object->globals[reloc.symbol - object->first_global];
  return NodeOfSection(SectionOfSymbol(object, reloc.symbol, SymbolAt(object, reloc.symbol)));
}

ATPOS_HELPER void AddTie(Graph *graph, NodeId from, NodeId to) {
  if (from == NO_ID || to == NO_ID)
    return;
  PUSH(graph->ties, (Tie){to, graph->nodes.items[from].first_tie});
  graph->nodes.items[from].first_tie = graph->ties.count;
}

ATPOS_HELPER void Reach(Graph *graph, NodeId id) {
  if (id == NO_ID || graph->nodes.items[id].is_reached)
    return;
  graph->nodes.items[id].is_reached = true;
  PUSH(graph->worklist, id);
}

ATPOS_HELPER void TieGroup(Graph *graph, const SectionGroup *group) {
  bool is_loaded = false;
  for (uint32_t at = 0; at < group->member_count; at++)
    is_loaded |= (MemberOfGroup(group, at)->flags & SHF_ALLOC) != 0;
  NodeId whole = AddNode(graph, NULL);
  for (uint32_t at = 0; at < group->member_count; at++) {
    NodeId member = NodeOfSection(MemberOfGroup(group, at));
    AddTie(graph, member, whole);
    AddTie(graph, whole, member);
    if (member != NO_ID)
      graph->nodes.items[member].is_attached |= is_loaded;
  }
}

ATPOS_HELPER void TieUnwindRecords(Graph *graph, const InputSection *table) {
  UnwindRecords records = ReadUnwindTable(table);
  NodeId first = graph->nodes.count;
  FOR_EACH (record, records) {
    NodeId node = AddNode(graph, NULL);
    if (record->kind != RECORD_FDE)
      continue;
    AddTie(graph, node, first + record->cie);
    if (record->function)
      AddTie(graph, NodeOfSection(record->function), node);
    else
      Reach(graph, node);
  }
  for (uint32_t number = 0; records.count > 0 && number < table->reloc_count; number++) {
    Reloc reloc = RelocAt(table, number);
    AddTie(graph, first + RecordAt(&records, reloc.offset), NodeOfReloc(table, reloc));
  }
  free(records.items);
}

ATPOS_HELPER void TieBound(Graph *graph, const char *prefix, const InputSection *section) {
  char *name = Format("%s%s", prefix, section->name);
  NodeId bound = NodeOfName(graph, name);
  if (bound != NO_ID && !IsDefined(&graph->symbols->globals.items[bound]))
    AddTie(graph, bound, section->id);
  free(name);
}

ATPOS_HELPER bool IsRoot(const Graph *graph, const InputSection *section) {
  if ((section->flags & SHF_GNU_RETAIN) || section->type == SHT_PREINIT_ARRAY ||
      section->type == SHT_INIT_ARRAY || section->type == SHT_FINI_ARRAY)
    return true;
  for (size_t at = 0; at < LENGTH(root_sections); at++)
    if (StartsWith(section->name, root_sections[at]) &&
        strchr(".", section->name[strlen(root_sections[at])]))
      return true;
  bool is_for_tools = !(section->flags & SHF_ALLOC) || section->type == SHT_NOTE;
  return is_for_tools && !DescribedBy(section) && !graph->nodes.items[section->id].is_attached;
}

ATPOS_HELPER void TieSection(Graph *graph, const InputSection *section) {
  AddTie(graph, NodeOfSection(DescribedBy(section)), section->id);
  if (IsUnwindTable(section))
    TieUnwindRecords(graph, section);
  if (IsIdentifier(section->name)) {
    TieBound(graph, "__start_", section);
    TieBound(graph, "__stop_", section);
  }
  if (IsRoot(graph, section))
    Reach(graph, section->id);
}

static void AddObjectToGraph(Graph *graph, Object *object) {
  FOR_EACH (section, object->sections)
    if (section->fate == SECTION_KEPT) {
      bool is_followed =
          ((section->flags & SHF_ALLOC) || section->type == SHT_NOTE) && !IsUnwindTable(section);
      section->id = AddNode(graph, is_followed ? section : NULL);
    }
  FOR_EACH (group, object->groups)
    TieGroup(graph, group);
  FOR_EACH (section, object->sections)
    if (section->fate == SECTION_KEPT)
      TieSection(graph, section);
}

INNER_LOOP static void FollowWorklist(Graph *graph) {
  while (graph->worklist.count > 0) {
    NodeId id = graph->worklist.items[--graph->worklist.count];
    Node node = graph->nodes.items[id];
    if (id < graph->symbols->globals.count)
      Reach(graph, NodeOfSection(graph->symbols->globals.items[id].section));
    for (uint32_t tie = node.first_tie; tie; tie = graph->ties.items[tie - 1].next)
      Reach(graph, graph->ties.items[tie - 1].to);
    for (uint32_t number = 0; node.section && number < node.section->reloc_count; number++)
      Reach(graph, NodeOfReloc(node.section, RelocAt(node.section, number)));
  }
}

// An unwind table stays, and loses the records of the dropped functions in a later pass.
static void DropUnreached(Link *link, const Graph *graph) {
  FOR_EACH (object, link->objects)
    FOR_EACH (section, (*object)->sections) {
      if (section->fate != SECTION_KEPT || graph->nodes.items[section->id].is_reached ||
          IsUnwindTable(section))
        continue;
      section->fate = SECTION_DISCARDED;
      (*object)->has_discarded_sections = true;
      if (link->options.print_gc_sections && section->size > 0)
        warnx("removing unused section '%s' in file '%s'", section->name, (*object)->name);
    }
  // Common symbols have no sections yet, and the unused ones get none.
  for (NameId id = 0; id < link->symbols.globals.count; id++) {
    Global *global = &link->symbols.globals.items[id];
    if (global->claim == CLAIM_COMMON && !graph->nodes.items[id].is_reached) {
      global->claim = CLAIM_NONE;
      global->value = 0;
    }
  }
}

void DropUnusedSections(Link *link) {
  if (!link->options.gc_sections)
    return;
  Graph graph = {.symbols = &link->symbols};
  graph.nodes.count = graph.nodes.capacity = link->symbols.globals.count;
  graph.nodes.items = NEW_ARRAY(Node, graph.nodes.count);
  FOR_EACH (object, link->objects)
    AddObjectToGraph(&graph, *object);
  FOR_EACH (id, link->symbols.wanted)
    Reach(&graph, *id);
  for (size_t at = 0; at < LENGTH(root_symbols); at++)
    Reach(&graph, NodeOfName(&graph, root_symbols[at]));

  FollowWorklist(&graph);
  DropUnreached(link, &graph);
  free(graph.nodes.items);
  free(graph.ties.items);
  free(graph.worklist.items);
}
