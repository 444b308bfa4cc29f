// `atpos study`: the order of its work.
#include <stdlib.h>

#include "benchmarks/commands.h"
#include "benchmarks/measure/options.h"
#include "benchmarks/measure/results_folder.h"
#include "benchmarks/measure/scratch.h"
#include "benchmarks/study/present.h"
#include "benchmarks/study/results.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/support/error.h"
#include "profiles/support/progress.h"

static const struct {
  const char *program;
  const char *package;
} needed_tools[] = {{"gprof", "binutils"}, {"gnuplot", "gnuplot-nox"}, {"dot", "graphviz"}};

// These are used last, and it would be a pity to find out then.
static bool CheckTools(GError **error) {
  for (size_t i = 0; i < G_N_ELEMENTS(needed_tools); i++)
    if (!IsInstalled(needed_tools[i].program))
      return SetError(error, "%s is not installed; on Debian: apt-get install %s",
                      needed_tools[i].program, needed_tools[i].package);
  return true;
}

static bool PublishStudy(const Study *study, const Check *check, ResultsFolder *folder,
                         GError **error) {
  ShowProgress("drawing the page");
  g_autofree char *picture = DrawOverview(study, SHAPE_STANDALONE, error);
  GString *page = picture != NULL ? WritePage(study, error) : NULL;
  if (page == NULL)
    return false;
  AddResult(folder, "report.html", page);
  AddResult(folder, "study.svg", g_string_new(picture));
  AddResult(folder, "summary.json", WriteSummary(study, check));
  if (study->program != NULL)
    AddExecutableResult(folder, "program", study->program);

  g_autoptr(GPtrArray) recordings = ListRecordings(study);
  for (guint i = 0; i < recordings->len; i++) {
    const Recording *recording = recordings->pdata[i];
    GString *text = g_string_new(NULL);
    AppendProfileJson(text, recording->totals->profile);
    AddResult(folder, recording->file_name, text);
  }
  return PublishResults(folder, error);
}

static bool Conduct(Study *study, Check **check, GError **error) {
  const Request *request = study->request;
  GArray *installed = FindBackEnds(error);
  if (installed == NULL)
    return false;
  if (!PlanLadder(study, ChooseRows("back end", request->back_ends, installed), installed, error))
    return false;
  if (request->check != NULL && (*check = LoadRecorded(request->check, study, error)) == NULL)
    return false;

  Link link;
  ResultsFolder folder;
  if (!CheckTools(error) || !CheckProfiledBuilds(study, error) || !OpenScratch(error) ||
      !PrepareLink(request, &link, error) ||
      !OpenResultsFolder(&folder, request->out, "study", error) ||
      !TimeStudy(study, &link, error) || !ProfileStudy(study, error) || !CountWork(study, error) ||
      (*check != NULL && !RepeatTraces(*check, study, error)))
    return false;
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
  bool is_done = Conduct(&study, &check, &error);
  ClearProgress();
  if (!is_done || !PrintStudy(&study, check, &error))
    return ReportError(error);
  return check != NULL && CountMissed(check->goals) > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
