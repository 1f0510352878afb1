#include "import/json/values.h"
#include "import/slices/slices.h"
#include "import/v8/gathered.h"

#define MICROSECONDS 3 /* as the decimals that make nanoseconds of them */

IsoV8Profiles *
iso_v8_profiles_new (IsoBuilder *builder)
{
  return g_memdup2 (&(IsoV8Profiles){ builder }, sizeof (IsoV8Profiles));
}

void
iso_v8_profiles_free (IsoV8Profiles *profiles)
{
  for (gsize i = 0; i < profiles->list.len; i++) {
    IsoV8Profile *profile = profiles->list.data[i];

    iso_id_map_clear (&profile->node_of_id);
    iso_vector_free (&profile->nodes);
    iso_vector_free (&profile->samples);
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
  if (!iso_json_take_object (text, picks))
    return false;
  iso_json_take_object (&(IsoText){ wrapped.start, wrapped.end }, picks);
  return true;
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

G_ALWAYS_INLINE static inline guint32 *
place_of_id (IsoV8Profile *profile, IsoText id)
{
  gint64 number;

  return iso_id_map_place (&profile->node_of_id, iso_json_scale (id, 0, &number) ? number : -1);
}

G_ALWAYS_INLINE static inline guint32
find_node (IsoV8Profile *profile, IsoText id)
{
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
  IsoText call_frame;
  IsoV8CallFrame frame; /* from that, or in an old profile from the node itself */
} Description;

#define PICKS_OF(node)                                                                             \
  ISO_JSON_PICKS ({ "id", &(node)->id }, { "parent", &(node)->parent },                            \
                  { "children", &(node)->children }, { "hitCount", &(node)->hits },                \
                  { "positionTicks", &(node)->hits_by_line }, { "selfSize", &(node)->bytes },      \
                  { "callFrame", &(node)->call_frame }, { "functionName", &(node)->frame.name },   \
                  { "url", &(node)->frame.url }, { "lineNumber", &(node)->frame.line },            \
                  { "columnNumber", &(node)->frame.column })

static void
add_tallies (IsoV8Profile *profile, Description *description)
{
  gint64 hits = iso_json_index (description->hits), bytes;
  IsoText item;

  while (iso_json_next_item (&description->hits_by_line, &item)) {
    gint64 line = iso_json_index (iso_json_find_member (item, "line"));
    gint64 ticks = iso_json_index (iso_json_find_member (item, "ticks"));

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
  IsoText call_frame = description->call_frame;

  iso_json_take_object (&call_frame, PICKS_OF (description));
  node->defined = true;
  node->function =
      iso_v8_functions_add (&profile->all->functions, profile->all->builder, &description->frame);
  add_tallies (profile, description);
}

static void
set_parent (IsoV8Profile *profile, guint32 node, guint32 parent)
{
  profile->nodes.data[node - 1].parent = parent;
}

static void
add_listed_node (IsoV8Profile *profile, IsoText object)
{
  Description description = { 0 };
  IsoText child;

  iso_json_take_object (&object, PICKS_OF (&description));
  description.node = find_node (profile, description.id);
  define_node (profile, &description);
  if (!iso_text_is_empty (description.parent))
    set_parent (profile, description.node, find_node (profile, description.parent));
  while (iso_json_next_item (&description.children, &child))
    set_parent (profile, find_node (profile, child), description.node);
}

/* It steps into each list of children, and not over it, so that no byte is scanned once for each
 * ancestor. The text is known to be JSON. */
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
      Description *closed = &open.data[--open.len];

      *place_of_id (profile, closed->id) = closed->node;
      define_node (profile, closed);
    } else if (!iso_json_take (&text, ',') && !iso_json_take (&text, ']')) {
      if (!iso_json_take_key (&text, &key))
        return;
      if (!(iso_text_equals (key, "children") && iso_json_take (&text, '[')) &&
          iso_json_take_value (&text, &value))
        iso_json_pick (PICKS_OF (&iso_vector_last (&open)), key, value);
    }
  }
}

static void
add_samples (IsoV8Profile *profile, IsoV8Members members)
{
  bool deltas = !iso_text_is_empty (members.time_deltas);
  IsoText times = deltas ? members.time_deltas : members.timestamps;
  IsoText id, item;

  if (iso_text_is_empty (times) && profile->tallies.len > 0)
    return;
  while (iso_json_next_item (&members.samples, &id)) {
    gint64 line = iso_json_next_item (&members.lines, &item) ? iso_json_index (item) : 0;
    IsoTime time;

    if (!iso_json_next_item (&times, &item) || !iso_json_scale (item, MICROSECONDS, &time) ||
        __builtin_add_overflow (time, deltas ? profile->clock : 0, &time) ||
        time < ISO_EARLIEST_TIME || time > ISO_LATEST_TIME) {
      profile->all->n_untimed++;
      continue;
    }
    profile->clock = time;
    iso_vector_push (&profile->samples,
                     (IsoV8Sample){ time, find_node (profile, id), MAX (line, 0) });
  }
}

void
iso_v8_profile_add (IsoV8Profile *profile, const IsoV8Members *members)
{
  IsoText nodes = members->nodes, node;

  add_nested_nodes (profile, members->head);
  while (iso_json_next_item (&nodes, &node))
    add_listed_node (profile, node);
  add_samples (profile, *members);
}
