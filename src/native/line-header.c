#include "native/line-header.h"

#include <dwarf.h>

static void
skip_value (IsoBytes *bytes, guint64 form, gsize offset_size)
{
  switch (form) {
  case DW_FORM_string:
    bytes->overrun |= iso_bytes_left (bytes) == 0;
    iso_bytes_text (bytes);
    break;
  case DW_FORM_strp:
  case DW_FORM_line_strp:
    iso_bytes_skip (bytes, offset_size);
    break;
  case DW_FORM_udata:
    iso_bytes_varint (bytes);
    break;
  case DW_FORM_data1:
    iso_bytes_skip (bytes, 1);
    break;
  case DW_FORM_data2:
    iso_bytes_skip (bytes, 2);
    break;
  case DW_FORM_data16:
    iso_bytes_skip (bytes, ISO_MD5_BYTES);
    break;
  default:
    bytes->overrun = true;
  }
}

/* The folders and the files are each a list of columns followed by rows. */
static void
read_list (IsoBytes *bytes, gsize offset_size, IsoChecksums *checksums)
{
  guint8 n_columns = iso_bytes_u8 (bytes);
  IsoBytes columns = *bytes;

  for (guint i = 0; i < n_columns * 2U; i++)
    iso_bytes_varint (bytes);
  for (guint64 n_rows = iso_bytes_varint (bytes); n_rows > 0 && n_columns > 0 && !bytes->overrun;
       n_rows--) {
    IsoBytes column = columns;

    for (guint i = 0; i < n_columns; i++) {
      guint64 content = iso_bytes_varint (&column), form = iso_bytes_varint (&column);
      const guint8 *value = bytes->at;

      skip_value (bytes, form, offset_size);
      if (content == DW_LNCT_MD5 && form == DW_FORM_data16 && !bytes->overrun)
        iso_vector_push (checksums, value);
    }
  }
}

void
iso_line_header_read_checksums (IsoBytes section, guint64 offset, IsoChecksums *checksums)
{
  gsize offset_size = 4;

  iso_bytes_skip (&section, offset);
  if (iso_bytes_u32 (&section) == G_MAXUINT32) {
    offset_size = 8;
    iso_bytes_skip (&section, 8);
  }
  if (iso_bytes_u16 (&section) != 5)
    return;
  iso_bytes_skip (&section, 2); /* the sizes of addresses and segments */

  IsoBytes header = iso_bytes_take (&section, iso_bytes_number (&section, offset_size), 1);

  iso_bytes_skip (&header, 5);                          /* the line program's parameters */
  iso_bytes_skip (&header, iso_bytes_u8 (&header) - 1); /* its opcodes' lengths */
  read_list (&header, offset_size, checksums);
  read_list (&header, offset_size, checksums);
}
