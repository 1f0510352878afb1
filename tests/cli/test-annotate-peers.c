/* The costs of lines against callgrind_annotate's, cg_annotate's and perf's, on real builds. */

#include "base/text.h"
#include "support/annotations.h"
#include "support/hot-program.h"

#define N_LINES 40

typedef struct {
  const char *compiler;
  const char *optimisation;
} Build;

/* For each line of hot.c. */
typedef struct {
  gint64 self[N_LINES];
  gint64 in_callees[N_LINES];
  gint64 calls[N_LINES];
} Costs;

static void
build (const Build *how, const char *more_flags)
{
  g_autofree char *flags = g_strjoin (" ", how->optimisation, more_flags, NULL);

  enter_new_folder ();
  write_hot_program ("");
  build_hot_program (how->compiler, flags);
}

static void
add_lines (Costs *costs, json_object *annotation, const char *self)
{
  for (int n = 1; n < N_LINES; n++) {
    json_object *line = annotated_line (annotation, "hot.c", n);

    if (line == NULL)
      continue;

    g_autofree char *mark = g_strdup_printf ("@%d ", n);

    assert_contains (text_at (line, "/text"), mark);
    costs->self[n] += number_at (line, self);
    FOR_EACH_AT (callee, line, "/callees")
    {
      if (json_object_get_boolean (json_at (callee, "/inlined")))
        continue;
      costs->in_callees[n] += number_at (callee, "/total");
      costs->calls[n] += number_at (callee, "/calls");
    }
  }
}

static Costs
our_costs (const char *recording, const char *self)
{
  static const char *const functions[] = { "main", "wave", "fib", "scale" };
  Costs costs = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++) {
    g_auto (Outcome) outcome =
        run (CLI, "annotate", recording, "--function", functions[i], "--format", "json");

    /* Valgrind knows no inlined functions. */
    if (outcome.status != 0 && g_str_equal (functions[i], "scale"))
      continue;

    g_autoptr (json_object) annotation = parse_json (outcome.out);

    add_lines (&costs, annotation, self);
  }
  return costs;
}

static gint64
number_with_commas (const char *text)
{
  gint64 number = 0;

  for (text += strspn (text, " ("); g_ascii_isdigit (*text) || *text == ','; text++)
    number = *text == ',' ? number : number * 10 + (*text - '0');
  return number;
}

/* A line is "COST  text", and each of its calls "COST  => file:callee (COUNTx)". */
static Costs
parse_valgrind_listing (const char *listing)
{
  g_auto (GStrv) rows = g_strsplit (listing, "\n", -1);
  Costs costs = { 0 };
  gint64 line = 0;

  for (char **row = rows; *row != NULL; row++) {
    const char *mark = strstr (*row, "/* @");

    if (mark != NULL) {
      line = number_with_commas (mark + strlen ("/* @"));
      costs.self[line] = number_with_commas (*row);
    } else if (g_str_has_prefix (*row, "--")) {
      line = 0;
    } else if (line != 0 && strstr (*row, "=> ") != NULL) {
      costs.in_callees[line] += number_with_commas (*row);
      costs.calls[line] += number_with_commas (strrchr (*row, '('));
    }
  }
  return costs;
}

static void
test_callgrind (gconstpointer how)
{
  /* Valgrind 3.19 can't read clang's DWARF 5. */
  build (how, "-gdwarf-4");
  record_hot_program ();

  /* callgrind_annotate loses the calls of files under its working folder. */
  g_autofree char *path = g_canonicalize_filename ("hot.callgrind", NULL);
  g_autofree char *listing = output_of ("env", "--chdir=/usr", "callgrind_annotate", "--auto=yes",
                                        "--threshold=100", "--show-percs=no", path);
  Costs theirs = parse_valgrind_listing (listing);
  Costs ours = our_costs ("hot.callgrind", "/self");

  /* gcc works out the first of the 4,000 itself. */
  g_assert_cmpint (theirs.calls[HOT_LINE], >=, 3999);
  for (int line = 1; line < N_LINES; line++) {
    g_assert_cmpint (ours.self[line], ==, theirs.self[line]);

    /* It keeps each level of a recursion apart, as a function of its own. */
    if (line == RECURSIVE_LINE)
      continue;
    g_assert_cmpint (ours.calls[line], ==, theirs.calls[line]);
    g_assert_cmpint (ours.in_callees[line], ==, theirs.in_callees[line]);
  }

  g_autoptr (json_object) opened = annotate ("hot.callgrind");

  g_assert_cmpstr (text_at (opened, "/function"), ==, "wave");
  g_assert_cmpint (number_at (opened, "/hottest/line"), ==, HOT_LINE);
}

static void
test_cachegrind (void)
{
  build (&(Build){ "gcc", "-O2" }, "-g");
  must_run ("valgrind", "--tool=cachegrind", "--cachegrind-out-file=out", "./hot", "4000");

  g_autofree char *listing = output_of ("cg_annotate", "--show=Ir", "--show-percs=no", "out");
  Costs theirs = parse_valgrind_listing (listing);
  Costs ours = our_costs ("out", "/self");

  g_assert_cmpint (theirs.self[HOT_LINE], >=, 4000);
  g_assert_cmpmem (ours.self, sizeof ours.self, theirs.self, sizeof theirs.self);
}

/* A row is "PERCENT SAMPLES hot.c:LINE". */
static Costs
parse_perf_report (const char *report)
{
  g_auto (GStrv) rows = g_strsplit (report, "\n", -1);
  Costs costs = { 0 };

  for (char **row = rows; *row != NULL; row++) {
    const char *place = strstr (*row, " hot.c:");

    if (place != NULL && **row != '#')
      costs.self[number_with_commas (place + strlen (" hot.c:"))] +=
          number_with_commas (strchr (*row, '%') + 1);
  }
  return costs;
}

static void
test_perf (gconstpointer how)
{
  if (!can_record_with_perf ())
    return;

  /* The addr2line behind perf 6.1 misreads file numbers in clang's DWARF 5. */
  build (how, g_str_equal (((const Build *) how)->compiler, "clang") ? "-gdwarf-4" : "-g");
  must_run ("perf", "record", "--user-callchains", "-o", "perf.data", "--no-buildid-cache", "-e",
            "cpu-clock:u", "-F", "5000", "--call-graph", "dwarf,1024", "./hot", "4000000");

  g_autofree char *report = output_of (
      "perf", "report", "-i", "perf.data", "--stdio", "--no-children", "--show-nr-samples",
      "--no-inline", "--call-graph", "none", "--dsos", "hot", "--sort", "srcline");
  Costs theirs = parse_perf_report (report);
  Costs ours = our_costs ("perf.data", "/self_samples");
  gint64 samples = 0;

  for (int line = 1; line < N_LINES; line++) {
    g_assert_cmpint (ours.self[line], ==, theirs.self[line]);
    samples += theirs.self[line];
  }
  g_assert_cmpint (samples, >, 0);
}

int
main (int argc, char **argv)
{
  static const Build builds[] = {
    { "gcc", "-O0" }, { "gcc", "-O2" }, { "clang", "-O0" }, { "clang", "-O2" }
  };

  test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (builds); i++) {
    g_autofree char *name = g_strconcat (builds[i].compiler, builds[i].optimisation, NULL);
    g_autofree char *callgrind = g_strconcat ("/annotate/callgrind/", name, NULL);
    g_autofree char *perf = g_strconcat ("/annotate/perf/", name, NULL);

    g_test_add_data_func (callgrind, &builds[i], test_callgrind);
    g_test_add_data_func (perf, &builds[i], test_perf);
  }
  g_test_add_func ("/annotate/cachegrind", test_cachegrind);
  return g_test_run ();
}
