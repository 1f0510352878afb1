#include "config.h"

#include "base/error.h"
#include "base/heap.h"
#include "base/installation.h"
#include "cli/command.h"
#include "cli/output.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <unistd.h>

static const struct {
  const char *name;
  IsoCommand run;
  const char *summary;
} commands[] = {
  { "report", iso_command_report, N_ ("List the functions that cost most") },
  { "explain", iso_command_explain, N_ ("Say why the program is slow, and what to try") },
  { "annotate", iso_command_annotate, N_ ("Show a function’s source with the cost of each line") },
  { "export", iso_command_export, N_ ("Write a profile in another format, or as a picture") },
  { "compare", iso_command_compare, N_ ("Say whether a change made the program faster") },
  { "bench", iso_command_bench, N_ ("Time two commands in turns, to prove a small change") },
  { "record", iso_command_record, N_ ("Run a program under a profiler") },
};

static void
print_usage (FILE *stream)
{
  fprintf (stream, "%s\n\n", _ ("Usage: isotherm-cli COMMAND [OPTION…] FILE"));
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++)
    fprintf (stream, "  %-10s%s\n", commands[i].name, _ (commands[i].summary));
  fprintf (stream, "\n%s\n", _ ("“isotherm-cli COMMAND --help” lists a command’s options."));
}

/* GLib gives up when it gets no memory, and would end the program with a signal. */
static void
give_up (const char *domain, GLogLevelFlags level, const char *message, gpointer unused)
{
  fprintf (stderr, _ ("isotherm-cli can’t go on, probably for want of memory (%s)\n"), message);
  _exit (ISO_EXIT_FAILED);
}

static IsoExit
run (IsoCommand command, int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  IsoExit status = command (argc, argv, &error);

  if (error == NULL)
    return status;
  iso_output_say ("%s", error->message);
  return error->domain == G_OPTION_ERROR || g_error_matches (error, ISO_ERROR, ISO_ERROR_USAGE)
             ? ISO_EXIT_USAGE
             : ISO_EXIT_FAILED;
}

int
main (int argc, char **argv)
{
  const char *word = argc > 1 ? argv[1] : "";

  iso_heap_init ();
  iso_translations_init ();
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, give_up, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (commands); i++) {
    if (g_str_equal (word, commands[i].name)) {
      g_autofree char *name = g_strconcat ("isotherm-cli ", word, NULL);

      g_set_prgname (name);
      return run (commands[i].run, argc - 1, argv + 1);
    }
  }
  if (g_str_equal (word, "--version")) {
    puts ("isotherm-cli " PACKAGE_VERSION);
    return ISO_EXIT_DONE;
  }
  if (g_str_equal (word, "--help") || g_str_equal (word, "-h")) {
    print_usage (stdout);
    return ISO_EXIT_DONE;
  }
  if (argc > 1)
    iso_output_say (_ ("“%s” is not a command"), word);
  print_usage (stderr);
  return ISO_EXIT_USAGE;
}
