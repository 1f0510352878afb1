#pragma once

#include "model/vocabulary.h"

/* Stacks as a tree of (parent, frame). Stack 0 is the empty one, and a parent's id is always lower
 * than its child's.
 *
 * A reader's workers can each fill one with frame ids of their own. */
typedef struct {
  IsoIds parent;
  IsoIds frame;

  /* The index, which a finished profile lacks. Most stacks have one child at most, and finding that
   * one takes no hashing. */
  IsoIds first_child;
  IsoIdMap later_children;
} IsoStackTable;

void iso_stack_table_init (IsoStackTable *table);
void iso_stack_table_drop_index (IsoStackTable *table);
void iso_stack_table_clear (IsoStackTable *table);

/* The stack in which `parent` calls `frame`. */
static inline IsoStackId
iso_stack_table_intern (IsoStackTable *table, IsoStackId parent, IsoFrameId frame)
{
  guint32 *id = &table->first_child.data[parent];

  if (*id != 0 && table->frame.data[*id] != frame)
    id = iso_id_map_place (&table->later_children, iso_pair (parent, frame));
  if (*id != 0)
    return *id;
  *id = table->parent.len;
  iso_vector_push (&table->parent, parent);
  iso_vector_push (&table->frame, frame);
  iso_vector_push (&table->first_child, 0);
  return table->parent.len - 1;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoStackTable, iso_stack_table_clear)
