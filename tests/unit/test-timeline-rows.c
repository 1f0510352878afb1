/* What the timeline says beside its rows. */

#include "draw/timeline/describe.h"
#include "support/profiles.h"
#include "support/programs.h"

static const IsoFontSize font = { 16, 7 };

/* A process with two threads, and then one with a single thread. */
static const char samples[] = "f 1/1 1.0: 1000 cpu-clock:\n\t1 a (/f)\n\n"
                              "w 1/2 1.1: 1000 cpu-clock:\n\t1 a (/f)\n\n"
                              "g 3/3 1.2: 1000 cpu-clock:\n\t1 a (/g)\n\n"
                              "g 3/3 1.3: 1 page-faults:\n\t1 a (/g)\n\n";

typedef struct {
  guint n_headings;
  const char *busy_title;
} Margin;

static Margin
margin_by (const char *metric)
{
  g_autoptr (IsoProfile) profile = profile_from_text (samples);
  g_autoptr (IsoAnalysis) analysis = analyse (profile, metric);
  g_autoptr (IsoTimeline) timeline = iso_timeline_new (analysis, 0, NULL, NULL);
  g_autofree bool *open = iso_bands_choose_open (timeline);
  IsoBands *bands = iso_bands_new (timeline, analysis->selection, open, font);
  Margin margin = { 0, iso_busy_title (bands) };

  for (gsize i = 0; i < bands->bands.len; i++)
    margin.n_headings += bands->bands.data[i].key.kind == ISO_BAND_PROCESS;
  iso_bands_free (bands);
  return margin;
}

static void
test_no_thread_is_under_another_process (void)
{
  g_assert_cmpuint (margin_by ("cpu-clock").n_headings, ==, 2);
  g_assert_cmpuint (margin_by ("page-faults").n_headings, ==, 0);
}

static void
test_page_faults_do_not_say_how_busy_a_thread_was (void)
{
  g_assert_cmpstr (margin_by ("cpu-clock").busy_title, ==, "Busy");
  g_assert_cmpstr (margin_by ("page-faults").busy_title, ==, "");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/timeline-rows/no-thread-is-under-another-process",
                   test_no_thread_is_under_another_process);
  g_test_add_func ("/timeline-rows/page-faults-do-not-say-how-busy-a-thread-was",
                   test_page_faults_do_not_say_how_busy_a_thread_was);
  return g_test_run ();
}
