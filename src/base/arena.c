#include "base/arena.h"

#include <string.h>

#define BLOCK_SIZE (64 * 1024)

static char *
add_block (IsoArena *arena, gsize size)
{
  arena->blocks = g_slist_prepend (arena->blocks, g_malloc (size));
  return arena->blocks->data;
}

void *
iso_arena_alloc (IsoArena *arena, gsize size)
{
  size = (MAX (size, 1) + 7) & ~(gsize) 7;
  if (size > BLOCK_SIZE / 4)
    return add_block (arena, size);
  if (size > arena->left) {
    arena->next = add_block (arena, BLOCK_SIZE);
    arena->left = BLOCK_SIZE;
  }
  arena->next += size;
  arena->left -= size;
  return arena->next - size;
}

char *
iso_arena_copy (IsoArena *arena, const char *text, gsize length)
{
  char *copy = iso_arena_alloc (arena, length + 1);

  memcpy (copy, text, length);
  copy[length] = '\0';
  return copy;
}

void
iso_arena_clear (IsoArena *arena)
{
  g_slist_free_full (arena->blocks, g_free);
  *arena = (IsoArena){ 0 };
}
