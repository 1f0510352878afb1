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

IsoV8Profile *
iso_v8_profiles_start (IsoV8Profiles *profiles, IsoThreadId thread, IsoTime time)
{
  IsoV8Profile profile = { profiles, thread };

  profile.clock = profile.start = CLAMP (time, 0, ISO_LATEST_TIME);
  iso_vector_push (&profiles->list, g_memdup2 (&profile, sizeof profile));
  return iso_vector_last (&profiles->list);
}

static guint32
new_node (IsoV8Profile *profile)
{
  iso_vector_push (&profile->nodes, (IsoV8Node){ 0 });
  return profile->nodes.len;
}

static gint64
id_of (IsoText value)
{
  gint64 id;

  return iso_json_scale (value, 0, &id) ? id : ISO_UNKNOWN;
}

/* The caller fills it in if it holds 0. */
static guint32 *
place_of_id (IsoV8Profile *profile, guint64 id)
{
  IsoIds *small = &profile->node_of_small_id;

  if (id / MAX_SPARSENESS > profile->nodes.len)
    return iso_id_map_place (&profile->node_of_id, id);
  iso_vector_extend (small, id + 1);
  if (small->data[id] == 0)
    small->data[id] = iso_id_map_get (&profile->node_of_id, id);
  return &small->data[id];
}

static inline guint32
find_node (IsoV8Profile *profile, guint64 id)
{
  const IsoIds *small = &profile->node_of_small_id;

  if (id < small->len && small->data[id] != 0)
    return small->data[id];

  guint32 *node = place_of_id (profile, id);

  if (*node == 0)
    *node = new_node (profile);
  return *node;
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
  IsoV8Profiles *all;
  bool has_call_frame;
  guint32 function;     /* that it names */
  IsoV8CallFrame frame; /* in an old profile, which has no "callFrame" */
} Description;

static bool
take_call_frame (IsoText *text, void *context)
{
  Description *node = context;

  return node->has_call_frame = iso_v8_functions_take (&node->all->functions, node->all->builder,
                                                       text, &node->function);
}

#define PICKS_OF(node)                                                                             \
  ISO_JSON_PICKS ({ "id", &(node)->id }, { "callFrame", NULL, take_call_frame, node },             \
                  { "hitCount", &(node)->hits }, { "children", &(node)->children },                \
                  { "positionTicks", &(node)->hits_by_line }, { "parent", &(node)->parent },       \
                  { "selfSize", &(node)->bytes }, ISO_V8_CALL_FRAME_PICKS (&(node)->frame))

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
      description->has_call_frame
          ? description->function
          : iso_v8_functions_add (&all->functions, all->builder, &description->frame, true);
  add_tallies (profile, description);
}

static void
set_parent (IsoV8Profile *profile, guint32 node, guint32 parent)
{
  profile->nodes.data[node - 1].parent = parent;
}

static bool
take_listed_node (IsoText *text, void *context)
{
  IsoV8Profile *profile = context;
  Description description = { .all = profile->all };
  gint64 child;

  if (!iso_json_take_object (text, PICKS_OF (&description)))
    return false;
  description.node = find_node (profile, id_of (description.id));
  define_node (profile, &description);
  if (!iso_text_is_empty (description.parent))
    set_parent (profile, description.node, find_node (profile, id_of (description.parent)));
  while (iso_json_next_number (&description.children, 0, &child) &&
         iso_builder_goes_on (profile->all->builder))
    set_parent (profile, find_node (profile, child), description.node);
  return iso_builder_goes_on (profile->all->builder);
}

static bool
take_listed_nodes (IsoText *text, void *profile)
{
  return iso_json_take_objects (text, take_listed_node, profile);
}

static void
close_node (IsoV8Profile *profile, Description *description)
{
  *place_of_id (profile, id_of (description->id)) = description->node;
  define_node (profile, description);
}

/* It steps into each list of children, and not over it, so that no byte is scanned once for each
 * ancestor. The text is known to be JSON, though it may break off. */
static void
add_nested_nodes (IsoV8Profile *profile, IsoText text)
{
  ISO_AUTO_VECTOR (Description) open = { 0 };
  IsoText key;

  while (!iso_text_is_empty (text) && iso_builder_goes_on (profile->all->builder)) {
    if (iso_json_take (&text, '{')) {
      Description child = { new_node (profile), .all = profile->all };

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
      else if (!iso_json_take_member (&text, key, PICKS_OF (&iso_vector_last (&open))))
        break;
    }
  }

  /* The nodes that are left open are the callers of whole ones. */
  for (gsize i = 0; i < open.len; i++) {
    Description *caller = &open.data[i];

    if (!iso_text_is_empty (caller->children) &&
        (caller->has_call_frame || !iso_text_is_empty (caller->frame.name)))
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
  while (iso_json_next_number (&samples, 0, &id) && id != ISO_UNKNOWN &&
         iso_builder_goes_on (profile->all->builder)) {
    iso_vector_push (&profile->tallies, (IsoV8Tally){ find_node (profile, id), 0, 1 });
    profile->tallies_are_samples = true;
  }
}

static void
add_samples (IsoV8Profile *profile, IsoText samples, IsoText times, bool deltas, IsoText lines)
{
  gint64 id, line;
  IsoTime time;

  while (iso_json_next_number (&samples, 0, &id) && iso_builder_goes_on (profile->all->builder)) {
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

/* The members of a profile or of a chunk, as they are written. Those that it lacks are empty. */
typedef struct {
  IsoText head; /* in heap profiles and old ones: a node that holds its children */
  IsoText samples;
  IsoText start_time;
  IsoText time_deltas;
  IsoText timestamps;
  IsoText lines;
} Members;

static void
add_members (IsoV8Profile *profile, const Members *members)
{
  bool deltas = !iso_text_is_empty (members->time_deltas);
  IsoText times = deltas ? members->time_deltas : members->timestamps;
  IsoText ahead = times, first;
  IsoTime start;

  /* With a head it would be in seconds, and the samples carry their own times. */
  if (!profile->has_pieces && iso_text_is_empty (members->head) &&
      iso_json_scale (members->start_time, MICROSECONDS, &start))
    profile->clock = profile->start = CLAMP (start, 0, ISO_LATEST_TIME);
  profile->has_pieces = true;
  add_nested_nodes (profile, members->head);
  if (profile->samples.time.len > 0 || iso_json_next_item (&ahead, &first))
    add_samples (profile, members->samples, times, deltas, members->lines);
  else
    count_samples (profile, members->samples);
}

bool
iso_v8_profile_take (IsoV8Profile *profile, IsoText *text)
{
  Members members = { 0 };
  IsoText wrapped = { 0 };
  const IsoJsonPick *picks = ISO_JSON_PICKS (
      { "nodes", NULL, take_listed_nodes, profile }, { "head", &members.head },
      { "samples", &members.samples }, { "startTime", &members.start_time },
      { "timeDeltas", &members.time_deltas }, { "timestamps", &members.timestamps },
      { "lines", &members.lines }, { "cpuProfile", &wrapped }, { "profile", &wrapped });
  bool taken = iso_json_take_object (text, picks);

  iso_json_take_object (&(IsoText){ wrapped.start, wrapped.end }, picks);
  add_members (profile, &members);
  return taken;
}
