#pragma once

#include "model/quantity.h"
#include "query/compare/paired.h"

#include <json.h>

/* A change for people, as plain text, and for programs. */

/* Whether it moved by a tenth or more, and yet isn't proved to have. */
bool iso_change_is_open (const IsoChange *change);

/* "12.5×", with enough digits to tell it from 1. */
IsoQuantity iso_format_factor (double factor);

/* "2.10× faster" or "2.10× lower", whatever the noise. */
char *iso_change_text (const IsoChange *change, bool is_speed);

/* "2.10× faster", or "No detectable change". */
char *iso_outcome_text (const IsoChange *change, bool is_speed);

/* The same for two times, which says so where they part: "2.10× faster, using the same CPU time".
 * `elapsed` may be unknown. */
char *iso_times_outcome_text (const IsoChange *elapsed, const IsoChange *cost,
                              bool cost_tells_speed, const char *cost_name);

/* In the terms of the outcome: "9.83× to 20.8×" for a change, and "−3.1% to +2.0%" for none. */
char *iso_interval_text (const IsoChange *change);

/* After / before as "+2.0%", or from twice as much on as "13.4×". */
IsoQuantity iso_format_rise (double ratio);

/* "faster", "slower" or "no detectable change". */
json_object *iso_json_outcome (IsoOutcome outcome);

/* Sets "ratio" and "interval". */
void iso_json_set_ratio (json_object *object, const IsoChange *change);

/* With "before", "after" and "verdict" too; NULL if it is unknown. */
json_object *iso_json_change (const IsoChange *change);
