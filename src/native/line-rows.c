#include "native/line-rows.h"

#include "base/id-hash.h"
#include "native/ranges.h"

#include <dwarf.h>

typedef struct {
  const IsoLineHeader *header;
  IsoBytes program;
  IsoLineRows *rows;
  IsoLineRow row;
  gsize first; /* of this sequence */
} Machine;

static const IsoLineRow first_row = { 0, 1, 1 };

static void
advance (Machine *machine, guint64 n_instructions)
{
  machine->row.address += n_instructions * machine->header->instruction_size;
}

/* Linkers move the code that they discard to address 0 or 1, from where it may reach over real
 * code, or to the last address. */
static void
end_sequence (Machine *machine)
{
  IsoLineRows *rows = machine->rows;
  gsize n_rows = rows->all.len - machine->first;

  iso_vector_push (&rows->all, machine->row);

  IsoCodeRange sequence = { rows->all.data[machine->first].address, machine->row.address,
                            iso_pair (machine->first, n_rows) };

  if (sequence.start > 1 && sequence.start < sequence.end)
    iso_vector_push (&rows->sequences, sequence);
  else
    rows->all.len = machine->first;
  machine->first = rows->all.len;
  machine->row = first_row;
}

static void
run_extended (Machine *machine)
{
  IsoBytes operands = iso_bytes_take (&machine->program, iso_bytes_varint (&machine->program), 1);
  guint8 opcode = iso_bytes_u8 (&operands);

  if (opcode == DW_LNE_end_sequence)
    end_sequence (machine);
  else if (opcode == DW_LNE_set_address)
    machine->row.address = iso_bytes_number (&operands, iso_bytes_left (&operands) < 8 ? 4 : 8);
}

static guint32
read_signed (IsoBytes *bytes)
{
  const guint8 *start = bytes->at;
  guint64 value = iso_bytes_varint (bytes), n_bits = 7 * (guint64) (bytes->at - start);

  return n_bits > 0 && n_bits < 32 && value >> (n_bits - 1) ? value - ((guint64) 1 << n_bits)
                                                            : value;
}

static void
run_standard (Machine *machine, guint8 opcode, guint first_special)
{
  IsoBytes *program = &machine->program;

  switch (opcode) {
  case 0:
    run_extended (machine);
    break;
  case DW_LNS_copy:
    iso_vector_push (&machine->rows->all, machine->row);
    break;
  case DW_LNS_advance_pc:
    advance (machine, iso_bytes_varint (program));
    break;
  case DW_LNS_advance_line:
    machine->row.line += read_signed (program);
    break;
  case DW_LNS_set_file:
    machine->row.file = iso_bytes_varint (program);
    break;
  case DW_LNS_const_add_pc:
    advance (machine, (G_MAXUINT8 - first_special) / machine->header->line_range);
    break;
  case DW_LNS_fixed_advance_pc:
    machine->row.address += iso_bytes_u16 (program);
    break;
  default:
    for (guint n = machine->header->n_operands.at[opcode - 1]; n > 0; n--)
      iso_bytes_varint (program);
  }
}

void
iso_line_rows_read (IsoLineRows *rows, const IsoLineHeader *header)
{
  Machine machine = { header, header->program, rows, first_row };
  guint first_special = iso_bytes_left (&header->n_operands) + 1;

  while (iso_bytes_left (&machine.program) > 0 && rows->all.len < G_MAXUINT32) {
    guint8 opcode = iso_bytes_u8 (&machine.program);

    if (opcode < first_special) {
      run_standard (&machine, opcode, first_special);
      continue;
    }
    advance (&machine, (opcode - first_special) / header->line_range);
    machine.row.line += header->line_base + (opcode - first_special) % header->line_range;
    iso_vector_push (&rows->all, machine.row);
  }
  iso_code_ranges_sort (&rows->sequences);
}

void
iso_line_rows_clear (IsoLineRows *rows)
{
  iso_vector_free (&rows->all);
  iso_vector_free (&rows->sequences);
}

const IsoLineRow *
iso_line_rows_of (const IsoLineRows *rows, const IsoCodeRange *sequence, gsize *n_rows)
{
  *n_rows = (guint32) sequence->owner;
  return &rows->all.data[sequence->owner >> 32];
}

const IsoLineRow *
iso_line_rows_find (const IsoLineRows *rows, guint64 address)
{
  const IsoCodeRange *sequence = iso_code_ranges_find (&rows->sequences, address);
  gsize n_rows;

  if (sequence == NULL)
    return NULL;

  const IsoLineRow *first = iso_line_rows_of (rows, sequence, &n_rows);

  return first + iso_count_starts (first + 1, n_rows - 1, sizeof *first, address);
}
