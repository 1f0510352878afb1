#pragma once

#include "import/format.h"

/* Something that reads untrusted bytes. There is one for each format, and a few more. */
typedef struct FuzzTarget FuzzTarget;

struct FuzzTarget {
  const char *name;
  const IsoFormat *format; /* may be NULL */

  /* Aborts where the result breaks a promise. Returns whether the input was accepted. */
  bool (*feed) (const FuzzTarget *target, GBytes *input);

  /* Adds inputs that `feed` accepts. It may write to the current folder, where `feed` then runs. */
  void (*add_seeds) (const FuzzTarget *target, GPtrArray *seeds);
};

/* The last has no name. */
const FuzzTarget *fuzz_targets (void);

/* GBytes. */
GPtrArray *fuzz_seeds (const FuzzTarget *target);
