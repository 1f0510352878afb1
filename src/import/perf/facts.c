#include "base/words.h"
#include "import/perf/recording.h"

#include <glib/gi18n.h>

/* The kernel keeps this much of a program's name. */
#define NAME_LENGTH 15

/* Which of perf's options take a value changes with each version, so the command is found by the
 * name of the first program that ran. Without one, perf's whole command line says the most. */
static char *const *
find_command (char *const *arguments, const char *program)
{
  for (gsize i = 1; arguments[0] != NULL && arguments[i] != NULL; i++) {
    g_autofree char *name = g_path_get_basename (arguments[i]);

    if (g_str_equal (arguments[i], "--") && arguments[i + 1] != NULL)
      return &arguments[i + 1];
    if (i > 1 && program[0] != '\0' && strncmp (name, program, NAME_LENGTH) == 0 &&
        !g_str_equal (arguments[i - 1], "-o") && arguments[i][0] != '-')
      return &arguments[i];
  }
  return arguments;
}

static const char *
describe_stacks (const IsoPerfEvents *events)
{
  for (gsize i = 0; i < events->all.len; i++) {
    const IsoPerfEvent *event = &events->all.data[i];

    if (event->sample_type & PERF_SAMPLE_STACK_USER)
      return "DWARF";
    if (event->branch_sample_type & PERF_BRANCH_CALL_STACK)
      return "LBR";
    if (event->sample_type & PERF_SAMPLE_CALLCHAIN)
      return _ ("frame pointers");
  }
  return _ ("none; record with “--call-graph dwarf” to see callers");
}

void
iso_perf_add_facts (IsoPerfRecording *recording)
{
  const IsoPerfHeader *header = &recording->header;
  IsoBuilder *builder = recording->builder;
  const char *program = iso_profile_string (builder->profile, recording->history.first_program);
  g_autofree char *command =
      header->perf_arguments != NULL
          ? iso_quote_words ((const char *const *) find_command (header->perf_arguments, program))
          : g_strdup (program);

  builder->profile->command = iso_builder_string (builder, command);
  iso_builder_add_fact (builder, N_ ("Call stacks"), describe_stacks (&header->events));
  iso_builder_add_fact (builder, N_ ("Host"), header->host);
  iso_builder_add_fact (builder, N_ ("Processor"), header->processor);
  iso_builder_add_fact (builder, N_ ("Architecture"), header->architecture);
  iso_builder_add_fact (builder, N_ ("Kernel"), header->kernel_release);
  iso_builder_add_fact (builder, N_ ("perf version"), header->perf_version);
}
