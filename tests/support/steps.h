#pragma once

#include "support/profiles.h"
#include "support/programs.h"

/* For tests of `isotherm-cli record`: a program that does what its arguments say, step by step. */

/* Builds ./steps. */
void build_steps (void);

#define record(...) run (CLI, "record", "-o", "out.isotherm", __VA_ARGS__)

/* These two take the outcome. The first loads what a successful one recorded. */
IsoProfile *recorded (Outcome outcome);
void assert_refused (Outcome outcome, int status, const char *message);

/* Nothing temporary is left in the current folder. */
void assert_no_scratch (void);

bool has_function (const IsoProfile *profile, const char *name);
