#include "model/stack-table.h"

void
iso_stack_table_init (IsoStackTable *table)
{
  *table = (IsoStackTable){ 0 };
  iso_vector_push (&table->parent, 0);
  iso_vector_push (&table->frame, 0);
  iso_vector_push (&table->first_child, 0);
}

void
iso_stack_table_drop_index (IsoStackTable *table)
{
  iso_vector_free (&table->first_child);
  iso_id_map_clear (&table->later_children);
}

void
iso_stack_table_clear (IsoStackTable *table)
{
  iso_vector_free (&table->parent);
  iso_vector_free (&table->frame);
  iso_stack_table_drop_index (table);
}
