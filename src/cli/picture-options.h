#pragma once

#include "export/picture.h"

/* The options that shape a picture, as they were typed. */
typedef struct {
  IsoPictureOptions picture;
  char *coloring;
  char *around;
  char *highlight;
  double threshold; /* in percent */
  int depth;
  int max_nodes;
  gboolean dark;
  gboolean inverted;
  gboolean every_call;
  bool *matches;
} IsoTypedPicture;

/* Sets the defaults, and appends the entries that fill it to an array of GOptionEntry. */
void iso_typed_picture_init (IsoTypedPicture *typed, GArray *entries);
void iso_typed_picture_clear (IsoTypedPicture *typed);

/* These complete `picture`: first what needs no profile, and then the rest. */
bool iso_typed_picture_check (IsoTypedPicture *typed, GError **error);
bool iso_typed_picture_resolve (IsoTypedPicture *typed, const IsoAnalysis *analysis,
                                GError **error);
