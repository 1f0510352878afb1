#include "query/source/inlined-lines.h"

#include "native/resolver.h"
#include "query/source/file-index.h"

typedef struct {
  bool sought;
  IsoFoundBinary found;
  IsoResolver *resolver; /* NULL without the recorded binary */
} Module;

struct IsoInlinedLines {
  const IsoProfile *profile;
  const IsoOwnership *ownership;
  IsoSourceFinder *finder;
  Module *modules;
  GHashTable *files;
  IsoArena strings;
  IsoLocations chain;
};

IsoInlinedLines *
iso_inlined_lines_new (const IsoAnalysis *analysis, IsoSourceFinder *finder)
{
  const IsoProfile *profile = analysis->profile;

  if (analysis->tree != NULL || analysis->baseline != NULL)
    return NULL;

  IsoInlinedLines *lines = g_new (IsoInlinedLines, 1);

  *lines = (IsoInlinedLines){ profile, analysis->ownership, finder,
                              g_new0 (Module, profile->modules.len), iso_file_index_new (profile) };
  return lines;
}

void
iso_inlined_lines_free (IsoInlinedLines *lines)
{
  for (gsize i = 0; i < lines->profile->modules.len; i++) {
    g_clear_pointer (&lines->modules[i].resolver, iso_resolver_free);
    iso_found_binary_clear (&lines->modules[i].found);
  }
  g_free (lines->modules);
  g_hash_table_unref (lines->files);
  iso_arena_clear (&lines->strings);
  iso_vector_free (&lines->chain);
  g_free (lines);
}

static IsoResolver *
resolver_of (IsoInlinedLines *lines, IsoModuleId id)
{
  Module *module = &lines->modules[id];

  if (!module->sought) {
    module->sought = true;
    module->found = iso_source_finder_find_binary (lines->finder, id);
    if (module->found.binary != NULL)
      module->resolver = iso_resolver_new (module->found.binary, &lines->strings);
  }
  return module->resolver;
}

bool
iso_inlined_lines_lift (IsoInlinedLines *lines, IsoFrame *frame)
{
  IsoModuleId module = lines->profile->functions.data[frame->function].module;
  bool in_header = lines->ownership->own_function[frame->function] &&
                   lines->ownership->library_file[frame->file];
  IsoResolver *resolver =
      in_header && frame->address != 0 && module != 0 ? resolver_of (lines, module) : NULL;

  lines->chain.len = 0;
  if (resolver != NULL)
    iso_resolver_locate (resolver, frame->address, &lines->chain);
  for (gsize i = lines->chain.len; i > 0; i--) {
    const IsoSourcePlace *place = &lines->chain.data[i - 1].place;
    IsoFileId file = iso_file_index_find (lines->files, place->path);

    if (file != 0 && place->line != 0 && !lines->ownership->library_file[file]) {
      frame->file = file;
      frame->line = place->line;
      return true;
    }
  }
  return false;
}
