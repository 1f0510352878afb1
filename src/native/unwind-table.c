/* libdw replays a function's whole unwind program for each question, so each answer is reduced to a
 * small rule and kept. It is kept by exact address, since the range that libdw gives for a row is
 * wrong after DW_CFA_restore_state. */

#include "native/binary-private.h"
#include "native/unwind-rule.h"

#include <dwarf.h>

#define MAX_OPERATIONS 64

/* The dynamic linker's entry code has no rule, and is about this long. */
#define ENTRY_CODE_BYTES 128

struct IsoUnwindTable {
  const IsoMachine *machine;
  bool written_in_go;
  Dwarf_CFI *exception_frames;
  bool looked_for_debug_frames;
  Dwarf *debug_frames;
  IsoIdMap index; /* from an address to one of `rules`, plus one */
  ISO_VECTOR (const IsoUnwindRule *) rules;
  IsoArena arena;
  const IsoUnwindRule *on_entry;
};

/* A rule whose registers are still being listed. */
typedef struct {
  IsoUnwindRule *rule;
  IsoSavedRegister saved[ISO_MAX_REGISTERS];
  IsoComputedRegister computed[ISO_MAX_REGISTERS];
} Draft;

static const IsoUnwindRule outermost = { .outermost = true, .has_frame = true };

static const IsoUnwindRule *
keep_rule (IsoUnwindTable *table, const Draft *draft)
{
  gsize saved_size = draft->rule->n_saved * sizeof *draft->saved;
  gsize computed_size = draft->rule->n_computed * sizeof *draft->computed;
  IsoUnwindRule *rule = iso_arena_alloc (&table->arena, sizeof *rule + saved_size);

  *rule = *draft->rule;
  memcpy (rule->saved, draft->saved, saved_size);
  if (computed_size > 0)
    rule->computed =
        memcpy (iso_arena_alloc (&table->arena, computed_size), draft->computed, computed_size);
  return rule;
}

/* What holds at the first instruction of any function. */
static const IsoUnwindRule *
make_entry_rule (IsoUnwindTable *table)
{
  const IsoMachine *machine = table->machine;
  IsoUnwindRule rule = { .base = machine->stack_pointer,
                         .return_address = machine->return_address,
                         .leaf = machine->has_link_register };
  Draft draft = { &rule };

  if (!machine->has_link_register) {
    rule.offset = machine->word_size;
    draft.saved[rule.n_saved++] = (IsoSavedRegister){ -rule.offset, machine->return_address };
  }
  return keep_rule (table, &draft);
}

static IsoExpression
keep_expression (IsoUnwindTable *table, const Dwarf_Op *operations, gsize n, bool dereference)
{
  static const IsoOperation unsupported = { DW_OP_lo_user };

  if (n > MAX_OPERATIONS)
    return (IsoExpression){ &unsupported, 1 };

  IsoOperation *copy = iso_arena_alloc (&table->arena, (n + 1) * sizeof *copy);

  for (gsize i = 0; i < n; i++)
    copy[i] = (IsoOperation){ operations[i].atom, operations[i].number, operations[i].number2 };
  copy[n] = (IsoOperation){ DW_OP_deref };
  return (IsoExpression){ copy, n + dereference };
}

static bool
fits_offset (guint64 number)
{
  return (gint64) number == (gint32) number;
}

static void
add_register (IsoUnwindTable *table, Draft *draft, guint8 number, const Dwarf_Op *operations,
              gsize n)
{
  IsoUnwindRule *rule = draft->rule;
  bool is_value = operations[n - 1].atom == DW_OP_stack_value;
  bool from_frame = operations[0].atom == DW_OP_call_frame_cfa;

  if (from_frame && n == 2 && is_value && number == table->machine->stack_pointer)
    return; /* as it is unless a rule says otherwise */
  if (number == rule->return_address)
    rule->leaf = false;
  if (from_frame && n == 2 && operations[1].atom == DW_OP_plus_uconst &&
      fits_offset (operations[1].number)) {
    draft->saved[rule->n_saved++] = (IsoSavedRegister){ (gint32) operations[1].number, number };
    if (number == table->machine->frame_pointer)
      rule->has_frame |= table->machine->has_link_register;
  } else {
    bool in_memory = !is_value && operations[0].atom != DW_OP_regx;

    draft->computed[rule->n_computed++] =
        (IsoComputedRegister){ keep_expression (table, operations, n - is_value, in_memory),
                               number };
  }
}

static bool
read_frame_address (IsoUnwindTable *table, Dwarf_Frame *frame, IsoUnwindRule *rule)
{
  Dwarf_Op *operations;
  size_t n;

  if (dwarf_frame_cfa (frame, &operations, &n) != 0 || n == 0)
    return false;
  if (n == 1 && operations[0].atom == DW_OP_bregx && operations[0].number < ISO_MAX_REGISTERS &&
      fits_offset (operations[0].number2)) {
    rule->base = operations[0].number;
    rule->offset = (gint32) operations[0].number2;

    /* Go keeps the frame pointer wherever it uses the stack, and leaves that out of its rules. */
    rule->has_frame = rule->base == table->machine->frame_pointer ||
                      (table->written_in_go && rule->offset > table->machine->word_size);
  } else {
    rule->frame_address = keep_expression (table, operations, n, false);
    rule->has_frame =
        rule->signal_frame || operations[0].atom == DW_OP_breg0 + table->machine->frame_pointer;
  }
  return true;
}

static const IsoUnwindRule *
reduce (IsoUnwindTable *table, Dwarf_Frame *frame)
{
  const IsoMachine *machine = table->machine;
  IsoUnwindRule rule = { .leaf = machine->has_link_register };
  int return_address = dwarf_frame_info (frame, NULL, NULL, &rule.signal_frame);
  Draft draft;

  if (return_address < 0 || return_address >= ISO_MAX_REGISTERS ||
      !read_frame_address (table, frame, &rule))
    return NULL;
  draft.rule = &rule;
  rule.return_address = return_address;

  guint64 wanted = rule.signal_frame ? G_MAXUINT64
                                     : machine->preserved | (guint64) 1 << machine->stack_pointer |
                                           (guint64) 1 << return_address;

  for (int number = 0; number < ISO_MAX_REGISTERS; number++) {
    Dwarf_Op room[3], *operations;
    size_t n;

    if (!(wanted >> number & 1) || dwarf_frame_register (frame, number, room, &operations, &n) != 0)
      continue;

    /* No operations and a pointer means "undefined". libdw says that of an untouched rbx too, so it
     * is believed only of the return address. */
    if (n > 0)
      add_register (table, &draft, number, operations, n);
    else if (number == return_address && operations != NULL)
      return &outermost;
  }
  return keep_rule (table, &draft);
}

static Dwarf_CFI *
get_debug_frames (IsoBinary *binary)
{
  IsoUnwindTable *table = binary->unwind_table;

  if (!table->looked_for_debug_frames) {
    iso_binary_dwarf_file (binary);

    const IsoElf *files[] = { binary->file, binary->debug_file };

    for (gsize i = 0; i < G_N_ELEMENTS (files) && table->debug_frames == NULL; i++) {
      if (files[i] != NULL && iso_elf_section (files[i], ".debug_frame", NULL) != NULL)
        table->debug_frames = iso_debug_file_begin (files[i]);
    }
  }
  table->looked_for_debug_frames = true;
  return dwarf_getcfi (table->debug_frames);
}

static IsoUnwindTable *
new_table (IsoBinary *binary, const IsoMachine *machine)
{
  IsoUnwindTable *table = g_new0 (IsoUnwindTable, 1);

  table->machine = machine;
  table->written_in_go = iso_elf_section (binary->file, ".go.buildinfo", NULL) != NULL;
  if (binary->info.has_code)
    table->exception_frames = dwarf_getcfi_elf (binary->file->elf);
  table->on_entry = make_entry_rule (table);
  return table;
}

void
iso_unwind_table_free (IsoUnwindTable *table)
{
  dwarf_cfi_end (table->exception_frames);
  dwarf_end (table->debug_frames);
  iso_id_map_clear (&table->index);
  iso_vector_free (&table->rules);
  iso_arena_clear (&table->arena);
  g_free (table);
}

static const IsoUnwindRule *
find_written_rule (IsoBinary *binary, const IsoMachine *machine, guint64 address)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&binary->lock);

  if (binary->unwind_table == NULL)
    binary->unwind_table = new_table (binary, machine);

  IsoUnwindTable *table = binary->unwind_table;
  guint32 *id = iso_id_map_place (&table->index, address);

  if (*id == 0) {
    Dwarf_Frame *frame = NULL;
    bool found = dwarf_cfi_addrframe (table->exception_frames, address, &frame) == 0 ||
                 dwarf_cfi_addrframe (get_debug_frames (binary), address, &frame) == 0;

    iso_vector_push (&table->rules, found ? reduce (table, frame) : NULL);
    *id = table->rules.len;
    if (found)
      free (frame);
  }
  return table->rules.data[*id - 1];
}

const IsoUnwindRule *
iso_binary_unwind_rule (IsoBinary *binary, guint64 address)
{
  const IsoMachine *machine = iso_machine_find (binary->info.machine);

  if (machine == NULL)
    return NULL;

  const IsoUnwindRule *rule = find_written_rule (binary, machine, address);
  guint64 entry = binary->file->header.e_entry;

  if (rule != NULL)
    return rule;

  const IsoSymbol *function = iso_binary_function_at (binary, address);
  const char *name = function != NULL && function->name != NULL ? function->name : "";

  if (entry != 0 && address - entry < ENTRY_CODE_BYTES &&
      (function == NULL || strstr (name, "_start") != NULL))
    return &outermost;

  /* lld, and any linker for arm64, writes no rules for stubs. */
  if (function != NULL && (function->start == address || g_str_has_suffix (name, "@plt")))
    return binary->unwind_table->on_entry;
  return NULL;
}

bool
iso_unwind_rule_has_frame (const IsoUnwindRule *rule)
{
  return rule->has_frame;
}

bool
iso_unwind_rule_is_outermost (const IsoUnwindRule *rule)
{
  return rule->outermost;
}

bool
iso_unwind_rule_is_leaf (const IsoUnwindRule *rule)
{
  return rule->leaf;
}
