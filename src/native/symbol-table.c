#include "native/symbol-table.h"

#include "native/ranges.h"

static bool
ascends (const IsoSymbolTable *table)
{
  for (gsize i = 1; i < table->symbols.len; i++) {
    if (table->symbols.data[i].start < table->symbols.data[i - 1].start)
      return false;
  }
  return true;
}

/* Of two aliases, the better is the one that a programmer would have written: "sqrt", not
 * "__sqrt" or "f32xsqrtf64". */
static bool
is_better (const IsoSymbol *a, const IsoSymbol *b)
{
  if (a->sized != b->sized)
    return a->sized;
  if (a->rank != b->rank || a->name == NULL || b->name == NULL)
    return a->rank > b->rank;

  int underscores = ISO_COMPARE (strspn (a->name, "_"), strspn (b->name, "_"));

  if (underscores != 0)
    return underscores < 0;
  return a->weak != b->weak ? b->weak : strcspn (a->name, "@") < strcspn (b->name, "@");
}

void
iso_symbol_table_finish (IsoSymbolTable *table)
{
  gsize n_kept = 0;

  if (!ascends (table))
    iso_vector_sort_starts (&table->symbols);
  for (gsize i = 0; i < table->symbols.len; i++) {
    IsoSymbol symbol = table->symbols.data[i];
    IsoSymbol *last = n_kept > 0 ? &table->symbols.data[n_kept - 1] : NULL;

    if (last != NULL && last->start == symbol.start) {
      bool better = is_better (&symbol, last);

      if (symbol.name != NULL && last->name != NULL)
        iso_vector_push (&table->aliases, better ? *last : symbol);
      if (better)
        *last = symbol;
      continue;
    }
    if (last != NULL && last->end > symbol.start) {
      if (last->sized && (!symbol.sized || symbol.end < last->end))
        continue; /* a label inside a function */
      last->end = symbol.start;
    }
    table->symbols.data[n_kept++] = symbol;
  }
  table->symbols.len = n_kept;
}

void
iso_symbol_table_clear (IsoSymbolTable *table)
{
  iso_vector_free (&table->symbols);
  iso_vector_free (&table->aliases);
  iso_arena_clear (&table->names);
}

const IsoSymbol *
iso_symbol_table_find (const IsoSymbolTable *table, guint64 address)
{
  gsize n = iso_vector_count_starts (&table->symbols, address);

  return n > 0 && address < table->symbols.data[n - 1].end ? &table->symbols.data[n - 1] : NULL;
}
