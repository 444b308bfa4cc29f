// Arranges the chosen back ends as steps, so that each step changes one thing.
//
// A back end is compared with the one that it says it builds on. If it also brings the pending
// schedule, the schedule becomes a step of its own in between. Threads are a step apart. Where
// steps are left out, the next one brings their changes too, so it takes over the functions that
// they fix.
//
//   naive - cursor - hash
//                  \ tree - btree - btree+pending - flat      flat - flat+threads
#include "benchmarks/study/study.h"
#include "profiles/support/arrays.h"

const char *const schedule_names[SCHEDULE_COUNT] = {"sweep", "pending"};

// What a back end would declare, for the one step that is none.
static const char pending_description[] =
    "The same index under the pending schedule, which visits only the jumps that can still shrink.";
static const char pending_fixes[] = "RelaxBySweeps";

// A back end's answers to --describe.
typedef struct {
  const Linker *linker;
  char *description;
  char *schedule;
  char *uses_threads;
  char *builds_on;
  char *fixed_functions;
} Answers;

static bool Ask(const Linker *linker, const char *option, char **answer, GError **error) {
  *answer = ReadFirstLine(linker->program, option, error);
  return *answer != NULL;
}

static bool Interview(const Linker *linker, Answers *answers, GError **error) {
  answers->linker = linker;
  return Ask(linker, "--describe", &answers->description, error) &&
         Ask(linker, "--describe=schedule", &answers->schedule, error) &&
         Ask(linker, "--describe=uses-threads", &answers->uses_threads, error) &&
         Ask(linker, "--describe=builds-on", &answers->builds_on, error) &&
         Ask(linker, "--describe=fixed-functions", &answers->fixed_functions, error);
}

static Contender NewContender(const Answers *answers) {
  const Linker *linker = answers->linker;
  bool is_pending = g_str_equal(answers->schedule, schedule_names[SCHEDULE_PENDING]);
  Contender contender = {.name = linker->name,
                         .schedule = is_pending ? SCHEDULE_PENDING : SCHEDULE_SWEEP};
  for (Schedule schedule = 0; schedule < SCHEDULE_COUNT; schedule++) {
    const char *word = schedule_names[schedule];
    contender.under[schedule] = (Linker){
        .name = schedule == contender.schedule ? linker->name
                                               : g_strdup_printf("%s+%s", linker->name, word),
        .program = linker->program,
        .options = g_strdup_printf("--schedule=%s --threads=1", word)};
  }
  if (g_str_equal(answers->uses_threads, "yes") && g_get_num_processors() > 1)
    contender.threaded =
        (Linker){.name = g_strdup_printf("%s+threads", linker->name), .program = linker->program};
  return contender;
}

void AddFixedFunctions(Step *step, GStrv names) {
  GStrv known = step->fixed_functions;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)known);
  for (char **name = names; *name != NULL; name++)
    if (**name != '\0' && !g_strv_contains((const char *const *)known, *name) &&
        !g_strv_contains((const char *const *)name + 1, *name))
      g_strv_builder_add(builder, *name);
  step->fixed_functions = g_strv_builder_end(builder);
  g_strfreev(known);
}

// Spaces or commas may stand between the names.
static void AddDeclaredFunctions(Step *step, const char *list) {
  g_auto(GStrv) names = g_strsplit_set(list, " ,\t", -1);
  AddFixedFunctions(step, names);
}

Step *FindStep(const Study *study, const char *name) {
  FOR_EACH (Step, step, study->steps)
    if (g_strcmp0(step->name, name) == 0)
      return step;
  return NULL;
}

// What a back end that may not be in the study says of itself; NULL if it is not installed.
static char *AskInstalled(const GArray *installed, const char *name, const char *option) {
  FOR_EACH (Linker, linker, installed)
    if (g_str_equal(linker->name, name))
      return ReadFirstLine(linker->program, option, NULL);
  return NULL;
}

// The nearest ancestor among the first `count` contenders, or NULL. The step takes over the
// functions of the ancestors on the way.
static const Contender *FindAncestor(const Study *study, guint count, Step *step,
                                     const char *builds_on, const GArray *installed) {
  const Contender *earlier = (const Contender *)(void *)study->contenders->data;
  g_autofree char *name = g_strdup(builds_on);
  // The bound ends a ring of back ends that build on each other.
  for (guint tries = installed->len; name != NULL && tries > 0; tries--) {
    for (guint i = 0; i < count; i++)
      if (g_str_equal(earlier[i].name, name))
        return &earlier[i];
    g_autofree char *absent = name;
    g_autofree char *fixed = AskInstalled(installed, absent, "--describe=fixed-functions");
    AddDeclaredFunctions(step, fixed != NULL ? fixed : "");
    name = AskInstalled(installed, absent, "--describe=builds-on");
  }
  return NULL;
}

static Step NewStep(const Contender *contender, const Linker *linker, const char *builds_on) {
  return (Step){.name = linker->name,
                .linker = linker,
                .back_end = contender->name,
                .fixed_functions = g_strsplit("", " ", -1),
                .builds_on = builds_on};
}

// Returns the step's name. Two back ends may build on the same one.
static const char *AddPendingStep(Study *study, const Contender *contender) {
  Step step = NewStep(contender, &contender->under[SCHEDULE_PENDING], contender->name);
  if (FindStep(study, step.name) == NULL) {
    step.description = pending_description;
    step.idea = "pending-schedule";
    AddDeclaredFunctions(&step, pending_fixes);
    g_array_append_val(study->steps, step);
  }
  return step.name;
}

static void AddSteps(Study *study, guint index, const Answers *answers, const GArray *installed) {
  const Contender *contender = &g_array_index(study->contenders, Contender, index);
  Step step = NewStep(contender, &contender->under[contender->schedule], NULL);
  step.description = answers->description;
  step.idea = contender->name;
  AddDeclaredFunctions(&step, answers->fixed_functions);
  if (index > 0) {
    const Contender *parent = FindAncestor(study, index, &step, answers->builds_on, installed);
    if (parent == NULL) {
      parent = contender - 1;
      step.is_offshoot = *answers->builds_on != '\0';
    }
    step.builds_on =
        contender->schedule == SCHEDULE_PENDING ? AddPendingStep(study, parent) : parent->name;
  }
  g_array_append_val(study->steps, step);

  if (contender->threaded.name != NULL) {
    Step threads = NewStep(contender, &contender->threaded, contender->name);
    threads.description = "The same linker on all cores.";
    g_array_append_val(study->thread_steps, threads);
  }
}

bool PlanLadder(Study *study, const GArray *chosen, const GArray *installed, GError **error) {
  // Steps point into the contenders, so that array has its full size from the start.
  study->contenders = g_array_set_size(NEW_GARRAY(Contender), chosen->len);
  study->steps = NEW_GARRAY(Step);
  study->thread_steps = NEW_GARRAY(Step);
  for (guint i = 0; i < chosen->len; i++) {
    Answers answers;
    if (!Interview(&g_array_index(chosen, Linker, i), &answers, error))
      return false;
    g_array_index(study->contenders, Contender, i) = NewContender(&answers);
    AddSteps(study, i, &answers, installed);
  }
  return true;
}
