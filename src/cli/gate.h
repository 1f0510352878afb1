#pragma once

#include "cli/command.h"
#include "query/compare/paired.h"

/* --fail-above and --gate, for the commands that judge a change. */
typedef struct {
  char *fail_above;
  char *watched;
} IsoGateOptions;

/* clang-format off */
#define ISO_GATE_OPTION_ENTRIES(options)                                                           \
  { "fail-above", 0, 0, G_OPTION_ARG_STRING, &(options)->fail_above,                               \
    N_ ("If the measured rise is above this, exit with status 3, or 4 if that may be noise"),      \
    N_ ("PERCENT") },                                                                              \
  { "gate", 0, 0, G_OPTION_ARG_STRING, &(options)->watched,                                        \
    N_ ("What --fail-above watches"), "both|cost|elapsed" }
/* clang-format on */

bool iso_gate_options_choose (const IsoGateOptions *options, IsoRiseLimits *limits, GError **error);
void iso_gate_options_clear (IsoGateOptions *options);

bool iso_gate_is_set (IsoRiseLimits limits);

typedef struct {
  IsoRiseLimits limits;
  const char *cost_name;
  const char *cure; /* how to settle what is undecided */
  bool markdown;    /* a pull request's readers see only the report, so that gets the result too */
} IsoGate;

/* Says on standard error what didn't pass. */
IsoExit iso_gate_apply (const IsoGate *gate, const IsoChange *elapsed, const IsoChange *cost);

/* The same where there is nothing to judge. */
IsoExit iso_gate_give_up (const IsoGate *gate, const char *reason);
