// Source code with each line's share of the time, or the number of times that it ran.
#ifndef PROFILES_REPORT_ANNOTATION_H
#define PROFILES_REPORT_ANNOTATION_H

#include "profiles/analysis/lines.h"

typedef struct {
  const char *title; // the profile's file
  const LineView *view;
  size_t top; // how many of the hottest lines
  bool colour;
} Annotation;

void AppendTextAnnotation(GString *out, const Annotation *annotation);
void AppendJsonAnnotation(GString *out, const Annotation *annotation);

#endif
