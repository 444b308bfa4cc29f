// Turns commands and lists of parameters into tasks.
#include "profiles/commands/tasks.h"

#include "profiles/support/arrays.h"
#include "profiles/support/dispatch.h"

#define QUOTING_ADVICE "each in quotes, as in: compare './old input' './new input'"

enum { OPTION_SAME_FILE = 400, MOST_TASKS = 100 };

static const struct argp_option option_table[] = {
    {"command-name", 'n', "NAME", 0, "A name for a command; give it once for each", 0},
    {"parameter-list", 'L', "VAR A,B,...", 0,
     "Make a command for each value, which takes the place of {VAR} there and in the options", 0},
    {"setup", 's', "SHELL", 0, "Run this before all runs; give it once, or once for each command",
     0},
    {"prepare", 'p', "SHELL", 0, "The same, but before each run, and untimed", 0},
    {"same-file", OPTION_SAME_FILE, "PATH", 0, "A file that all must write alike; may be repeated",
     0},
    {0},
};

static void AddList(TaskOptions *options, char *variable, struct argp_state *state) {
  if (state->next >= state->argc || *state->argv[state->next] == '\0' || strpbrk(variable, ",= "))
    UsageError("-L takes a name and then its values, as in: -L rev v1,v2,HEAD");
  g_ptr_array_add(options->variables, g_strdup_printf("{%s}", variable));
  GStrv values = g_regex_split_simple("(?<!\\\\),", state->argv[state->next++], G_REGEX_RAW, 0);
  for (char **value = values; *value != NULL; value++) {
    GString *plain = g_string_new(*value);
    g_string_replace(plain, "\\,", ",", 0);
    *value = g_string_free(plain, false);
  }
  g_ptr_array_add(options->values, values);
}

// Of the commands and the lists' values, the commands vary fastest, and then the first list.
static const char *ValueFor(const TaskOptions *options, size_t list, size_t task) {
  task /= options->commands->len;
  for (size_t earlier = 0; earlier < list; earlier++)
    task /= g_strv_length(options->values->pdata[earlier]);
  GStrv values = options->values->pdata[list];
  return values[task % g_strv_length(values)];
}

static char *Expand(const TaskOptions *options, const char *text, size_t task) {
  GString *result = g_string_new(text);
  for (guint list = 0; list < options->variables->len; list++) {
    g_autofree char *of_shell = g_strconcat("$", options->variables->pdata[list], NULL);
    if (strstr(text, of_shell) != NULL)
      UsageError("%s is both the shell's variable and that of -L; rename one", of_shell);
    g_string_replace(result, options->variables->pdata[list], ValueFor(options, list, task), 0);
  }
  return g_string_free(result, false);
}

// Such an option is given once, once for each command as it was typed, or once for each task.
static char *Choose(const TaskOptions *options, const char *option, const GPtrArray *given,
                    size_t task, size_t count) {
  if (given->len > 1 && given->len != count && given->len != options->commands->len)
    UsageError("%s is given %u times for %zu commands; give it once, or once for each", option,
               given->len, count);
  return given->len > 0 ? Expand(options, given->pdata[task % given->len], task) : NULL;
}

// Without one of its own, a lone command with lists is named after its values.
static char *NameTask(const TaskOptions *options, const Task *task, size_t index, size_t count) {
  if (options->names->len == 1 && options->variables->len == 0)
    return g_strdup(index == 0 ? options->names->pdata[0] : task->shell);
  if (options->names->len > 0)
    return Choose(options, "--command-name", options->names, index, count);
  if (options->commands->len > 1)
    return g_strdup(task->shell);
  g_autoptr(GString) name = g_string_new(NULL);
  for (guint list = 0; list < options->variables->len; list++)
    g_string_append_printf(name, " %s", ValueFor(options, list, index));
  return g_strdup(*g_strstrip(name->str) != '\0' ? name->str : task->shell);
}

static bool Mentions(const GPtrArray *texts, const char *variable) {
  for (guint i = 0; i < texts->len; i++)
    if (strstr(texts->pdata[i], variable) != NULL)
      return true;
  return false;
}

static size_t CountTasks(const TaskOptions *options) {
  size_t count = options->commands->len;
  for (guint list = 0; list < options->variables->len && count <= MOST_TASKS; list++) {
    const char *variable = options->variables->pdata[list];
    if (!Mentions(options->commands, variable) && !Mentions(options->prepares, variable) &&
        !Mentions(options->setups, variable))
      UsageError("-L gives values for %s, but no command has it", variable);
    count *= g_strv_length(options->values->pdata[list]);
  }
  if (count < 2 || count > MOST_TASKS)
    UsageError("give from two commands to %d, " QUOTING_ADVICE, MOST_TASKS);
  return count;
}

// All setups run before any command, so a later one would undo an earlier.
static void CheckSetups(const GArray *tasks) {
  FOR_EACH (Task, task, tasks)
    FOR_EACH (Task, other, tasks)
      if (g_str_equal(task->shell, other->shell) && g_strcmp0(task->prepare, other->prepare) == 0 &&
          g_strcmp0(task->setup, other->setup) != 0)
        UsageError("every --setup runs before the first command, so '%s' would be compared with "
                   "itself; let each build into a place of its own, as in bin/{rev}",
                   task->shell);
}

static void MakeTasks(TaskOptions *options) {
  size_t count = CountTasks(options);
  for (size_t index = 0; index < count; index++) {
    char **files = NEW_ZEROED(char *, options->files->len + 1);
    for (guint i = 0; i < options->files->len; i++)
      files[i] = Expand(options, options->files->pdata[i], index);
    Task task = {.shell = Choose(options, "a command", options->commands, index, count),
                 .setup = Choose(options, "--setup", options->setups, index, count),
                 .prepare = Choose(options, "--prepare", options->prepares, index, count),
                 .files = (const char *const *)files};
    g_array_append_val(options->tasks, task);
    g_ptr_array_add(options->task_names, NameTask(options, &task, index, count));
  }
  CheckSetups(options->tasks);
}

// An operand that names a file which is no program was meant as part of a command.
static void AddCommand(TaskOptions *options, char *text) {
  g_autofree char *program = g_find_program_in_path(text);
  if (text[strspn(text, " \t\n")] == '\0' ||
      (program == NULL && !strchr(text, '/') && g_file_test(text, G_FILE_TEST_IS_REGULAR)))
    UsageError("'%s' is no command; give the commands " QUOTING_ADVICE, text);
  g_ptr_array_add(options->commands, text);
}

static error_t ParseOption(int key, char *argument, struct argp_state *state) {
  TaskOptions *options = state->input;
  switch (key) {
  case ARGP_KEY_INIT:
    *options = (TaskOptions){g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                             g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(),
                             g_ptr_array_new(), NEW_GARRAY(Task),  g_ptr_array_new()};
    return 0;
  case 'n':
    g_ptr_array_add(options->names, argument);
    return 0;
  case 'L':
    AddList(options, argument, state);
    return 0;
  case 's':
    g_ptr_array_add(options->setups, argument);
    return 0;
  case 'p':
    g_ptr_array_add(options->prepares, argument);
    return 0;
  case OPTION_SAME_FILE:
    g_ptr_array_add(options->files, argument);
    return 0;
  case ARGP_KEY_ARG:
    AddCommand(options, argument);
    return 0;
  case ARGP_KEY_END:
    MakeTasks(options);
    return 0;
  default:
    return ARGP_ERR_UNKNOWN;
  }
}

const struct argp tasks_parser = {.options = option_table, .parser = ParseOption};
