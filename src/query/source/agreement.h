#pragma once

#include "model/profile.h"
#include "native/binary.h"
#include "query/source/source-text.h"

/* Whether a file's content goes with what a recording says of it. Copying loses times, but not
 * this. Agreement proves nothing: an edit may leave every line and address where it was. */

/* For each file of the profile, the lines that have a frame, each once. */
typedef ISO_VECTOR (IsoIds) IsoRecordedLines;

IsoRecordedLines iso_recorded_lines_new (const IsoProfile *profile);
void iso_recorded_lines_clear (IsoRecordedLines *lines);

/* False if many of the lines hold no code in this text. */
bool iso_text_agrees (const IsoSourceText *text, const IsoIds *lines);

/* False if the module's arcs have self cost on a line of `files` for which the binary has no code
 * or, with `by_address`, has it elsewhere. */
bool iso_binary_agrees (IsoBinary *binary, const IsoProfile *profile, IsoModuleId module,
                        const bool *files, bool by_address);
