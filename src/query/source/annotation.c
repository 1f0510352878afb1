#include "query/source/annotation.h"

#include "base/limits.h"
#include "query/source/inlined-lines.h"

typedef struct {
  IsoFileId file;
  guint32 line;
  bool neighbour;
} Position;

typedef struct {
  ISO_VECTOR (Position) list; /* by place */
  IsoIdMap places[2];         /* by (file, line): the function's, and its neighbours' */
} Positions;

static guint32
place_at (Positions *positions, Position position)
{
  guint32 *place = iso_id_map_place (&positions->places[position.neighbour],
                                     iso_pair (position.file, position.line));

  if (*place == 0) {
    *place = positions->list.len;
    iso_vector_push (&positions->list, position);
  }
  return *place;
}

static bool *
find_files (const IsoProfile *profile, IsoFunctionId function)
{
  bool *used = g_new0 (bool, profile->files.len);

  for (gsize i = 1; i < profile->frames.len; i++) {
    if (profile->frames.data[i].function == function)
      used[profile->frames.data[i].file] = true;
  }
  return used;
}

/* Each line of the function's files is two places: the function's, and its neighbours'. Another
 * module may have been built from another version of the file, so its functions are left out. */
static guint32 *
assign_places (const IsoProfile *profile, IsoFunctionId function, Positions *positions)
{
  g_autofree bool *used = find_files (profile, function);
  IsoModuleId module = profile->functions.data[function].module;
  guint32 *place_of_frame = g_new0 (guint32, profile->frames.len);

  for (gsize i = 1; i < profile->frames.len; i++) {
    const IsoFrame *frame = &profile->frames.data[i];
    bool neighbour = frame->function != function;

    if (!neighbour || (used[frame->file] && frame->file != 0 && frame->line != 0 &&
                       profile->functions.data[frame->function].module == module))
      place_of_frame[i] = place_at (positions, (Position){ frame->file, frame->line, neighbour });
  }
  return place_of_frame;
}

/* Gives each frame in a header the place of the line that it was inlined at. NULL if there is none.
 */
static guint32 *
assign_inlined (const IsoProfile *profile, IsoFunctionId function, IsoInlinedLines *inlined,
                Positions *positions)
{
  guint32 *place_of_frame = NULL;

  for (gsize i = 1; inlined != NULL && i < profile->frames.len; i++) {
    IsoFrame frame = profile->frames.data[i];

    if (frame.function != function || !iso_inlined_lines_lift (inlined, &frame))
      continue;
    if (place_of_frame == NULL)
      place_of_frame = g_new0 (guint32, profile->frames.len);
    place_of_frame[i] = place_at (positions, (Position){ frame.file, frame.line });
  }
  return place_of_frame;
}

static void
add_inlined (IsoAnnotation *annotation, const IsoAnalysis *analysis, const guint32 *place_of_frame)
{
  g_auto (IsoPlaces) headers =
      iso_places_measure (analysis, place_of_frame, annotation->places.len);

  for (gsize i = 1; i < headers.len; i++) {
    if (headers.data[i].function != 0)
      iso_place_add_inlined (&annotation->places.data[i], analysis, &headers.data[i]);
  }
}

static int
compare_positions (gconstpointer a, gconstpointer b, gpointer positions)
{
  const Position *x = (const Position *) positions + *(const guint32 *) a;
  const Position *y = (const Position *) positions + *(const guint32 *) b;

  if (x->file != y->file)
    return ISO_COMPARE (x->file, y->file);
  return x->line != y->line ? ISO_COMPARE (x->line, y->line) : x->neighbour - y->neighbour;
}

static void
fill_sheets (IsoAnnotation *annotation, const Positions *positions, gsize n_files)
{
  g_autofree bool *has_cost = g_new0 (bool, n_files);
  g_auto (IsoIds) order = { 0 };

  for (guint32 i = 1; i < positions->list.len; i++) {
    if (annotation->places.data[i].function != 0) {
      iso_vector_push (&order, i);
      has_cost[positions->list.data[i].file] |= !positions->list.data[i].neighbour;
    }
  }
  iso_vector_sort (&order, compare_positions, positions->list.data);

  for (gsize i = 0; i < order.len; i++) {
    const Position *position = &positions->list.data[order.data[i]];
    const IsoPlace *place = &annotation->places.data[order.data[i]];

    if (!has_cost[position->file])
      continue;
    if (annotation->sheets.len == 0 || iso_vector_last (&annotation->sheets).file != position->file)
      iso_vector_push (&annotation->sheets, (IsoSheet){ position->file });

    IsoSheet *sheet = &iso_vector_last (&annotation->sheets);

    if (sheet->lines.len > 0 && iso_vector_last (&sheet->lines).number == position->line)
      continue;
    iso_vector_push (&sheet->lines, (IsoSheetLine){ position->line, place, position->neighbour });

    /* Under recursion, lines add up to more than any cost. */
    if (!position->neighbour)
      sheet->weight =
          CLAMP (sheet->weight + iso_figures_weight (&place->figures), -ISO_MAX_COST, ISO_MAX_COST);
  }
}

static int
compare_sheets (gconstpointer a, gconstpointer b, gpointer function)
{
  const IsoSheet *x = a;
  const IsoSheet *y = b;
  IsoFileId home = ((const IsoFunction *) function)->file;

  if ((x->file == 0) != (y->file == 0))
    return x->file == 0 ? 1 : -1;
  if ((x->file == home) != (y->file == home))
    return x->file == home ? -1 : 1;
  return ISO_COMPARE (y->weight, x->weight);
}

static IsoAnnotation *
annotate_run (const IsoAnalysis *analysis, IsoFunctionId function, IsoInlinedLines *inlined)
{
  const IsoProfile *profile = analysis->profile;
  IsoAnnotation *annotation = g_new0 (IsoAnnotation, 1);
  Positions positions = { 0 };

  iso_vector_push (&positions.list, (Position){ 0 });

  g_autofree guint32 *place_of_frame = assign_places (profile, function, &positions);
  g_autofree guint32 *place_of_inlined = assign_inlined (profile, function, inlined, &positions);

  annotation->function = function;
  annotation->places = iso_places_measure (analysis, place_of_frame, positions.list.len);
  if (place_of_inlined != NULL)
    add_inlined (annotation, analysis, place_of_inlined);
  fill_sheets (annotation, &positions, profile->files.len);
  iso_vector_free (&positions.list);
  iso_id_map_clear (&positions.places[false]);
  iso_id_map_clear (&positions.places[true]);
  return annotation;
}

static void
pair_sheets (IsoAnnotation *annotation, const IsoProfile *profile)
{
  g_autofree guint32 *sheet_of_file = g_new0 (guint32, profile->files.len);

  for (gsize i = 0; i < annotation->sheets.len; i++)
    sheet_of_file[annotation->sheets.data[i].file] = i + 1;
  for (gsize i = 0; i < annotation->baseline->sheets.len; i++) {
    const IsoSheet *before = &annotation->baseline->sheets.data[i];
    const IsoFile *earlier = &profile->files.data[before->file];
    IsoFileId file = earlier->twin != 0 ? earlier->twin : before->file;

    if (sheet_of_file[file] != 0)
      annotation->sheets.data[sheet_of_file[file] - 1].before = before;
    else
      iso_vector_push (
          &annotation->sheets,
          (IsoSheet){ file, .before = before, .gone = profile->files.data[file].earlier });
  }
}

IsoAnnotation *
iso_annotation_new (const IsoAnalysis *analysis, IsoFunctionId function, IsoSourceFinder *finder)
{
  const IsoProfile *profile = analysis->profile;
  g_autoptr (IsoInlinedLines) inlined = iso_inlined_lines_new (analysis, finder);
  IsoAnnotation *annotation = annotate_run (analysis, function, inlined);

  if (analysis->baseline != NULL) {
    annotation->baseline = annotate_run (analysis->baseline, function, NULL);
    pair_sheets (annotation, profile);
  }
  iso_vector_sort (&annotation->sheets, compare_sheets, &profile->functions.data[function]);
  return annotation;
}

void
iso_annotation_free (IsoAnnotation *annotation)
{
  while (annotation != NULL) {
    g_autofree IsoAnnotation *run = annotation;

    for (gsize i = 0; i < run->sheets.len; i++)
      iso_vector_free (&run->sheets.data[i].lines);
    iso_vector_free (&run->sheets);
    iso_places_clear (&run->places);
    annotation = run->baseline;
  }
}

const IsoSheet *
iso_annotation_sheet (const IsoAnnotation *annotation, IsoFileId file)
{
  for (gsize i = 0; i < annotation->sheets.len; i++) {
    const IsoSheet *sheet = &annotation->sheets.data[i];

    if (sheet->file == file || (sheet->before != NULL && sheet->before->file == file))
      return sheet;
  }
  return NULL;
}

static guint32
hottest_of_sheet (const IsoSheet *sheet, IsoFunctionId callee)
{
  guint32 hottest = 0;
  IsoCost most = 0;

  for (gsize i = 0; i < sheet->lines.len; i++) {
    const IsoSheetLine *line = &sheet->lines.data[i];
    const IsoFigures *figures =
        callee != 0 ? iso_place_spent_in (line->place, callee) : &line->place->figures;

    if (!line->neighbour && figures != NULL &&
        (hottest == 0 || iso_figures_weight (figures) > most)) {
      hottest = line->number;
      most = iso_figures_weight (figures);
    }
  }
  return hottest;
}

guint32
iso_annotation_hottest_line (const IsoAnnotation *annotation, IsoFunctionId callee, IsoFileId *file)
{
  for (gsize i = 0; i < annotation->sheets.len; i++) {
    guint32 line = hottest_of_sheet (&annotation->sheets.data[i], callee);

    if (line != 0) {
      *file = annotation->sheets.data[i].file;
      return line;
    }
  }
  return 0;
}
