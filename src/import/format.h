#pragma once

#include "import/load.h"
#include "model/builder.h"

/* One reader's work: to put its sources into the builder.
 *
 * There is one source unless an archive held several of the format. A format that spreads over
 * sibling files finds them itself, beside a source's `path`. */
typedef struct {
  const IsoSource *const *sources;
  gsize n_sources;
  const IsoLoadOptions *options; /* never NULL */
  IsoJob *job;
  IsoBuilder *builder;
} IsoImport;

typedef struct {
  const char *id;    /* as reports give it, such as "perf-data" */
  const char *title; /* for people; untranslated */

  /* Whether a file that starts with `head`, at most ISO_HEAD_SIZE bytes, has this format. */
  bool (*recognise) (IsoText head);

  /* What is whole in a damaged file is kept, with a problem that says where and how much was lost.
   * An error starts with the name of the source. */
  bool (*read) (const IsoImport *import, GError **error);

  bool opens_folder; /* a folder that holds one of its files stands for that file */
} IsoFormat;

#define ISO_HEAD_SIZE ((gsize) 64 * 1024)

/* In the order in which they are tried, with NULL last. */
extern const IsoFormat *const iso_formats[];
