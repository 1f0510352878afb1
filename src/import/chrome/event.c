#include "import/chrome/event.h"

#include "import/json/scanner.h"

/* The commonest come first. */
static inline IsoText *
member_for_key (IsoTraceEvent *event, IsoText key)
{
  return iso_text_equals (key, "ph")         ? &event->phase
         : iso_text_equals (key, "ts")       ? &event->time
         : iso_text_equals (key, "pid")      ? &event->pid
         : iso_text_equals (key, "tid")      ? &event->tid
         : iso_text_equals (key, "dur")      ? &event->duration
         : iso_text_equals (key, "cat")      ? &event->category
         : iso_text_equals (key, "name")     ? &event->name
         : iso_text_equals (key, "args")     ? &event->arguments
         : iso_text_equals (key, "id")       ? &event->id
         : iso_text_equals (key, "id2")      ? &event->scoped_id
         : iso_text_equals (key, "scope")    ? &event->scope
         : iso_text_equals (key, "bp")       ? &event->binding
         : iso_text_equals (key, "bind_id")  ? &event->flow_id
         : iso_text_equals (key, "flow_in")  ? &event->flow_in
         : iso_text_equals (key, "flow_out") ? &event->flow_out
         : iso_text_equals (key, "sf")       ? &event->stack_frame
         : iso_text_equals (key, "weight")   ? &event->weight
                                             : NULL;
}

static inline bool
take_members (IsoText *text, IsoTraceEvent *event)
{
  IsoText key, value;

  if (!iso_json_take (text, '{'))
    return false;
  while (iso_json_peek (text) != '}') {
    if (!iso_json_take_key (text, &key) || !iso_json_take_value (text, &value))
      return false;

    IsoText *member = member_for_key (event, key);

    if (member != NULL && !iso_text_equals (value, "null"))
      *member = value;
    if (!iso_json_take (text, ','))
      break;
  }
  return iso_json_take (text, '}');
}

bool
iso_trace_event_take (IsoText *text, IsoTraceEvent *event)
{
  static const IsoTraceEvent blank;
  IsoText rest = *text;

  *event = blank;

  bool taken = take_members (&rest, event);

  text->start = rest.start;
  return taken;
}
