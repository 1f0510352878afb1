#include "draw/timeline/describe.h"

#include <glib/gi18n.h>
#include <math.h>

#include "draw/timeline/states.h"
#include "draw/timeline/wait-card.h"
#include "query/names/names.h"
#include "query/names/process-label.h"

static const IsoProfile *
profile_of (const IsoBands *bands)
{
  return bands->timeline->analysis->profile;
}

static const IsoCounter *
counter_of (const IsoBands *bands, IsoBandKey key)
{
  const IsoProcessLine *process = &bands->timeline->processes.data[key.process];

  return &profile_of (bands)->counters.data[process->counters.data[key.line].counter];
}

static const char *
arguments_of (const IsoProfile *profile, const IsoProcessLine *line)
{
  return iso_profile_string (
      profile, line->process != 0 ? profile->processes.data[line->process - 1].arguments : 0);
}

/* It then stands for its process. */
static bool
is_only_thread (const IsoBands *bands, IsoBandKey key)
{
  const IsoProcessLine *process = &bands->timeline->processes.data[key.process];
  const IsoThread *thread =
      &profile_of (bands)->threads.data[iso_bands_thread (bands, key)->thread];

  return process->depth > 0 && process->threads.len == 1 && process->threads.data[0] == key.line &&
         thread->tid == process->pid && thread->name == process->name;
}

static void
add_command (IsoCard *card, const IsoBands *bands, IsoBandKey key)
{
  const char *arguments =
      arguments_of (profile_of (bands), &bands->timeline->processes.data[key.process]);

  if (*arguments != '\0')
    card->place = g_strdup (arguments);
}

static IsoCaption
process_title (const IsoProfile *profile, const IsoProcessLine *process)
{
  g_autofree char *name = iso_process_label (
      process->name != 0 ? iso_profile_string (profile, process->name) : _ ("Process"),
      arguments_of (profile, process));

  if (process->pid == ISO_UNKNOWN)
    return iso_caption_printf ("%s", name);
  return iso_caption_printf ("%s (%" G_GINT64_FORMAT ")", name, process->pid);
}

static IsoCaption
processor_title (const IsoProfile *profile, const IsoProcessorLine *line)
{
  IsoCaption title = iso_caption_printf (_ ("Processor %u"), line->number);
  g_autofree char *run = iso_run_title (profile, line->run);

  return line->run > 0 ? iso_caption_printf ("%s, %s", title.text, run) : title;
}

IsoCaption
iso_band_title (const IsoBands *bands, IsoBandKey key)
{
  const IsoProfile *profile = profile_of (bands);
  g_autofree char *thread = NULL;
  const char *title = "";

  switch (key.kind) {
  case ISO_BAND_PROCESSORS:
    return iso_caption_printf ("%s (%zu)", _ ("Processors"), bands->timeline->processors.len);
  case ISO_BAND_PROCESSOR:
    return processor_title (profile, &bands->timeline->processors.data[key.line]);
  case ISO_BAND_PROCESS:
    return process_title (profile, &bands->timeline->processes.data[key.process]);
  case ISO_BAND_COUNTER:
    title = iso_profile_string (profile, counter_of (bands, key)->name);
    break;
  case ISO_BAND_THREAD:
    if (is_only_thread (bands, key))
      return process_title (profile, &bands->timeline->processes.data[key.process]);
    title = thread = iso_thread_title (profile, iso_bands_thread (bands, key)->thread);
    break;
  case ISO_BAND_WAITS:
    title = _ ("Waits");
    break;
  case ISO_BAND_MARKS:
    title = _ ("Marks");
    break;
  case ISO_BAND_LANE:
    title = iso_profile_string (profile, profile->lanes.data[key.lane]->name);
    break;
  default:
    break;
  }
  return iso_caption_printf ("%s", title);
}

static bool
tells_of_time (const IsoBands *bands)
{
  return bands->timeline->analysis->metric->flags & ISO_METRIC_BUSY_TIME;
}

const char *
iso_busy_title (const IsoBands *bands)
{
  bool waiting = bands->timeline->analysis->metric->flags & ISO_METRIC_WAITING;

  if (!tells_of_time (bands))
    return "";
  if (bands->from > 0 || bands->to < iso_side_duration (bands->timeline->analysis))
    return waiting ? _ ("Waiting in range") : _ ("Busy in range");
  return waiting ? _ ("Waiting") : _ ("Busy");
}

IsoCaption
iso_caption_busy (const IsoBands *bands, const IsoThreadLine *line)
{
  IsoValue share = iso_value (
      iso_timeline_busy_share (bands->timeline, line, bands->from, bands->to), ISO_UNIT_SHARE);

  if (!tells_of_time (bands))
    return (IsoCaption){ 0 };
  share.flags = line->samples.period != 0 ? ISO_VALUE_ESTIMATED : 0;
  return iso_caption_printf ("%s", iso_value_text (share).text);
}

IsoCaption
iso_item_count (const IsoItem *item)
{
  IsoQuantity count = iso_format_count (item->count);

  if (item->band.kind == ISO_BAND_MARKS)
    return iso_caption_printf (ngettext ("%s mark", "%s marks", item->count), count.text);
  if (item->band.kind == ISO_BAND_WAITS)
    return iso_caption_printf (ngettext ("%s wait", "%s waits", item->count), count.text);
  return iso_caption_printf (ngettext ("%s span", "%s spans", item->count), count.text);
}

const IsoMark *
iso_item_mark (const IsoBands *bands, const IsoItem *item)
{
  return &profile_of (bands)
              ->marks.data[iso_bands_thread (bands, item->band)->first_mark + item->index];
}

/* A flame chart's box is made of samples, and a hatched span never ended. */
IsoCaption
iso_item_duration (const IsoItem *item)
{
  IsoValue length = iso_value_time (item->end - item->start);

  if (item->band.kind == ISO_BAND_CHART || item->band.kind == ISO_BAND_PROCESSOR)
    length.flags = ISO_VALUE_ESTIMATED;
  else if (item->box.flags & ISO_BOX_HATCHED)
    length.high = INFINITY;
  return iso_caption_printf ("%s", iso_value_text (length).text);
}

static void
add_times (IsoCard *card, const IsoItem *item)
{
  iso_card_add (card, _ ("Duration"), iso_item_duration (item).text);
  /* Translators: a noun, before the time at which something began. */
  iso_card_add (card, _ ("Start"),
                iso_caption_moment (item->start, (item->end - item->start) / 10.0).text);
}

static void
add_arguments (IsoCard *card, const IsoProfile *profile, IsoStringId arguments)
{
  if (arguments != 0)
    iso_card_add (card, _ ("Arguments"), iso_profile_string (profile, arguments));
}

static IsoCard *
describe_span (const IsoProfile *profile, const IsoItem *item)
{
  static const char *const accelerators[ISO_N_OFFLOADS] = { "IPP", "OpenCL", "OpenVX" };
  IsoSpan span = iso_span_get (profile, iso_item_span (item));
  IsoCard *card = iso_card_new_for_function (profile, span.function);

  add_times (card, item);
  iso_card_add (card, _ ("Self"),
                iso_format_time (iso_span_self_time (profile, iso_item_span (item))).text);
  for (IsoOffload offload = 0; offload < ISO_N_OFFLOADS; offload++) {
    if (span.detail->offloaded[offload] > 0)
      iso_card_add (card, accelerators[offload],
                    iso_format_time (span.detail->offloaded[offload]).text);
  }
  if (span.detail->skipped > 0)
    iso_card_add (card, _ ("Spans not recorded"), iso_format_count (span.detail->skipped).text);
  add_arguments (card, profile, span.detail->arguments);
  if (span.detail->unfinished)
    card->note = _ ("It had not ended when the recording did");
  else if (profile->lanes.data[item->band.lane]->metric == ISO_NO_METRIC)
    card->note = _ ("It doesn’t count in any total");
  return card;
}

/* As a share, because amounts are means where there are several runs, and a thread is in one. */
static void
add_cost (IsoCard *card, const IsoBands *bands, IsoCost cost)
{
  iso_card_add (card, _ ("Share of the whole run’s cost"),
                iso_format_share (iso_share (cost, bands->timeline->analysis->metric->total)).text);
}

static void
add_sample (IsoCard *card, const IsoBands *bands, const IsoStrand *samples, const IsoItem *item)
{
  const IsoCallTree *tree = bands->timeline->analysis->tree;
  IsoFunctionId function =
      tree->function[tree->node_of_stack[samples->track->stack.data[item->index]]];
  g_autofree char *name =
      iso_name_shorten (iso_function_name (profile_of (bands), function), ISO_NAME_NO_TEMPLATES);

  iso_card_add (card, _ ("Sampled at"),
                iso_caption_moment (samples->track->time.data[item->index], 1e5).text);
  /* Translators: before the function that a thread was in. */
  iso_card_add (card, _ ("In"), name);
}

static IsoCard *
describe_wait (const IsoBands *bands, const IsoItem *item)
{
  const IsoThreadLine *line = iso_bands_thread (bands, item->band);
  IsoDoing doing = line->waits.doing.data[item->index];
  IsoCard *card = iso_card_new (item->box.function != 0
                                    ? iso_function_name (profile_of (bands), item->box.function)
                                    : iso_doing_title (doing));

  iso_card_add_wait (card, bands, line, item->index);
  add_times (card, item);
  card->note = iso_wait_note (bands, doing);
  return card;
}

static IsoCard *
describe_turn (const IsoBands *bands, const IsoItem *item)
{
  const IsoProcessorLine *line = &bands->timeline->processors.data[item->band.line];
  g_autofree char *thread = iso_thread_title (profile_of (bands), line->thread.data[item->index]);
  IsoCard *card = iso_card_new (iso_band_title (bands, item->band).text);

  if (item->count == 0)
    return card;
  iso_card_add (card, _ ("Used by"), thread);
  if (!item->thinned)
    add_times (card, item);
  card->note = item->thinned
                   ? _ ("Only some samples are drawn here; zoom in to see how long it ran")
                   : _ ("Pieced together from samples");
  return card;
}

static IsoCard *
describe_thread (const IsoBands *bands, const IsoItem *item)
{
  const IsoThreadLine *line = iso_bands_thread (bands, item->band);
  IsoCard *card = iso_card_new (iso_band_title (bands, item->band).text);

  if (item->start == ISO_UNKNOWN)
    add_command (card, bands, item->band);
  if (line->ledgers.len > 0 && tells_of_time (bands))
    iso_card_add (card, iso_busy_title (bands), iso_caption_busy (bands, line).text);
  if (line->ledgers.len > 0)
    add_cost (card, bands, line->cost);
  if (item->start != ISO_UNKNOWN)
    iso_card_add_state (card, bands, line, item->start);
  if (line->samples.track != NULL && item->count > 0)
    add_sample (card, bands, &line->samples, item);
  return card;
}

static IsoCard *
describe_process (const IsoBands *bands, const IsoItem *item)
{
  const IsoProcessLine *process = &bands->timeline->processes.data[item->band.process];
  IsoCard *card = iso_card_new (iso_band_title (bands, item->band).text);

  add_command (card, bands, item->band);
  add_cost (card, bands, process->cost);
  iso_card_add (card, _ ("Threads"), iso_format_count (process->threads.len).text);
  return card;
}

static IsoCard *
describe_counter (const IsoBands *bands, const IsoItem *item)
{
  const IsoCounter *counter = counter_of (bands, item->band);
  const IsoCounterLine *line =
      &bands->timeline->processes.data[item->band.process].counters.data[item->band.line];
  IsoCard *card = iso_card_new (iso_band_title (bands, item->band).text);
  gsize after = iso_first_after (&counter->time, 0, item->start);

  if (after > 0)
    iso_card_add (card, _ ("Value"),
                  iso_caption_printf ("%'.12g", counter->value.data[after - 1]).text);
  iso_card_add (card, _ ("Highest"), iso_caption_printf ("%'.12g", line->high).text);
  return card;
}

static IsoCard *
describe_box (const IsoBands *bands, const IsoItem *item)
{
  const IsoProfile *profile = profile_of (bands);
  bool chart = item->band.kind == ISO_BAND_CHART;
  IsoCard *card;

  if (item->count > 1 && !chart) {
    card = iso_card_new (iso_item_count (item).text);
    card->note = _ ("Zoom in to tell them apart");
  } else if (item->band.kind == ISO_BAND_LANE) {
    return describe_span (profile, item);
  } else if (item->band.kind == ISO_BAND_WAITS) {
    return describe_wait (bands, item);
  } else if (item->thinned) {
    card = iso_card_new_for_function (profile, item->box.function);
    iso_card_add (card, _ ("Sampled at"),
                  iso_caption_moment (item->start, (item->end - item->start) / 10.0).text);
    card->note = _ ("Only some samples are drawn here; zoom in to see how long it ran");
    return card;
  } else {
    card = iso_card_new_for_function (profile, item->box.function);

    card->note = _ ("Pieced together from samples, across any waits for a processor");
  }
  add_times (card, item);
  if (chart)
    iso_card_add (card, _ ("Samples"), iso_format_count (item->count).text);
  return card;
}

static IsoCard *
describe_mark (const IsoBands *bands, const IsoItem *item)
{
  const IsoMark *mark = iso_item_mark (bands, item);
  IsoCard *card = iso_card_new (iso_profile_string (profile_of (bands), mark->name));

  if (item->count > 1)
    card->place = g_strdup (iso_item_count (item).text);
  iso_card_add (card, _ ("Time"), iso_caption_moment (mark->time, 1000).text);
  add_arguments (card, profile_of (bands), mark->arguments);
  return card;
}

IsoCard *
iso_item_describe (const IsoBands *bands, const IsoItem *item)
{
  switch (item->band.kind) {
  case ISO_BAND_NONE:
    return NULL;
  case ISO_BAND_PROCESSORS:
    return iso_card_new (iso_band_title (bands, item->band).text);
  case ISO_BAND_PROCESSOR:
    return describe_turn (bands, item);
  case ISO_BAND_PROCESS:
    return describe_process (bands, item);
  case ISO_BAND_COUNTER:
    return describe_counter (bands, item);
  case ISO_BAND_THREAD:
    return describe_thread (bands, item);
  case ISO_BAND_MARKS:
    return describe_mark (bands, item);
  default:
    return describe_box (bands, item);
  }
}
