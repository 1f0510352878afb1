#include "import/perf/recording.h"
#include "import/script-names.h"
#include "model/quantity.h"

#include <glib/gi18n.h>

/* With fewer, even a function with half of them is uncertain by a tenth of the whole. */
#define ENOUGH_SAMPLES 100

typedef struct {
  IsoPerfFlaw flaw;
  double least_share; /* below which it isn't worth the reader's attention */
  const char *message;
  const char *cure; /* NULL if it depends on the runtime */
} FlawText;

static const FlawText flaw_texts[] = {
  { ISO_PERF_COPY_TOO_SHORT, 0.001,
    N_ ("%s of the cost has stacks that were cut off, because perf copied too little of the stack"),
    N_ ("record with a larger Stack Size, as with “--stack-size 32768” or perf’s “--call-graph "
        "dwarf,32768”; the largest is 65528") },
  { ISO_PERF_CALLERS_INFERRED, 0.001,
    N_ ("%s of the cost has stacks whose outermost callers are inferred from the thread’s other "
        "stacks, because perf copied too little of the stack"),
    N_ ("to measure them, record with a larger Stack Size, as with “--stack-size 32768” or perf’s "
        "“--call-graph dwarf,32768”") },
  { ISO_PERF_COPY_FAILED, 0.05,
    N_ ("%s of the cost has stacks that the kernel couldn’t copy, as when a process starts, or "
        "part of a large local array was never used"),
    N_ ("where that matters, build with “-fno-omit-frame-pointer” and record with "
        "“--frame-pointers” or perf’s “-g”") },
  { ISO_PERF_CHAIN_TOO_LONG, 0.001,
    N_ ("%s of the cost has stacks that were cut off at the kernel’s limit on their depth"),
    N_ ("raise it with “sysctl kernel.perf_event_max_stack=1024”, and record again") },
  { ISO_PERF_BRANCHES_TOO_MANY, 0.001,
    N_ ("%s of the cost has stacks that were cut off, because the processor keeps only the last "
        "calls"),
    N_ ("give perf “--call-graph dwarf”") },
  { ISO_PERF_NOT_UNWOUND, 0.01,
    N_ ("%s of the cost has stacks that were cut off in code that couldn’t be unwound"),
    N_ ("build with “-fasynchronous-unwind-tables”, or with “-fno-omit-frame-pointer” and record "
        "with “--frame-pointers” or perf’s “-g”") },
  { ISO_PERF_ONLY_DEBUG_FILE, 0.001,
    N_ ("%s of the cost has stacks that were cut off in a binary of which only the debug file was "
        "found"),
    N_ ("copy the binary beside the recording, or say where it is with --sysroot or --debug-dir") },
  { ISO_PERF_CALLER_LOST, 0.05,
    N_ ("%s of the cost has stacks that lost callers, in code without frame pointers"),
    N_ ("record without “--frame-pointers”, or give perf “--call-graph dwarf”") },
  { ISO_PERF_NAME_AMBIGUOUS, 0.001,
    N_ ("%s of the cost is at addresses that held several generated functions, and goes to the "
        "last of them"),
    NULL },
  { ISO_PERF_NOT_MAPPED, 0.01,
    N_ ("%s of the cost has no names, because the recording doesn’t say what code was at its "
        "addresses"),
    N_ ("record the program from its start, and at a lower rate with “-F”; if you run perf "
        "yourself, give it “-T -m 16M”") },
};

static void
add_flaws (IsoPerfRecording *recording)
{
  double total = 0;

  for (gsize i = 0; i < ISO_PERF_N_FLAWS; i++)
    total += recording->tally.flawed[i];
  for (gsize i = 0; i < G_N_ELEMENTS (flaw_texts) && total > 0; i++) {
    const FlawText *text = &flaw_texts[i];
    double share = recording->tally.flawed[text->flaw] / total;

    if (share >= text->least_share)
      iso_builder_add_problem (
          recording->builder, share,
          text->cure != NULL ? _ (text->cure) : iso_reused_code_cure (recording->builder->profile),
          _ (text->message), iso_format_share (share).text);
  }
}

static IsoQuantity
format_count (guint64 count)
{
  return iso_format_count ((gint64) count);
}

static void
add_unfinished (IsoPerfRecording *recording)
{
  const IsoPerfHeader *header = &recording->header;
  guint64 n = recording->tally.samples;

  if (header->unfinished && !recording->tally.cut_off)
    iso_builder_add_problem (
        recording->builder, -1, _ ("stop perf with Ctrl+C, and let it finish"),
        ngettext ("perf didn’t finish this recording; showing the %s sample that it wrote",
                  "perf didn’t finish this recording; showing the %s samples that it wrote", n),
        format_count (n).text);
  if (header->lacks_summary)
    iso_builder_add_problem (recording->builder, -1, _ ("copy the file again"),
                             _ ("the recording is cut off or damaged after its samples, where it "
                                "names its events and binaries"));
  if (header->lacks_parts)
    iso_builder_add_problem (recording->builder, -1, _ ("open the whole folder that perf wrote"),
                             _ ("the samples are in files called data.0, data.1 and so on, which "
                                "aren’t beside this one"));
}

static void
add_losses (IsoPerfRecording *recording)
{
  const IsoPerfTally *tally = &recording->tally;

  /* perf's closing count of lost samples includes what the kernel reported on the way. */
  guint64 lost = MAX (tally->lost_records, tally->lost_samples);
  double lost_share = iso_share ((IsoCost) lost, (IsoCost) (lost + tally->samples));

  recording->builder->profile->runs.data[0].lost_share = lost_share < 1 ? lost_share : 0;
  if (lost > 0)
    iso_builder_add_problem (recording->builder, lost_share,
                             _ ("record at a lower rate with “-F”; if you run perf yourself, a "
                                "larger buffer such as “-m 16M” helps too"),
                             ngettext ("%s sample was lost while recording, %s of all",
                                       "%s samples were lost while recording, %s of all", lost),
                             format_count (lost).text, iso_format_share (lost_share).text);
  if (tally->unreadable_samples > 0)
    iso_builder_add_problem (
        recording->builder,
        iso_share ((IsoCost) tally->unreadable_samples, (IsoCost) tally->samples),
        _ ("copy the file again, or record again"),
        ngettext ("%s sample is damaged, and is left out",
                  "%s samples are damaged, and are left out", tally->unreadable_samples),
        format_count (tally->unreadable_samples).text);
  if (tally->throttlings > 0)
    iso_builder_add_problem (
        recording->builder, 0, _ ("record at a lower rate with “-F”"),
        ngettext (
            "the kernel paused sampling %s time because it was too frequent, so totals are too low",
            "the kernel paused sampling %s times because it was too frequent, so totals are too "
            "low",
            tally->throttlings),
        format_count (tally->throttlings).text);
  if (tally->maps_incomplete)
    iso_builder_add_problem (
        recording->builder, 0,
        _ ("record the program from its start, or run perf yourself with a larger "
           "“--proc-map-timeout”"),
        _ ("perf gave up listing the code of a process, so some of it has no names"));
}

static void
add_skipped (IsoPerfRecording *recording)
{
  const IsoPerfTally *tally = &recording->tally;

  if (tally->collector_cut_off)
    iso_builder_add_problem (recording->builder, -1,
                             _ ("run it without a network namespace of its own"),
                             _ ("a process in a sandbox couldn’t reach Isotherm, so its regions "
                                "and parallel loops are missing or apart from its samples"));
  if (tally->unknown_records > 0)
    iso_builder_add_problem (recording->builder, 0, NULL,
                             ngettext ("%s record of an unknown type was skipped",
                                       "%s records of unknown types were skipped",
                                       tally->unknown_records),
                             format_count (tally->unknown_records).text);
  if (tally->hardware_trace_bytes > 0)
    iso_builder_add_problem (
        recording->builder, -1, _ ("turn it into samples with “perf inject --itrace”"),
        _ ("%s of hardware trace, such as Intel PT, was skipped"),
        iso_format_value (ISO_UNIT_BYTES, (double) tally->hardware_trace_bytes).text);
}

static void
add_scarcity (IsoPerfRecording *recording)
{
  const IsoProfile *profile = recording->builder->profile;
  bool exact = true;
  guint64 n = 0;

  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    if (track->metric != profile->default_metric)
      continue;
    n += track->weight.len;

    /* An event that is recorded each time it happens isn't an estimate. */
    for (gsize j = 0; j < track->weight.len && n < ENOUGH_SAMPLES; j++)
      exact &= track->weight.data[j] == 1;
  }
  if (n == 0)
    iso_builder_add_problem (recording->builder, -1,
                             recording->attachment != NULL && recording->attachment->from != 0
                                 ? _ ("the process was idle or stuck: record it while it works")
                                 : _ ("let the program run longer, or record more often with “-F”"),
                             _ ("the recording has no samples"));
  else if (n < ENOUGH_SAMPLES && !exact)
    iso_builder_add_problem (recording->builder, 1,
                             _ ("let the program run longer, or record more often with “-F”"),
                             ngettext ("there is only %s sample, so shares are rough",
                                       "there are only %s samples, so shares are rough", n),
                             format_count (n).text);
}

void
iso_perf_add_problems (IsoPerfRecording *recording)
{
  add_unfinished (recording);
  add_losses (recording);
  add_skipped (recording);
  add_scarcity (recording);
  add_flaws (recording);
  iso_perf_add_module_problems (recording);
  iso_report_unnamed_python (recording->builder);
}
