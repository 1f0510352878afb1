#include "query/compare/matching.h"

#include "query/compare/moved-lines.h"
#include "query/names/names.h"
#include "query/names/spelling.h"

enum { BASE, OTHER, N_SIDES };

typedef struct {
  IsoStringId name;
  guint32 module;
  guint32 file;
} Key;

typedef struct {
  Key key;
  guint32 side;
  guint32 row;
} Candidate;

typedef struct {
  IsoMatchKind kind;
  IsoMatchSide *sides[N_SIDES];
  IsoStringPool keys;
  IsoStringId *names[N_SIDES]; /* of the functions, in the spelling being tried */
  IsoSpelling spelling;
  ISO_VECTOR (Candidate) candidates;
} Matcher;

typedef bool (*MayPair) (const Matcher *matcher, guint32 base, guint32 other);

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer unused)
{
  return memcmp (a, b, sizeof (Key));
}

/* The end of the sorted candidates that have the key of the one at `first`. */
static gsize
end_of_group (const Matcher *matcher, gsize first)
{
  const Candidate *candidates = matcher->candidates.data;
  gsize end = first + 1;

  while (end < matcher->candidates.len &&
         compare_keys (&candidates[first], &candidates[end], NULL) == 0)
    end++;
  return end;
}

/* Pairs the candidates whose key just one of each side has, and forgets them all. The base's must
 * have been added first. */
static void
pair_candidates (Matcher *matcher, guint32 *base_partner, guint32 *other_partner, MayPair may_pair)
{
  iso_vector_sort (&matcher->candidates, compare_keys, NULL);
  for (gsize first = 0, end; first < matcher->candidates.len; first = end) {
    const Candidate *group = &matcher->candidates.data[first];

    end = end_of_group (matcher, first);
    if (end - first == 2 && group[0].side != group[1].side &&
        (may_pair == NULL || may_pair (matcher, group[0].row, group[1].row))) {
      base_partner[group[0].row] = group[1].row;
      other_partner[group[1].row] = group[0].row;
    }
  }
  matcher->candidates.len = 0;
}

static void
add_named (Matcher *matcher, guint32 side, guint32 row, IsoText name)
{
  iso_vector_push (&matcher->candidates,
                   (Candidate){ { iso_string_pool_intern (&matcher->keys, name) }, side, row });
}

static IsoText
last_parts (const char *path, guint n_parts)
{
  IsoText tail = iso_text (path);

  for (tail.start = tail.end; tail.start > path; tail.start--) {
    if ((tail.start[-1] == '/' || tail.start[-1] == '\\') && --n_parts == 0)
      break;
  }
  return tail;
}

/* Build folders differ in how a path starts. */
static const guint path_lengths[] = { G_MAXUINT, 4, 3, 2, 1 };

static void
match_files (Matcher *matcher)
{
  for (gsize i = 0; i < G_N_ELEMENTS (path_lengths); i++) {
    for (guint32 s = 0; s < N_SIDES; s++) {
      const IsoMatchSide *side = matcher->sides[s];

      for (IsoFileId file = 1; file < side->profile->files.len; file++) {
        if (side->file_partner[file] == 0 && !side->profile->files.data[file].earlier)
          add_named (matcher, s, file,
                     last_parts (iso_file_path (side->profile, file), path_lengths[i]));
      }
    }
    pair_candidates (matcher, matcher->sides[BASE]->file_partner,
                     matcher->sides[OTHER]->file_partner, NULL);
  }
}

static void
match_modules (Matcher *matcher)
{
  for (gsize i = 0; i < G_N_ELEMENTS (path_lengths); i++) {
    for (guint32 s = 0; s < N_SIDES; s++) {
      const IsoMatchSide *side = matcher->sides[s];

      for (IsoModuleId module = 1; module < side->profile->modules.len; module++) {
        IsoText name = last_parts (iso_module_path (side->profile, module), path_lengths[i]);
        const char *version = path_lengths[i] == 1 ? strstr (name.start, ".so.") : NULL;

        if (version != NULL)
          name.end = version + strlen (".so");
        if (side->module_partner[module] == 0)
          add_named (matcher, s, module, name);
      }
    }
    pair_candidates (matcher, matcher->sides[BASE]->module_partner,
                     matcher->sides[OTHER]->module_partner, NULL);
  }
}

static bool
is_single (const IsoMatchSide *side, IsoFunctionId function)
{
  return side->leader[function] == function && side->function_partner[function] == 0;
}

static void
respell (Matcher *matcher, IsoSpelling spelling)
{
  matcher->spelling = spelling;
  for (guint32 s = 0; s < N_SIDES; s++) {
    const IsoMatchSide *side = matcher->sides[s];

    for (IsoFunctionId function = 1; function < side->profile->functions.len; function++) {
      if (!is_single (side, function))
        continue;

      g_autofree char *name =
          iso_name_respell (iso_function_name (side->profile, function), spelling);

      matcher->names[s][function] = iso_string_pool_intern (&matcher->keys, iso_text (name));
    }
  }
}

static void
find_leaders (Matcher *matcher, guint32 s)
{
  IsoMatchSide *side = matcher->sides[s];

  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    const IsoFunction *function = &side->profile->functions.data[id];

    iso_vector_push (
        &matcher->candidates,
        (Candidate){ { matcher->names[s][id], function->module, function->file }, s, id });
  }
  iso_vector_sort (&matcher->candidates, compare_keys, NULL);
  for (gsize first = 0, end; first < matcher->candidates.len; first = end) {
    end = end_of_group (matcher, first);
    for (gsize i = first; i < end; i++)
      side->leader[matcher->candidates.data[i].row] = matcher->candidates.data[first].row;
  }
  matcher->candidates.len = 0;
}

/* A number that a module or file shares with its partner and with no other. */
static guint32
shared_id (guint32 side, const guint32 *partner, guint32 row)
{
  return side == BASE || row == 0 ? row : partner[row] != 0 ? partner[row] : ~row;
}

/* A tracer's names are the compiler's pretty ones, and every other tool's are demangled. */
static bool
spelled_alike (const Matcher *matcher)
{
  return matcher->sides[BASE]->profile->lanes.len == 0 &&
         matcher->sides[OTHER]->profile->lanes.len == 0;
}

static bool
may_pair_functions (const Matcher *matcher, IsoFunctionId base_id, IsoFunctionId other_id)
{
  const IsoMatchSide *base = matcher->sides[BASE], *other = matcher->sides[OTHER];
  const IsoFunction *a = &base->profile->functions.data[base_id];
  const IsoFunction *b = &other->profile->functions.data[other_id];
  const char *name = iso_function_name (base->profile, base_id);

  /* "[unknown]" or an address means nothing outside its module. */
  if (*name == '[' || g_str_has_prefix (name, "0x"))
    return a->module == shared_id (OTHER, other->module_partner, b->module);
  if (matcher->spelling <= ISO_SPELLING_NO_PLACES)
    return true;

  /* Two changes at once, of signature and of file, are more likely two functions. */
  if (matcher->kind == ISO_MATCH_VERSIONS)
    return a->file == 0 || b->file == 0 || base->file_partner[a->file] == b->file;

  int n_base = iso_name_count_arguments (name);
  int n_other = iso_name_count_arguments (iso_function_name (other->profile, other_id));

  return n_base < 0 || n_other < 0 || (n_base == n_other && !spelled_alike (matcher));
}

static void
match_functions (Matcher *matcher, bool by_module, bool by_file)
{
  for (guint32 s = 0; s < N_SIDES; s++) {
    const IsoMatchSide *side = matcher->sides[s];

    for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
      const IsoFunction *function = &side->profile->functions.data[id];
      Key key = { matcher->names[s][id],
                  by_module ? shared_id (s, side->module_partner, function->module) : 0,
                  by_file ? shared_id (s, side->file_partner, function->file) : 0 };

      if (is_single (side, id))
        iso_vector_push (&matcher->candidates, (Candidate){ key, s, id });
    }
  }
  pair_candidates (matcher, matcher->sides[BASE]->function_partner,
                   matcher->sides[OTHER]->function_partner, may_pair_functions);
}

static bool
spelling_applies (const Matcher *matcher, IsoSpelling spelling)
{
  /* Instances are of one run, where two names are two functions. */
  if (matcher->sides[BASE]->profile->runs.data[0].instance &&
      matcher->sides[OTHER]->profile->runs.data[0].instance)
    return spelling == ISO_SPELLING_EXACT;

  /* A change may well add an argument, so their number says nothing about which overload it was. */
  if (matcher->kind == ISO_MATCH_VERSIONS)
    return spelling != ISO_SPELLING_N_ARGUMENTS;
  return spelling != ISO_SPELLING_NO_PLACES &&
         (spelling != ISO_SPELLING_NO_TEMPLATES || !spelled_alike (matcher));
}

/* A program that was built under another name is known by its `main`. */
static void
match_programs (Matcher *matcher)
{
  for (guint32 s = 0; s < N_SIDES; s++) {
    const IsoMatchSide *side = matcher->sides[s];

    for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
      IsoModuleId module = side->profile->functions.data[id].module;

      if (module != 0 && side->module_partner[module] == 0 &&
          g_str_equal (iso_function_name (side->profile, id), "main"))
        add_named (matcher, s, module, iso_text ("main"));
    }
  }
  pair_candidates (matcher, matcher->sides[BASE]->module_partner,
                   matcher->sides[OTHER]->module_partner, NULL);
}

static IsoMatchSide
side_new (const IsoProfile *profile)
{
  IsoMatchSide side = {
    .profile = profile,
    .module_partner = g_new0 (IsoModuleId, profile->modules.len),
    .file_partner = g_new0 (IsoFileId, profile->files.len),
    .leader = g_new (IsoFunctionId, profile->functions.len),
    .function_partner = g_new0 (IsoFunctionId, profile->functions.len),
  };

  for (IsoFunctionId function = 0; function < profile->functions.len; function++)
    side.leader[function] = function;
  return side;
}

IsoMatching *
iso_matching_new (const IsoProfile *base, const IsoProfile *other, IsoMatchKind kind)
{
  IsoMatching *matching = g_new (IsoMatching, 1);
  g_autofree IsoStringId *base_names = g_new0 (IsoStringId, base->functions.len);
  g_autofree IsoStringId *other_names = g_new0 (IsoStringId, other->functions.len);
  Matcher matcher = { kind,
                      { &matching->base, &matching->other },
                      .names = { base_names, other_names } };

  *matching = (IsoMatching){ side_new (base), side_new (other) };
  iso_string_pool_init (&matcher.keys);
  match_modules (&matcher);
  match_programs (&matcher);
  match_files (&matcher);
  for (IsoSpelling spelling = 0; spelling < ISO_N_SPELLINGS; spelling++) {
    if (!spelling_applies (&matcher, spelling))
      continue;
    respell (&matcher, spelling);
    if (spelling == ISO_SPELLING_EXACT) {
      find_leaders (&matcher, BASE);
      find_leaders (&matcher, OTHER);
      if (kind == ISO_MATCH_VERSIONS)
        iso_match_moved_lines (matching);
    }
    match_functions (&matcher, true, true);
    match_functions (&matcher, false, true);
    match_functions (&matcher, true, false);
    match_functions (&matcher, false, false);
  }
  iso_vector_free (&matcher.candidates);
  iso_string_pool_clear (&matcher.keys);
  return matching;
}

static void
side_clear (IsoMatchSide *side)
{
  g_free (side->module_partner);
  g_free (side->file_partner);
  g_free (side->leader);
  g_free (side->function_partner);
}

void
iso_matching_free (IsoMatching *matching)
{
  side_clear (&matching->base);
  side_clear (&matching->other);
  g_free (matching);
}
