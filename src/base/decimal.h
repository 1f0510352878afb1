#pragma once

#include "base/text.h"

/* A number as written in a file, such as "-12.5" or "1e3", kept clear of floating point and of the
 * locale: it is digits × 10^exponent. Digits past the first 19 or so are dropped. */
typedef struct {
  guint64 digits;
  int exponent;
  bool negative;
} IsoDecimal;

/* Also takes "6.", ".5" and "+1". */
bool iso_text_take_number (IsoText *text, IsoDecimal *number);

/* The number × 10^decimals, rounded to the nearest. Fails if that is past 63 bits. */
bool iso_decimal_scale (IsoDecimal number, int decimals, gint64 *value);

/* How many decimals it takes to hold the number exactly: none for 6.0. */
int iso_decimal_places (IsoDecimal number);

/* Takes a number and scales it. With 3 decimals, "1.5" microseconds gives 1500 nanoseconds. */
bool iso_text_take_scaled (IsoText *text, int decimals, gint64 *value);
