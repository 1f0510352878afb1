#pragma once

#include "base/decimal.h"

/* A line is "main;parse;read 12", or ends in two weights in a differential file. */

/* Takes a blank and a number from the back of the line. */
bool iso_folded_take_weight (IsoText *line, IsoDecimal *weight);

/* A comment or a blank line. */
bool iso_folded_is_remark (IsoText line);

/* A line of a banner that ends in a number, as "Samples: 1200" does. */
bool iso_folded_is_caption (IsoText line);

/* As in IsoFormat. */
bool iso_folded_recognise (IsoText head);
