#include "import/perf/walk.h"

/* Signal frames needn't move up the stack, so a made-up one could go round for ever. */
#define MAX_UNWOUND_FRAMES 20000

static inline guint32
locate (IsoPerfWalk *walk, PerfMode mode, guint64 address)
{
  if (G_UNLIKELY (mode != PERF_MODE_USER && mode != PERF_MODE_UNKNOWN && mode != PERF_MODE_KERNEL))
    return mode == PERF_MODE_HYPERVISOR ? ISO_PERF_HYPERVISOR : ISO_PERF_GUEST;

  const IsoPerfRecent *recent = iso_perf_place_at (
      walk->places, mode == PERF_MODE_KERNEL ? ISO_PERF_KERNEL_SPACE : walk->space, address,
      walk->moment);

  walk->valid.from = MAX (walk->valid.from, recent->valid.from);
  walk->valid.until = MIN (walk->valid.until, recent->valid.until);
  return recent->place;
}

static inline const IsoPerfTraits *
traits_of (const IsoPerfWalk *walk, guint32 place)
{
  return &walk->places->traits.data[place];
}

static void
truncate_walk (IsoPerfWalk *walk, IsoPerfFlaw flaw)
{
  iso_vector_push (&walk->path,
                   flaw == ISO_PERF_COPY_TOO_SHORT ? ISO_PERF_CUT : ISO_PERF_TRUNCATED);
  walk->flaw = flaw;
}

static PerfMode
mode_of_marker (gint64 marker)
{
  if (marker == PERF_CONTEXT_KERNEL)
    return PERF_MODE_KERNEL;
  if (marker == PERF_CONTEXT_USER || marker == PERF_CONTEXT_USER_DEFERRED)
    return PERF_MODE_USER;
  return marker == PERF_CONTEXT_HYPERVISOR ? PERF_MODE_HYPERVISOR : PERF_MODE_GUEST_KERNEL;
}

/* Adds a chain's frames after the sample's own place, which the chain repeats or, with precise
 * events, has slid past. Returns where in the path the user frames start, or its length. */
static gsize
follow_chain (IsoPerfWalk *walk, IsoBytes chain, PerfMode own_mode, bool wants_user,
              gsize *n_frames)
{
  gsize first_user = own_mode == PERF_MODE_USER ? 0 : G_MAXSIZE;
  PerfMode mode = own_mode;
  bool innermost = true;

  iso_vector_reserve (&walk->path, walk->path.len + iso_bytes_left (&chain) / 8);
  while (iso_bytes_left (&chain) > 0) {
    guint64 address = iso_bytes_u64 (&chain);

    if (G_UNLIKELY (address >= (guint64) PERF_CONTEXT_LOWEST)) {
      mode = mode_of_marker ((gint64) address);
      innermost = true;
      if (mode == PERF_MODE_USER && !wants_user)
        break;
      if (mode == PERF_MODE_USER)
        first_user = MIN (first_user, walk->path.len);
      if ((gint64) address == PERF_CONTEXT_USER_DEFERRED) {
        walk->deferred = true;
        walk->cookie = iso_bytes_u64 (&chain);
      }
      continue;
    }

    bool repeated = mode == own_mode ? innermost : own_mode == PERF_MODE_USER;

    /* A return address points past the call, perhaps into the next line or function. */
    if (!repeated && address != 0)
      walk->path.data[walk->path.len++] = locate (walk, mode, address - !innermost);
    innermost = false;
    ++*n_frames;
  }
  return MIN (first_user, walk->path.len);
}

/* On arm64 a function that calls nothing needs no frame: its caller is in the link register.
 * Returns the first frame whose caller came from a frame pointer. */
static gsize
insert_link_register (IsoPerfWalk *walk, gsize first_user, const IsoUnwinder *unwinder)
{
  const IsoUnwindRule *rule = traits_of (walk, walk->path.data[first_user])->rule;
  IsoIds *path = &walk->path;
  guint64 address;

  if (rule == NULL || !iso_unwind_rule_is_leaf (rule) ||
      !iso_unwinder_get (unwinder, unwinder->machine->return_address, &address))
    return first_user;

  guint32 caller = locate (walk, PERF_MODE_USER, (address & unwinder->machine->address_mask) - 1);

  iso_vector_push (path, 0);
  memmove (&path->data[first_user + 1], &path->data[first_user],
           (path->len - first_user - 1) * sizeof (guint32));
  path->data[first_user + 1] = caller;
  return first_user + 1;
}

/* The C library starts each thread from code without frames, which loses nothing of interest. */
static bool
lost_caller (const IsoPerfWalk *walk, gsize first)
{
  for (gsize i = first; i < walk->path.len; i++) {
    const IsoPerfTraits *traits = traits_of (walk, walk->path.data[i]);

    if (G_UNLIKELY (traits->loses_caller) && (i == first || !traits->starts_thread))
      return true;
  }
  return false;
}

/* A recording seldom states the kernel's limit. A chain that is longer than the usual one shows
 * that it was raised, and then was cut only if it ends in a function that has a frame to go on
 * from. */
static bool
chain_was_cut (const IsoPerfWalk *walk, gsize n_frames, gsize limit)
{
  if (G_LIKELY (n_frames < limit))
    return false;

  const IsoPerfTraits *last = traits_of (walk, iso_vector_last (&walk->path));

  return !last->starts_thread && (n_frames == limit || (last->rule != NULL && !last->loses_caller));
}

static IsoPerfFlaw
flaw_of_step (IsoUnwindStep step, const IsoPerfTraits *traits, const IsoPerfSample *sample)
{
  if (step == ISO_STEP_OUT_OF_STACK && sample->stack_is_full)
    return ISO_PERF_COPY_TOO_SHORT;

  /* The kernel stops copying at the first page that isn't in memory. */
  if (iso_bytes_left (&sample->stack) == 0 ||
      (step == ISO_STEP_OUT_OF_STACK && traits->rule != NULL))
    return ISO_PERF_COPY_FAILED;
  return traits->dead_end;
}

static void
unwind (IsoPerfWalk *walk, const IsoPerfSample *sample, IsoUnwinder *unwinder)
{
  guint32 place = locate (walk, PERF_MODE_USER, unwinder->pc);

  if (sample->mode != PERF_MODE_USER)
    iso_vector_push (&walk->path, place);
  for (;;) {
    const IsoPerfTraits *traits = traits_of (walk, place);
    IsoUnwindStep step = iso_unwinder_step (unwinder, traits->rule, traits->may_have_frame);

    if (step == ISO_STEP_OUTERMOST || traits->starts_go_stack)
      return;
    if (step != ISO_STEP_CALLER && step != ISO_STEP_INTERRUPTED) {
      truncate_walk (walk, flaw_of_step (step, traits, sample));
      return;
    }
    place = locate (walk, PERF_MODE_USER, unwinder->pc - (step == ISO_STEP_CALLER));
    if (G_UNLIKELY (traits_of (walk, place)->before_fiber) && step == ISO_STEP_CALLER) {
      iso_vector_push (&walk->path, locate (walk, PERF_MODE_USER, unwinder->pc));
      return;
    }
    if (place == ISO_PERF_UNKNOWN || walk->path.len >= MAX_UNWOUND_FRAMES) {
      truncate_walk (walk, ISO_PERF_NOT_UNWOUND);
      return;
    }
    iso_vector_push (&walk->path, place);
  }
}

/* The processor kept the calls that haven't returned, as far as it had room. */
static void
follow_branches (IsoPerfWalk *walk, IsoBytes branches)
{
  gsize n_calls = 0;

  for (; iso_bytes_left (&branches) > 0; n_calls++) {
    guint64 call = iso_bytes_u64 (&branches);

    iso_bytes_skip (&branches, 16);
    if (call != 0)
      iso_vector_push (&walk->path, locate (walk, PERF_MODE_USER, call));
  }
  if (n_calls >= walk->places->recording->header.max_branches)
    truncate_walk (walk, ISO_PERF_BRANCHES_TOO_MANY);
}

static void
begin (IsoPerfWalk *walk)
{
  walk->path.len = 0;
  walk->valid = ISO_PERF_ALWAYS;
  walk->flaw = ISO_PERF_SOUND;
  walk->deferred = false;
}

void
iso_perf_walk_sample (IsoPerfWalk *walk, const IsoPerfSample *sample)
{
  const IsoPerfEvent *event = sample->origin.event;
  bool has_copy = event->sample_type & PERF_SAMPLE_STACK_USER;
  IsoUnwinder unwinder;
  bool has_registers =
      iso_perf_start_unwinder (&unwinder, sample, walk->places->recording->header.architecture);
  gsize n_frames = 0;

  begin (walk);
  walk->in_user_code = sample->mode == PERF_MODE_USER;
  iso_vector_push (&walk->path, locate (walk, sample->mode, sample->ip));

  gsize first_user =
      follow_chain (walk, sample->chain, sample->mode, !(has_copy && has_registers), &n_frames);

  if (has_copy && has_registers) {
    /* The kernel's own threads have no user part. */
    if (unwinder.pc != 0)
      unwind (walk, sample, &unwinder);
  } else if (has_copy && sample->register_abi != 0) {
    truncate_walk (walk, ISO_PERF_NOT_UNWOUND);
  } else if ((event->branch_sample_type & PERF_BRANCH_CALL_STACK) && first_user < walk->path.len) {
    walk->path.len = first_user + 1;
    follow_branches (walk, sample->branches);
  } else if (chain_was_cut (walk, n_frames, event->max_chain)) {
    truncate_walk (walk, ISO_PERF_CHAIN_TOO_LONG);
  } else if (n_frames > 0 && first_user < walk->path.len) {
    if (lost_caller (walk, has_registers ? insert_link_register (walk, first_user, &unwinder)
                                         : first_user))
      walk->flaw = ISO_PERF_CALLER_LOST;
  }
  if (walk->path.data[0] == ISO_PERF_UNKNOWN)
    walk->flaw = ISO_PERF_NOT_MAPPED;
  else if (traits_of (walk, walk->path.data[0])->ambiguous)
    walk->flaw = ISO_PERF_NAME_AMBIGUOUS;
}

void
iso_perf_walk_deferred (IsoPerfWalk *walk, IsoBytes chain, const IsoPerfEvent *event)
{
  begin (walk);
  for (bool innermost = true; iso_bytes_left (&chain) > 0;) {
    guint64 address = iso_bytes_u64 (&chain);

    if (address != 0 && address < (guint64) PERF_CONTEXT_LOWEST) {
      iso_vector_push (&walk->path, locate (walk, PERF_MODE_USER, address - !innermost));
      innermost = false;
    }
  }
  if (walk->path.len > 0 && chain_was_cut (walk, walk->path.len, event->max_chain))
    truncate_walk (walk, ISO_PERF_CHAIN_TOO_LONG);
  else if (lost_caller (walk, 0))
    walk->flaw = ISO_PERF_CALLER_LOST;
}
