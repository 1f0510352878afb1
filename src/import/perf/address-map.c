#include "import/perf/address-map.h"

#include "native/ranges.h"

#define MAX_UNLISTED 512

static void
collect_bounds (IsoPerfAddressMap *map)
{
  gsize n_kept = 0;

  iso_vector_reserve (&map->bounds, map->mappings.len * 2);
  for (gsize i = 0; i < map->mappings.len; i++) {
    iso_vector_push (&map->bounds, map->mappings.data[i].start);
    iso_vector_push (&map->bounds, map->mappings.data[i].end);
  }
  iso_vector_sort_starts (&map->bounds);
  for (gsize i = 0; i < map->bounds.len; i++) {
    if (n_kept == 0 || map->bounds.data[i] != map->bounds.data[n_kept - 1])
      map->bounds.data[n_kept++] = map->bounds.data[i];
  }
  map->bounds.len = n_kept;
}

/* The leaf for an address that isn't below the first bound. */
static gsize
leaf_of (const IsoPerfAddressMap *map, guint64 address)
{
  return map->bounds.len + iso_vector_count_starts (&map->bounds, address) - 1;
}

static void
list_in_node (IsoPerfAddressMap *map, gsize node, guint32 mapping)
{
  if (map->listed == NULL)
    map->first[node]++;
  else
    map->listed[--map->first[node]] = mapping;
}

/* Until there is a list, this only counts. It then fills each node's part from the back. */
static void
list_mappings (IsoPerfAddressMap *map)
{
  for (gsize i = map->mappings.len; i-- > 0;) {
    gsize low = leaf_of (map, map->mappings.data[i].start);
    gsize high = leaf_of (map, map->mappings.data[i].end);

    for (; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1)
        list_in_node (map, low++, i);
      if (high % 2 == 1)
        list_in_node (map, --high, i);
    }
  }
}

void
iso_perf_address_map_finish (IsoPerfAddressMap *map)
{
  if (map->mappings.len - map->n_listed <= MIN (map->n_listed / 64, MAX_UNLISTED))
    return;
  map->n_listed = map->mappings.len;
  map->bounds.len = 0;
  g_free (map->first);
  g_clear_pointer (&map->listed, g_free);
  collect_bounds (map);

  gsize n_nodes = map->bounds.len * 2;

  map->first = g_new0 (gsize, n_nodes + 1);
  list_mappings (map);
  for (gsize node = 1; node <= n_nodes; node++)
    map->first[node] += map->first[node - 1];
  map->listed = g_new (guint32, map->first[n_nodes] + 1);
  list_mappings (map);
}

void
iso_perf_address_map_clear (IsoPerfAddressMap *map)
{
  iso_vector_free (&map->mappings);
  iso_vector_free (&map->bounds);
  g_free (map->first);
  g_free (map->listed);
  *map = (IsoPerfAddressMap){ 0 };
}

/* The place in the node's list of the first mapping after the moment. */
static gsize
first_after (const IsoPerfAddressMap *map, gsize node, IsoPerfMoment moment)
{
  gsize low = map->first[node], high = map->first[node + 1];

  while (low < high) {
    gsize middle = low + (high - low) / 2;

    if (map->mappings.data[map->listed[middle]].from <= moment)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

const IsoPerfMapping *
iso_perf_address_map_find (const IsoPerfAddressMap *map, guint64 address, IsoPerfMoment moment,
                           IsoPerfPeriod *valid)
{
  const IsoPerfMapping *latest = NULL;

  for (gsize i = map->mappings.len; i-- > map->n_listed;) {
    const IsoPerfMapping *mapping = &map->mappings.data[i];

    if (address < mapping->start || address >= mapping->end)
      continue;
    if (mapping->from <= moment) {
      valid->from = MAX (valid->from, mapping->from);
      return mapping;
    }
    valid->until = MIN (valid->until, mapping->from);
  }
  if (map->bounds.len == 0 || address < map->bounds.data[0])
    return NULL;
  for (gsize node = leaf_of (map, address); node > 0; node /= 2) {
    gsize next = first_after (map, node, moment);

    if (next < map->first[node + 1])
      valid->until = MIN (valid->until, map->mappings.data[map->listed[next]].from);
    if (next > map->first[node] &&
        (latest == NULL || &map->mappings.data[map->listed[next - 1]] > latest))
      latest = &map->mappings.data[map->listed[next - 1]];
  }
  if (latest != NULL)
    valid->from = MAX (valid->from, latest->from);
  return latest;
}
