#include "import/folded/lines.h"

#include "import/format.h"
#include "import/scan.h"

bool
iso_folded_take_weight (IsoText *line, IsoDecimal *weight)
{
  IsoText rest = *line;
  IsoText word = iso_text_take_last_word (&rest);

  if (iso_text_is_empty (rest) || !iso_text_take_number (&word, weight) ||
      !iso_text_is_empty (word))
    return false;
  *line = rest;
  return true;
}

/* A name can start with "#" too, as JavaScript's private methods do. */
bool
iso_folded_is_remark (IsoText line)
{
  IsoDecimal weight;

  line = iso_text_strip (line);
  if (!iso_text_take (&line, "#"))
    return iso_text_is_empty (line);
  if (!iso_folded_take_weight (&line, &weight) || iso_is_blank (*line.start))
    return true;
  return iso_text_find (line, ";") == NULL && iso_text_find (line, ":") != NULL;
}

bool
iso_folded_is_caption (IsoText line)
{
  IsoDecimal number;

  if (!iso_folded_take_weight (&line, &number))
    return false;
  line = iso_text_strip (line);
  return iso_text_take_suffix (&line, ":") && iso_text_find (line, ";") == NULL;
}

bool
iso_folded_recognise (IsoText head)
{
  bool partial = iso_text_length (head) == ISO_HEAD_SIZE;
  guint n_banner = 0, n_stacks = 0, n_nested = 0, n_other = 0;
  IsoDecimal weight;
  IsoText line;

  if (memchr (head.start, '\0', iso_text_length (head)) != NULL)
    return false;
  while (iso_text_take_line (&head, &line)) {
    bool nested = iso_text_find (line, ";") != NULL;

    if (iso_folded_is_remark (line))
      continue;
    if (n_stacks == 0 && iso_folded_is_caption (line)) {
      n_banner++;
    } else if (iso_folded_take_weight (&line, &weight) ||
               (partial && iso_text_is_empty (head) && nested)) {
      n_stacks++;
      n_nested += nested;
    } else if (n_stacks == 0) {
      n_banner++;
    } else {
      n_other++;
    }
  }
  if (n_nested == 0)
    return n_stacks > 0 && n_banner + n_other == 0;
  return n_other <= n_nested && n_banner <= 20 * n_nested;
}
