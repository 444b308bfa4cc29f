// speedscope's file format: one "sampled" profile, with a weighted sample for each call path.
#include <math.h>

#include "profiles/report/formats.h"
#include "profiles/report/stacks.h"
#include "profiles/support/arrays.h"
#include "profiles/support/json.h"

// A frame of a stack is a pointer in memory, and at most as many characters in the file.
enum { FRAME_BYTES = 8 };

static json_t *Frames(const Profile *profile) {
  json_t *frames = json_array();
  FOR_EACH (Function, function, profile->functions) {
    json_t *frame = json_pack("{so}", "name", JsonText(function->name));
    if (function->module != NULL)
      json_object_set_new(frame, "file", JsonText(function->module));
    if (function->line != 0)
      json_object_set_new(frame, "line", json_integer(function->line));
    json_array_append_new(frames, frame);
  }
  return frames;
}

static json_t *JsonWeight(double weight) {
  return weight == floor(weight) && weight < 0x1p63 ? JsonCount((uint64_t)weight)
                                                    : JsonNumber(weight);
}

static json_t *SampledProfile(const Profile *profile, const char *title) {
  json_auto_t *frame_ids = json_array();
  for (FunctionId id = 0; id < profile->functions->len; id++)
    json_array_append_new(frame_ids, json_integer(id));

  json_t *samples = json_array();
  json_t *weights = json_array();
  double total = 0;
  g_autoptr(GArray) stack = NEW_GARRAY(FunctionId);
  for (PathId id = 0; id < profile->paths->len; id++) {
    double weight = ExportWeight(profile, PathAt(profile, id)->self_seconds);
    if (weight == 0)
      continue;
    json_t *sample = json_array();
    ReadStack(profile, id, stack);
    FOR_EACH (FunctionId, function, stack)
      json_array_append(sample, json_array_get(frame_ids, *function));
    json_array_append_new(samples, sample);
    json_array_append_new(weights, JsonWeight(weight));
    total += weight;
  }
  g_autofree char *name = g_strdup_printf("%s (%s)", title, BasisName(profile->self_basis));
  return json_pack("{ss so ss si so so so}", "type", "sampled", "name", JsonText(name), "unit",
                   g_str_equal(profile->unit, "seconds") ? "nanoseconds" : "none", "startValue", 0,
                   "endValue", JsonWeight(total), "samples", samples, "weights", weights);
}

bool AppendSpeedscopeReport(GString *out, const Report *report, GError **error) {
  const Profile *profile = report->view->totals->profile;
  g_autofree size_t *frame_bytes = NEW_ZEROED(size_t, profile->functions->len);
  for (FunctionId id = 0; id < profile->functions->len; id++)
    frame_bytes[id] = FRAME_BYTES;
  if (!CheckStacksFit(profile, frame_bytes, error))
    return false;
  AppendJson(out,
             json_pack("{ss ss so s{so} s[o]}", "$schema",
                       "https://www.speedscope.app/file-format-schema.json", "exporter",
                       "atpos-prof@" ATPOS_VERSION, "name", JsonText(report->title), "shared",
                       "frames", Frames(profile), "profiles",
                       SampledProfile(profile, report->title)),
             JSON_COMPACT);
  g_string_append_c(out, '\n');
  return true;
}
