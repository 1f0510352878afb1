#pragma once

#include "base/text.h"

/* A cursor over untrusted binary data, in either byte order.
 *
 * Reading past the end gives zeros and sets `overrun`, so one check can follow many reads. */
typedef struct {
  const guint8 *at;
  const guint8 *end;
  bool swapped; /* the byte order isn't this machine's */
  bool overrun;
} IsoBytes;

static inline IsoBytes
iso_bytes (const void *start, gsize length, bool swapped)
{
  return (IsoBytes){ start, length > 0 ? (const guint8 *) start + length : start, swapped };
}

static inline gsize
iso_bytes_left (const IsoBytes *bytes)
{
  return bytes->end - bytes->at;
}

/* Steps over `count` elements and returns them; an empty cursor if they aren't all there. */
static inline IsoBytes
iso_bytes_take (IsoBytes *bytes, guint64 count, gsize element_size)
{
  IsoBytes taken = { bytes->at, bytes->at, bytes->swapped };
  gsize length;

  if (G_UNLIKELY (__builtin_mul_overflow (count, element_size, &length) ||
                  length > iso_bytes_left (bytes))) {
    bytes->at = bytes->end;
    bytes->overrun = taken.overrun = true;
  } else if (length > 0) {
    bytes->at = taken.end = bytes->at + length;
  }
  return taken;
}

static inline void
iso_bytes_skip (IsoBytes *bytes, guint64 length)
{
  iso_bytes_take (bytes, length, 1);
}

/* An unsigned number of 1 to 8 bytes. */
static inline guint64
iso_bytes_number (IsoBytes *bytes, gsize size)
{
  IsoBytes taken = iso_bytes_take (bytes, 1, size);
  guint64 value = 0;

  if (G_UNLIKELY (taken.overrun))
    return 0;
  memcpy (&value, taken.at, size);
  if (G_UNLIKELY (bytes->swapped != (G_BYTE_ORDER == G_BIG_ENDIAN)))
    return GUINT64_FROM_BE (value) >> (64 - 8 * size);
  return GUINT64_FROM_LE (value);
}

static inline guint64
iso_bytes_u64 (IsoBytes *bytes)
{
  return iso_bytes_number (bytes, 8);
}

static inline guint32
iso_bytes_u32 (IsoBytes *bytes)
{
  return iso_bytes_number (bytes, 4);
}

static inline guint16
iso_bytes_u16 (IsoBytes *bytes)
{
  return iso_bytes_number (bytes, 2);
}

static inline guint8
iso_bytes_u8 (IsoBytes *bytes)
{
  return iso_bytes_number (bytes, 1);
}

/* An unsigned LEB128 number. */
static inline guint64
iso_bytes_varint (IsoBytes *bytes)
{
  guint64 value = 0;

  for (guint shift = 0;; shift += 7) {
    guint8 byte = iso_bytes_u8 (bytes);

    if (shift < 64)
      value |= (guint64) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
}

/* The text up to the next NUL, which is stepped over, or up to the end. */
static inline IsoText
iso_bytes_text (IsoBytes *bytes)
{
  gsize left = iso_bytes_left (bytes);
  const char *start = left > 0 ? (const char *) bytes->at : "";
  gsize length = strnlen (start, left);

  iso_bytes_skip (bytes, MIN (length + 1, left));
  return (IsoText){ start, start + length };
}
