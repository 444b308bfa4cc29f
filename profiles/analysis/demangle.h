// Turns the name that a C++ compiler gave a function back into the one that its author wrote.
#ifndef PROFILES_ANALYSIS_DEMANGLE_H
#define PROFILES_ANALYSIS_DEMANGLE_H

// "_ZN4Grid4StepEi" gives "Grid::Step(int)". Any other name is copied. Free it with g_free.
char *Demangle(const char *symbol);

#endif
