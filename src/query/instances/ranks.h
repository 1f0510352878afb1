#pragma once

#include "model/profile.h"

/* What the lengths of a region's spans say by their order. These rearrange the n lengths, of which
 * there must be at least one. */

/* The one that k others come before. */
IsoTime iso_lengths_nth (IsoTime *values, gsize n, gsize k);

IsoTime iso_lengths_median (IsoTime *values, gsize n);

/* An outlier is longer than this: twice the median, and more than three interquartile ranges past
 * the third quartile. Those just short of that are outliers too, if they form one group with one.
 * Among fewer than five there is none. */
IsoTime iso_lengths_outlier_limit (IsoTime *lengths, gsize n);
