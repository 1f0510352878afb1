#include "query/clock/teamwork.h"

#include "base/id-hash.h"
#include "query/clock/elapsed.h"
#include "query/clock/origins.h"
#include "query/core/weigh.h"
#include "query/names/runtimes.h"

/* A team is as large as it was for this share of the time. */
#define SUSTAINED 0.04

/* What a call in a thread's first function leads to. */
typedef struct {
  IsoFunctionId callee; /* the last that was met */
  gsize track;          /* in which */
  bool differs_between_threads;
  bool differs_in_a_thread;
} Call;

typedef struct {
  const IsoAnalysis *analysis;
  const IsoActivities *activities;
  IsoTeamwork *result;
  const IsoStackOrigin *origins;
  IsoIdMap job_of_body; /* plus one */
  ISO_VECTOR (const IsoTrack *) tracks;
  IsoIds stacks; /* of the tracks' selected samples */
  guint32 *job_of_stack;
  Call *calls; /* by frame */
} Survey;

/* Where a stint starts or ends. */
typedef struct {
  IsoTime time;
  guint32 stint;
  bool starts;
} Edge;

typedef ISO_VECTOR (Edge) Edges;

static IsoIndexRange
selected_samples (const IsoSelection *selection, const IsoTrack *track)
{
  return (IsoIndexRange){ iso_lower_bound (track->time.data, track->time.len, selection->from),
                          iso_lower_bound (track->time.data, track->time.len, selection->to) };
}

/* The tracks of the process that cost most in each run. Processes are no team: a shell or a build
 * tool starts them as it finds work. */
static void
choose_tracks (Survey *survey)
{
  const IsoProfile *profile = survey->analysis->profile;
  const IsoThread *threads = profile->threads.data;
  g_autofree IsoNodeCost *costs = iso_weigh_each_thread (survey->analysis);
  g_autofree IsoThreadId *busiest = g_new0 (IsoThreadId, profile->runs.len);

  for (IsoThreadId id = 0; id < profile->threads.len; id++) {
    IsoThreadId *best = &busiest[threads[id].run];

    if (threads[*best].run != threads[id].run || costs[id].self > costs[*best].self)
      *best = id;
  }
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];
    const IsoThread *thread = &threads[track->thread];

    if (track->metric == survey->analysis->selection->metric && track->time.len > 0 &&
        iso_analysis_selects_thread (survey->analysis, track->thread) &&
        thread->pid == threads[busiest[thread->run]].pid)
      iso_vector_push (&survey->tracks, track);
  }
}

static void
note_call (Survey *survey, gsize track, IsoStackId stack)
{
  const IsoStackOrigin *origin = &survey->origins[stack];
  Call *call = &survey->calls[origin->call];

  if (origin->callee == 0 || origin->scheduled)
    return;
  if (call->callee != 0 && call->callee != origin->callee) {
    call->differs_in_a_thread |= call->track == track;
    call->differs_between_threads |= call->track != track;
  }
  call->callee = origin->callee;
  call->track = track;
}

/* A program may start all its threads in one function, which calls through a pointer what each was
 * started for. */
static IsoFunctionId
body_of (const Survey *survey, const IsoStackOrigin *origin)
{
  const Call *call = &survey->calls[origin->call];

  return origin->callee != 0 && call->differs_between_threads && !call->differs_in_a_thread
             ? origin->callee
             : origin->body;
}

static void
list_stacks (Survey *survey)
{
  /* The last track that has the stack, plus one. */
  g_autofree guint32 *seen = iso_new_large (guint32, survey->analysis->profile->stacks.parent.len);

  for (gsize t = 0; t < survey->tracks.len; t++) {
    const IsoStackId *stacks = survey->tracks.data[t]->stack.data;
    IsoIndexRange samples = selected_samples (survey->analysis->selection, survey->tracks.data[t]);

    for (gsize i = samples.first; i < samples.end; i++) {
      if (G_UNLIKELY (seen[stacks[i]] != t + 1)) {
        if (seen[stacks[i]] == 0)
          iso_vector_push (&survey->stacks, stacks[i]);
        seen[stacks[i]] = t + 1;
        note_call (survey, t, stacks[i]);
      }
    }
  }
}

/* The job that the stack's thread was started for, or was handed. */
static guint32
find_given_job (Survey *survey, IsoStackId stack)
{
  if (iso_activity_of_stack (survey->activities, stack).purpose == ISO_PURPOSE_SPINNING)
    return ISO_NO_WORK;

  const IsoStackOrigin *origin = &survey->origins[stack];

  if (!origin->spawned && !origin->scheduled)
    return ISO_NO_JOB;

  IsoFunctionId body = body_of (survey, origin);
  IsoFunctionId library_body = body == 0 ? origin->library_body : 0;
  guint32 *id = iso_id_map_place (&survey->job_of_body, body != 0 ? body : library_body);

  if (*id == 0) {
    iso_vector_push (&survey->result->jobs, (IsoTeamJob){ body, .library_body = library_body });
    *id = survey->result->jobs.len;
  }

  IsoTeamJob *job = &survey->result->jobs.data[*id - 1];

  job->scheduled |= origin->scheduled;
  job->fork = job->fork != 0 ? job->fork : origin->fork;
  return *id - 1;
}

/* The first thread may call the very function that it started others for. */
static void
find_called_jobs (Survey *survey)
{
  const IsoProfile *profile = survey->analysis->profile;
  const IsoTeamwork *result = survey->result;
  g_autofree guint32 *of_function = g_new0 (guint32, profile->functions.len); /* plus one */
  g_autofree guint32 *innermost = iso_new_large (guint32, profile->stacks.parent.len);

  for (gsize i = 0; i < result->jobs.len; i++)
    of_function[result->jobs.data[i].body] = result->jobs.data[i].scheduled ? 0 : i + 1;
  for (IsoStackId stack = 1; stack < profile->stacks.parent.len; stack++) {
    guint32 own = of_function[iso_stack_frame (profile, stack)->function];

    innermost[stack] = own != 0 ? own : innermost[profile->stacks.parent.data[stack]];
  }
  for (gsize i = 0; i < survey->stacks.len; i++) {
    IsoStackId stack = survey->stacks.data[i];

    if (survey->job_of_stack[stack] == ISO_NO_JOB && innermost[stack] != 0)
      survey->job_of_stack[stack] = innermost[stack] - 1;
  }
}

static void
find_jobs (Survey *survey)
{
  list_stacks (survey);
  for (gsize i = 0; i < survey->stacks.len; i++)
    survey->job_of_stack[survey->stacks.data[i]] = find_given_job (survey, survey->stacks.data[i]);
  if (survey->result->jobs.len > 0)
    find_called_jobs (survey);
}

static void
weigh_run (Survey *survey, IsoRunId run)
{
  IsoTeamwork *result = survey->result;
  g_autofree IsoCost *costs = g_new0 (IsoCost, result->jobs.len);
  g_autofree IsoTeamJob *in_run = g_new0 (IsoTeamJob, result->jobs.len);

  for (gsize t = 0; t < survey->tracks.len; t++) {
    const IsoTrack *track = survey->tracks.data[t];
    IsoIndexRange samples = selected_samples (survey->analysis->selection, track);
    const IsoThread *thread = &survey->analysis->profile->threads.data[track->thread];
    g_auto (IsoIds) met = { 0 };
    IsoCost jobless = 0;

    if (thread->run != run)
      continue;
    for (gsize i = samples.first; i < samples.end; i++) {
      guint32 job = survey->job_of_stack[track->stack.data[i]];

      if (track->weight.data[i] <= 0 || job == ISO_NO_WORK)
        continue;
      result->cost_of_thread[track->thread] += track->weight.data[i];
      if (job != ISO_NO_JOB && costs[job] == 0)
        iso_vector_push (&met, job);
      *(job != ISO_NO_JOB ? &costs[job] : &jobless) += track->weight.data[i];
    }
    /* Only stacks that were cut off don't say what a thread was started for. */
    if (met.len == 1 && thread->tid != thread->pid)
      costs[met.data[0]] += jobless;
    for (gsize i = 0; i < met.len; i++) {
      guint32 job = met.data[i];

      in_run[job].n_threads++;
      in_run[job].most = MAX (in_run[job].most, costs[job]);
      result->jobs.data[job].all += costs[job];
      costs[job] = 0;
    }
  }
  for (gsize i = 0; i < result->jobs.len; i++) {
    IsoTeamJob *job = &result->jobs.data[i];

    job->n_threads = MAX (job->n_threads, in_run[i].n_threads);
    job->most += in_run[i].most;
    job->shared |= job->scheduled || job->n_threads > 1;
  }
}

/* The edges are in order of run, and then of time. */
static void
list_stints (Survey *survey, const IsoThreadStates *states, IsoStints *stints, Edges *edges)
{
  const IsoProfile *profile = survey->analysis->profile;

  for (IsoRunId run = 0; run < profile->runs.len; run++) {
    gsize first_stint = stints->len, first_edge = edges->len;
    for (gsize t = 0; t < survey->tracks.len; t++) {
      const IsoTrack *track = survey->tracks.data[t];

      if (profile->threads.data[track->thread].run == run)
        iso_stints_add (stints, track, selected_samples (survey->analysis->selection, track),
                        states->of_thread != NULL ? &states->of_thread[track->thread] : NULL,
                        survey->job_of_stack);
    }
    for (gsize i = first_stint; i < stints->len; i++) {
      iso_vector_push (edges, (Edge){ stints->data[i].start, i, true });
      iso_vector_push (edges, (Edge){ stints->data[i].end, i, false });
    }

    Edges of_run = { edges->data + first_edge, edges->len - first_edge };

    if (of_run.len > 0)
      iso_vector_merge_series (&of_run);
  }
}

static guint32
find_team_size (const Edges *edges)
{
  g_auto (IsoNumbers) times = { 0 };

  for (gsize i = 0, n = 0; i + 1 < edges->len; i++) {
    n += edges->data[i].starts ? 1 : -1;
    iso_vector_extend (&times, n + 1);
    times.data[n] += n > 0 ? edges->data[i + 1].time - edges->data[i].time : 0;
  }
  return iso_sustained_count (&times, SUSTAINED);
}

static void
sweep (IsoTeamwork *result, const IsoStints *stints, const Edges *edges)
{
  g_autofree guint32 *n_in_job = g_new0 (guint32, result->jobs.len);
  guint64 sum_of_stints = 0, sum_of_jobs = 0; /* which name the stint or job if there is but one */
  guint32 n = 0;

  for (gsize i = 0; i + 1 < edges->len; i++) {
    const Edge *edge = &edges->data[i];
    guint32 edge_job = stints->data[edge->stint].job;
    int step = edge->starts ? 1 : -1;

    n += step;
    sum_of_stints += (guint64) step * edge->stint;
    sum_of_jobs += (guint64) step * edge_job;
    if (edge_job != ISO_NO_JOB)
      n_in_job[edge_job] += step;
    if (n == 0 || edge[1].time == edge->time)
      continue;

    double length = (double) (edge[1].time - edge->time);
    guint64 id = sum_of_jobs / n;
    IsoTeamJob *job = id < result->jobs.len && n_in_job[id] == n ? &result->jobs.data[id] : NULL;

    result->working += length;
    if (job != NULL && job->shared) {
      guint32 size = MIN (result->team_size, job->n_threads);

      job->time += length;
      job->idle += n < size ? length * (size - n) / size : 0;
    } else if (n == 1) {
      iso_vector_push (&result->lone, stints->data[sum_of_stints]);
      iso_vector_last (&result->lone).start = edge[0].time;
      iso_vector_last (&result->lone).end = edge[1].time;
    }
  }
}

IsoTeamwork
iso_teamwork_new (const IsoAnalysis *analysis, const IsoActivities *activities,
                  const IsoThreadStates *states, guint32 n_processors)
{
  const IsoProfile *profile = analysis->profile;
  IsoTeamwork result = { 0 };

  if (profile->threads.len < 2 || analysis->metric->evidence != ISO_EVIDENCE_SAMPLES ||
      n_processors == 1)
    return result;

  Survey survey = { analysis,
                    activities,
                    &result,
                    iso_origins_of (analysis),
                    .job_of_stack = iso_new_large (guint32, profile->stacks.parent.len),
                    .calls = g_new0 (Call, profile->frames.len) };
  IsoStints stints = { 0 };
  Edges edges = { 0 };

  result.cost_of_thread = g_new0 (IsoCost, profile->threads.len);
  choose_tracks (&survey);
  find_jobs (&survey);
  for (IsoRunId run = 0; run < profile->runs.len; run++)
    weigh_run (&survey, run);
  list_stints (&survey, states, &stints, &edges);
  result.team_size = MIN (find_team_size (&edges), n_processors > 0 ? n_processors : G_MAXUINT32);
  if (result.team_size > 1)
    sweep (&result, &stints, &edges);

  iso_vector_free (&edges);
  iso_vector_free (&stints);
  iso_vector_free (&survey.tracks);
  iso_vector_free (&survey.stacks);
  iso_id_map_clear (&survey.job_of_body);

  g_free (survey.job_of_stack);
  g_free (survey.calls);
  return result;
}

IsoOwnPlace
iso_team_job_place (const IsoTeamJob *job, const IsoAnalysis *analysis)
{
  const IsoProfile *profile = analysis->profile;
  const IsoFunction *body = &profile->functions.data[job->body];
  IsoOwnPlace place = iso_own_place (analysis, profile->frames.data[job->fork]);
  IsoFrame first = { 0, job->body, body->file, body->line };

  /* gcc gives the call of the runtime the line of whatever came before the pragma. */
  if (iso_name_is_outlined (iso_function_name (profile, job->body))) {
    for (IsoFrameId id = 1; id < profile->frames.len; id++) {
      const IsoFrame *frame = &profile->frames.data[id];

      if (frame->function == job->body && frame->line > place.line &&
          (place.file == 0 || frame->file == place.file) &&
          (first.line <= place.line || frame->line < first.line))
        first = *frame;
    }
    if (first.line > place.line)
      return iso_own_place (analysis, first);
  }
  return place.line != 0 || job->body == 0 ? place : iso_own_place (analysis, first);
}

void
iso_teamwork_clear (IsoTeamwork *teamwork)
{
  iso_vector_free (&teamwork->jobs);
  iso_vector_free (&teamwork->lone);
  g_free (teamwork->cost_of_thread);
}
