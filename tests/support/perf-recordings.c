#include "support/perf-recordings.h"

#include "support/profiles.h"

char *
output_of_line (const char *format, ...)
{
  g_auto (GStrv) words = NULL;
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_assert_true (g_shell_parse_argv (line, NULL, &words, NULL));
  return output_of_argv ((const char *const *) words);
}

void
compile_workload (const char *command, const char *source, const char *output)
{
  g_autofree char *path = g_shell_quote (test_file ("workloads", "perf", source));

  must_run_line ("%s %s -D_GNU_SOURCE %s -o %s", command,
                 strstr (command, " -O") != NULL ? "" : "-O2", path, output);
}

guint64
address_of (const char *program, const char *symbol)
{
  g_autofree char *line = output_of_line ("sh -c 'nm %s | grep \" %s$\"'", program, symbol);

  return g_ascii_strtoull (line, NULL, 16);
}

/* Without the thread that watches for BPF programs, perf ends a second sooner. Newer kernels refuse
 * stacks to a user who may not see the kernel's, unless perf leaves those out. */
const char *
perf_record (void)
{
  return getuid () == 0 ? "perf record -q --no-bpf-event -m 1024"
                        : "perf record -q --no-bpf-event --user-callchains";
}

IsoProfile *
record_and_load (const char *arguments)
{
  must_run_line ("%s -N -o perf.data %s", perf_record (), arguments);
  return profile_from_file ("perf.data");
}

IsoProfile *
load_with (const char *path, IsoLoadOptions options)
{
  g_autoptr (GError) error = NULL;
  IsoProfile *profile = iso_load (path, &options, NULL, &error);

  g_assert_no_error (error);
  return profile;
}

bool
can_record_kernel (void)
{
  if (!can_record_with_perf ())
    return false;

  g_auto (Outcome) outcome = run ("env", "perf", "record", "-N", "-B", "--no-bpf-event", "-a", "-e",
                                  "sched:sched_switch", "-o", "probe.data", "true");

  if (outcome.status != 0 && g_getenv ("CI") != NULL && getuid () == 0)
    g_test_fail_printf ("perf can’t record the kernel here: %s", outcome.err);
  else if (outcome.status != 0)
    g_test_skip ("this user may not record the kernel");
  return outcome.status == 0;
}

gint64
count_samples (const IsoProfile *profile)
{
  gint64 n = 0;

  for (gsize i = 0; i < profile->metrics.len; i++)
    n += profile->metrics.data[i].n_samples;
  return n;
}

guint
count_stacks (const IsoProfile *profile, const char *pattern)
{
  guint n = 0;

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoIds *stacks = &profile->tracks.data[i]->stack;

    for (gsize j = 0; j < stacks->len; j++) {
      g_autofree char *text = stack_text (profile, stacks->data[j]);

      n += g_pattern_match_simple (pattern, text);
    }
  }
  return n;
}
