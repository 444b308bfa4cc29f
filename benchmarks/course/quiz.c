#include "benchmarks/course/quiz.h"

#include <math.h>
#include <string.h>

#include "benchmarks/course/answers.h"
#include "profiles/analysis/profile_file.h"
#include "profiles/support/arrays.h"
#include "profiles/support/error.h"

static void AppendComment(GString *sheet, const char *format, va_list arguments) {
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
  g_string_append_c(sheet, '\n');
  for (char **line = lines; *line != NULL; line++)
    g_string_append_printf(sheet, "# %s\n", *line);
}

void Tell(Quiz *quiz, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  AppendComment(quiz->sheet, format, arguments);
  va_end(arguments);
}

void Ask(Quiz *quiz, Question question, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  AppendComment(quiz->sheet, format, arguments);
  va_end(arguments);
  g_string_append_printf(quiz->sheet, "%s:\n", question.key);
  question.lack = quiz->lack;
  g_array_append_val(quiz->questions, question);
}

Profile *FindProfile(const Quiz *quiz, const char *mode) {
  for (guint at = quiz->exhibits->len; at-- > 0;) {
    const char *text = quiz->exhibits->pdata[at];
    g_autoptr(Profile) profile = ParseProfileJson(text, strlen(text), NULL);
    if (profile != NULL && g_str_equal(profile->mode, mode))
      return g_steal_pointer(&profile);
  }
  return NULL;
}

GString *WriteSheet(const Lab *lab, const char *seed, GError **error) {
  g_autoptr(GArray) answers = NEW_GARRAY(Answer);
  g_autoptr(GArray) questions = NEW_GARRAY(Question);
  g_autoptr(GPtrArray) exhibits = g_ptr_array_new();
  g_autoptr(GString) sheet = g_string_new(NULL);
  g_string_printf(sheet,
                  "# The lab '%s': see docs/labs/%s/README.md. Put each answer behind its colon.\n"
                  "# The questions were drawn from this seed, so leave it as it is.\nseed: %s\n",
                  lab->name, lab->name, seed);
  return lab->ask(&(Quiz){seed, answers, questions, sheet, .exhibits = exhibits}, error)
             ? g_steal_pointer(&sheet)
             : NULL;
}

static bool IsRight(const Question *question, const Answer *answer, GError **error) {
  if (question->lack != NULL)
    return SetError(error, "%s", question->lack);
  double number = NAN;
  if (question->word == NULL &&
      !ReadNumber(answer, question->is_whole, question->units, &number, error))
    return false;
  if (question->word != NULL ? IsWord(answer, question->word)
                             : number >= question->least && number <= question->most)
    return true;
  return SetError(error, "Line %u: not %s. %s", answer->line, answer->value, question->hint);
}

static void Mark(const Question *question, const GArray *answers, Grade *grade) {
  g_autoptr(GError) fault = NULL;
  const Answer *answer = FindAnswer(answers, question->key, &fault);
  if (answer != NULL && IsRight(question, answer, &fault))
    AddCheck(grade, question->key, question->points, CHECK_PASSED, "Right.");
  else
    AddCheck(grade, question->key, question->points, CHECK_FAILED, "%s", fault->message);
}

bool GradeAnswers(const GString *bytes, const char *required_seed, Grade *grade, GError **error) {
  g_autoptr(GError) fault = NULL;
  g_autoptr(GString) text = g_string_new_len(bytes->str, (gssize)bytes->len);
  g_autoptr(GPtrArray) exhibits = TakeExhibits(text);
  g_autoptr(GArray) answers = ParseAnswers(text, &fault);
  const Answer *seed = answers != NULL ? FindAnswer(answers, "seed", &fault) : NULL;
  if (seed == NULL)
    Withhold(grade, answers == NULL ? "file" : "seed", fault->message);
  if (seed == NULL || !AcceptSeed(grade, seed->value, required_seed))
    return true;
  g_autoptr(GArray) questions = NEW_GARRAY(Question);
  g_autoptr(GString) sheet = g_string_new(NULL);
  if (!grade->lab->ask(&(Quiz){grade->seed, answers, questions, sheet, .exhibits = exhibits},
                       error))
    return false;
  FOR_EACH (Question, question, questions)
    Mark(question, answers, grade);
  return true;
}
