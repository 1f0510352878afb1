#pragma once

#include "model/builder.h"

/* The lines of one file that a reader had to leave out. All zeros is none. */
typedef struct {
  guint64 count;
  guint64 first; /* its number */
} IsoBadLines;

static inline void
iso_bad_lines_add (IsoBadLines *bad, guint64 number)
{
  if (bad->count++ == 0)
    bad->first = number;
}

/* Adds a problem if there are any. `file` says which of a recording's several files it is, and is
 * otherwise NULL. */
void iso_bad_lines_report (const IsoBadLines *bad, IsoBuilder *builder, const char *file);
