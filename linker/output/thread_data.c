#include "linker/output/thread_data.h"

UNTRACED void CheckThreadLocality(const InputSection *section, Reloc reloc,
                                  const InputSection *home, const Global *global) {
  const Object *object = section->object;
  const RelocType *type = &object->arch->reloc_types[reloc.type];
  bool is_thread_local = home && (home->flags & SHF_TLS);
  // An undefined weak symbol may be of either kind.
  if (is_thread_local == NeedsThreadData(type) || (global && !IsDefined(global)))
    return;
  const Object *owner = global ? global->object : object;
  Fail("%s: '%s' is %sthread-local (TLS) in %s, but %s refers to it as if it were%s; declare it "
       "the same way everywhere",
       DescribePlace(section, reloc.offset), DescribeSymbol(object, reloc.symbol),
       is_thread_local ? "" : "not ", owner ? owner->name : "the linker", type->name,
       is_thread_local ? " not" : "");
}
