#pragma once

#include "fuzz/targets.h"

/* What Graphviz's dot says of a call graph. */
bool fuzz_layout (const FuzzTarget *target, GBytes *input);
void fuzz_add_layouts (const FuzzTarget *target, GPtrArray *seeds);
