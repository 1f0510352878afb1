#pragma once

#include "base/text.h"

/* The members of one event, or of one of a trace's samples, as they are written: strings keep their
 * quotes. A member that is missing or null is empty, and starts at NULL. */
typedef struct {
  IsoText phase;
  IsoText name;
  IsoText category;
  IsoText pid;
  IsoText tid;
  IsoText time;
  IsoText duration;
  IsoText arguments;
  IsoText id;
  IsoText scoped_id; /* an object with a "local" or a "global" id */
  IsoText scope;
  IsoText binding; /* of a flow's end to a slice */
  IsoText flow_id; /* of a slice that is itself a step of a flow */
  IsoText flow_in;
  IsoText flow_out;
  IsoText stack_frame;
  IsoText weight;
} IsoTraceEvent;

/* Fails as the functions of json/scanner.h do. */
bool iso_trace_event_take (IsoText *text, IsoTraceEvent *event);
