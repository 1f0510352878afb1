#pragma once

#include "base/vector.h"

typedef enum {
  ISO_FOUND_SAME,     /* it is what was recorded, or the user has said so */
  ISO_FOUND_NOTHING,  /* there is no such file, or it can't be read */
  ISO_FOUND_CHANGED,  /* a checksum or a build-id shows that it isn't */
  ISO_FOUND_DOUBTFUL, /* its time or content speaks against it, but the user may accept it */
} IsoFound;

/* What became of the search for a source file. Reference-counted and immutable.
 *
 * It has bytes and lines only if they are the recorded ones, so no cost can meet another text. */
typedef struct {
  IsoFound found;
  char *path;    /* on this machine; NULL if there is none, or the text came from the profile */
  char *md5;     /* of what was found */
  char *problem; /* unless it is the same, a sentence that names the file and the cause */

  GBytes *bytes;
  ISO_VECTOR (const char *) lines; /* valid UTF-8, without their ends */
  char *storage;
} IsoSourceText;

#define ISO_MAX_SOURCE_LINES 1000000

/* `path` may be NULL. A text with too many lines counts as not found. */
IsoSourceText *iso_source_text_new (const char *path, const char *md5, GBytes *bytes);

/* `path` and `md5` may be NULL. */
IsoSourceText *iso_source_text_new_problem (IsoFound found, const char *path, const char *md5,
                                            const char *format, ...) G_GNUC_PRINTF (4, 5);

IsoSourceText *iso_source_text_ref (const IsoSourceText *text);
void iso_source_text_unref (IsoSourceText *text);

/* The line with this number, counting from 1; NULL if there is none. */
static inline const char *
iso_source_text_line (const IsoSourceText *text, guint32 number)
{
  return number >= 1 && number <= text->lines.len ? text->lines.data[number - 1] : NULL;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoSourceText, iso_source_text_unref)
