// The order of the output sections, and of the members of each.
#ifndef LINKER_ARRANGE_ORDER_H
#define LINKER_ARRANGE_ORDER_H

#include "linker/link.h"

// Once every section that is loaded exists and has its size. No later pass changes the order.
void OrderSections(Link *link);

#endif
