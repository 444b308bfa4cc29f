#include "profiles/support/scratch.h"
