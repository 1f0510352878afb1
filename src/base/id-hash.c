#include "base/id-hash.h"

#include "base/heap.h"

#include <xxhash.h>

#define FIRST_SIZE 16

guint64
iso_hash_bytes (const void *bytes, gsize length)
{
  return XXH3_64bits (bytes, length);
}

static gsize
slots_for (gsize n)
{
  gsize n_slots = FIRST_SIZE;

  while (n_slots < n * 2)
    n_slots *= 2;
  return n_slots;
}

void
iso_id_map_reserve (IsoIdMap *map, gsize n)
{
  IsoIdMap old = *map;

  if (n * 2 <= old.n_slots)
    return;
  map->n_slots = slots_for (n);
  map->slots = iso_new_large (IsoIdMapSlot, map->n_slots);
  for (gsize i = 0; i < old.n_slots; i++) {
    const IsoIdMapSlot *slot = &old.slots[i];

    if (slot->id != 0)
      *iso_id_map_probe (map, iso_pair (slot->key_high, slot->key_low)) = *slot;
  }
  g_free (old.slots);
}

void
iso_id_map_clear (IsoIdMap *map)
{
  g_free (map->slots);
  *map = (IsoIdMap){ 0 };
}

void
iso_id_hash_reserve (IsoIdHash *index, gsize n)
{
  IsoIdHash old = *index;

  if (n * 2 <= old.n_slots)
    return;
  index->n_slots = slots_for (n);
  index->slots = iso_new_large (IsoIdHashSlot, index->n_slots);
  for (gsize i = 0; i < old.n_slots; i++) {
    gsize place = old.slots[i].hash;

    if (old.slots[i].id == 0)
      continue;
    while (index->slots[place & (index->n_slots - 1)].id != 0)
      place++;
    index->slots[place & (index->n_slots - 1)] = old.slots[i];
  }
  g_free (old.slots);
}

void
iso_id_hash_clear (IsoIdHash *index)
{
  g_free (index->slots);
  *index = (IsoIdHash){ 0 };
}
