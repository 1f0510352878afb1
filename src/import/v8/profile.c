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

IsoV8Profile *
iso_v8_profiles_start (IsoV8Profiles *profiles, IsoThreadId thread, IsoTime start)
{
  IsoV8Profile profile = { profiles, thread, CLAMP (start, 0, ISO_LATEST_TIME) };

  profile.clock = profile.start;
  iso_vector_push (&profiles->list, g_memdup2 (&profile, sizeof profile));
  return iso_vector_last (&profiles->list);
}

static guint32
find_node (IsoV8Profile *profile, IsoJsonValue *id)
{
  guint32 *node = iso_id_map_place (&profile->node_of_id, json_object_get_int64 (id));

  if (*node == 0) {
    iso_vector_extend (&profile->nodes, profile->nodes.len + 1);
    *node = profile->nodes.len;
  }
  return *node;
}

static void
add_tallies (IsoV8Profile *profile, guint32 node, IsoJsonValue *description)
{
  IsoJsonValue *by_line = iso_json_get (description, "positionTicks");
  gint64 hits = iso_json_index (iso_json_get (description, "hitCount"));
  gint64 bytes;

  for (gsize i = 0; i < iso_json_length (by_line); i++) {
    gint64 line = iso_json_index (iso_json_get (iso_json_item (by_line, i), "line"));
    gint64 ticks = iso_json_index (iso_json_get (iso_json_item (by_line, i), "ticks"));

    if (line > 0 && ticks > 0) {
      iso_vector_push (&profile->tallies, (IsoV8Tally){ node, line, ticks });
      profile->tallies_have_lines = true;
      hits -= ticks;
    }
  }
  if (hits > 0)
    iso_vector_push (&profile->tallies, (IsoV8Tally){ node, 0, hits });
  if (iso_json_scale (iso_json_get (description, "selfSize"), 0, &bytes) && bytes > 0)
    iso_vector_push (&profile->tallies, (IsoV8Tally){ node, 0, bytes, true });
}

static void
define_node (IsoV8Profile *profile, guint32 node, IsoJsonValue *description)
{
  IsoJsonValue *call_frame = iso_json_get (description, "callFrame");

  profile->nodes.data[node - 1].defined = true;
  profile->nodes.data[node - 1].function =
      iso_v8_functions_add (&profile->all->functions, profile->all->builder,
                            call_frame != NULL ? call_frame : description);
  add_tallies (profile, node, description);
}

static void
set_parent (IsoV8Profile *profile, guint32 node, guint32 parent)
{
  profile->nodes.data[node - 1].parent = parent;
}

static void
add_listed_node (IsoV8Profile *profile, IsoJsonValue *description)
{
  IsoJsonValue *children = iso_json_get (description, "children");
  IsoJsonValue *parent = iso_json_get (description, "parent");
  guint32 node = find_node (profile, iso_json_get (description, "id"));

  define_node (profile, node, description);
  if (parent != NULL)
    set_parent (profile, node, find_node (profile, parent));
  for (gsize i = 0; i < iso_json_length (children); i++)
    set_parent (profile, find_node (profile, iso_json_item (children, i)), node);
}

/* In heap profiles and old ones, each node holds its children, and needs no id. */
static void
add_nested_nodes (IsoV8Profile *profile, IsoJsonValue *head)
{
  g_autoptr (GPtrArray) pending = g_ptr_array_new ();
  g_auto (IsoIds) parents = { 0 };

  g_ptr_array_add (pending, head);
  iso_vector_push (&parents, 0);
  for (guint next = 0; next < pending->len; next++) {
    IsoJsonValue *children = iso_json_get (pending->pdata[next], "children");
    IsoJsonValue *id = iso_json_get (pending->pdata[next], "id");

    iso_vector_extend (&profile->nodes, profile->nodes.len + 1);

    guint32 node = profile->nodes.len;

    *iso_id_map_place (&profile->node_of_id, json_object_get_int64 (id)) = node;
    define_node (profile, node, pending->pdata[next]);
    set_parent (profile, node, parents.data[next]);
    for (gsize i = 0; i < iso_json_length (children); i++) {
      g_ptr_array_add (pending, iso_json_item (children, i));
      iso_vector_push (&parents, node);
    }
  }
}

static void
add_samples (IsoV8Profile *profile, IsoJsonValue *samples, IsoJsonValue *timing)
{
  IsoJsonValue *deltas = iso_json_get (timing, "timeDeltas");
  IsoJsonValue *times = deltas != NULL ? deltas : iso_json_get (timing, "timestamps");
  IsoJsonValue *lines = iso_json_get (timing, "lines");

  if (times == NULL && profile->tallies.len > 0)
    return;
  for (gsize i = 0; i < iso_json_length (samples); i++) {
    IsoTime time;

    if (!iso_json_scale (iso_json_item (times, i), MICROSECONDS, &time) ||
        __builtin_add_overflow (time, deltas != NULL ? profile->clock : 0, &time) ||
        time < ISO_EARLIEST_TIME || time > ISO_LATEST_TIME) {
      profile->all->n_untimed++;
      continue;
    }

    gint64 line = iso_json_index (iso_json_item (lines, i));

    profile->clock = time;
    iso_vector_push (
        &profile->samples,
        (IsoV8Sample){ time, find_node (profile, iso_json_item (samples, i)), MAX (line, 0) });
  }
}

void
iso_v8_profile_add (IsoV8Profile *profile, IsoJsonValue *body, IsoJsonValue *timing)
{
  IsoJsonValue *nodes = iso_json_get (body, "nodes");

  if (iso_json_get (body, "head") != NULL)
    add_nested_nodes (profile, iso_json_get (body, "head"));
  for (gsize i = 0; i < iso_json_length (nodes); i++)
    add_listed_node (profile, iso_json_item (nodes, i));
  add_samples (profile, iso_json_get (body, "samples"), timing);
}

void
iso_v8_profiles_add_whole (IsoV8Profiles *profiles, IsoThreadId thread, IsoJsonValue *whole)
{
  IsoTime start = 0;

  /* With a head, it would be in seconds, and the samples carry their own times. */
  if (iso_json_get (whole, "head") == NULL)
    iso_json_scale (iso_json_get (whole, "startTime"), MICROSECONDS, &start);
  iso_v8_profile_add (iso_v8_profiles_start (profiles, thread, start), whole, whole);
}
