/* Callgrind's format: for each function, its costs by line and its calls. */

#include "config.h"

#include "base/error.h"
#include "export/arcs.h"
#include "export/request.h"
#include "export/stacks.h"
#include "export/terminal.h"
#include "model/quantity.h"
#include "query/core/estimates.h"

#include <glib/gi18n.h>

#define BYTES_BETWEEN_CHECKS (8 << 20)
#define NONE G_MAXUINT32

/* A row of the arc set's self costs, or one of its arcs after those. */
typedef struct {
  guint32 name;
  IsoFunctionId function;
  guint32 index;
  IsoFrame frame;
} Row;

typedef struct {
  const IsoAnalysis *analysis;
  const IsoProfile *profile;
  const IsoExportColumns *columns;
  const IsoExportArcs *arcs;
  const IsoArcSet *set;
  GString *out;
  bool addresses;
  bool *named_modules; /* each name is written once, and its number from then on */
  bool *named_files;
  bool *named_functions;
  guint32 name; /* that the last lines were about */
  IsoFileId file;
  IsoNumbers totals;
} Writer;

static void
append_name (GString *out, const char *key, bool *named, guint32 id, const char *name)
{
  g_string_append_printf (out, "%s=(%u)", key, id + 1);
  if (!named[id])
    iso_terminal_append (g_string_append_c (out, ' '), *name != '\0' ? name : "???");
  named[id] = true;
}

static void
append_module (Writer *writer, const char *key, IsoModuleId module)
{
  append_name (writer->out, key, writer->named_modules, module,
               iso_module_path (writer->profile, module));
  g_string_append_c (writer->out, '\n');
}

static void
append_file (Writer *writer, const char *key, IsoFileId file)
{
  append_name (writer->out, key, writer->named_files, file, iso_file_path (writer->profile, file));
  g_string_append_c (writer->out, '\n');
}

static void
append_context (Writer *writer, const IsoExportName *name)
{
  const IsoStackTable *callers = &writer->arcs->callers;
  g_auto (IsoIds) farthest_first = { 0 };

  if (name->inner)
    g_string_append (writer->out, "'2");
  for (IsoStackId id = name->callers; id != 0; id = callers->parent.data[id])
    iso_vector_push (&farthest_first, callers->frame.data[id]);
  while (farthest_first.len > 0)
    iso_terminal_append (
        g_string_append_c (writer->out, '\''),
        iso_export_function_name (writer->profile, farthest_first.data[--farthest_first.len]));
}

/* Without the second key, the file is left out. */
static void
append_function (Writer *writer, const char *const keys[3], guint32 id)
{
  const IsoExportName *name = &writer->arcs->names.data[id];
  IsoFunction function = iso_export_function (writer->profile, name->function);
  bool is_new = !writer->named_functions[id];

  append_module (writer, keys[0], function.module);
  if (keys[1] != NULL)
    append_file (writer, keys[1], function.file);
  append_name (writer->out, keys[2], writer->named_functions, id,
               iso_export_function_name (writer->profile, name->function));
  if (is_new)
    append_context (writer, name);
  g_string_append_c (writer->out, '\n');
}

static void
append_position (Writer *writer, guint64 address, guint32 line)
{
  if (writer->addresses)
    g_string_append_printf (writer->out, "0x%" G_GINT64_MODIFIER "x ", address);
  g_string_append_printf (writer->out, "%u", line);
}

/* Zeros at the end are left out. `totals` may be NULL. */
static void
append_costs (Writer *writer, const IsoCost *costs, gint64 *totals)
{
  gsize n = writer->columns->len;

  while (n > 1 && costs[n - 1] == 0)
    n--;
  for (gsize i = 0; i < n; i++) {
    gint64 value = iso_export_column_value (&writer->columns->data[i], costs[i]);

    g_string_append_printf (writer->out, " %" G_GINT64_FORMAT, value);
    if (totals != NULL)
      totals[i] += value;
  }
  g_string_append_c (writer->out, '\n');
}

static void
append_row (Writer *writer, const Row *row)
{
  const IsoArcSet *set = writer->set;

  if (row->name != writer->name) {
    g_string_append_c (writer->out, '\n');
    append_function (writer, (const char *const[]){ "ob", "fl", "fn" }, row->name);
    writer->name = row->name;
    writer->file = iso_export_function (writer->profile, row->function).file;
  }
  if (row->frame.file != writer->file && row->frame.file != 0) {
    writer->file = row->frame.file;
    append_file (writer, "fi", writer->file);
  }
  if (row->index < set->frames.len) {
    append_position (writer, row->frame.address, row->frame.line);
    append_costs (writer, &set->self_costs.data[row->index * set->metrics.len],
                  writer->totals.data);
    return;
  }

  gsize index = row->index - set->frames.len;
  const IsoArc *arc = &set->arcs.data[index];
  IsoFunction callee =
      iso_export_function (writer->profile, writer->arcs->names.data[arc->callee].function);
  bool nearby = callee.file == writer->file &&
                callee.file == iso_export_function (writer->profile, row->function).file;

  /* callgrind_annotate shortens the current file's path but not a callee's, which makes two
   * functions of one. And it takes the cost of a call that was made 0 times for self cost. */
  append_function (writer, (const char *const[]){ "cob", nearby ? NULL : "cfi", "cfn" },
                   arc->callee);
  g_string_append_printf (writer->out, "calls=%" G_GINT64_FORMAT " ", MAX (arc->calls, 1));
  append_position (writer, 0, callee.line);
  g_string_append_c (writer->out, '\n');
  append_position (writer, row->frame.address, row->frame.line);
  append_costs (writer, &set->arc_costs.data[index * set->metrics.len], NULL);
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer unused)
{
  const Row *x = a, *y = b;

  if (x->function != y->function)
    return ISO_COMPARE (x->function, y->function);
  if (x->name != y->name)
    return ISO_COMPARE (x->name, y->name);
  if (x->frame.file != y->frame.file)
    return ISO_COMPARE (x->frame.file, y->frame.file);
  return x->frame.address != y->frame.address ? ISO_COMPARE (x->frame.address, y->frame.address)
                                              : ISO_COMPARE (x->frame.line, y->frame.line);
}

static Row
make_row (const Writer *writer, guint32 index)
{
  const IsoArcSet *set = writer->set;
  IsoFrameId id = index < set->frames.len ? set->frames.data[index]
                                          : set->arcs.data[index - set->frames.len].site;
  IsoExportSite site = writer->arcs->sites.data[id];
  IsoFrame frame = iso_export_place (writer->profile, site.place);

  return (Row){ site.name, frame.function, index, frame };
}

/* An event's short name is one word of letters and digits, and the unit goes in its long one. */
static void
append_events (Writer *writer)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new_with_free_func (g_free);

  for (gsize i = 0; i < writer->columns->len; i++) {
    const IsoExportColumn *column = &writer->columns->data[i];
    const IsoMetric *metric = &writer->profile->metrics.data[column->metric];
    g_autoptr (GString) word = g_string_new (g_ascii_isalpha (*column->name) ? "" : "event_");

    g_string_append (word, column->name);
    g_strcanon (word->str, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
    while (g_ptr_array_find_with_equal_func (words, word->str, g_str_equal, NULL))
      g_string_append_c (word, '_');
    g_ptr_array_add (words, g_strdup (word->str));
    if (metric->unit == ISO_UNIT_COUNT && g_str_equal (word->str, column->name))
      continue;
    g_string_append_printf (writer->out, "event: %s : ", word->str);
    iso_terminal_append (writer->out, column->name);
    if (metric->unit != ISO_UNIT_COUNT)
      g_string_append_printf (writer->out, " (%s)", iso_unit_name (metric->unit));
    g_string_append_c (writer->out, '\n');
  }
  g_string_append (writer->out, "events:");
  for (guint i = 0; i < words->len; i++)
    g_string_append_printf (writer->out, " %s", (const char *) words->pdata[i]);
  g_string_append_c (writer->out, '\n');
}

static void
append_header (Writer *writer, const IsoExportArcs *arcs)
{
  GString *out = writer->out;

  g_string_append (out, "# callgrind format\nversion: 1\ncreator: isotherm-" PACKAGE_VERSION "\n");
  if (writer->profile->command != 0) {
    iso_terminal_append (g_string_append (out, "cmd: "),
                         iso_profile_string (writer->profile, writer->profile->command));
    g_string_append_c (out, '\n');
  }
  if (arcs->estimated)
    g_string_append_printf (out, "desc: Estimated: %s\n", iso_estimate_cause (writer->analysis));
  if (arcs->true_levels)
    g_string_append (out, "desc: Recursion levels: f'2 is every inner activation of f\n");
  if (arcs->callers.parent.len > 1)
    g_string_append (out,
                     "desc: Callers: f'g is f as called by g, with a share of each line of f\n");
  if (!arcs->counted)
    g_string_append (out, "desc: Calls not counted: each call site shows 1\n");
  g_string_append (out, writer->addresses ? "positions: instr line\n" : "positions: line\n");
  append_events (writer);
}

static bool
append_all (Writer *writer, const IsoExportArcs *arcs, GError **error)
{
  ISO_AUTO_VECTOR (Row) rows = { 0 };
  gsize checked = 0;

  for (gsize i = 0; i < writer->set->frames.len + writer->set->arcs.len; i++) {
    iso_vector_push (&rows, make_row (writer, i));
    writer->addresses |= rows.data[i].frame.address != 0;
  }
  iso_vector_sort (&rows, compare_rows, NULL);
  append_header (writer, arcs);
  for (gsize i = 0; i < rows.len; i++) {
    append_row (writer, &rows.data[i]);
    if (writer->out->len < checked + BYTES_BETWEEN_CHECKS)
      continue;
    /* The text grows by doubling, so it must fit once more. */
    checked = writer->out->len;
    if (!iso_export_check_size (checked, error))
      return false;
  }
  g_string_append (writer->out, "\ntotals:");
  for (gsize i = 0; i < writer->totals.len; i++)
    g_string_append_printf (writer->out, " %" G_GINT64_FORMAT, writer->totals.data[i]);
  g_string_append_c (writer->out, '\n');
  return true;
}

GBytes *
iso_export_callgrind (IsoExportRequest *request, GError **error)
{
  const IsoProfile *profile = request->analysis->profile;
  g_auto (IsoExportColumns) columns = iso_export_columns_new (request->analysis, true);
  g_auto (IsoExportArcs) arcs = iso_export_arcs_new (request->analysis, &columns);

  if (arcs.error != NULL) {
    g_propagate_error (error, g_steal_pointer (&arcs.error));
    return NULL;
  }

  if (arcs.set->overflowed) {
    iso_fail (error, ISO_ERROR_LIMIT, _ ("the cost of a recursive call doesn’t fit in 64 bits"));
    return NULL;
  }

  g_autofree bool *modules = g_new0 (bool, profile->modules.len);
  g_autofree bool *files = g_new0 (bool, profile->files.len);
  g_autofree bool *functions = g_new0 (bool, arcs.names.len);
  Writer writer = {
    request->analysis, profile, &columns,  &arcs, arcs.set, g_string_new (NULL), false,
    modules,           files,   functions, NONE
  };

  iso_vector_extend (&writer.totals, columns.len);
  bool whole = append_all (&writer, &arcs, error);
  g_autoptr (GBytes) file = g_string_free_to_bytes (writer.out);
  iso_vector_free (&writer.totals);
  request->estimated = arcs.estimated;
  return whole ? g_steal_pointer (&file) : NULL;
}
