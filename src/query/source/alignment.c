#include "query/source/alignment.h"

#include "base/string-pool.h"

/* This is patience diff: lines that occur once on each side anchor the two texts, and the stretches
 * between them are aligned in the same way. It doesn't pair the braces of unrelated code. */

/* Each round takes time in proportion to the texts, and real edits need two or three. */
#define MAX_ROUNDS 16

/* Lines [before, before_end) against [after, after_end), counting from 0. */
typedef struct {
  guint32 before;
  guint32 before_end;
  guint32 after;
  guint32 after_end;
  guint32 round;
} Stretch;

typedef struct {
  guint32 n_before;
  guint32 n_after;
  guint32 before; /* where it last stands */
} Occurrences;

typedef struct {
  IsoIds before; /* each line's text, as an id */
  IsoIds after;
  Occurrences *occurrences; /* by that id; all zeros between uses */
  IsoIds matches;
  ISO_VECTOR (Stretch) waiting;
} Aligner;

static IsoIds
intern_lines (IsoStringPool *pool, const IsoSourceText *text)
{
  IsoIds ids = { 0 };

  for (gsize i = 0; i < text->lines.len; i++)
    iso_vector_push (
        &ids, iso_string_pool_intern (pool, iso_text_strip (iso_text (text->lines.data[i]))));
  return ids;
}

static void
match_ends (Aligner *aligner, Stretch *stretch)
{
  const guint32 *before = aligner->before.data;
  const guint32 *after = aligner->after.data;

  while (stretch->before < stretch->before_end && stretch->after < stretch->after_end &&
         before[stretch->before] == after[stretch->after])
    aligner->matches.data[stretch->after++] = ++stretch->before;
  while (stretch->before < stretch->before_end && stretch->after < stretch->after_end &&
         before[stretch->before_end - 1] == after[stretch->after_end - 1])
    aligner->matches.data[--stretch->after_end] = stretch->before_end--;
}

/* Lists the lines that each side has once, by their place on each. */
static void
find_unique (Aligner *aligner, const Stretch *stretch, IsoIds *befores, IsoIds *afters)
{
  Occurrences *occurrences = aligner->occurrences;

  for (guint32 i = stretch->before; i < stretch->before_end; i++) {
    occurrences[aligner->before.data[i]].n_before++;
    occurrences[aligner->before.data[i]].before = i;
  }
  for (guint32 i = stretch->after; i < stretch->after_end; i++)
    occurrences[aligner->after.data[i]].n_after++;
  for (guint32 i = stretch->after; i < stretch->after_end; i++) {
    Occurrences *line = &occurrences[aligner->after.data[i]];

    if (line->n_before == 1 && line->n_after == 1) {
      iso_vector_push (befores, line->before);
      iso_vector_push (afters, i);
    }
    *line = (Occurrences){ 0 };
  }
  for (guint32 i = stretch->before; i < stretch->before_end; i++)
    occurrences[aligner->before.data[i]] = (Occurrences){ 0 };
}

/* The indices of a longest ascending run through the values, last first. */
static IsoIds
longest_ascent (const IsoIds *values)
{
  g_auto (IsoNumbers) tops = { 0 }; /* the lowest value that ends a run of each length */
  g_autofree guint32 *length = g_new (guint32, values->len);
  IsoIds run = { 0 };

  for (gsize i = 0; i < values->len; i++) {
    length[i] = iso_lower_bound (tops.data, tops.len, values->data[i]) + 1;
    iso_vector_extend (&tops, length[i]);
    tops.data[length[i] - 1] = values->data[i];
  }
  for (gsize i = values->len; i > 0; i--) {
    if (length[i - 1] == tops.len - run.len)
      iso_vector_push (&run, i - 1);
  }
  return run;
}

static void
align_stretch (Aligner *aligner, Stretch stretch)
{
  g_auto (IsoIds) befores = { 0 };
  g_auto (IsoIds) afters = { 0 };

  match_ends (aligner, &stretch);
  if (stretch.round++ == MAX_ROUNDS)
    return;
  find_unique (aligner, &stretch, &befores, &afters);

  g_auto (IsoIds) anchors = longest_ascent (&befores);

  for (gsize i = 0; i < anchors.len; i++) {
    guint32 before = befores.data[anchors.data[i]];
    guint32 after = afters.data[anchors.data[i]];

    aligner->matches.data[after] = before + 1;
    iso_vector_push (&aligner->waiting, (Stretch){ before + 1, stretch.before_end, after + 1,
                                                   stretch.after_end, stretch.round });
    stretch.before_end = before;
    stretch.after_end = after;
  }
  if (anchors.len > 0)
    iso_vector_push (&aligner->waiting, stretch);
}

IsoIds
iso_align_lines (const IsoSourceText *before, const IsoSourceText *after)
{
  IsoStringPool pool;
  Aligner aligner = { 0 };

  iso_string_pool_init (&pool);
  aligner.before = intern_lines (&pool, before);
  aligner.after = intern_lines (&pool, after);
  aligner.occurrences = g_new0 (Occurrences, pool.strings.len);
  iso_string_pool_clear (&pool);

  iso_vector_extend (&aligner.matches, after->lines.len);
  iso_vector_push (&aligner.waiting, (Stretch){ 0, before->lines.len, 0, after->lines.len });
  while (aligner.waiting.len > 0)
    align_stretch (&aligner, aligner.waiting.data[--aligner.waiting.len]);

  iso_vector_free (&aligner.before);
  iso_vector_free (&aligner.after);
  iso_vector_free (&aligner.waiting);
  g_free (aligner.occurrences);
  return aligner.matches;
}
