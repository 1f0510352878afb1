#pragma once

#include "base/vector.h"
#include "native/bytes.h"

#define ISO_MD5_BYTES 16

typedef ISO_VECTOR (const guint8 *) IsoChecksums;

/* Adds the MD5 of each file of the DWARF 5 line table at `offset`, if it has them. libdw skips
 * them. */
void iso_line_header_read_checksums (IsoBytes section, guint64 offset, IsoChecksums *checksums);
