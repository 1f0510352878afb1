#pragma once

#include "draw/card.h"
#include "draw/timeline/bands.h"

/* Adds the line of the user's code that waited, what it called there, and who ended the wait. */
void iso_card_add_wait (IsoCard *card, const IsoBands *bands, const IsoThreadLine *line,
                        gsize index);

/* Adds what the thread was doing at the time, and the same if that was waiting. */
void iso_card_add_state (IsoCard *card, const IsoBands *bands, const IsoThreadLine *line,
                         IsoTime time);

/* A sentence on what a wait in that state is, as far as the recording tells. */
const char *iso_wait_note (const IsoBands *bands, IsoDoing doing);
