#pragma once

#include "support/profiles.h"

/* A profile of one process from a few lines, with times in milliseconds:
 *
 *   sample THREAD TIME STACK          one millisecond of "cpu"
 *   starved THREAD START END          a time without a processor
 *   span THREAD START END STACK       of "time"; its depth is the number of spans around it
 *   part THREAD START END STACK N     the same, started by the Nth span or part, from 0
 *   call N STACK                      the native stack at the start of that span
 *
 * A stack is names with ";" between them. "libgomp!wait" is a function in a module, and
 * "~" stands for a space. */
IsoProfile *timed_profile (const char *text);
