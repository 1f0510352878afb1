#pragma once

#include "app/session.h"

/* Adds back, forward, metric, inlined, own-code, percent-base and clear-filters, and keeps their
 * state in step with the session. */
void iso_selection_actions_add (GActionMap *actions, IsoSession *session);
