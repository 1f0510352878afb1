#include "query/workers/inference.h"

#define SEVERAL G_MAXUINT32

/* How many of a caller's samples are searched on either side of a worker's. */
#define REACH 64

/* A caller that isn't sampled for long is waiting in the call where it was last seen. It has
 * started the next one only about this long before it is seen there. */
#define LEAD 1000000

/* Past this many threads that start parallel work in one process, the rest aren't searched. */
#define MOST_CALLERS 64

/* Where a caller's samples change their call this often among so many, calls are too short for the
 * nearest sample to tell, and going by it would favour the longer call. */
#define MIXED_CHANGES 6
#define MIXED_AMONG 32

typedef struct {
  IsoTime time;
  guint32 call; /* an IsoParallelCall, or 0 */
} Sighting;

typedef ISO_VECTOR (Sighting) Sightings;

typedef struct {
  IsoIds callers;      /* the threads that were seen in a parallel call */
  IsoIdMap pairs;      /* each (calling frame, body) that was seen */
  IsoIdMap sole_calls; /* by body: its IsoParallelCall, or SEVERAL */
} Process;

struct IsoInference {
  const IsoFolding *folding;
  Sightings *sightings; /* for each thread */
  guint32 *process_of_thread;
  ISO_VECTOR (Process) processes;
};

static bool
same_functions (const IsoProfile *profile, IsoStackId a, IsoStackId b)
{
  while (a != b &&
         iso_stack_frame (profile, a)->function == iso_stack_frame (profile, b)->function) {
    a = profile->stacks.parent.data[a];
    b = profile->stacks.parent.data[b];
  }
  return a == b;
}

static void
learn (const IsoFolding *folding, Process *process, guint32 innermost)
{
  const IsoProfile *profile = iso_stack_editor_peek (folding->editor);
  const IsoParallelCall *calls = folding->calls.data;

  for (guint32 id = innermost; id != 0; id = calls[id].outer) {
    if (calls[id].body == 0)
      continue;

    guint32 *sole = iso_id_map_place (&process->sole_calls, calls[id].body);

    if (*sole == 0)
      *sole = id;
    else if (*sole != SEVERAL && !same_functions (profile, calls[*sole].call, calls[id].call))
      *sole = SEVERAL;
    *iso_id_map_place (&process->pairs,
                       iso_pair (profile->stacks.frame.data[calls[id].call], calls[id].body)) = 1;
  }
}

static guint32
call_of (const IsoFolding *folding, IsoStackId stack)
{
  return folding->stacks[stack].pool ? 0 : folding->stacks[stack].call;
}

/* `learnt` holds, for each call, the process that last learnt from it, plus one. */
static bool
learn_from_track (IsoInference *self, const IsoTrack *track, guint32 *learnt)
{
  guint32 process = self->process_of_thread[track->thread];
  bool any = false;

  for (gsize i = 0; i < track->stack.len; i++) {
    guint32 call = call_of (self->folding, track->stack.data[i]);

    if (call != 0 && learnt[call] != process + 1)
      learn (self->folding, &self->processes.data[process], call);
    learnt[call] = process + 1;
    any |= call != 0;
  }
  return any;
}

static void
add_sightings (IsoInference *self, const IsoTrack *track)
{
  Sightings *sightings = &self->sightings[track->thread];

  iso_vector_reserve (sightings, sightings->len + track->time.len);

  /* A sample without a stack says nothing of where the thread was. */
  for (gsize i = 0; i < track->time.len; i++) {
    if (track->stack.data[i] != 0)
      iso_vector_push (sightings, (Sighting){ track->time.data[i],
                                              call_of (self->folding, track->stack.data[i]) });
  }
}

static void
find_processes (IsoInference *self, const IsoProfile *profile)
{
  g_auto (IsoIdMap) index = { 0 };

  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    const IsoThread *thread = &profile->threads.data[id];
    guint32 *place = iso_id_map_place (&index, iso_pair (thread->run, thread->pid));

    if (*place == 0) {
      iso_vector_extend (&self->processes, self->processes.len + 1);
      *place = self->processes.len;
    }
    self->process_of_thread[id] = *place - 1;
  }
}

IsoInference *
iso_inference_new (const IsoFolding *folding)
{
  const IsoProfile *profile = folding->editor->recorded;
  IsoInference *self = g_new0 (IsoInference, 1);
  g_autofree guint32 *learnt = g_new0 (guint32, folding->calls.len);
  g_autofree bool *calls = g_new0 (bool, profile->threads.len);

  self->folding = folding;
  self->sightings = g_new0 (Sightings, profile->threads.len);
  self->process_of_thread = g_new (guint32, profile->threads.len);
  find_processes (self, profile);
  for (gsize i = 0; i < profile->tracks.len; i++)
    calls[profile->tracks.data[i]->thread] |=
        learn_from_track (self, profile->tracks.data[i], learnt);
  for (gsize i = 0; i < profile->tracks.len; i++) {
    if (calls[profile->tracks.data[i]->thread])
      add_sightings (self, profile->tracks.data[i]);
  }
  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    if (calls[id]) {
      iso_vector_merge_series (&self->sightings[id]);
      iso_vector_push (&self->processes.data[self->process_of_thread[id]].callers, id);
    }
  }
  return self;
}

void
iso_inference_free (IsoInference *self)
{
  for (gsize i = 0; i < self->folding->editor->recorded->threads.len; i++)
    iso_vector_free (&self->sightings[i]);
  for (gsize i = 0; i < self->processes.len; i++) {
    iso_vector_free (&self->processes.data[i].callers);
    iso_id_map_clear (&self->processes.data[i].pairs);
    iso_id_map_clear (&self->processes.data[i].sole_calls);
  }
  iso_vector_free (&self->processes);
  g_free (self->sightings);
  g_free (self->process_of_thread);
  g_free (self);
}

typedef struct {
  const IsoInference *inference;
  const Process *process;
  IsoTime time;
  IsoFunctionId body;
  bool any_call; /* no caller was ever seen with the body, so the call that it is in must do */
} Question;

/* The stack that made the call of the body, if the sighting is inside one. */
static IsoStackId
find_call (const Question *question, guint32 innermost)
{
  const IsoFolding *folding = question->inference->folding;
  const IsoStackTable *stacks = &iso_stack_editor_peek (folding->editor)->stacks;

  for (guint32 id = innermost; id != 0; id = folding->calls.data[id].outer) {
    const IsoParallelCall *call = &folding->calls.data[id];

    if (call->body == question->body)
      return call->call;
    if (call->body == 0 && id == innermost &&
        (iso_folding_place (folding, call->call, question->body) != call->call ||
         iso_id_map_get (&question->process->pairs,
                         iso_pair (stacks->frame.data[call->call], question->body)) != 0))
      return call->call;
  }
  return question->any_call ? folding->calls.data[innermost].call : 0;
}

typedef struct {
  IsoStackId call;
  IsoTime time;
  IsoTime distance;
  bool adjacent; /* the thread wasn't seen elsewhere in between */
} Candidate;

static Candidate
search (const Question *question, const Sightings *sightings, gssize first, int step)
{
  for (gssize n = 0, i = first;
       n < (question->any_call ? 1 : REACH) && i >= 0 && i < (gssize) sightings->len;
       n++, i += step) {
    Sighting sighting = sightings->data[i];
    IsoStackId call = find_call (question, sighting.call);

    if (call != 0)
      return (Candidate){ call, sighting.time, ABS (sighting.time - question->time), n == 0 };
  }
  return (Candidate){ 0 };
}

typedef struct {
  Candidate best;
  Candidate other;
  gsize next; /* the thread's first sighting after the time */
} Choice;

static Choice
choose_on (const Question *question, IsoThreadId thread)
{
  const Sightings *sightings = &question->inference->sightings[thread];
  gsize low = 0, high = sightings->len;

  while (low < high) {
    gsize middle = low + (high - low) / 2;

    if (sightings->data[middle].time <= question->time)
      low = middle + 1;
    else
      high = middle;
  }

  Candidate before = search (question, sightings, (gssize) low - 1, -1);
  Candidate after = search (question, sightings, (gssize) low, 1);
  bool later = after.distance < before.distance && (!before.adjacent || after.distance < LEAD);

  if (before.call == 0 || after.call == 0)
    later = after.call != 0;
  else if (before.adjacent != after.adjacent)
    later = after.adjacent;
  return later ? (Choice){ after, before, low } : (Choice){ before, after, low };
}

/* Among calls that are that short, each of the samples nearby is as likely as another. */
static void
draw_if_mixed (const Question *question, IsoThreadId thread, Choice *choice)
{
  const Sightings *sightings = &question->inference->sightings[thread];
  IsoStackId calls[MIXED_AMONG];
  guint n = 0, n_changes = 0;

  for (gsize i = choice->next - MIN (choice->next, MIXED_AMONG / 2);
       i < MIN (choice->next + MIXED_AMONG / 2, sightings->len); i++) {
    IsoStackId call = find_call (question, sightings->data[i].call);

    if (call != 0) {
      n_changes += n > 0 && calls[n - 1] != call;
      calls[n++] = call;
    }
  }
  if (n_changes < MIXED_CHANGES)
    return;
  choice->best.call = choice->other.call = calls[iso_hash_mix (question->time) % n];
  for (guint i = 0; i < n && choice->other.call == choice->best.call; i++)
    choice->other.call = calls[i];
}

static Question
ask (const IsoInference *self, IsoThreadId thread, IsoTime time, IsoFunctionId body)
{
  const Process *process = &self->processes.data[self->process_of_thread[thread]];

  return (Question){ self, process, time, body, iso_id_map_get (&process->sole_calls, body) == 0 };
}

static IsoCallerGuess
guess_without_time (const Question *question, IsoThreadId worker)
{
  guint32 sole = iso_id_map_get (&question->process->sole_calls, question->body);
  const IsoIds *callers = &question->process->callers;

  if (sole == 0 || sole == SEVERAL)
    return (IsoCallerGuess){ 0 };
  return (IsoCallerGuess){ question->inference->folding->calls.data[sole].call,
                           callers->len == 1 ? callers->data[0] : worker };
}

static bool
is_better (Candidate a, Candidate b)
{
  return b.call == 0 || (a.adjacent != b.adjacent ? a.adjacent : a.distance < b.distance);
}

IsoCallerGuess
iso_inference_guess (const IsoInference *self, IsoThreadId worker, IsoTime time, IsoFunctionId body)
{
  Question question = ask (self, worker, time, body);
  const IsoIds *callers = &question.process->callers;
  IsoCallerGuess guess = { 0 };
  Candidate best = { 0 };

  for (gsize i = 0; time != ISO_UNKNOWN && i < MIN (callers->len, MOST_CALLERS); i++) {
    Choice choice = choose_on (&question, callers->data[i]);
    if (choice.best.call != 0 && !question.any_call &&
        iso_id_map_get (&question.process->sole_calls, body) == SEVERAL)
      draw_if_mixed (&question, callers->data[i], &choice);

    Candidate loser = choice.best;

    if (choice.best.call != 0 && is_better (choice.best, best)) {
      loser = best;
      best = choice.best;
      guess = (IsoCallerGuess){ best.call, callers->data[i], choice.other.call };
    }
    if (loser.call != 0 && loser.call != best.call && (loser.adjacent || !best.adjacent))
      guess.rival = loser.call;
  }
  return guess.call != 0 ? guess : guess_without_time (&question, worker);
}

IsoCallerGuess
iso_inference_guess_on (const IsoInference *self, IsoThreadId caller, IsoTime from, IsoTime to,
                        IsoTime time, IsoFunctionId body)
{
  Question question = ask (self, caller, time, body);
  Choice choice = choose_on (&question, caller);

  for (int i = 0; i < 2; i++) {
    Candidate candidate = i == 0 ? choice.best : choice.other;

    if (candidate.call != 0 && candidate.time >= from && candidate.time < to)
      return (IsoCallerGuess){ candidate.call, caller };
  }
  return choice.best.call != 0 ? (IsoCallerGuess){ choice.best.call, caller, choice.other.call }
                               : guess_without_time (&question, caller);
}
