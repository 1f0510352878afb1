/* Gives each site its frames. */

#include "import/collected/state.h"

#include "import/opencv/locations.h"
#include "model/nameless.h"

/* What perf's reader made of a site in the code. */
typedef struct {
  IsoStackId callers;
  IsoStackId body;
} Code;

static IsoModuleId
category (IsoBuilder *builder, const char *name)
{
  return iso_builder_module (builder, iso_builder_string (builder, name), 0, ISO_MODULE_CATEGORY);
}

static IsoFrameId
add_frame (IsoBuilder *builder, const char *name, IsoModuleId module, IsoFrame place)
{
  IsoFrame frame = { .file = place.file, .line = place.line };

  frame.function =
      iso_builder_function (builder, iso_builder_string (builder, name), module, place.file);
  if (builder->profile->functions.data[frame.function].line == 0)
    builder->profile->functions.data[frame.function].line = place.line;
  return iso_builder_frame (builder, frame);
}

/* The name may start with a result's type. */
static bool
is_in_scope (const char *name, const char *scope)
{
  const char *found = strstr (name, scope);

  return found != NULL && found <= name + strcspn (name, "(<") &&
         (found == name || found[-1] == ' ');
}

static bool
is_runtime (const IsoProfile *profile, const IsoFrame *frame)
{
  const char *name = iso_function_name (profile, frame->function);
  const char *module = iso_module_path (profile, profile->functions.data[frame->function].module);

  return strstr (module, "/libtbb") != NULL || strstr (module, "/libomp") != NULL ||
         strstr (module, "/libiomp") != NULL || strstr (module, "/libgomp") != NULL ||
         strstr (module, "/libc.so") != NULL || strstr (module, "/libisotherm-") != NULL ||
         strstr (name, ".omp_outlined") != NULL ||
         strstr (iso_file_path (profile, frame->file), "/pstl/") != NULL ||
         is_in_scope (name, "tbb::") || is_in_scope (name, "__pstl::") ||
         is_in_scope (name, "cv::parallel_for_");
}

/* A function's name without its types, or "" if it has none. The body that gcc makes of a loop is
 * named after the function too. */
static char *
plain_name (const char *name)
{
  static const char *const unwanted[] = {
    "::[^:]*\\._omp_fn\\.\\d+$|\\._omp_fn\\.\\d+$| \\[(clone|with) .*",
    "\\{anonymous\\}::|\\(anonymous namespace\\)::|^[^(<]*\\(\\* ",
    "\\((?:[^()]|(?R))*\\)| const\\b",
    "<(?:[^<>]|(?R))*>",
    "^.* |::operator$|\\)",
  };
  static GRegex *regexes[G_N_ELEMENTS (unwanted)];
  g_autofree char *plain = g_strdup (iso_name_is_stand_in (name) ? "" : name);

  for (gsize i = 0; i < G_N_ELEMENTS (unwanted) && plain != NULL; i++) {
    if (g_once_init_enter (&regexes[i]))
      g_once_init_leave (&regexes[i], g_regex_new (unwanted[i], G_REGEX_RAW, 0, NULL));

    g_autofree char *longer = plain;

    plain = g_regex_replace_literal (regexes[i], longer, -1, 0, "", 0, NULL);
  }
  return plain != NULL ? g_steal_pointer (&plain) : g_strdup ("");
}
typedef struct {
  IsoFrame place;
  IsoStringId owner; /* the plain name of the function that it is written in */
} Loop;

static Loop
find_loop (IsoBuilder *builder, Code code)
{
  const IsoProfile *profile = builder->profile;
  IsoStackId stack = code.body != 0 ? code.body : code.callers;

  while (stack != 0 && (code.body != 0 ? iso_stack_frame (profile, stack)->inlined
                                       : is_runtime (profile, iso_stack_frame (profile, stack))))
    stack = profile->stacks.parent.data[stack];

  IsoFrame place = *iso_stack_frame (profile, stack);
  g_autofree char *owner = plain_name (iso_function_name (profile, place.function));
  return (Loop){ place, iso_builder_string (builder, owner) };
}

static gint64
loop_key (IsoStringId owner, guint32 line)
{
  return (gint64) owner << 32 | line;
}

static int
compare_keys (gconstpointer a, gconstpointer b, gpointer unused)
{
  return ISO_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

/* The keys of the different loops that ran, in order. */
static IsoNumbers
list_loops (IsoCollectedMaking *making, const Code *code, const bool *is_region)
{
  g_auto (IsoNumbers) all = { 0 };
  IsoNumbers keys = { 0 };

  for (gsize row = 0; row < making->collected->sites.len; row++) {
    if (!is_region[row] ||
        making->collected->sites.data[row].head.kind <= ISO_COLLECT_SITE_FUNCTION)
      continue;

    Loop loop = find_loop (making->builder, code[row]);

    iso_vector_push (&all, loop_key (loop.owner, loop.place.line));
  }
  iso_vector_sort (&all, compare_keys, NULL);
  for (gsize i = 0; i < all.len; i++) {
    if (i == 0 || all.data[i] != all.data[i - 1])
      iso_vector_push (&keys, all.data[i]);
  }
  return keys;
}

/* As one region, a function's long loop would pass for slow instances of its short ones. A number
 * tells them apart, and unlike a line it outlasts most edits. */
static char *
name_loop (const IsoProfile *profile, Loop loop, const IsoNumbers *keys)
{
  const char *owner = iso_profile_string (profile, loop.owner);
  gsize number = 1 +
                 iso_lower_bound (keys->data, keys->len, loop_key (loop.owner, loop.place.line)) -
                 iso_lower_bound (keys->data, keys->len, loop_key (loop.owner, 0));

  return *owner == '\0' ? g_strdup ("loop")
         : number == 1  ? g_strdup_printf ("loop in %s", owner)
                        : g_strdup_printf ("loop %zu in %s", number, owner);
}

static void
add_loop (IsoBuilder *builder, IsoCollectedFrames *frames, IsoCollectSiteKind kind, Code code,
          const IsoNumbers *keys)
{
  Loop loop = find_loop (builder, code);
  g_autofree char *name = name_loop (builder->profile, loop, keys);
  g_autofree char *whole = g_strconcat ("parallel ", name, NULL);
  g_autofree char *part = g_strconcat ("part of ", name, NULL);
  IsoModuleId module =
      category (builder, kind == ISO_COLLECT_SITE_TBB_LOOP      ? "TBB"
                         : kind == ISO_COLLECT_SITE_OPENCV_LOOP ? "cv::parallel_for_"
                                                                : "OpenMP");

  frames->frame = add_frame (builder, whole, module, loop.place);
  frames->part_frame = add_frame (builder, part, module, loop.place);
}

static Code *
find_code (IsoCollectedMaking *making)
{
  const IsoProfile *named = iso_collected_name_code (making->collected, making->has_samples);
  Code *code = g_new0 (Code, making->collected->sites.len);

  if (named == NULL)
    return code;

  g_autoptr (IsoMerge) merge = iso_merge_new (making->builder, named);
  g_autofree IsoStackId *stacks = g_new0 (IsoStackId, named->stacks.parent.len);

  for (IsoStackId id = 1; id < named->stacks.parent.len; id++) {
    IsoFrame frame = *iso_stack_frame (named, id);

    frame.function = iso_merge_function (merge, frame.function);
    frame.file = iso_merge_file (merge, frame.file);
    stacks[id] = iso_builder_stack (making->builder, stacks[named->stacks.parent.data[id]],
                                    iso_builder_frame (making->builder, frame));
  }
  for (gsize i = 0; i < named->tracks.len; i++) {
    const IsoTrack *track = named->tracks.data[i];

    for (gsize j = 0; j < track->stack.len; j++) {
      Code *its = &code[track->weight.data[j] / 2];

      *(track->weight.data[j] % 2 ? &its->body : &its->callers) = stacks[track->stack.data[j]];
    }
  }
  return code;
}

/* A mark has its file's name as the compiler was given it, and the samples have the whole path. */
static IsoStringId
complete_path (IsoBuilder *builder, const char *path)
{
  const IsoProfile *profile = builder->profile;
  g_autofree char *end = g_strconcat ("/", path + (g_str_has_prefix (path, "./") ? 2 : 0), NULL);
  bool is_partial = path[0] != '/' && strstr (path, "modules/") == NULL;
  IsoStringId found = 0;
  guint n_found = 0;

  for (IsoFileId id = 1; is_partial && id < profile->files.len; id++) {
    if (g_str_has_suffix (iso_file_path (profile, id), end)) {
      found = profile->files.data[id].path;
      n_found++;
    }
  }
  return n_found == 1 ? found : iso_builder_string (builder, path);
}

static void
add_opencv_frames (IsoCollectedMaking *making)
{
  IsoBuilder *builder = making->builder;
  ISO_AUTO_VECTOR (IsoOpencvLocation) locations = { 0 };
  g_auto (IsoIdMap) frames = { 0 };

  for (guint32 row = 1; row < making->collected->sites.len; row++) {
    const IsoCollectedSite *site = &making->collected->sites.data[row];

    if (site->head.kind == ISO_COLLECT_SITE_OPENCV)
      iso_vector_push (&locations,
                       (IsoOpencvLocation){ row, iso_builder_string (builder, site->first),
                                            complete_path (builder, site->second),
                                            (guint32) site->head.number, site->head.number >> 32 });
  }
  iso_opencv_add_frames (builder, locations.data, locations.len, &frames);
  for (gsize i = 0; i < locations.len; i++)
    making->frames[locations.data[i].id].frame = iso_id_map_get (&frames, locations.data[i].id);
}

/* Whatever follows a list of parameters is left out where names are shortened. */
static IsoFrameId
rename_partly_timed (IsoBuilder *builder, IsoFrameId id)
{
  const IsoProfile *profile = builder->profile;
  IsoFrame frame = profile->frames.data[id];
  IsoModuleId module = profile->functions.data[frame.function].module;
  const char *whole = iso_function_name (profile, frame.function);
  g_autofree char *plain =
      profile->modules.data[module].kind != ISO_MODULE_CATEGORY && strchr (whole, '(') != NULL
          ? plain_name (whole)
          : g_strdup ("");
  g_autofree char *name = g_strconcat (*plain != '\0' ? plain : whole, ISO_PARTLY_TIMED, NULL);

  return add_frame (builder, name, module, frame);
}

/* The time of such a site's regions is not all of its time, so they don't go by its plain name. */
static void
mark_partly_timed (IsoCollectedMaking *making)
{
  for (gsize i = 0; i < making->collected->tallies.len; i++) {
    const IsoCollectedTally *tally = &making->collected->tallies.data[i];
    IsoCollectedFrames *frames = iso_collected_frames (making, tally->site);

    if (tally->count == 0 || frames->timed_frame != frames->frame)
      continue;
    frames->timed_frame = rename_partly_timed (making->builder, frames->frame);
    if (frames->part_frame != 0)
      frames->part_frame = rename_partly_timed (making->builder, frames->part_frame);
  }
}

/* Many sites only name an argument or a counter, or are a segment. */
static bool *
find_regions (const IsoCollected *collected)
{
  bool *is_region = g_new0 (bool, collected->sites.len);

  for (gsize i = 0; i < collected->threads.len; i++) {
    const IsoCollectedThread *thread = &collected->threads.data[i];

    for (gsize j = 0; j < thread->spans.len; j++) {
      if (thread->spans.data[j].site != 0)
        is_region[iso_id_map_get (&collected->site_rows, thread->spans.data[j].site)] = true;
    }
  }
  for (gsize i = 0; i < collected->events.len; i++) {
    if (collected->events.data[i].kind == ISO_COLLECT_OVERLAP_BEGIN)
      is_region[iso_id_map_get (&collected->site_rows, collected->events.data[i].site)] = true;
  }
  for (gsize i = 0; i < collected->tallies.len; i++) {
    if (collected->tallies.data[i].count > 0)
      is_region[iso_id_map_get (&collected->site_rows, collected->tallies.data[i].site)] = true;
  }
  return is_region;
}

void
iso_collected_add_frames (IsoCollectedMaking *making)
{
  IsoBuilder *builder = making->builder;
  g_autofree Code *code = find_code (making);
  g_autofree bool *is_region = find_regions (making->collected);
  g_auto (IsoNumbers) loops = list_loops (making, code, is_region);

  making->frames = g_new0 (IsoCollectedFrames, making->collected->sites.len);
  add_opencv_frames (making);
  for (gsize row = 0; row < making->collected->sites.len; row++) {
    const IsoCollectedSite *site = &making->collected->sites.data[row];
    IsoCollectedFrames *frames = &making->frames[row];

    if (!is_region[row])
      continue;
    if (site->head.kind > ISO_COLLECT_SITE_FUNCTION) {
      add_loop (builder, frames, site->head.kind, code[row], &loops);
      frames->call_stack = site->head.number != 0 && making->has_samples ? code[row].callers : 0;
    } else if (code[row].body != 0) {
      frames->frame = builder->profile->stacks.frame.data[code[row].body];
    } else if (frames->frame == 0) {
      bool is_named = site->head.kind == ISO_COLLECT_SITE_NAMED;

      frames->frame = add_frame (builder, is_named ? site->first : "",
                                 category (builder, is_named ? site->second : ""), (IsoFrame){ 0 });
    }
    frames->timed_frame = frames->frame;
  }
  mark_partly_timed (making);
}
