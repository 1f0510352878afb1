#include "base/string-pool.h"

void
iso_string_pool_init (IsoStringPool *pool)
{
  *pool = (IsoStringPool){ 0 };
  iso_vector_push (&pool->strings, iso_text (""));
}

void
iso_string_pool_clear (IsoStringPool *pool)
{
  iso_vector_free (&pool->strings);
  iso_id_hash_clear (&pool->index);
  iso_arena_clear (&pool->arena);
}

static bool
matches (const void *table, guint32 id, const void *key)
{
  IsoText known = ((const IsoText *) table)[id];
  IsoText wanted = *(const IsoText *) key;

  return iso_text_length (known) == iso_text_length (wanted) &&
         memcmp (known.start, wanted.start, iso_text_length (known)) == 0;
}

static guint32 *
find (IsoStringPool *pool, IsoText text)
{
  return iso_id_hash_place (&pool->index, iso_hash_bytes (text.start, iso_text_length (text)),
                            matches, pool->strings.data, &text);
}

IsoStringId
iso_string_pool_intern (IsoStringPool *pool, IsoText text)
{
  if (iso_text_is_empty (text))
    return 0;

  g_autofree char *repaired = NULL;
  guint32 *id = find (pool, text);

  if (*id == 0 && !g_utf8_validate_len (text.start, iso_text_length (text), NULL)) {
    repaired = g_utf8_make_valid (text.start, (gssize) iso_text_length (text));
    text = iso_text (repaired);
    id = find (pool, text);
  }
  if (*id == 0) {
    const char *copy = iso_arena_copy (&pool->arena, text.start, iso_text_length (text));

    *id = pool->strings.len;
    iso_vector_push (&pool->strings, (IsoText){ copy, copy + iso_text_length (text) });
  }
  return *id;
}
