/* The costs of lines, on profiles small enough to work out by hand. */

#include "model/runs.h"
#include "query/source/annotation.h"
#include "query/source/hot-lines.h"
#include "support/lined-profiles.h"
#include "support/profiles.h"
#include "support/programs.h"

static void
append_total (GString *text, const IsoFigures *figures)
{
  g_string_append_printf (text, "%" G_GINT64_FORMAT, figures->total);
  if (figures->total_max != figures->total)
    g_string_append_printf (text, "..%" G_GINT64_FORMAT, figures->total_max);
}

/* "a.c: 3=SELF/TOTAL>CALLEE:COST", with neighbours in brackets. */
static char *
describe (const IsoAnalysis *analysis, const char *function)
{
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (analysis->profile, NULL);
  g_autoptr (IsoAnnotation) annotation =
      iso_annotation_new (analysis, function_named (analysis->profile, function), finder);
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < annotation->sheets.len; i++) {
    const IsoSheet *sheet = &annotation->sheets.data[i];

    g_string_append_printf (text, "%s%s:", i > 0 ? " " : "",
                            iso_file_path (analysis->profile, sheet->file));
    for (const IsoSheetLine *line = sheet->lines.data; line < sheet->lines.data + sheet->lines.len;
         line++) {
      g_string_append_printf (text, " %s%u=%" G_GINT64_FORMAT "/", line->neighbour ? "[" : "",
                              line->number, line->place->figures.self);
      append_total (text, &line->place->figures);
      for (gsize n = 0; !line->neighbour && n < line->place->calls.len; n++) {
        const IsoPlaceCall *call = &line->place->calls.data[n];

        g_string_append_printf (text, ">%s%s:", call->inlined ? "~" : "",
                                iso_function_name (analysis->profile, call->callee));
        append_total (text, &call->figures);
      }
      g_string_append (text, line->neighbour ? "]" : "");
    }
  }
  return g_string_free (text, FALSE);
}

static void
check_lines (const char *stacks, IsoEvidence evidence, const char *function, const char *expected)
{
  g_autoptr (IsoProfile) profile = profile_with_lines (stacks, evidence);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autofree char *actual = describe (analysis, function);

  g_assert_cmpstr (actual, ==, expected);
}

static void
test_line_lists_its_callees (void)
{
  const char *stacks = "f:1 5\nf:2 1\nf:2;libcos@m.c:7 10\nf:2;libsin@m.c:9 30\n";
  const char *expected = "a.c: 1=5/5 2=1/41>libsin:30>libcos:10";

  check_lines (stacks, ISO_EVIDENCE_SAMPLES, "f", expected);
  check_lines (stacks, ISO_EVIDENCE_ARCS, "f", expected);
}

static void
test_recursion_counts_a_line_once (void)
{
  const char *stacks = "f:2 1\nf:2;f:2;f:2;f:1 10\nf:1 100\n";

  check_lines (stacks, ISO_EVIDENCE_SAMPLES, "f", "a.c: 1=110/110 2=1/11>f:10");

  /* The arc carries its cost three times, so it gives only a bound. */
  check_lines (stacks, ISO_EVIDENCE_ARCS, "f", "a.c: 1=110/110 2=1/1..31>f:0..30");
}

static void
test_inlined_function_sums_its_copies (void)
{
  const char *stacks = "f:1;~dot@v.h:8 10\ng:5;~dot@v.h:8 20\ng:6;~dot@v.h:9 3\n";

  check_lines (stacks, ISO_EVIDENCE_SAMPLES, "dot", "v.h: 8=30/30 9=3/3");
  check_lines (stacks, ISO_EVIDENCE_SAMPLES, "g", "a.c: [1=0/10] 5=0/20>~dot:20 6=0/3>~dot:3");
}

static void
test_function_shows_all_its_files (void)
{
  check_lines ("f:1 1\nf@small.h:4 5\nf@big.h:2 50\nf@:0 70\n", ISO_EVIDENCE_ARCS, "f",
               "a.c: 1=1/1 big.h: 2=50/50 small.h: 4=5/5 : 0=70/70");
}

static void
test_shared_line_shows_only_the_function (void)
{
  check_lines ("f:3 10\ng:3 20\ng:4 1\nh:4 2\n", ISO_EVIDENCE_SAMPLES, "f", "a.c: 3=10/10 [4=3/3]");
}

static void
test_hidden_inlines_go_to_the_calling_line (void)
{
  g_autoptr (IsoProfile) profile =
      profile_with_lines ("f:1;~dot@v.h:8 10\nf:1;~dot@v.h:9;g@b.c:1 4\n", ISO_EVIDENCE_SAMPLES);
  g_autoptr (IsoSelection) selection = iso_selection_new (profile);

  iso_selection_set_transform (selection, (IsoTransform){ ISO_TRANSFORM_HIDE_INLINED }, true);

  g_autoptr (IsoAnalysis) analysis = iso_analysis_new (profile, selection, NULL);
  g_autofree char *outer = describe (analysis, "f");
  g_autofree char *inner = describe (analysis, "dot");

  g_assert_cmpstr (outer, ==, "a.c: 1=10/14>g:4");
  g_assert_cmpstr (inner, ==, "");
}

static void
test_call_site_is_found (void)
{
  g_autoptr (IsoProfile) profile =
      profile_with_lines ("f:1 90\nf:2;g:9 5\nf:3;g:9 7\n", ISO_EVIDENCE_SAMPLES);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (analysis->profile, NULL);
  g_autoptr (IsoAnnotation) annotation =
      iso_annotation_new (analysis, function_named (profile, "f"), finder);
  IsoFileId file = 0;

  g_assert_cmpuint (iso_annotation_hottest_line (annotation, 0, &file), ==, 1);
  g_assert_cmpuint (iso_annotation_hottest_line (annotation, function_named (profile, "g"), &file),
                    ==, 3);
  g_assert_cmpstr (iso_file_path (profile, file), ==, "a.c");
}

static void
test_jumps_are_summed_by_line (void)
{
  g_autoptr (IsoProfile) profile = profile_from_text ("events: Ir\npositions: instr line\n"
                                                      "fl=a.c\nfn=f\n"
                                                      "0x10 5 9\njcnd=3/9 0x30 8\n0x10 5\n"
                                                      "0x14 5 6\njcnd=1/6 0x30 8\n0x14 5\n"
                                                      "0x18 5 5\njump=5 0x30 8\n0x18 5\n"
                                                      "0x30 8 9\n");
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (analysis->profile, NULL);
  g_autoptr (IsoAnnotation) annotation =
      iso_annotation_new (analysis, function_named (profile, "f"), finder);
  const IsoPlace *place = annotation->sheets.data[0].lines.data[0].place;

  g_assert_cmpuint (place->jumps.len, ==, 2); /* the one that is always taken stays apart */
  g_assert_cmpint (place->jumps.data[0].taken, ==, 4);
  g_assert_cmpint (place->jumps.data[0].executed, ==, 15);
  g_assert_cmpuint (profile->frames.data[place->jumps.data[0].to].line, ==, 8);
}

static void
check_hot_lines (const char *stacks, IsoEvidence evidence, const char *expected)
{
  g_autoptr (IsoProfile) profile = profile_with_lines (stacks, evidence);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoHotLines) hot = iso_hot_lines_new (analysis, 10, finder, NULL);
  g_autoptr (GString) actual = g_string_new (NULL);

  for (const IsoHotLine *line = hot->lines.data; line < hot->lines.data + hot->lines.len; line++)
    g_string_append_printf (actual, "%s:%u=%" G_GINT64_FORMAT " ",
                            iso_function_name (profile, line->function), line->line, line->cost);
  g_assert_cmpstr (g_strchomp (actual->str), ==, expected);
}

static void
test_regions_are_counted_per_run (void)
{
  g_autoptr (IsoProfile) run =
      profile_from_text ("[{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"pid\":1,\"tid\":1,\"name\":\"f\"},"
                         "{\"ph\":\"X\",\"ts\":1,\"dur\":2,\"pid\":1,\"tid\":1,\"name\":\"g\"}]");
  IsoBuilder *builder = iso_builder_new ();

  iso_builder_add_runs (builder, (IsoRunPart[]){ { run, 0 }, { run, 1 }, { run, 2 } }, 3);

  g_autoptr (IsoProfile) profile = finish_profile (builder);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);
  g_autoptr (IsoAnnotation) annotation =
      iso_annotation_new (analysis, function_named (profile, "f"), finder);
  const IsoPlace *place = annotation->sheets.data[0].lines.data[0].place;

  g_assert_cmpint (place->figures.calls, ==, 3);
  g_assert_cmpint (place->calls.data[0].figures.calls, ==, 3);
}

static void
test_library_time_goes_to_the_own_line (void)
{
  const char *stacks = "main:1;libfor@p.c:1;work:5;libsin@m.c:1 60\n"
                       "main:1;libfor@p.c:1;work:6 20\n"
                       "main:1;libfor@p.c:2 3\n";

  check_hot_lines (stacks, ISO_EVIDENCE_SAMPLES, "work:5=60 work:6=20 main:1=3");
  check_hot_lines (stacks, ISO_EVIDENCE_ARCS, "work:5=60 work:6=20 main:1=3");
}

static void
test_system_headers_are_not_own (void)
{
  check_hot_lines ("f:4;~min@/usr/include/min.h:2 50\nf:5 10\n", ISO_EVIDENCE_SAMPLES,
                   "f:4=50 f:5=10");

  /* Arcs without addresses don't tell which line the header's code came from. */
  check_hot_lines ("f:4 1\nf@/usr/include/min.h:2 50\ng:9 10\n", ISO_EVIDENCE_ARCS,
                   "f:0=50 g:9=10 f:4=1");
}

static void
test_lambda_inside_a_template_is_own (void)
{
  check_hot_lines ("main:1 1\nrun@/usr/include/thread:5 2\nrun:8;libsin@m.c:1 90\n",
                   ISO_EVIDENCE_ARCS, "run:8=90 run:0=2 main:1=1");
}

static void
test_instances_share_a_hot_line (void)
{
  check_hot_lines ("small:3 20\nlarge:3 30\nother:8 40\n", ISO_EVIDENCE_SAMPLES,
                   "large:3=50 other:8=40");
}

static void
test_without_own_code_the_heaviest_function_opens (void)
{
  g_autoptr (IsoProfile) profile =
      profile_with_lines ("liba:1;libb:2 9\nliba:1 3\n", ISO_EVIDENCE_SAMPLES);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, NULL);
  g_autoptr (IsoSourceFinder) finder = iso_source_finder_new (profile, NULL);

  g_assert_cmpuint (iso_hottest_line (analysis, finder).function, ==,
                    function_named (profile, "libb"));
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/annotation/callees", test_line_lists_its_callees);
  g_test_add_func ("/annotation/recursion", test_recursion_counts_a_line_once);
  g_test_add_func ("/annotation/inlined", test_inlined_function_sums_its_copies);
  g_test_add_func ("/annotation/files", test_function_shows_all_its_files);
  g_test_add_func ("/annotation/shared-line", test_shared_line_shows_only_the_function);
  g_test_add_func ("/annotation/hidden-inlines", test_hidden_inlines_go_to_the_calling_line);
  g_test_add_func ("/annotation/call-site", test_call_site_is_found);
  g_test_add_func ("/annotation/jumps", test_jumps_are_summed_by_line);
  g_test_add_func ("/annotation/runs", test_regions_are_counted_per_run);
  g_test_add_func ("/hot-lines/library", test_library_time_goes_to_the_own_line);
  g_test_add_func ("/hot-lines/headers", test_system_headers_are_not_own);
  g_test_add_func ("/hot-lines/lambda", test_lambda_inside_a_template_is_own);
  g_test_add_func ("/hot-lines/instances", test_instances_share_a_hot_line);
  g_test_add_func ("/hot-lines/no-own-code", test_without_own_code_the_heaviest_function_opens);
  return g_test_run ();
}
