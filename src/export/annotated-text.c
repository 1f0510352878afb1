#include "export/annotated.h"

#include "export/terminal.h"
#include "query/names/names.h"
#include "query/source/remarks.h"

#include <glib/gi18n.h>

#define VALUE_WIDTH 10
#define SHARE_WIDTH 7
#define TAB_WIDTH 4
#define MAX_CALLS 8
#define INSTRUCTION_WIDTH 40

typedef struct {
  GString *out;
  const IsoAnnotated *annotated;
  const IsoAnalysis *analysis;
  bool compared;
  int label_width;

  const IsoSourcePage *page;     /* that is being written */
  const IsoLineColumns *columns; /* beside it; NULL for assembly */
} Writer;

static void
end_line (GString *out)
{
  while (out->len > 0 && out->str[out->len - 1] == ' ')
    g_string_truncate (out, out->len - 1);
  g_string_append_c (out, '\n');
}

/* A flat profile has no totals, and in a comparison the two runs have different wholes. */
static void
append_cell (const Writer *writer, int column, const char *value, const char *share)
{
  if (column == 1 && writer->analysis->flat && !writer->compared)
    return;
  iso_terminal_append_padded (writer->out, value, VALUE_WIDTH);
  if (!writer->compared)
    iso_terminal_append_padded (writer->out, share, SHARE_WIDTH);
}

/* The figures may be NULL. In a comparison, the first column is the baseline's. */
static void
append_figures (const Writer *writer, int column, const IsoFigures *figures, IsoMeasure measure)
{
  const IsoAnalysis *side =
      column == 0 && writer->compared ? writer->analysis->baseline : writer->analysis;
  IsoValue value = iso_value_at_most (iso_measure (side, figures, measure));

  if (iso_value_is_nothing (value))
    append_cell (writer, column, "", "");
  else
    append_cell (writer, column, iso_value_text (value).text,
                 iso_share_text (value, iso_measure_selection (side)).text);
}

static void
append_in_column (const Writer *writer, guint n, const char *text)
{
  int title = (int) g_utf8_strlen (iso_line_columns_title (writer->columns, n), -1);

  iso_terminal_append_padded (writer->out, text, MAX (VALUE_WIDTH, title) + 1);
}

/* What the other metrics say of a row, or of its callee. They are blank if the row is NULL. */
static void
append_columns (const Writer *writer, const IsoCodeRow *row, IsoFunctionId callee)
{
  for (guint n = 0; n < iso_line_columns_count (writer->columns); n++) {
    IsoValueText cell = { "" };

    if (row != NULL)
      cell = iso_line_columns_text (writer->columns, n, row - writer->page->rows.data, callee);
    append_in_column (writer, n, cell.text);
  }
}

static void
append_costs (const Writer *writer, const IsoCodeRow *row)
{
  const IsoPlace *place = row->neighbour ? NULL : row->place;
  const IsoFigures *figures = place != NULL ? &place->figures : NULL;
  bool unknown = row->unmatched && iso_code_row_has_cost (row);

  if (unknown && row->side == ISO_SIDE_AFTER)
    append_cell (writer, 0, ISO_UNMATCHED_COST, "");
  else if (writer->compared)
    append_figures (writer, 0,
                    row->before != NULL && !row->neighbour ? &row->before->figures : NULL,
                    ISO_TOTAL);
  else
    append_figures (writer, 0, figures, ISO_SELF);
  if (unknown && row->side == ISO_SIDE_BEFORE)
    append_cell (writer, 1, ISO_UNMATCHED_COST, "");
  else
    append_figures (writer, 1, figures, ISO_TOTAL);
}

static void
append_titles (const Writer *writer, const char *heading)
{
  g_string_append_c (writer->out, '\n');
  append_cell (writer, 0, writer->compared ? _ ("Before") : _ ("Self"), "");
  append_cell (writer, 1, writer->compared ? _ ("After") : _ ("Total"), "");
  for (guint n = 0; n < iso_line_columns_count (writer->columns); n++)
    append_in_column (writer, n, iso_line_columns_title (writer->columns, n));
  g_string_append (writer->out, "   ");
  iso_terminal_append (writer->out, heading);
  end_line (writer->out);
}

/* `margin` is what stands between the labels and the text. */
static void
append_calls (const Writer *writer, const IsoCodeRow *row, const char *margin)
{
  gsize n_calls = iso_code_row_count_calls (row);
  gsize n_shown = n_calls > MAX_CALLS ? MAX_CALLS - 1 : n_calls;

  for (gsize n = 0; n < n_shown + (n_calls > n_shown); n++) {
    const IsoPlaceCall *call = n < n_shown ? iso_code_row_call (row, n) : NULL;
    g_autofree char *remark =
        call != NULL
            ? iso_remark_call (writer->analysis, row, writer->annotated->start.function, call)
            : iso_remark_more_calls (n_calls - n_shown);

    append_figures (writer, 0, call != NULL ? iso_place_spent_in (row->before, call->callee) : NULL,
                    ISO_TOTAL);
    append_figures (writer, 1, call != NULL ? iso_place_spent_in (row->place, call->callee) : NULL,
                    ISO_TOTAL);
    append_columns (writer, call != NULL ? row : NULL, call != NULL ? call->callee : 0);
    g_string_append_printf (writer->out, "%*s %s  → ", writer->label_width, "", margin);
    iso_terminal_append (writer->out, remark);
    end_line (writer->out);
  }
}

static void
append_gap (const Writer *writer)
{
  append_costs (writer, &(IsoCodeRow){ 0 });
  append_columns (writer, NULL, 0);
  iso_terminal_append_padded (writer->out, "⋮", writer->label_width);
  end_line (writer->out);
}

static char *
expand_tabs (const char *text)
{
  GString *expanded = g_string_new (NULL);
  guint column = 0;

  for (; *text != '\0'; text = g_utf8_next_char (text)) {
    do
      g_string_append_unichar (expanded, *text == '\t' ? ' ' : g_utf8_get_char (text));
    while (++column % TAB_WIDTH != 0 && *text == '\t');
  }
  return g_string_free (expanded, FALSE);
}

static void
append_number (GString *out, guint32 number, int width)
{
  if (number != 0)
    g_string_append_printf (out, "%*u", width, number);
  else
    g_string_append_printf (out, "%*s", width, "");
}

static bool
is_hottest (const Writer *writer, const IsoCodeRow *row)
{
  const IsoHotLine *start = &writer->annotated->start;

  return start->line != 0 && start->file == writer->page->file && start->line == row->line;
}

static void
append_source_row (const Writer *writer, const IsoCodeRow *row)
{
  const IsoSourcePage *page = writer->page;
  bool lineless = row->line == 0 && row->line_before == 0;
  g_autofree char *text = expand_tabs (row->text != NULL ? row->text : "");
  g_autofree char *margin = g_strdup_printf ("│ %*s", (int) strspn (text, " "), "");
  g_autofree char *why = iso_remark_why (row);
  int width = (writer->label_width - 2) / (writer->compared ? 2 : 1);

  append_costs (writer, row);
  append_columns (writer, writer->columns->relevant[row - page->rows.data] ? row : NULL, 0);
  g_string_append (writer->out, is_hottest (writer, row) ? " >" : "  ");
  if (writer->compared)
    append_number (writer->out, row->line_before, width);
  append_number (writer->out, row->line, width);
  g_string_append (writer->out, !page->aligned || row->side == ISO_SIDE_BOTH ? " │ "
                                : row->side == ISO_SIDE_BEFORE               ? " - "
                                                                             : " + ");
  iso_terminal_append (writer->out, lineless ? _ ("(cost that has no line)") : text);
  g_string_append (writer->out, why != NULL ? "   ← " : "");
  iso_terminal_append (writer->out, why != NULL ? why : "");
  end_line (writer->out);
  append_calls (writer, row, margin);
}

/* Marks the rows with cost, and those with text that are within `context` rows of one. */
static bool *
choose_rows (const Writer *writer, guint context)
{
  const IsoCodeRows *rows = &writer->page->rows;
  bool *chosen = g_new0 (bool, rows->len);

  for (int backwards = 0; backwards <= 1; backwards++) {
    guint64 reach = 0;

    for (gsize n = 0; n < rows->len; n++) {
      gsize i = backwards ? rows->len - 1 - n : n;
      const IsoCodeRow *row = &rows->data[i];

      if (writer->columns->relevant[i] || is_hottest (writer, row) || row->compiler_remark != NULL)
        reach = row->text != NULL ? (guint64) context + 1 : 1;
      chosen[i] |= reach > 0;
      reach -= reach > 0;
    }
  }
  return chosen;
}

static void
append_page (Writer *writer, guint context)
{
  const IsoSourcePage *page = writer->page;
  g_autofree bool *chosen = choose_rows (writer, context);
  gsize next = 0;

  writer->label_width = writer->compared ? 14 : 8;
  append_titles (writer, page->file != 0 ? iso_file_path (writer->analysis->profile, page->file)
                                         : _ ("(no source file)"));
  for (gsize i = 0; i < page->rows.len; i++) {
    if (!chosen[i])
      continue;
    if (next != 0 && next != i)
      append_gap (writer);
    append_source_row (writer, &page->rows.data[i]);
    next = i + 1;
  }
}

enum { UP = 1, DOWN = 2, RIGHT = 4, LEFT = 8, HEAD = 16 };

/* For each row, a cell for each lane, outermost first, and one for the arrows' ends. */
static guint8 *
draw_arrows (const IsoAssembly *assembly)
{
  gsize width = assembly->arrows.n_lanes + 1;
  guint8 *cells = g_new0 (guint8, assembly->rows.len * width);

  for (gsize i = 0; i < assembly->arrows.arrows.len; i++) {
    const IsoArrow *arrow = &assembly->arrows.arrows.data[i];

    if (arrow->lane == ISO_MAX_LANES)
      continue;

    gsize x = width - 2 - arrow->lane;

    for (gsize row = MIN (arrow->from, arrow->to); row < MAX (arrow->from, arrow->to); row++) {
      cells[row * width + x] |= DOWN;
      cells[(row + 1) * width + x] |= UP;
    }
    for (gsize column = x; column < width; column++) {
      cells[arrow->from * width + column] |= column == x ? RIGHT : RIGHT | LEFT;
      cells[arrow->to * width + column] |= column == x ? RIGHT : RIGHT | LEFT;
    }
    cells[arrow->to * width + width - 1] |= HEAD;
  }
  return cells;
}

/* With `below`, only what goes on down from the row. */
static char *
spell_arrows (const guint8 *cells, gsize width, bool below)
{
  static const char *const glyphs[] = { " ", "│", "│", "│", "─", "╰", "╭", "├",
                                        "─", "╯", "╮", "┤", "─", "┴", "┬", "┼" };
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < width; i++) {
    guint8 cell = below ? cells[i] & DOWN : cells[i];

    g_string_append (text, cell & HEAD ? ">" : glyphs[cell]);
  }
  return g_string_free (text, FALSE);
}

static void
append_instruction (const Writer *writer, const IsoCodeRow *row, const guint8 *cells, gsize width)
{
  g_autofree char *arrows = spell_arrows (cells, width, false);
  g_autofree char *margin = spell_arrows (cells, width, true);
  g_autofree char *aside = iso_remark_instruction (writer->analysis, row);

  append_costs (writer, row);
  if (row->address != 0)
    g_string_append_printf (writer->out, "%*" G_GINT64_MODIFIER "x %s", writer->label_width,
                            row->address, arrows);
  g_string_append (writer->out, row->address != 0 ? " " : "   ");
  iso_terminal_append_padded (writer->out, row->text, -INSTRUCTION_WIDTH);
  g_string_append (writer->out, "  ");
  iso_terminal_append (writer->out, aside != NULL ? aside : "");
  end_line (writer->out);
  append_calls (writer, row, margin);
}

static void
append_assembly (Writer *writer, const IsoAssembly *assembly, const char *side)
{
  const IsoProfile *profile = writer->analysis->profile;
  gsize width = assembly->arrows.n_lanes + 1;
  g_autofree guint8 *cells = draw_arrows (assembly);

  writer->compared = false;
  writer->columns = NULL;
  writer->label_width = 10;
  g_autofree char *heading = g_strconcat (
      side, *side != '\0' ? ": " : "",
      iso_module_path (profile, profile->functions.data[assembly->function].module), NULL);

  append_titles (writer, heading);
  for (gsize i = 0; i < assembly->rows.len; i++) {
    const IsoCodeRow *row = &assembly->rows.data[i];

    if (!row->neighbour)
      append_instruction (writer, row, cells + i * width, width);
    else if (!row[-1].neighbour)
      append_gap (writer);
  }
}

static void
append_heading (const Writer *writer)
{
  const IsoAnalysis *analysis = writer->analysis;
  const IsoHotLine *start = &writer->annotated->start;
  const IsoFigures *figures = &analysis->functions[start->function];
  g_autoptr (GString) text = g_string_new (NULL);

  iso_terminal_append (writer->out, iso_function_name (analysis->profile, start->function));
  end_line (writer->out);

  g_string_printf (text, "%s: ", iso_profile_string (analysis->profile, analysis->metric->name));
  if (analysis->baseline != NULL) {
    iso_remark_figures (text, analysis->baseline, &analysis->baseline->functions[start->function]);
    g_string_append (text, "  →  ");
  }
  iso_remark_figures (text, analysis, figures);
  iso_terminal_append (writer->out, text->str);
  end_line (writer->out);

  if (start->line != 0) {
    g_string_printf (text, _ ("Hottest line: %s:%u"),
                     iso_path_last_part (iso_file_path (analysis->profile, start->file)),
                     start->line);
    iso_terminal_append (writer->out, text->str);
    end_line (writer->out);
  }
}

void
iso_annotated_text (GString *out, const IsoAnnotated *annotated, guint context)
{
  Writer writer = { out, annotated, annotated->analysis, annotated->analysis->baseline != NULL };

  append_heading (&writer);
  for (gsize i = 0; i < annotated->n_pages; i++) {
    writer.page = annotated->pages[i];
    writer.columns = annotated->columns[i];
    append_page (&writer, context);
  }
  if (annotated->earlier_assembly != NULL && annotated->earlier_assembly->rows.len > 0) {
    IsoAnnotated earlier = { .start.function = annotated->earlier_assembly->function };

    append_assembly (&(Writer){ out, &earlier, annotated->earlier_analysis },
                     annotated->earlier_assembly, _ ("Before"));
  }
  if (annotated->assembly != NULL && annotated->assembly->rows.len > 0)
    append_assembly (&writer, annotated->assembly,
                     annotated->analysis->baseline != NULL ? _ ("After") : "");
}
