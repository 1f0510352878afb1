#include "import/json/values.h"
#include "import/slices/slices.h"
#include "import/v8/gathered.h"

#define MICROSECONDS 3 /* as the decimals that make nanoseconds of them */

/* Ids up to this many times the number of nodes are worth an array. */
#define MAX_SPARSENESS 8

IsoV8Profiles *
iso_v8_profiles_new (IsoBuilder *builder)
{
  IsoV8Profiles *profiles = g_new0 (IsoV8Profiles, 1);

  profiles->builder = builder;
  iso_v8_functions_init (&profiles->functions);
  return profiles;
}

void
iso_v8_profiles_free (IsoV8Profiles *profiles)
{
  for (gsize i = 0; i < profiles->list.len; i++) {
    IsoV8Profile *profile = profiles->list.data[i];

    iso_id_map_clear (&profile->node_of_id);
    iso_vector_free (&profile->nodes);
    iso_vector_free (&profile->node_of_small_id);
    iso_vector_free (&profile->samples.time);
    iso_vector_free (&profile->samples.stack);
    iso_vector_free (&profile->samples.weight);
    iso_vector_free (&profile->tallies);
    g_free (profile);
  }
  iso_vector_free (&profiles->list);
  iso_v8_functions_clear (&profiles->functions);
  g_free (profiles);
}

bool
iso_v8_members_take (IsoText *text, IsoV8Members *members)
{
  IsoText wrapped = { 0 };
  const IsoJsonPick *picks = ISO_JSON_PICKS (
      { "nodes", &members->nodes }, { "head", &members->head }, { "samples", &members->samples },
      { "startTime", &members->start_time }, { "timeDeltas", &members->time_deltas },
      { "timestamps", &members->timestamps }, { "lines", &members->lines },
      { "cpuProfile", &wrapped }, { "profile", &wrapped });

  *members = (IsoV8Members){ 0 };

  bool taken = iso_json_take_object (text, picks);

  iso_json_take_object (&(IsoText){ wrapped.start, wrapped.end }, picks);
  return taken;
}

IsoV8Profile *
iso_v8_profiles_start (IsoV8Profiles *profiles, IsoThreadId thread, const IsoV8Members *members,
                       IsoTime time)
{
  IsoV8Profile profile = { profiles, thread };

  /* With a head it would be in seconds, and the samples carry their own times. */
  if (!iso_text_is_empty (members->head) ||
      !iso_json_scale (members->start_time, MICROSECONDS, &profile.start))
    profile.start = time;
  profile.clock = profile.start = CLAMP (profile.start, 0, ISO_LATEST_TIME);
  iso_vector_push (&profiles->list, g_memdup2 (&profile, sizeof profile));
  return iso_vector_last (&profiles->list);
}

static guint32
new_node (IsoV8Profile *profile)
{
  iso_vector_extend (&profile->nodes, profile->nodes.len + 1);
  return profile->nodes.len;
}

static gint64
id_of (IsoText value)
{
  gint64 id;

  return iso_json_scale (value, 0, &id) ? id : ISO_UNKNOWN;
}

static guint32
look_up_node (IsoV8Profile *profile, guint64 id)
{
  guint32 *node = iso_id_map_place (&profile->node_of_id, id);

  if (*node == 0)
    *node = new_node (profile);
  if (id / MAX_SPARSENESS <= profile->nodes.len) {
    iso_vector_extend (&profile->node_of_small_id, id + 1);
    profile->node_of_small_id.data[id] = *node;
  }
  return *node;
}

static inline guint32
find_node (IsoV8Profile *profile, guint64 id)
{
  const IsoIds *known = &profile->node_of_small_id;

  return id < known->len && known->data[id] != 0 ? known->data[id] : look_up_node (profile, id);
}

/* A node's members, as they are written. */
typedef struct {
  guint32 node;
  IsoText id;
  IsoText parent;
  IsoText children;
  IsoText hits;
  IsoText hits_by_line;
  IsoText bytes;
  IsoText call_frame;
  IsoV8CallFrame frame; /* in an old profile, which has no call_frame */
} Description;

#define PICKS_OF(node)                                                                             \
  ISO_JSON_PICKS ({ "id", &(node)->id }, { "parent", &(node)->parent },                            \
                  { "children", &(node)->children }, { "hitCount", &(node)->hits },                \
                  { "positionTicks", &(node)->hits_by_line }, { "selfSize", &(node)->bytes },      \
                  { "callFrame", &(node)->call_frame }, ISO_V8_CALL_FRAME_PICKS (&(node)->frame))

static void
add_tallies (IsoV8Profile *profile, Description *description)
{
  gint64 hits = iso_json_index (description->hits), bytes;
  IsoText place = { 0 }, count = { 0 };

  for (; iso_json_next_object (&description->hits_by_line,
                               ISO_JSON_PICKS ({ "line", &place }, { "ticks", &count }));
       place = count = (IsoText){ 0 }) {
    gint64 line = iso_json_index (place), ticks = iso_json_index (count);

    if (line > 0 && ticks > 0) {
      iso_vector_push (&profile->tallies, (IsoV8Tally){ description->node, line, ticks });
      profile->tallies_have_lines = true;
      hits -= ticks;
    }
  }
  if (hits > 0)
    iso_vector_push (&profile->tallies, (IsoV8Tally){ description->node, 0, hits });
  if (iso_json_scale (description->bytes, 0, &bytes) && bytes > 0)
    iso_vector_push (&profile->tallies, (IsoV8Tally){ description->node, 0, bytes, true });
}

static void
define_node (IsoV8Profile *profile, Description *description)
{
  IsoV8Node *node = &profile->nodes.data[description->node - 1];
  IsoV8Profiles *all = profile->all;

  node->defined = true;
  node->function =
      iso_text_is_empty (description->call_frame)
          ? iso_v8_functions_add (&all->functions, all->builder, &description->frame, true)
          : iso_v8_functions_add_object (&all->functions, all->builder, description->call_frame);
  add_tallies (profile, description);
}

static void
set_parent (IsoV8Profile *profile, guint32 node, guint32 parent)
{
  profile->nodes.data[node - 1].parent = parent;
}

static void
add_listed_nodes (IsoV8Profile *profile, IsoText list)
{
  Description description = { 0 };
  const IsoJsonPick *picks = PICKS_OF (&description);
  gint64 child;

  for (; iso_json_next_object (&list, picks); description = (Description){ 0 }) {
    description.node = find_node (profile, id_of (description.id));
    define_node (profile, &description);
    if (!iso_text_is_empty (description.parent))
      set_parent (profile, description.node, find_node (profile, id_of (description.parent)));
    while (iso_json_next_number (&description.children, 0, &child))
      set_parent (profile, find_node (profile, child), description.node);
  }
}

static void
close_node (IsoV8Profile *profile, Description *description)
{
  *iso_id_map_place (&profile->node_of_id, id_of (description->id)) = description->node;
  profile->node_of_small_id.len = 0;
  define_node (profile, description);
}

/* It steps into each list of children, and not over it, so that no byte is scanned once for each
 * ancestor. The text is known to be JSON, though it may break off. */
static void
add_nested_nodes (IsoV8Profile *profile, IsoText text)
{
  ISO_AUTO_VECTOR (Description) open = { 0 };
  IsoText key, value;

  while (!iso_text_is_empty (text)) {
    if (iso_json_take (&text, '{')) {
      Description child = { new_node (profile) };

      set_parent (profile, child.node, open.len > 0 ? iso_vector_last (&open).node : 0);
      iso_vector_push (&open, child);
    } else if (open.len == 0) {
      return;
    } else if (iso_json_take (&text, '}')) {
      close_node (profile, &open.data[--open.len]);
    } else if (!iso_json_take (&text, ',') && !iso_json_take (&text, ']')) {
      if (!iso_json_take_key (&text, &key))
        break;
      if (iso_text_equals (key, "children") && iso_json_take (&text, '['))
        iso_vector_last (&open).children = key;
      else if (!iso_json_take_value (&text, &value))
        break;
      else
        iso_json_pick (PICKS_OF (&iso_vector_last (&open)), key, value);
    }
  }

  /* The nodes that are left open are the callers of whole ones. */
  for (gsize i = 0; i < open.len; i++) {
    Description *caller = &open.data[i];

    if (!iso_text_is_empty (caller->children) &&
        (!iso_text_is_empty (caller->call_frame) || !iso_text_is_empty (caller->frame.name)))
      close_node (profile, caller);
  }
}

/* With no times, samples are hits, unless the nodes have counted those already. */
static void
count_samples (IsoV8Profile *profile, IsoText samples)
{
  gint64 id;

  if (profile->tallies.len > 0 && !profile->tallies_are_samples)
    return;
  while (iso_json_next_number (&samples, 0, &id) && id != ISO_UNKNOWN) {
    iso_vector_push (&profile->tallies, (IsoV8Tally){ find_node (profile, id), 0, 1 });
    profile->tallies_are_samples = true;
  }
}

static void
add_samples (IsoV8Profile *profile, IsoText samples, IsoText times, bool deltas, IsoText lines)
{
  gint64 id, line;
  IsoTime time;

  while (iso_json_next_number (&samples, 0, &id)) {
    if (!iso_json_next_number (&lines, 0, &line) || line < 0 || line > G_MAXINT32)
      line = 0;
    if (!iso_json_next_number (&times, MICROSECONDS, &time) || time == ISO_UNKNOWN ||
        __builtin_add_overflow (time, deltas ? profile->clock : 0, &time) ||
        time < ISO_EARLIEST_TIME || time > ISO_LATEST_TIME) {
      profile->all->n_untimed++;
      continue;
    }
    profile->clock = time;
    iso_track_add_timed (&profile->samples, time, find_node (profile, id), line);
  }
}

void
iso_v8_profile_add (IsoV8Profile *profile, const IsoV8Members *members)
{
  bool deltas = !iso_text_is_empty (members->time_deltas);
  IsoText times = deltas ? members->time_deltas : members->timestamps;
  IsoText ahead = times, first;

  add_nested_nodes (profile, members->head);
  add_listed_nodes (profile, members->nodes);
  if (profile->samples.time.len > 0 || iso_json_next_item (&ahead, &first))
    add_samples (profile, members->samples, times, deltas, members->lines);
  else
    count_samples (profile, members->samples);
}
