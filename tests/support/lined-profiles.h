#pragma once

#include "model/builder.h"

/* Profiles with lines, typed like folded stacks: "main:10;~inner@b.h:3;libsin:0 40".
 *
 * A frame is a name, perhaps a file after "@" (else "a.c"), and a line. "~" marks it as inlined. A
 * name that starts with "lib" is in a library. A function's own file is that of its first frame.
 * The evidence is samples, one for each row, or arcs. */
IsoBuilder *builder_with_lines (const char *text, IsoEvidence evidence);
IsoProfile *profile_with_lines (const char *text, IsoEvidence evidence);

/* Finishes and frees the builder; fails the test if the profile is refused. */
IsoProfile *finish_profile (IsoBuilder *builder);
