#pragma once

#include <glib.h>
#include <stdbool.h>

/* --format, --sort and --limit, for the commands that print a table. Each words its own help. */
typedef struct {
  char *format;
  char *sort;
  int limit;
} IsoTableOptions;

#define ISO_TABLE_OPTIONS_INIT                                                                     \
  {                                                                                                \
    .limit = G_MININT                                                                              \
  }

typedef struct {
  int format; /* its index among the command's, of which the first is text */
  bool by_total;
  gsize limit; /* 0 for all rows */
} IsoTableChoice;

/* `text_rows` is the default limit for text. */
bool iso_table_options_choose (const IsoTableOptions *options, const char *const *formats,
                               gsize text_rows, IsoTableChoice *choice, GError **error);

void iso_table_options_clear (IsoTableOptions *options);
