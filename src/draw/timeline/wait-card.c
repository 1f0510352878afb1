#include "draw/timeline/wait-card.h"

#include "draw/captions.h"
#include "draw/timeline/items.h"
#include "draw/timeline/states.h"
#include "model/quantity.h"
#include "query/clock/states.h"
#include "query/names/names.h"
#include "query/source/activities.h"

#include <glib/gi18n.h>

void
iso_card_add_wait (IsoCard *card, const IsoBands *bands, const IsoThreadLine *line, gsize index)
{
  const IsoProfile *profile = bands->timeline->analysis->profile;
  const IsoSpanRow *waits = &line->waits.spans;
  IsoStackId callee = waits->stack.data[index];
  IsoStackId place = iso_wait_place (bands->timeline->analysis, callee);
  const IsoFrame *frame = iso_stack_frame (profile, place);
  const IsoWake *wake = iso_find_wake (profile, line->thread, waits->end.data[index]);

  if (frame->file != 0 && frame->line != 0)
    iso_card_add (card, _ ("At"),
                  iso_caption_printf ("%s:%u",
                                      iso_path_last_part (iso_file_path (profile, frame->file)),
                                      frame->line)
                      .text);
  while (callee != place && profile->stacks.parent.data[callee] != place)
    callee = profile->stacks.parent.data[callee];
  if (callee != place && line->waits.doing.data[index] != ISO_DOING_STARVED) {
    g_autofree char *name =
        iso_name_shorten (iso_function_name (profile, iso_stack_frame (profile, callee)->function),
                          ISO_NAME_NO_TEMPLATES);

    iso_card_add (card, _ ("In the call of"), name);
  }
  if (wake != NULL) {
    g_autofree char *waker = iso_thread_title (profile, wake->waker);

    const IsoFrame *by =
        iso_stack_frame (profile, iso_wait_place (bands->timeline->analysis, wake->stack));
    g_autofree char *title =
        iso_own_place_title (profile, iso_own_place (bands->timeline->analysis, *by));

    iso_card_add (card, _ ("Woken by"), waker);
    if (bands->timeline->analysis->ownership->own_function[by->function])
      iso_card_add (card, _ ("Woken at"), title);
  }
}

static bool
length_is_estimated (const IsoBands *bands, IsoDoing doing)
{
  return iso_event_flags (bands->timeline->analysis,
                          doing == ISO_DOING_STARVED ? ISO_EVENT_STARVED : ISO_EVENT_BLOCKED) &
         ISO_METRIC_WAKES_ESTIMATED;
}

static bool
ends_at_wake_up (const IsoBands *bands)
{
  return !(iso_event_flags (bands->timeline->analysis, ISO_EVENT_BLOCKED) &
           ISO_METRIC_WAKES_UNKNOWN);
}

const char *
iso_wait_note (const IsoBands *bands, IsoDoing doing)
{
  bool estimated = length_is_estimated (bands, doing);

  if (doing == ISO_DOING_STARVED)
    return estimated ? _ ("It was ready to run, but had no processor. After a wake-up, the start "
                          "is an estimate")
                     : _ ("It was ready to run, but had no processor");
  return doing != ISO_DOING_BLOCKED ? _ ("The thread was waiting here")
         : !ends_at_wake_up (bands)
             ? _ ("It slept until something woke it, and then waited for a processor")
         : estimated ? _ ("It slept until something woke it. The end may be an estimate")
                     : _ ("It slept until something woke it");
}

void
iso_card_add_state (IsoCard *card, const IsoBands *bands, const IsoThreadLine *line, IsoTime time)
{
  gsize wait;
  IsoDoing doing = iso_waits_doing (&line->waits, time, &wait);

  if (doing == ISO_DOING_RUNNING)
    iso_card_add (card, _ ("State"), iso_doing_title (doing));
  if (doing <= ISO_DOING_RUNNING)
    return;
  IsoValue length =
      iso_value_time (line->waits.spans.end.data[wait] - line->waits.spans.start.data[wait]);
  const char *title = doing == ISO_DOING_BLOCKED && !ends_at_wake_up (bands)
                          ? _ ("Blocked, then waiting for a processor")
                          : iso_doing_title (doing);

  length.flags |=
      doing != ISO_DOING_OFF_CPU && length_is_estimated (bands, doing) ? ISO_VALUE_ESTIMATED : 0;
  iso_card_add (card, _ ("State"),
                iso_caption_printf ("%s, %s", title, iso_value_text (length).text).text);
  iso_card_add_wait (card, bands, line, wait);
}
