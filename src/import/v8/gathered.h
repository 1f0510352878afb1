#pragma once

#include "import/v8/functions.h"
#include "import/v8/profile.h"

/* What profile.c gathers from the JSON, and tracks.c turns into evidence. */

/* Nodes are referred to by their index plus one, from the first time that their id is mentioned. */
typedef struct {
  guint32 parent;
  guint32 function;
  bool defined;
} IsoV8Node;

/* What a node says about itself, apart from the list of samples. */
typedef struct {
  guint32 node;
  guint32 line;
  gint64 amount;
  bool bytes; /* of a heap profile; otherwise it counts hits */
} IsoV8Tally;

struct IsoV8Profile {
  IsoV8Profiles *all;
  IsoThreadId thread;
  IsoTime start;
  IsoTime clock; /* the time of the sample that was added last */
  bool has_pieces;
  IsoIds node_of_small_id;
  IsoIdMap node_of_id; /* those that were too large for the array when they first came */
  ISO_VECTOR (IsoV8Node) nodes;
  IsoTrack samples; /* for now with a node for each stack, and a line for each weight */
  ISO_VECTOR (IsoV8Tally) tallies;
  bool tallies_have_lines;
  bool tallies_are_samples; /* that have no times */
};

struct IsoV8Profiles {
  IsoBuilder *builder;
  IsoV8Functions functions;
  ISO_VECTOR (IsoV8Profile *) list;
  gsize n_untimed; /* samples, which are left out */
  gsize n_undefined;
};
