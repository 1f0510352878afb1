#pragma once

#include "import/format.h"
#include "import/pprof/messages.h"
#include "native/bytes.h"

/* The whole fields of a file. Decoded, a sample takes ten times its bytes or more, so only one is
 * decoded at a time. */
typedef struct {
  const IsoPprof *tables; /* all but the samples; the names and units of its types are there */
  gsize n_samples;
  IsoBytes fields;
  GBytes *bytes;
  IsoArena arena;
} IsoPprofFile;

/* A pass over a file's samples. It starts as { file->fields, job }. */
typedef struct {
  IsoBytes unread;
  IsoJob *job;
  IsoArena arena;
} IsoPprofSamples;

/* As in IsoFormat. */
bool iso_pprof_recognise (IsoText head);

/* Adds a problem if anything is cut off. The file has to be cleared even after an error. */
bool iso_pprof_file_read (IsoPprofFile *file, const IsoImport *import, GError **error);
void iso_pprof_file_clear (IsoPprofFile *file);

/* To be called `n_samples` times. A sample lasts until the next; a damaged one is NULL. */
const IsoPprofSample *iso_pprof_samples_next (IsoPprofSamples *samples);
void iso_pprof_samples_clear (IsoPprofSamples *samples);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoPprofFile, iso_pprof_file_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoPprofSamples, iso_pprof_samples_clear)
