// Moved.
#include "profiles/support/progress.h"
