/* What perf itself makes of a recording. */

#include "native/demangle.h"
#include "support/name-sums.h"
#include "support/perf-recordings.h"
#include "support/profiles.h"

/* A line of `perf script`: an address, a symbol and a module in brackets. */
typedef struct {
  guint64 address;
  char *name;
  char *module;
} PerfFrame;

typedef struct {
  const IsoProfile *profile;
  gsize *n_seen;    /* of each track */
  IsoStackId stack; /* what is left of the sample that is being compared */
  bool unwound;
  bool has_stack;
  bool in_callers;
  bool after_part; /* perf's last frame was split off a function, whose rest may come next */
  gsize n_guessed; /* samples whose callers differ */
} Comparison;

static void
frame_clear (PerfFrame *frame)
{
  g_free (frame->name);
  g_free (frame->module);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PerfFrame, frame_clear)

static PerfFrame
parse_frame (const char *line)
{
  const char *bracket = g_strrstr (line, " (");
  char *rest;
  guint64 address = g_ascii_strtoull (line, &rest, 16);
  g_autofree char *symbol = g_strndup (rest + 1, bracket - rest - 1);

  return (PerfFrame){ address, iso_symbol_function_name (symbol),
                      g_strndup (bracket + 2, strlen (bracket) - 3) };
}

static IsoStackId
skip_inlined (const IsoProfile *profile, IsoStackId stack)
{
  while (stack != 0 && iso_stack_frame (profile, stack)->inlined)
    stack = profile->stacks.parent.data[stack];
  return stack;
}

static const char *
module_at (const IsoProfile *profile, IsoStackId stack)
{
  return iso_module_path (
      profile, profile->functions.data[iso_stack_frame (profile, stack)->function].module);
}

static bool
is_same_frame (const Comparison *comparison, IsoStackId stack, const PerfFrame *expected)
{
  const IsoFrame *frame = iso_stack_frame (comparison->profile, stack);
  const char *name = iso_function_name (comparison->profile, frame->function);
  const char *module = module_at (comparison->profile, stack);

  /* perf leaves some code without names, and chooses differently among a library's aliases. */
  bool may_differ = strstr (module, ".so") != NULL || module[0] == '[' ||
                    g_str_has_suffix (name, "@plt") || g_str_equal (expected->name, "[unknown]") ||
                    g_str_equal (expected->name, "_init");

  /* A sample without a stack has its address as it ran, and a caller its return address, which is
   * one more. Newer perfs give a stack's addresses as they ran too, which is whole pages away. */
  guint64 distance = expected->address - frame->address;
  bool same_place = distance <= 1 || (g_str_equal (module, expected->module) &&
                                      (!comparison->has_stack || distance % 4096 <= 1));

  return g_str_equal (name, expected->name) || (may_differ && same_place);
}

static void
compare_frame (Comparison *comparison, const char *line)
{
  const IsoProfile *profile = comparison->profile;
  g_auto (PerfFrame) expected = parse_frame (line);
  IsoStackId stack = skip_inlined (profile, comparison->stack);
  bool in_module = expected.module[0] != '\0' && !g_str_equal (expected.module, "[unknown]") &&
                   !g_str_has_prefix (expected.module, "/tmp/perf-");

  bool after_part = comparison->after_part;

  comparison->after_part = strstr (line, ".part.") != NULL;
  if (after_part && !is_same_frame (comparison, stack, &expected) && !comparison->after_part)
    return;

  /* Past a frame in no module, or past the outermost, perf's unwinder is guessing. */
  if (comparison->unwound && (!in_module || stack == 0)) {
    comparison->stack = 0;
    return;
  }
  if (!in_module && expected.address == 0)
    return;
  if (in_module && !is_same_frame (comparison, stack, &expected)) {
    if (comparison->unwound && comparison->in_callers) {
      comparison->n_guessed++;
      comparison->stack = 0;
      return;
    }

    g_autofree char *text = stack_text (profile, comparison->stack);

    g_error ("perf has “%s” at the top of %s", line, text);
  }
  comparison->stack = profile->stacks.parent.data[stack];
  comparison->in_callers = true;
}

static void
end_sample (const Comparison *comparison)
{
  g_autofree char *rest = stack_text (comparison->profile, comparison->stack);

  if (!comparison->unwound && comparison->stack != 0)
    g_assert_cmpstr (rest, ==, "[truncated]");
}

/* "TID PERIOD EVENT:", and for a sample without a stack, its one frame. */
static void
begin_sample (Comparison *comparison, const char *line)
{
  const IsoProfile *profile = comparison->profile;
  char *rest;
  gint64 tid = g_ascii_strtoll (line, &rest, 10), weight = g_ascii_strtoll (rest, &rest, 10);
  const char *event = rest + strspn (rest, " "), *colon = strstr (event, ": ");
  g_autofree char *name = g_strndup (event, colon - event);

  IsoTime earliest = G_MAXINT64;
  gsize next = G_MAXSIZE;

  end_sample (comparison);
  /* A thread has a track for each name that it had. */
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (profile->threads.data[track->thread].tid != (tid >= 0 ? tid : ISO_UNKNOWN) ||
        comparison->n_seen[i] == track->stack.len ||
        !g_str_equal (iso_metric_name (profile, track->metric), name))
      continue;
    IsoTime time = track->time.len > 0 ? track->time.data[comparison->n_seen[i]] : 0;

    if (time < earliest) {
      earliest = time;
      next = i;
    }
  }
  if (next == G_MAXSIZE)
    g_error ("only perf has the sample “%s”", line);

  const IsoTrack *track = profile->tracks.data[next];

  g_assert_cmpint (track->weight.data[comparison->n_seen[next]], ==, weight);
  comparison->stack = track->stack.data[comparison->n_seen[next]++];
  comparison->in_callers = comparison->after_part = false;
  comparison->has_stack = strchr (colon, '(') == NULL;
  if (!comparison->has_stack)
    compare_frame (comparison, colon + 1);
}

static bool
has_fact (const IsoProfile *profile, const char *value)
{
  for (gsize i = 0; i < profile->facts.len; i++) {
    if (g_str_equal (iso_profile_string (profile, profile->facts.data[i].value), value))
      return true;
  }
  return false;
}

void
assert_equals_perf_script (const IsoProfile *profile, const char *path)
{
  g_autofree char *text =
      output_of_line ("perf script -i %s --no-inline --no-demangle --max-stack 1000 "
                      "-F tid,period,event,ip,sym,dso",
                      path);
  g_autofree gsize *n_seen = g_new0 (gsize, profile->tracks.len);
  Comparison comparison = { profile, n_seen, .unwound = has_fact (profile, "DWARF") };

  for (char *rest = text, *line; (line = strsep (&rest, "\n")) != NULL;) {
    if (line[0] == '\t')
      compare_frame (&comparison, line);
    else if (line[0] != '\0')
      begin_sample (&comparison, line);
  }
  end_sample (&comparison);
  g_assert_cmpuint (profile->tracks.len, >, 0);

  /* In the little start-up and exit code that has no unwind rules, perf guesses and skips callers.
   */
  g_assert_cmpint (comparison.n_guessed, <=, 2 + profile->metrics.data[0].n_samples / 100);
  for (gsize i = 0; i < profile->tracks.len; i++) {
    if (!(profile->metrics.data[profile->tracks.data[i]->metric].flags & ISO_METRIC_WAITING))
      g_assert_cmpuint (n_seen[i], ==, profile->tracks.data[i]->stack.len);
  }
}

static void
add_sample (NameSums *sums, const char *module_path, const char *name, const char *program,
            gint64 count, gint64 weight)
{
  g_autofree char *module =
      g_path_get_basename (module_path[0] != '\0' ? module_path : "[unknown]");
  g_autofree char *samples = g_strconcat ("samples in ", module, NULL);

  name_sums_add (sums, module, weight);
  name_sums_add (sums, samples, count);
  if (g_str_equal (module, program) && name != NULL)
    name_sums_add (sums, name, weight);
}

void
assert_equals_perf_report (const IsoProfile *profile, const char *path, const char *program)
{
  g_autofree char *text = output_of_line (
      "perf report -i %s -q --stdio --no-children --no-inline --no-demangle -g none "
      "-t '|' -w 20,20,200,4000 -F sample,period,dso,sym",
      path);
  g_autoptr (NameSums) expected = name_sums_new (), actual = name_sums_new ();

  for (char *rest = text, *line; (line = strsep (&rest, "\n")) != NULL;) {
    g_auto (GStrv) fields = g_strsplit (line, "|", 4);

    if (g_strv_length (fields) < 4)
      continue;

    /* The symbol follows a mark such as "[.] ". perf leaves some stubs without a name. */
    g_autofree char *name = iso_symbol_function_name (g_strstrip (fields[3]) + 4);
    bool stub = g_str_has_suffix (name, "@plt") || g_str_has_prefix (name, "0x") ||
                g_str_equal (name, "_init");

    add_sample (expected, g_strstrip (fields[2]), stub ? NULL : name, program,
                g_ascii_strtoll (fields[0], NULL, 10), g_ascii_strtoll (fields[1], NULL, 10));
  }
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    for (gsize j = 0; j < track->stack.len; j++) {
      IsoStackId stack = skip_inlined (profile, track->stack.data[j]);
      const char *name = iso_function_name (profile, iso_stack_frame (profile, stack)->function);
      bool stub = g_str_has_suffix (name, "@plt") || name[0] == '[' ||
                  strstr (name, "+0x") != NULL || g_str_equal (name, "_init");

      add_sample (actual, module_at (profile, stack), stub ? NULL : name, program, 1,
                  track->weight.data[j]);
    }
  }
  assert_name_sums (actual, expected);
}
