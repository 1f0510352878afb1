#include "query/source/activities.h"

#include "query/names/names.h"
#include "query/names/runtimes.h"
#include "query/source/wrappers.h"

/* The ownership keeps a function's purpose plus one, with this flag. */
#define WRAPS_ALLOCATOR 0x80

typedef struct {
  bool wraps_allocator;
  IsoPurpose purpose;
} Function;

/* What a stack hands on to its callees. */
typedef struct {
  IsoActivity activity;
  bool interrupted;
  bool scheduling; /* in a parallel runtime, with no work of any library's begun since */
} State;

typedef struct {
  const IsoAnalysis *analysis;
  const guint32 *runtime_kinds;
  const bool *one_line_members;
  ISO_VECTOR (State) states;
  IsoIdMap steps; /* from a state and a frame to the next state, plus one */
} Walk;

static Function
describe (const IsoAnalysis *analysis, IsoFunctionId id)
{
  const IsoProfile *profile = analysis->profile;
  const IsoOwnership *ownership = analysis->ownership;
  guint8 known = ownership->purposes[id];

  if (G_UNLIKELY (known == 0)) {
    known = iso_function_purpose (profile, id, ownership->own_function[id]) + 1;
    if (ownership->own_function[id] && iso_name_wraps_allocator (iso_function_name (profile, id)))
      known |= WRAPS_ALLOCATOR;
    ownership->purposes[id] = known;
  }
  return (Function){ known & WRAPS_ALLOCATOR, (known & ~WRAPS_ALLOCATOR) - 1 };
}

IsoPurpose
iso_analysis_purpose (const IsoAnalysis *analysis, IsoFunctionId function)
{
  return describe (analysis, function).purpose;
}

/* A parallel runtime spins for as long as nothing but the system runs inside it. */
static void
enter_library (State *state, IsoFunctionId id, IsoPurpose purpose, guint32 kinds)
{
  IsoActivity *activity = &state->activity;

  if (state->scheduling &&
      (!(kinds & (ISO_RUNTIME_SCHEDULER | ISO_RUNTIME_SYSTEM)) || (kinds & ISO_RUNTIME_FILL) ||
       purpose == ISO_PURPOSE_COPYING || purpose == ISO_PURPOSE_ALLOCATION)) {
    state->scheduling = false;
    activity->purpose = ISO_PURPOSE_NONE;
    activity->callee = kinds & ISO_RUNTIME_FILL ? id : activity->callee;
  }
  if (activity->purpose == ISO_PURPOSE_NONE && purpose == ISO_PURPOSE_NONE &&
      (kinds & ISO_RUNTIME_SCHEDULER)) {
    state->scheduling = true;
    purpose = ISO_PURPOSE_SPINNING;
  }
  if (activity->callee == 0 && !(kinds & ISO_RUNTIME_THREAD_START))
    activity->callee = id;
  if (iso_purpose_refine (activity->purpose, purpose) != activity->purpose) {
    activity->purpose = purpose;
    activity->culprit = id;
  }
}

static State
enter (const Walk *walk, State state, IsoFrameId frame, bool shown)
{
  const IsoAnalysis *analysis = walk->analysis;
  IsoFunctionId id = analysis->profile->frames.data[frame].function;
  Function function = describe (analysis, id);
  bool own = analysis->ownership->own_function[id] && function.purpose == ISO_PURPOSE_NONE &&
             !(walk->one_line_members[id] && state.activity.frame != 0);

  /* An allocator that is built into the program has insides that pass for own code. */
  bool in_allocator = state.activity.purpose == ISO_PURPOSE_ALLOCATION &&
                      analysis->ownership->own_function[state.activity.culprit];

  if (own && !in_allocator) {
    if (shown)
      state = (State){ { frame, function.wraps_allocator && state.activity.asker != 0
                                    ? state.activity.asker
                                    : frame } };
  } else if (function.purpose == ISO_PURPOSE_INTERRUPT) {
    state.interrupted = true;
  } else if (!state.interrupted) {
    enter_library (&state, id, function.purpose, walk->runtime_kinds[id]);
    if (state.scheduling && iso_function_is_futex (analysis->profile, id))
      state.activity.culprit = id;
  }
  return state;
}

static bool
states_equal (const State *a, const State *b)
{
  return memcmp (&a->activity, &b->activity, sizeof a->activity) == 0 &&
         a->interrupted == b->interrupted && a->scheduling == b->scheduling;
}

/* Stacks are far more than states, and states than the steps between them. The first states are
 * those of the frames' own code, so that all paths which come to such a frame go on alike. */
static guint32
step (Walk *walk, guint32 from, IsoFrameId frame, bool shown)
{
  guint32 *known = iso_id_map_place (&walk->steps, iso_pair (from, frame * 2 + shown));

  if (*known == 0) {
    State state = enter (walk, walk->states.data[from], frame, shown);

    if (states_equal (&state, &walk->states.data[frame])) {
      *known = frame + 1;
    } else if (states_equal (&state, &walk->states.data[from])) {
      *known = from + 1;
    } else {
      iso_vector_push (&walk->states, state);
      *known = walk->states.len;
    }
  }
  return *known - 1;
}

static gpointer
find_activities (gconstpointer data)
{
  const IsoAnalysis *analysis = data;
  const IsoStackTable *stacks = &analysis->profile->stacks;
  g_autofree guint32 *runtime_kinds = iso_runtime_kinds_new (analysis->profile);
  IsoActivities *activities = g_new0 (IsoActivities, 1);
  guint32 *of_stack = activities->of_stack = iso_new_large (guint32, stacks->parent.len);
  g_autofree bool *members = iso_find_one_line_members (analysis);
  Walk walk = { analysis, runtime_kinds, members };

  for (IsoFrameId frame = 0; frame < analysis->profile->frames.len; frame++)
    iso_vector_push (&walk.states, (State){ { frame, frame } });
  for (IsoStackId stack = 1; stack < stacks->parent.len; stack++)
    of_stack[stack] = step (&walk, of_stack[stacks->parent.data[stack]], stacks->frame.data[stack],
                            analysis->tree->stack_shown[stack]);
  for (gsize i = 0; i < walk.states.len; i++)
    iso_vector_push (&activities->all, walk.states.data[i].activity);
  iso_vector_free (&walk.states);
  iso_id_map_clear (&walk.steps);
  return activities;
}

static void
free_activities (gpointer data)
{
  IsoActivities *activities = data;

  iso_vector_free (&activities->all);
  g_free (activities->of_stack);
  g_free (activities);
}

const IsoActivities *
iso_activities_of (const IsoAnalysis *analysis)
{
  static const IsoDerivation derivation = { find_activities, free_activities };

  return iso_call_tree_derive (analysis->tree, &derivation, analysis);
}

char *
iso_own_place_title (const IsoProfile *profile, IsoOwnPlace place)
{
  if (place.line != 0)
    return g_strdup_printf ("%s:%u", iso_path_last_part (iso_file_path (profile, place.file)),
                            place.line);
  return iso_name_shorten (iso_function_name (profile, place.function), ISO_NAME_NO_TEMPLATES);
}

IsoOwnPlace
iso_own_place (const IsoAnalysis *analysis, IsoFrame frame)
{
  return frame.file != 0 && frame.line != 0 && !analysis->ownership->library_file[frame.file]
             ? (IsoOwnPlace){ frame.function, frame.file, frame.line }
             : (IsoOwnPlace){ frame.function };
}
