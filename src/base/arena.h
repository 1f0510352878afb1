#pragma once

#include <glib.h>

/* Memory for things that die together. What it hands out never moves. All zeros is an empty one. */
typedef struct {
  GSList *blocks;
  char *next;
  gsize left;
} IsoArena;

/* Uninitialised, and aligned for any integer or pointer. */
void *iso_arena_alloc (IsoArena *arena, gsize size);

/* A copy of `length` bytes, followed by a NUL. */
char *iso_arena_copy (IsoArena *arena, const char *text, gsize length);

void iso_arena_clear (IsoArena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoArena, iso_arena_clear)
