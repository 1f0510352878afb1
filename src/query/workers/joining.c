#include "query/workers/joining.h"

#include "query/names/runtimes.h"
#include "query/workers/arc-bodies.h"
#include "query/workers/bodies.h"
#include "query/workers/handovers.h"
#include "query/workers/inference.h"

/* Loops within loops are followed this far. */
#define MOST_LEVELS 8

typedef struct {
  IsoStackEditor *editor;
  const IsoFolding *folding;
  const IsoInference *inference;
  IsoHandovers *handovers;
  IsoStackChoices *choices;
  IsoIdMap known_choices;
  IsoIdMap idle_stacks;
} Joiner;

/* A worker's frames, to be called from another stack. */
typedef struct {
  IsoStackId stack; /* folded */
  IsoStackId start;
  IsoFunctionId body;
} Work;

static IsoStackId
continue_from (Joiner *joiner, IsoStackId call, const Work *levels, gsize n_levels)
{
  for (gsize i = n_levels; i-- > 0;)
    call = iso_stack_editor_graft (joiner->editor,
                                   iso_folding_place (joiner->folding, call, levels[i].body),
                                   levels[i].stack, levels[i].start);
  return call;
}

/* Leaves out the body in which the worker waits. The editor's grafts keep to one root for a stack,
 * and this is another. */
static IsoStackId
idle_stack (Joiner *joiner, const IsoFoldedStack *stack)
{
  const IsoStackTable *stacks = &iso_stack_editor_open (joiner->editor)->stacks;
  guint32 *idle = iso_id_map_place (&joiner->idle_stacks, stack->folded);
  g_auto (IsoIds) frames = { 0 };

  if (*idle != 0)
    return *idle;
  for (IsoStackId at = stack->folded; at != stack->base && at != 0; at = stacks->parent.data[at])
    iso_vector_push (&frames, stacks->frame.data[at]);
  for (*idle = stack->start; frames.len > 0;)
    *idle = iso_stack_editor_add (joiner->editor, *idle, frames.data[--frames.len]);
  return *idle;
}

static void
note_choice (Joiner *joiner, IsoStackChoice choice)
{
  guint32 *known =
      iso_id_map_place (&joiner->known_choices, iso_pair (choice.chosen, choice.rival));

  if (*known == 0)
    iso_vector_push (joiner->choices, choice);
  *known = 1;
}

static IsoStackId
follow_guess (Joiner *joiner, IsoCallerGuess guess, const Work *levels, gsize n_levels)
{
  IsoStackId chosen = continue_from (joiner, guess.call, levels, n_levels);

  if (guess.rival != 0 && guess.rival != guess.call)
    note_choice (joiner,
                 (IsoStackChoice){ chosen, continue_from (joiner, guess.rival, levels, n_levels) });
  return chosen;
}

/* 0 if the span's thread tells nothing of the call. */
static IsoStackId
join_linked (Joiner *joiner, const IsoHandover *handover, IsoTime time, Work work)
{
  const IsoProfile *profile = joiner->editor->recorded;
  Work levels[MOST_LEVELS] = { work };

  for (gsize n = 1;; n++) {
    const IsoLane *lane = profile->lanes.data[handover->from.lane];
    const IsoSpanRow *row = &lane->rows.data[handover->from.depth];
    guint32 index = handover->from.index;
    IsoStackId recorded = profile->details.data[row->detail.data[index]].call_stack;
    const IsoFoldedStack *caller = &joiner->folding->stacks[recorded];
    IsoCallerGuess guess = { caller->phase > ISO_PHASE_PROGRAM ? caller->base : caller->folded };

    if (recorded == 0 && levels[n - 1].body != 0)
      guess = iso_inference_guess_on (joiner->inference, lane->thread, row->start.data[index],
                                      row->end.data[index], time, levels[n - 1].body);
    if (guess.call == 0)
      return 0;
    handover = caller->pool
                   ? iso_handovers_find (joiner->handovers, lane->thread, row->start.data[index])
                   : NULL;
    if (handover == NULL || n == MOST_LEVELS)
      return follow_guess (joiner, guess, levels, n);
    levels[n] = (Work){ guess.call, caller->start, caller->work };
  }
}

static bool
is_idle (const IsoFoldedStack *stack)
{
  return stack->phase == ISO_PHASE_SCHEDULING && (stack->barrier || stack->base == stack->start);
}

/* Sets `caller` as IsoRestacking has it. */
static IsoStackId
join_sample (Joiner *joiner, IsoThreadId thread, IsoTime time, IsoStackId recorded, guint32 *caller)
{
  const IsoFoldedStack *stack = &joiner->folding->stacks[recorded];

  if (stack->pool && is_idle (stack))
    return stack->base == stack->start ? stack->folded : idle_stack (joiner, stack);

  /* A stack that was cut short keeps its mark, as frames are missing there. */
  Work work = { stack->folded, stack->pool ? stack->start : 0, stack->work };
  const IsoHandover *handover =
      time != ISO_UNKNOWN ? iso_handovers_find (joiner->handovers, thread, time) : NULL;
  IsoStackId joined = 0;

  if (handover != NULL && (stack->pool || stack->call == 0))
    joined = join_linked (joiner, handover, time, work);
  if (joined != 0 || work.body == 0)
    return joined != 0 ? joined : stack->folded;

  IsoCallerGuess guess = iso_inference_guess (joiner->inference, thread, time, work.body);

  if (guess.call == 0)
    return stack->folded;
  *caller = guess.thread + 1;
  return follow_guess (joiner, guess, &work, 1);
}

static guint32 *
join_track (Joiner *joiner, gsize index)
{
  const IsoProfile *profile = joiner->editor->recorded;
  const IsoTrack *track = profile->tracks.data[index];
  IsoStackId *stacks = NULL;
  guint32 *callers = NULL;

  for (gsize i = 0; i < track->stack.len; i++) {
    IsoStackId recorded = track->stack.data[i];
    guint32 caller = 0;
    IsoStackId joined =
        join_sample (joiner, track->thread, track->time.len > 0 ? track->time.data[i] : ISO_UNKNOWN,
                     recorded, &caller);

    if (joined != recorded) {
      stacks = stacks != NULL ? stacks : iso_stack_editor_track (joiner->editor, index);
      stacks[i] = joined;
    }
    if (caller != 0 && track->time.len > 0 && profile->lanes.len > 0) {
      callers = callers != NULL ? callers : g_new0 (guint32, track->stack.len);
      callers[i] = caller;
    }
  }
  return callers;
}

static bool
has_runtime (const IsoProfile *profile, const guint32 *kinds)
{
  guint32 all = 0;

  for (IsoFunctionId id = 1; id < profile->functions.len; id++)
    all |= kinds[id];
  return all & (ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_FORK);
}

void
iso_join_workers (IsoStackEditor *editor, guint32 **callers, IsoStackChoices *choices,
                  bool *guessed)
{
  const IsoProfile *profile = editor->recorded;
  g_autofree guint32 *kinds = iso_runtime_kinds_new (profile);
  g_autofree IsoFunctionId *owners = iso_bodies_find_owners (profile, kinds);

  if (owners != NULL) {
    iso_bodies_adopt (editor, owners);
    iso_bodies_join_arcs (editor, kinds, owners, guessed);
  }
  if (profile->tracks.len == 0 ||
      (owners == NULL && profile->links.len == 0 && !has_runtime (profile, kinds)))
    return;

  g_auto (IsoFolding) folding = iso_folding_new (editor, kinds, owners);
  g_autoptr (IsoInference) inference = iso_inference_new (&folding);
  g_autoptr (IsoHandovers) handovers = iso_handovers_new (profile);
  Joiner joiner = { editor, &folding, inference, handovers, choices };

  for (gsize i = 0; i < profile->tracks.len; i++)
    callers[i] = join_track (&joiner, i);
  iso_id_map_clear (&joiner.known_choices);
  iso_id_map_clear (&joiner.idle_stacks);
}
