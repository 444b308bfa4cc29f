// Source code with the number of times that each line ran.
#ifndef PROFILES_REPORT_ANNOTATION_H
#define PROFILES_REPORT_ANNOTATION_H

#include "profiles/analysis/profile.h"

typedef struct {
  const Profile *profile;
  GPtrArray *sources; // SourceFile: those to show
  size_t top;         // how many of the hottest lines
  bool colour;
} Annotation;

// The profile's sources that `name` stands for, or all of them for NULL. An error lists the
// choices.
GPtrArray *ChooseSources(const Profile *profile, const char *name, GError **error);

void AppendTextAnnotation(GString *out, const Annotation *annotation);
void AppendJsonAnnotation(GString *out, const Annotation *annotation);

#endif
