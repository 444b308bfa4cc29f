// `atpos study`: the order of its work.
#include <stdlib.h>

#include "benchmarks/commands.h"
#include "benchmarks/study/page.h"
#include "benchmarks/study/picture.h"
#include "benchmarks/study/results.h"
#include "benchmarks/trials/options.h"
#include "benchmarks/trials/results_folder.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"
#include "profiles/support/scratch.h"

// It is used last, and it would be a pity to find out then.
static bool CheckTools(GError **error) {
  return IsInstalled("gprof") ||
         SetError(error, "gprof is not installed; on Debian: apt-get install binutils");
}

static void AddProfile(ResultsFolder *folder, const Step *step, const char *suffix,
                       const Totals *totals) {
  if (totals == NULL)
    return;
  g_autofree char *name = g_strconcat(step->name, suffix, NULL);
  GString *text = g_string_new(NULL);
  AppendProfileJson(text, totals->profile);
  AddResult(folder, name, text);
}

static bool PublishStudy(const Study *study, const Check *check, ResultsFolder *folder,
                         GError **error) {
  ShowProgress("drawing the page");
  AddResult(folder, "report.html", WritePage(study));
  AddResult(folder, "study.svg", g_string_new(DrawLookupsAlone(study)));
  AddResult(folder, "summary.json", WriteSummary(study, check));
  if (study->program != NULL)
    AddExecutableResult(folder, "program", study->program);

  FOR_EACH (Step, step, study->steps) {
    AddProfile(folder, step, TRACE_SUFFIX, step->trace);
    AddProfile(folder, step, SAMPLE_SUFFIX, step->totals);
  }
  AddProfile(folder, Baseline(study), GPROF_SUFFIX, study->gprof);
  return PublishResults(folder, error);
}

static bool Conduct(Study *study, Request *request, Check **check, GError **error) {
  GArray *installed = FindBackEnds(error);
  if (installed == NULL)
    return false;
  GArray *chosen = request->check != NULL && request->back_ends == NULL
                       ? ListRecorded(request->check, installed)
                       : ChooseRows("back end", request->back_ends, installed);
  if (!PlanLadder(study, chosen, installed, error))
    return false;
  if (request->check != NULL && (*check = LoadRecorded(request->check, study, error)) == NULL)
    return false;
  if (*check != NULL && !request->has_scale)
    request->scale = LimitScale(*check, request->scale);

  Link link;
  ResultsFolder folder;
  if (!CheckTools(error) || !CheckProfiledBuilds(study, error) || !OpenScratch(error) ||
      !PrepareLink(request, &link, error) ||
      !OpenResultsFolder(&folder, request->out, "study", error) ||
      !TimeStudy(study, &link, error) || !StartCounting(study, error) ||
      !ProfileStudy(study, error) || (*check != NULL && !RepeatTraces(*check, study, error)))
    return false;
  FinishCounting(study);
  DrawConclusions(study);
  if (*check != NULL)
    JudgeClaims(*check, study);
  return PublishStudy(study, *check, &folder, error);
}

int RunStudy(int argc, char **argv) {
  Request request = ParseRequest(argc, argv);
  Study study = {.request = &request};
  Check *check = NULL;
  g_autoptr(GError) error = NULL;
  bool is_done = Conduct(&study, &request, &check, &error);
  ClearProgress();
  if (!is_done || !PrintStudy(&study, check, &error))
    return ReportError(error);
  return check != NULL && CountMissed(check->goals) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
