/* The targets that read programs and their tables, and not recordings. */

#include "fuzz/native-targets.h"

#include "native/expression.h"
#include "native/objdump.h"
#include "native/resolver.h"
#include "support/inputs.h"
#include "support/programs.h"

#include <dwarf.h>
#include <elf.h>

/* Where a small program has its code, and how far apart to look at it. */
#define FIRST_ADDRESS 0x1000
#define LAST_ADDRESS 0x1400
#define ADDRESS_STEP 13

#define STACK_ADDRESS 0x7000

/* The input is the stack too, and each register points into it. */
static IsoUnwinder
unwinder_over (GBytes *input)
{
  IsoUnwinder unwinder = {
    iso_machine_find (EM_X86_64),
    .stack = iso_bytes (g_bytes_get_data (input, NULL), g_bytes_get_size (input), false),
    .stack_address = STACK_ADDRESS,
  };

  for (guint number = 0; number <= unwinder.machine->return_address; number++)
    iso_unwinder_set (&unwinder, number, STACK_ADDRESS + number);
  return unwinder;
}

/* Each operation is a byte and two LEB128 numbers. */
bool
fuzz_expression (const FuzzTarget *target, GBytes *input)
{
  IsoUnwinder unwinder = unwinder_over (input);
  ISO_AUTO_VECTOR (IsoOperation) operations = { 0 };
  guint64 result;

  for (IsoBytes bytes = unwinder.stack; iso_bytes_left (&bytes) > 0;) {
    IsoOperation operation = { iso_bytes_u8 (&bytes) };

    operation.first = iso_bytes_varint (&bytes);
    operation.second = iso_bytes_varint (&bytes);
    iso_vector_push (&operations, operation);
  }
  return iso_expression_evaluate ((IsoExpression){ operations.data, operations.len }, &unwinder,
                                  STACK_ADDRESS, &result);
}

/* Those of a PLT stub and of a signal frame. */
void
fuzz_add_expressions (const FuzzTarget *target, GPtrArray *seeds)
{
  static const guint8 stub[][3] = {
    { DW_OP_breg7, 8 }, { DW_OP_breg16 }, { DW_OP_lit15 }, { DW_OP_and },  { DW_OP_lit11 },
    { DW_OP_ge },       { DW_OP_lit3 },   { DW_OP_shl },   { DW_OP_plus },
  };
  static const guint8 signal_frame[][3] = { { DW_OP_bregx, 0, 1 },
                                            { DW_OP_deref },
                                            { DW_OP_plus_uconst, 8 } };

  g_ptr_array_add (seeds, g_bytes_new_static (stub, sizeof stub));
  g_ptr_array_add (seeds, g_bytes_new_static (signal_frame, sizeof signal_frame));
}

bool
fuzz_binary (const FuzzTarget *target, GBytes *input)
{
  g_assert_true (g_file_set_contents_full ("binary", g_bytes_get_data (input, NULL),
                                           (gssize) g_bytes_get_size (input),
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));

  g_autoptr (IsoBinary) binary = iso_binary_open ("binary", NULL, NULL, NULL);

  if (binary == NULL)
    return false;

  g_auto (IsoArena) strings = { 0 };
  g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, &strings);
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  g_auto (IsoLocations) locations = { 0 };

  for (guint64 address = FIRST_ADDRESS; address < LAST_ADDRESS; address += ADDRESS_STEP) {
    IsoUnwinder unwinder = unwinder_over (input);

    iso_resolver_locate (resolver, address, &locations);
    iso_unwinder_step (&unwinder, iso_binary_unwind_rule (binary, address), true);
  }
  for (gsize i = 0; i < locations.len; i++)
    iso_location_add_frame (&locations.data[i], builder, 0, 0);
  return locations.len > 0;
}

void
fuzz_add_binaries (const FuzzTarget *target, GPtrArray *seeds)
{
  g_ptr_array_add (seeds, read_bytes (profiled_program ()));
}

bool
fuzz_disassembly (const FuzzTarget *target, GBytes *input)
{
  iso_machine_code_free (iso_machine_code_parse (input));
  return true;
}

void
fuzz_add_disassembly (const FuzzTarget *target, GPtrArray *seeds)
{
  char *text =
      output_of ("objdump", "--disassemble=main", "--no-show-raw-insn", profiled_program ());

  g_ptr_array_add (seeds, g_bytes_new_take (text, strlen (text)));
}
