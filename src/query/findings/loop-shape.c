#include "query/findings/loop-shape.h"

#include "base/vector.h"
#include "query/findings/x86.h"

#define MAX_INSTRUCTIONS 128
#define FEW_ROUNDS 4

/* What a register holds at some point of a round. */
typedef struct {
  enum {
    LINEAR,  /* it moves by `stride` each round, which may be 0 */
    ELEMENT, /* it was worked out in this round */
    CARRIED, /* it comes from the round before */
  } kind;
  gint64 stride;
  gint64 offset; /* by which it has moved since the round began */
} Content;

typedef struct {
  guint8 base;
  guint8 index;
  gint64 stride;
  gint64 offset;
  guint size;
  bool stores;
} Access;

typedef struct {
  Content registers[ISO_X86_N_REGISTERS];
  bool counts[ISO_X86_N_REGISTERS];
  ISO_VECTOR (Access) accesses;
  guint n_operations;

  bool sums_reals;
} Round;

static bool
is_step (const IsoX86Instruction *instruction)
{
  return (instruction->operation == ISO_X86_ADD || instruction->operation == ISO_X86_SUBTRACT) &&
         instruction->has_constant && instruction->output != ISO_X86_NO_REGISTER;
}

static gint64
step_of (const IsoX86Instruction *instruction)
{
  return instruction->operation == ISO_X86_ADD ? instruction->constant : -instruction->constant;
}

/* A register that only ever has constants added to it is a counter. */
static void
begin_round (Round *round, const IsoX86Instruction *body, gsize n)
{
  for (gsize i = 0; i < n; i++) {
    Content *content = &round->registers[body[i].output];

    if (is_step (&body[i]))
      content->stride += step_of (&body[i]);
    else if (body[i].output != ISO_X86_NO_REGISTER)
      content->kind = CARRIED;
  }
  for (gsize id = 0; id < ISO_X86_N_REGISTERS; id++)
    round->counts[id] = round->registers[id].kind == LINEAR && round->registers[id].stride != 0;
}

static Content
address_of (const Round *round, const IsoX86Instruction *instruction)
{
  Content base = round->registers[instruction->base], index = round->registers[instruction->index];

  if (base.kind != LINEAR || index.kind != LINEAR || ABS (index.stride) > G_MAXINT32 ||
      ABS (index.offset) > G_MAXINT32 || ABS (base.stride) > G_MAXINT32 ||
      ABS (base.offset) > G_MAXINT32)
    return (Content){ MAX (MAX (base.kind, index.kind), ELEMENT) };
  return (Content){ LINEAR, base.stride + index.stride * instruction->scale,
                    base.offset + index.offset * instruction->scale + instruction->displacement };
}

/* False for an address that depends on data, or for a store that each round repeats. */
static bool
note_access (Round *round, const IsoX86Instruction *instruction)
{
  Content address = address_of (round, instruction);

  if (address.kind != LINEAR || (address.stride == 0 && instruction->stores))
    return false;
  if (address.stride != 0)
    iso_vector_push (&round->accesses,
                     (Access){ instruction->base, instruction->index, address.stride,
                               address.offset, instruction->size, instruction->stores });
  return true;
}

/* What is carried from round to round may only be added to. */
static bool
keeps_sum (Round *round, const IsoX86Instruction *instruction, guint8 carried)
{
  round->sums_reals |= instruction->real;
  return !instruction->stores &&
         (instruction->operation == ISO_X86_ADD || instruction->operation == ISO_X86_MOVE ||
          (instruction->operation == ISO_X86_SUBTRACT && carried == instruction->output) ||
          (instruction->operation == ISO_X86_FUSED && carried == instruction->addend));
}

/* False if it is of no known shape. */
static bool
execute (Round *round, const IsoX86Instruction *instruction)
{
  IsoX86Operation operation = instruction->operation;
  Content result = { ELEMENT };

  if (operation == ISO_X86_UNKNOWN || operation == ISO_X86_JUMP ||
      ((instruction->loads || instruction->stores) && !note_access (round, instruction)))
    return false;
  for (gsize i = 0; i < G_N_ELEMENTS (instruction->inputs); i++) {
    if (round->registers[instruction->inputs[i]].kind != CARRIED)
      continue;
    if (result.kind == CARRIED || !keeps_sum (round, instruction, instruction->inputs[i]))
      return false;
    result.kind = CARRIED;
  }
  if (round->counts[instruction->output]) {
    round->registers[instruction->output].offset += step_of (instruction);
    return true;
  }
  if (operation == ISO_X86_ADDRESS)
    result = address_of (round, instruction);
  else if (operation == ISO_X86_MOVE && !instruction->loads)
    result = round->registers[instruction->inputs[0]];
  if (operation == ISO_X86_ADDRESS && result.kind == CARRIED)
    return false;
  if (operation >= ISO_X86_ADDRESS && result.kind != LINEAR)
    round->n_operations += operation == ISO_X86_FUSED ? 2 : 1;
  if (instruction->output != ISO_X86_NO_REGISTER)
    round->registers[instruction->output] = result;
  return true;
}

/* Whether the accesses to this one's array leave no gaps, and read only what this round writes. */
static bool
is_in_order (const Round *round, const Access *one)
{
  gint64 covered = 0;
  bool written = false, written_here = false;

  for (const Access *other = round->accesses.data;
       other < round->accesses.data + round->accesses.len; other++) {
    if (other->base != one->base || other->index != one->index)
      continue;
    covered += other->stores == one->stores ? other->size : 0;
    written |= other->stores;
    written_here |= other->stores && other->offset == one->offset;
  }
  return covered >= ABS (one->stride) && written == written_here;
}

static bool
is_elementwise (const Round *round)
{
  gint64 n_elements = 0;

  for (gsize i = 0; i < round->accesses.len; i++) {
    const Access *one = &round->accesses.data[i];

    if (!is_in_order (round, one))
      return false;
    n_elements = MAX (n_elements, ABS (one->stride) / one->size);
  }
  return n_elements > 0 && round->n_operations >= 2 * n_elements;
}

/* With no arithmetic, and no address that changes, only another thread can end it. Unoptimised code
 * keeps what it read in variables, and tests it in several steps. */
static bool
only_polls (const IsoX86Instruction *body, const char *const *texts, gsize n)
{
  bool written[ISO_X86_N_REGISTERS] = { false }, loads = false;

  for (gsize i = 0; i < n; i++)
    written[body[i].output] = body[i].output != ISO_X86_NO_REGISTER;
  for (gsize i = 0; i < n; i++) {
    bool negates =
        texts[i] != NULL && (g_str_has_prefix (texts[i], "set") ||
                             (g_str_has_prefix (texts[i], "xor") && body[i].has_constant));

    if ((!negates && (body[i].operation == ISO_X86_UNKNOWN || body[i].operation > ISO_X86_MOVE)) ||
        written[body[i].base] || written[body[i].index])
      return false;
    loads |= body[i].loads;
  }
  return loads;
}

/* As over the three coordinates of a point: a counter goes up to a small constant. */
static guint
count_few_rounds (const Round *round, const IsoX86Instruction *test)
{
  guint8 counter = round->counts[test->inputs[0]] ? test->inputs[0] : test->inputs[1];
  gint64 stride = round->counts[counter] ? round->registers[counter].stride : 0;

  return test->operation == ISO_X86_COMPARE && test->has_constant && stride > 0 &&
                 test->constant > stride && test->constant / stride <= FEW_ROUNDS
             ? test->constant / stride
             : 0;
}

IsoLoopShape
iso_loop_shape (const char *const *instructions, gsize n)
{
  IsoX86Instruction body[MAX_INSTRUCTIONS];
  Round round = { 0 };
  bool understood = n > 1 && n <= MAX_INSTRUCTIONS, exits_on_data = false;
  IsoLoopKind kind = ISO_LOOP_OTHER;
  guint few_rounds = 0;

  for (gsize i = 0; understood && i < n - 1; i++)
    body[i] = iso_x86_parse (instructions[i] != NULL ? instructions[i] : "");
  if (understood && only_polls (body, instructions, n - 1))
    return (IsoLoopShape){ ISO_LOOP_POLLING };
  if (understood)
    begin_round (&round, body, n - 1);
  for (gsize i = 0; understood && i < n - 1; i++) {
    /* The last instruction that sets the flags decides whether there is another round. */
    if (body[i].operation == ISO_X86_COMPARE ||
        (body[i].operation >= ISO_X86_ADD && !body[i].real)) {
      few_rounds = count_few_rounds (&round, &body[i]);
      exits_on_data = round.registers[body[i].inputs[0]].kind != LINEAR ||
                      round.registers[body[i].inputs[1]].kind != LINEAR ||
                      (body[i].loads && address_of (&round, &body[i]).stride != 0);
    }
    understood = execute (&round, &body[i]);
  }
  if (understood && !exits_on_data && is_elementwise (&round))
    kind = ISO_LOOP_ELEMENTWISE;
  iso_vector_free (&round.accesses);
  return (IsoLoopShape){ kind, round.sums_reals, few_rounds };
}
