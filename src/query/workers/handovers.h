#pragma once

#include "model/profile.h"

/* The work that spans handed to other threads, by the thread that did it and by time. */
typedef struct IsoHandovers IsoHandovers;

typedef struct {
  IsoTime start; /* of the work */
  IsoTime end;
  IsoThreadId worker;
  IsoSpanRef from;
  guint32 outer; /* the work that this interrupted on its thread, plus one; 0 for none */
} IsoHandover;

IsoHandovers *iso_handovers_new (const IsoProfile *profile);
void iso_handovers_free (IsoHandovers *self);

/* The innermost that the thread was doing at that time, or NULL. It is quickest for one thread's
 * times in their order. */
const IsoHandover *iso_handovers_find (IsoHandovers *self, IsoThreadId worker, IsoTime time);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoHandovers, iso_handovers_free)
