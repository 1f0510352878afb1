#include "query/join.h"

#include "query/spelling.h"

/* A function that was compiled into several goes by its plain name. */
static void
name_leaders (IsoMerge *merge, const IsoMatchSide *side)
{
  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++) {
    IsoFunctionId leader = side->leader[id];
    const IsoFunction *from = &side->profile->functions.data[leader];

    if (leader == id || merge->functions[leader] != 0)
      continue;

    g_autofree char *name =
        iso_name_respell (iso_function_name (side->profile, id), ISO_SPELLING_EXACT);
    IsoModuleId module = iso_merge_module (merge, from->module);
    IsoFileId file = iso_merge_file (merge, from->file);

    merge->functions[leader] = iso_builder_function (
        merge->builder, iso_builder_string (merge->builder, name), module, file);
    merge->builder->profile->functions.data[merge->functions[leader]].line = from->line;
  }
}

static void
map_functions (IsoMerge *merge, const IsoMatchSide *side)
{
  name_leaders (merge, side);
  for (IsoFunctionId id = 1; id < side->profile->functions.len; id++)
    merge->functions[id] = iso_merge_function (merge, side->leader[id]);
}

/* A function that only the other has is still declared in the base's module and file. */
static void
map_other (IsoJoin *join)
{
  const IsoMatchSide *side = &join->matching->other;
  const IsoProfile *other = side->profile;

  for (IsoModuleId id = 1; id < other->modules.len; id++)
    join->other->modules[id] = iso_merge_module (join->base, side->module_partner[id]);
  for (IsoFileId id = 1; id < other->files.len; id++)
    join->other->files[id] = iso_merge_file (join->base, side->file_partner[id]);
  for (IsoFunctionId id = 1; id < other->functions.len; id++)
    join->other->functions[id] = join->base->functions[side->function_partner[id]];
  map_functions (join->other, side);
}

IsoJoin
iso_join_begin (const IsoProfile *base, const IsoProfile *other, IsoMatchKind kind)
{
  IsoJoin join = { iso_builder_new (), iso_matching_new (base, other, kind) };

  join.base = iso_merge_new (join.builder, base);
  join.other = iso_merge_new (join.builder, other);
  join.other->own_files = true;
  iso_merge_description (join.base);
  iso_merge_append_metrics (join.base);
  join.builder->profile->default_metric = base->default_metric;
  for (IsoFileId id = 1; id < base->files.len; id++)
    iso_merge_file (join.base, id);
  map_functions (join.base, &join.matching->base);
  iso_merge_evidence (join.base);
  map_other (&join);
  return join;
}

void
iso_join_clear (IsoJoin *join)
{
  iso_merge_free (join->base);
  iso_merge_free (join->other);
  iso_matching_free (join->matching);
  iso_builder_free (join->builder);
}
