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

/* Adds those of a chunk, whose lines are numbered from its own start. */
static inline void
iso_bad_lines_append (IsoBadLines *bad, IsoBadLines chunk, guint64 lines_before)
{
  if (bad->count == 0)
    bad->first = lines_before + chunk.first;
  bad->count += chunk.count;
}

/* Adds a problem if there are any. `file` says which of a recording's several files it is, and is
 * otherwise NULL. */
void iso_bad_lines_report (const IsoBadLines *bad, IsoBuilder *builder, const char *file);
