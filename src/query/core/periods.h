#pragma once

#include "model/profile.h"

/* The time [from, to). */
typedef struct {
  IsoTime from;
  IsoTime to;
} IsoPeriod;

/* Once tidied, they ascend, and none is empty or overlaps another. */
typedef ISO_VECTOR (IsoPeriod) IsoPeriods;

void iso_periods_tidy (IsoPeriods *periods);

/* The index of the first that ends after the time. */
gsize iso_periods_find (const IsoPeriods *periods, IsoTime time);

/* Whether they hold some of [from, to), or, if that is empty, the instant. */
bool iso_periods_touch (const IsoPeriods *periods, IsoTime from, IsoTime to);

/* When each thread was inside a region, or worked for a thread that was. It is immutable and
 * reference-counted. */
typedef struct {
  gsize n_threads;
  IsoPeriods *threads;
  bool *traced; /* for each run, whether it has spans at all, without which nothing is known */
  bool unlike;  /* each side of a comparison has other instances, so their sums prove nothing */
} IsoWithin;

void iso_within_unref (IsoWithin *within);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoWithin, iso_within_unref)
