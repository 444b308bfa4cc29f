// The study's main picture: the time of the two lookups, before and after.
#ifndef BENCHMARKS_STUDY_PICTURE_H
#define BENCHMARKS_STUDY_PICTURE_H

#include "benchmarks/study/study.h"

// These strings last as long as the program.
const char *DrawLookups(const Study *study);      // an <svg> that is as wide as its place in a page
const char *DrawLookupsAlone(const Study *study); // a file, with a title and a background

#endif
