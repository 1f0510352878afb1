#include "app/state/renumbering.h"

#include "query/names/names.h"

#include <xxhash.h>

/* A hash of what a row is known by, or 0 if it isn't to be paired this way. Each attempt goes by
 * less than the one before. */
typedef guint64 (*KeyFunc) (const IsoProfile *profile, guint32 id, guint attempt);

static guint64
hash_text (const char *text, guint64 seed)
{
  return XXH3_64bits_withSeed (text, strlen (text), seed) | 1;
}

static guint64
hash_path (const char *path, bool whole, guint64 seed)
{
  return hash_text (whole ? path : iso_path_last_part (path), seed);
}

static guint64
module_key (const IsoProfile *profile, guint32 id, guint attempt)
{
  return hash_text (attempt == 0 ? iso_profile_string (profile, profile->modules.data[id].build_id)
                                 : "",
                    hash_path (iso_module_path (profile, id), attempt < 2, 0));
}

static guint64
file_key (const IsoProfile *profile, guint32 id, guint attempt)
{
  return hash_path (iso_file_path (profile, id), attempt == 0, profile->files.data[id].earlier);
}

/* A build may move a function's file and module, and an edit may change its signature. */
static guint64
function_key (const IsoProfile *profile, guint32 id, guint attempt)
{
  const IsoFunction *function = &profile->functions.data[id];
  const char *name = iso_function_name (profile, id);
  g_autofree char *brief = attempt == 3 ? iso_name_shorten (name, ISO_NAME_NO_ARGUMENTS) : NULL;
  guint64 key = hash_text (brief != NULL ? brief : name, 0);

  if (attempt != 2)
    key = hash_path (iso_file_path (profile, function->file), attempt == 0, key);
  return attempt == 0 ? hash_text (iso_module_path (profile, function->module), key) : key;
}

/* A thread may be renamed while it is recorded, and has another id in another run. */
static guint64
thread_key (const IsoProfile *profile, guint32 id, guint attempt)
{
  const IsoThread *thread = &profile->threads.data[id];
  const IsoRun *run = &profile->runs.data[thread->run];
  gint64 numbers[] = { run->side, run->number, thread->part,
                       attempt == 0 ? thread->pid : thread->turn,
                       attempt == 0 || iso_thread_is_numbered (thread) ? thread->tid : 0 };
  guint64 key = XXH3_64bits (numbers, sizeof numbers) | 1;

  if (attempt == 0)
    return thread->tid != ISO_UNKNOWN ? key : 0;
  if (attempt == 1)
    key = hash_text (iso_profile_string (profile, thread->process_name), key);
  return hash_text (
      thread->name != thread->process_name ? iso_profile_string (profile, thread->name) : "", key);
}

typedef struct {
  const IsoProfile *profile;
  IsoIds unpaired;
} Side;

static Side
side_new (const IsoProfile *profile, guint32 first, gsize end)
{
  Side side = { profile };

  for (guint32 id = first; id < end; id++)
    iso_vector_push (&side.unpaired, id);
  return side;
}

#define AMBIGUOUS G_MAXUINT32

/* Gives each key its position among the unpaired, plus one. */
static IsoIdMap
index_side (const Side *side, KeyFunc key_of, guint attempt, guint64 *keys)
{
  IsoIdMap positions = { 0 };

  for (guint32 i = 0; i < side->unpaired.len; i++) {
    keys[i] = key_of (side->profile, side->unpaired.data[i], attempt);

    guint32 *position = iso_id_map_place (&positions, keys[i]);

    *position = *position == 0 && keys[i] != 0 ? i + 1 : AMBIGUOUS;
  }
  return positions;
}

static void
remove_paired (Side *side)
{
  gsize n_kept = 0;

  for (gsize i = 0; i < side->unpaired.len; i++) {
    if (side->unpaired.data[i] != AMBIGUOUS)
      side->unpaired.data[n_kept++] = side->unpaired.data[i];
  }
  side->unpaired.len = n_kept;
}

static void
pair_unique_keys (Side *from, Side *to, KeyFunc key_of, guint attempt, IsoIds *pairs)
{
  g_autofree guint64 *old_keys = g_new (guint64, from->unpaired.len);
  g_autofree guint64 *new_keys = g_new (guint64, to->unpaired.len);
  g_auto (IsoIdMap) olds = index_side (from, key_of, attempt, old_keys);
  g_auto (IsoIdMap) news = index_side (to, key_of, attempt, new_keys);

  for (gsize i = 0; i < from->unpaired.len; i++) {
    guint32 position = iso_id_map_get (&news, old_keys[i]);

    if (position == 0 || position == AMBIGUOUS || iso_id_map_get (&olds, old_keys[i]) == AMBIGUOUS)
      continue;
    pairs->data[from->unpaired.data[i]] = to->unpaired.data[position - 1];
    from->unpaired.data[i] = to->unpaired.data[position - 1] = AMBIGUOUS;
  }
  remove_paired (from);
  remove_paired (to);
}

/* `first` is 1 for a table with a blank row. */
static IsoIds
pair_rows (const IsoRenumbering *self, guint32 first, gsize n_old, gsize n_new, KeyFunc key_of,
           guint n_attempts)
{
  Side from = side_new (self->from, first, n_old), to = side_new (self->to, first, n_new);
  IsoIds pairs = { 0 };

  for (gsize id = 0; id < n_old; id++)
    iso_vector_push (&pairs, first == 1 ? 0 : ISO_NO_THREAD);
  for (guint i = 0; i < n_attempts && from.unpaired.len > 0 && to.unpaired.len > 0; i++)
    pair_unique_keys (&from, &to, key_of, i, &pairs);
  iso_vector_free (&from.unpaired);
  iso_vector_free (&to.unpaired);
  return pairs;
}

static bool
is_identity (const IsoIds *ids)
{
  for (guint32 id = 0; id < ids->len; id++) {
    if (ids->data[id] != id)
      return false;
  }
  return true;
}

/* Two recordings that follow each other don't overlap. */
IsoTime
iso_find_time_shift (const IsoProfile *old, const IsoProfile *now)
{
  const IsoRun *from = old->runs.data, *to = now->runs.data;
  if (from->clock_origin < 0 || to->clock_origin < 0 ||
      to->clock_origin - from->clock_origin > from->duration ||
      from->clock_origin - to->clock_origin > to->duration)
    return 0;
  return to->clock_origin - from->clock_origin;
}

IsoRenumbering *
iso_renumbering_new (const IsoProfile *from, const IsoProfile *to)
{
  IsoRenumbering *self = g_new0 (IsoRenumbering, 1);

  self->from = from;
  self->to = to;

  self->functions = pair_rows (self, 1, from->functions.len, to->functions.len, function_key, 4);
  self->files = pair_rows (self, 1, from->files.len, to->files.len, file_key, 2);
  self->modules = pair_rows (self, 1, from->modules.len, to->modules.len, module_key, 3);
  /* A thread that has left the kept end of a recording has no successor in it. */
  self->threads = pair_rows (self, 0, from->threads.len, to->threads.len, thread_key,
                             iso_find_time_shift (from, to) > 0 ? 1 : 3);
  self->keeps_ids = is_identity (&self->functions) && is_identity (&self->files) &&
                    is_identity (&self->modules) && is_identity (&self->threads);
  for (IsoMetricId id = 0; id < from->metrics.len; id++)
    self->keeps_ids &= iso_renumber_metric (self, id) == id;
  return self;
}

void
iso_renumbering_free (IsoRenumbering *self)
{
  iso_vector_free (&self->functions);
  iso_vector_free (&self->files);
  iso_vector_free (&self->modules);
  iso_vector_free (&self->threads);
  g_free (self);
}

IsoMetricId
iso_renumber_metric (const IsoRenumbering *self, IsoMetricId metric)
{
  return iso_profile_find_metric (self->to, iso_metric_name (self->from, metric));
}

void
iso_renumber_stack (const IsoRenumbering *self, IsoIds *functions)
{
  for (gsize i = 0; i < functions->len; i++) {
    functions->data[i] = iso_renumber_function (self, functions->data[i]);
    if (functions->data[i] == 0)
      functions->len = i;
  }
}

static bool
renumber_transforms (const IsoRenumbering *self, IsoSelection *selection)
{
  gsize n_transforms = selection->transforms.len;
  g_autofree IsoTransform *old = g_memdup2 (selection->transforms.data, n_transforms * sizeof *old);

  selection->transforms.len = 0;
  for (gsize i = 0; i < n_transforms; i++) {
    IsoTransform transform = old[i];

    transform.subject = iso_renumber_subject (self, transform);
    if (transform.subject != 0 || old[i].subject == 0)
      iso_selection_set_transform (selection, transform, true);
  }
  return selection->transforms.len == n_transforms;
}

static guint32
count_shown_roles (const IsoProfile *profile, const IsoSelection *selection)
{
  guint32 n = 0;

  for (IsoThreadId id = 0; id < profile->threads.len; id++)
    n += profile->threads.data[id].role == id && iso_selection_shows_thread (selection, id);
  return n;
}

/* Whoever looks at one thread alone doesn't want new ones to join it. */
static bool
renumber_threads (const IsoRenumbering *self, IsoSelection *selection)
{
  if (selection->hidden_threads.len == 0)
    return true;

  bool alone = count_shown_roles (self->from, selection) == 1;
  g_autofree bool *chosen = g_new0 (bool, self->to->threads.len);
  bool found = false;

  for (IsoThreadId id = 0; id < self->threads.len; id++) {
    if (self->threads.data[id] != ISO_NO_THREAD &&
        iso_selection_shows_thread (selection, id) == alone)
      found = chosen[self->threads.data[id]] = true;
  }
  selection->hidden_threads.len = 0;
  if (found)
    iso_selection_show_roles (selection, self->to, chosen, alone, alone);
  return found;
}

static bool
renumber_runs (const IsoRenumbering *self, IsoSelection *selection)
{
  g_auto (IsoIds) hidden = selection->hidden_runs;
  bool shown[2] = { false }, present[2] = { false };

  selection->hidden_runs = (IsoIds){ 0 };
  for (IsoRunId id = 0; id < self->to->runs.len && hidden.len > 0; id++) {
    const IsoRun *run = &self->to->runs.data[id];

    for (gsize i = 0; i < hidden.len; i++) {
      const IsoRun *old = &self->from->runs.data[hidden.data[i]];

      if (old->side == run->side && old->number == run->number)
        iso_selection_show_run (selection, id, false);
    }
    present[run->side] = true;
    shown[run->side] |= iso_selection_shows_run (selection, id);
  }
  if (memcmp (shown, present, sizeof shown) != 0)
    selection->hidden_runs.len = 0;
  return hidden.len == 0 || selection->hidden_runs.len > 0;
}

static bool
fit_range (const IsoRenumbering *self, IsoSelection *selection)
{
  IsoTime shift = iso_find_time_shift (self->from, self->to);

  if (!iso_selection_has_range (selection))
    return true;
  selection->from = MAX (selection->from, 0) - shift;
  selection->to = MIN (selection->to, G_MAXINT64 / 2) - shift;

  bool fits = selection->from < self->to->duration && selection->to > 0;

  selection->from = MAX (selection->from, 0);
  if (!fits)
    iso_selection_clear_range (selection);
  return fits;
}

bool
iso_renumber_selection (const IsoRenumbering *self, IsoSelection *selection)
{
  IsoMetricId metric = selection->metric != self->from->default_metric
                           ? iso_renumber_metric (self, selection->metric)
                           : ISO_NO_METRIC;
  bool whole = renumber_transforms (self, selection);

  whole &= renumber_threads (self, selection);
  whole &= renumber_runs (self, selection);
  whole &= fit_range (self, selection);
  selection->metric = metric != ISO_NO_METRIC ? metric : self->to->default_metric;
  return whole;
}
