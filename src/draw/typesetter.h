#pragma once

#include <pango/pangocairo.h>
#include <stdbool.h>

typedef enum { ISO_FACE_PLAIN, ISO_FACE_BOLD, ISO_N_FACES } IsoFace;

/* What geometry needs to know of a font, in pixels. */
typedef struct {
  int line_height;
  double char_width; /* on average */
} IsoFontSize;

/* Shapes single lines of text and remembers them, because shaping costs more than painting.
 *
 * It belongs to the thread that made it. */
typedef struct {
  IsoFontSize size;
  double pixels;
  GPtrArray *other_sizes; /* by pixels; it has gaps */
  PangoContext *context;
  PangoAttrList *attributes[ISO_N_FACES];
  GHashTable *lines[ISO_N_FACES];
  GHashTable *short_names;
} IsoTypesetter;

IsoTypesetter *iso_typesetter_new (const char *family, double pixels);
void iso_typesetter_free (IsoTypesetter *typesetter);

/* One for the same font in another size, which the first owns. Scaling shaped text instead would
 * space its letters unevenly. */
IsoTypesetter *iso_typesetter_scaled (IsoTypesetter *typesetter, double scale);

/* Forgets what it remembers, if that is a lot. All that it has returned becomes invalid. */
void iso_typesetter_trim (IsoTypesetter *typesetter);

/* Text that no screen has room for is cut short, and what can't be shown is replaced. */
PangoLayout *iso_typesetter_line (IsoTypesetter *typesetter, const char *text, IsoFace face);
int iso_typesetter_width (IsoTypesetter *typesetter, const char *text, IsoFace face);

/* The longest form of a function's name that fits the room, or else the shortest. */
const char *iso_typesetter_fit_name (IsoTypesetter *typesetter, const char *name, IsoFace face,
                                     double room);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoTypesetter, iso_typesetter_free)
