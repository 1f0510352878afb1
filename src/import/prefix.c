#include "import/prefix.h"

gsize
iso_prefix_take_shared (IsoPrefix *prefix, IsoText *stack)
{
  gsize length = iso_text_length (*stack), n_equal = 0, low = 0, high = prefix->ends.len;

  while (low < high) {
    gsize middle = low + (high - low) / 2, end = prefix->ends.data[middle];

    if (end < length &&
        memcmp (prefix->text.data + n_equal, stack->start + n_equal, end + 1 - n_equal) == 0) {
      low = middle + 1;
      n_equal = end;
    } else {
      high = middle;
    }
  }
  stack->start += n_equal;
  iso_vector_reserve (&prefix->text, length + 1);
  memcpy (prefix->text.data + n_equal, stack->start, length - n_equal);
  prefix->text.len = length;
  return prefix->ends.len = low;
}

void
iso_prefix_clear (IsoPrefix *prefix)
{
  iso_vector_free (&prefix->text);
  iso_vector_free (&prefix->ends);
}
