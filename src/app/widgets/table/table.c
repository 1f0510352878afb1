#include "app/widgets/export/view-export.h"
#include "app/widgets/table/table-private.h"
#include "export/table-csv.h"
#include "query/names/search.h"

static void iso_table_scrollable_init (GtkScrollableInterface *interface);

G_DEFINE_FINAL_TYPE_WITH_CODE (IsoTable, iso_table, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE,
                                                      iso_table_scrollable_init))

/* In pairs, by orientation. */
enum { PROP_HADJUSTMENT = 1, PROP_VADJUSTMENT, PROP_HSCROLL_POLICY, PROP_VSCROLL_POLICY };

static guint selected_signal;
static guint activated_signal;
static guint filled_signal;

typedef struct {
  const IsoRowsKind *kind;
  IsoRowsQuery query;
  IsoArrangement arrangement;
} Order;

static void
order_free (gpointer data)
{
  Order *order = data;

  iso_rows_query_clear (&order->query);
  iso_arrangement_clear (&order->arrangement);
  g_free (order);
}

static GBytes *
starting_memo (IsoTable *self)
{
  if (self->content.memo != NULL)
    return g_bytes_ref (self->content.memo);
  if (self->stale || self->old_profile)
    return self->content.make_memo != NULL ? self->content.make_memo (self->session) : NULL;
  return self->rows->query.memo != NULL ? g_bytes_ref (self->rows->query.memo) : NULL;
}

static Order *
order_new (IsoTable *self)
{
  const IsoAnalysis *analysis = iso_session_get_analysis (self->session);
  const bool *matches = self->content.kind != NULL && self->content.kind->matches_first
                            ? iso_session_get_matches (self->session)
                            : NULL;

  Order *order = g_new (Order, 1);

  order->kind = self->content.kind;
  order->arrangement = iso_arrangement_copy (&self->arrangement);
  order->query = (IsoRowsQuery){
    .analysis = iso_analysis_ref (analysis),
    .matches = iso_matches_copy (analysis->profile, matches),
    .percent_base = iso_session_get_percent_base (self->session),
    .function = self->content.function,
    .variant = self->content.variant,
    .limit = self->content.limit,
    .function_keys = g_bytes_ref (iso_session_get_function_keys (self->session)),
    .memo = starting_memo (self),
  };
  for (gsize i = 0; self->content.other_metrics != NULL && i < self->content.other_metrics->len;
       i++)
    iso_vector_push (&order->query.other_metrics, self->content.other_metrics->data[i]);
  return order;
}

static void
rebuild (IsoTable *self)
{
  if (self->content.kind != NULL && self->builder != NULL)
    iso_worker_run (self->builder, order_new (self));
}

static gpointer
build_rows (gpointer input, IsoJob *job, GError **error)
{
  Order *order = input;

  return iso_rows_new (order->kind, &order->query, &order->arrangement);
}

void
iso_table_place_cursor (IsoTable *self, gsize line)
{
  self->cursor = self->anchor = line;
  iso_table_marks_changed (self);
}

static void
reveal_now (IsoTable *self)
{
  g_auto (IsoIds) keys = { 0 };
  gsize line = ISO_NO_LINE;

  self->rows->kind->locate (self->rows, &self->to_reveal, &keys);
  self->to_reveal.len = 0;
  for (gsize i = 0; i < keys.len && (i == 0 || line != ISO_NO_LINE); i++) {
    if (i > 0)
      iso_rows_set_open (self->rows, line, true, &self->arrangement);
    line = iso_rows_find_child (self->rows, line, keys.data[i]);
  }
  self->cursor_wanted_in_sight = true;
  iso_table_lines_changed (self);
  iso_table_place_cursor (self, line);
}

static void
scroll_to_top (IsoTable *self)
{
  if (self->adjustments[GTK_ORIENTATION_VERTICAL] != NULL)
    gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
}

static void
catch_up_with_user (IsoTable *self)
{
  bool selects = self->selection_waits, activates = self->activation_waits;

  self->selection_waits = self->activation_waits = false;
  if (selects && self->cursor != ISO_NO_LINE)
    iso_table_select (self, self->cursor, false);
  if (activates && self->cursor != ISO_NO_LINE)
    iso_table_activate (self);
}

static void
rows_built (gpointer owner, gpointer result, const GError *error)
{
  IsoTable *self = owner;
  g_autoptr (IsoRows) earlier = self->rows;
  gsize cursor = ISO_NO_LINE;

  self->rows = result;
  if (!self->stale && self->cursor != ISO_NO_LINE)
    cursor = iso_rows_find_identity (self->rows, earlier->lines.data[self->cursor].identity);
  if (self->stale)
    scroll_to_top (self);
  self->stale = self->old_ids = false;
  self->old_profile =
      self->rows->query.function_keys != iso_session_get_function_keys (self->session);
  iso_table_update_titles (self);
  iso_table_lines_changed (self);
  iso_table_place_cursor (self, cursor);
  if (self->to_reveal.len > 0 && !self->old_profile)
    reveal_now (self);
  catch_up_with_user (self);
  g_signal_emit (self, filled_signal, 0);
}

static const IsoWork building = {
  .run = build_rows,
  .done = rows_built,
  .free_input = order_free,
  .free_result = (GDestroyNotify) iso_rows_free,
  .keep_pace = true,
};

/* Rows that are being built know nothing of what was just opened. */
static void
restart_building (IsoTable *self)
{
  if (iso_worker_get_job (self->builder) != NULL) {
    iso_worker_cancel (self->builder);
    rebuild (self);
  }
}

static void
session_changed (gpointer widget, IsoChanges changes)
{
  IsoTable *self = widget;
  bool reorders = (changes & ISO_CHANGE_SEARCH) && self->content.kind != NULL &&
                  self->content.kind->matches_first;

  if (reorders)
    scroll_to_top (self);
  else if (changes & ISO_CHANGE_SEARCH)
    iso_table_redraw_lines (self);
  if (reorders || ((changes & (ISO_CHANGE_ANALYSIS | ISO_CHANGE_PERCENT_BASE)) &&
                   (self->content.memo == NULL || self->rows == NULL)))
    rebuild (self);
  if (!self->content.keeps_cursor && !self->old_ids && self->cursor != ISO_NO_LINE &&
      (changes & ISO_CHANGE_FUNCTION) &&
      iso_table_row_at (self, self->cursor).function != iso_session_get_function (self->session))
    self->cursor = self->anchor = ISO_NO_LINE;
  iso_table_marks_changed (self);
}

static void
renumber (gpointer object, const IsoRenumbering *renumbering)
{
  IsoTable *self = object;

  self->old_profile = true;
  if (renumbering->keeps_ids || self->builder == NULL)
    return;
  self->old_ids = true;
  iso_worker_cancel (self->builder);
  iso_renumber_stack (renumbering, &self->to_reveal);
  if (self->content.function != 0) {
    self->content.function = iso_renumber_function (renumbering, self->content.function);
    if (self->content.function == 0)
      self->content.kind = NULL;
  }
}

static GBytes *
make_csv (gpointer input, GCancellable *cancellable, GError **error)
{
  const Order *order = input;
  g_autoptr (IsoRows) rows = order->kind != NULL ? build_rows (input, NULL, NULL) : NULL;

  return rows != NULL ? iso_rows_csv (rows, error) : g_bytes_new (NULL, 0);
}

/* The rows on show belong to the main thread, so the file gets rows of its own. */
static IsoFileWriter
csv_writer (gpointer widget, const char *extension)
{
  Order *order = order_new (widget);

  return (IsoFileWriter){ order->query.analysis->profile, make_csv, order, order_free };
}

void
iso_table_set_session (IsoTable *self, IsoSession *session)
{
  static const char *const extensions[] = { "csv", NULL };

  self->session = session;
  iso_session_follow_ids (session, self, renumber);
  iso_session_watch (session, self,
                     ISO_CHANGE_ANALYSIS | ISO_CHANGE_SEARCH | ISO_CHANGE_PERCENT_BASE |
                         ISO_CHANGE_FUNCTION,
                     session_changed);
  iso_view_export_register (self, extensions, csv_writer);
}

void
iso_table_show (IsoTable *self, IsoTableContent content)
{
  if (content.kind != self->content.kind || content.function != self->content.function ||
      content.variant != self->content.variant) {
    iso_worker_cancel (self->builder);
    g_hash_table_remove_all (self->arrangement.toggled);
    self->stale = true;
  }
  self->content = content;
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    rebuild (self);
  else
    self->rebuild_when_shown = true;
}

void
iso_table_reveal (IsoTable *self, const IsoIds *stack)
{
  self->to_reveal.len = 0;
  for (gsize i = 0; i < stack->len; i++)
    iso_vector_push (&self->to_reveal, stack->data[i]);
  if (stack->len > 0 && !self->stale && !self->old_profile &&
      iso_worker_get_job (self->builder) == NULL)
    reveal_now (self);
}

const IsoRows *
iso_table_get_rows (IsoTable *self)
{
  return self->rows;
}

gsize
iso_table_get_cursor (IsoTable *self)
{
  return self->cursor;
}

gsize
iso_table_get_anchor (IsoTable *self)
{
  return self->anchor;
}

void
iso_table_sort_by (IsoTable *self, gsize column)
{
  if (!iso_rows_can_sort_by (self->rows, column))
    return;
  self->arrangement.sort_cell = self->rows->columns.data[column].cell;
  self->arrangement.sort_argument = self->rows->columns.data[column].argument;
  self->arrangement.reversed = (int) column == self->rows->sort_column && !self->rows->reversed;
  scroll_to_top (self);
  rebuild (self);
}

void
iso_table_set_open (IsoTable *self, gsize line, bool open)
{
  guint64 identity =
      self->cursor != ISO_NO_LINE ? self->rows->lines.data[self->cursor].identity : 0;

  iso_rows_set_open (self->rows, line, open, &self->arrangement);
  iso_table_lines_changed (self);
  iso_table_place_cursor (self, iso_rows_find_identity (self->rows, identity));
  restart_building (self);
}

void
iso_table_select (IsoTable *self, gsize line, bool extend)
{
  IsoRow row = iso_table_row_at (self, line);

  if (!extend || self->cursor == ISO_NO_LINE)
    self->anchor = line;
  self->cursor = line;
  self->cursor_wanted_in_sight = true;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  iso_table_marks_changed (self);
  self->selection_waits = self->old_ids;
  if (!self->old_ids)
    g_signal_emit (self, selected_signal, 0, &row);
}

/* The default handler, which comes after a view's own. */
static void
select_function (IsoTable *self, const IsoRow *row)
{
  if (iso_session_get_function (self->session) != row->function)
    iso_session_select_function (self->session, row->function);
}

void
iso_table_activate (IsoTable *self)
{
  IsoRow row = iso_table_row_at (self, self->cursor);

  self->activation_waits = self->old_ids;
  if (self->old_ids)
    return;
  if (row.function != 0)
    g_signal_emit (self, activated_signal, 0, &row);
  else if (row.metric != ISO_NO_METRIC)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.metric", "u", row.metric);
  else
    iso_table_set_open (self, self->cursor, !self->rows->lines.data[self->cursor].open);
}

static void
iso_table_map (GtkWidget *widget)
{
  IsoTable *self = ISO_TABLE (widget);

  GTK_WIDGET_CLASS (iso_table_parent_class)->map (widget);

  /* The first rows are asked for by the watch. */
  if (self->rebuild_when_shown && self->rows != NULL)
    rebuild (self);
  self->rebuild_when_shown = false;
}

static gboolean
get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  *border = (GtkBorder){ .top = (gint16) ISO_TABLE (scrollable)->header_height };
  return true;
}

static void
iso_table_scrollable_init (GtkScrollableInterface *interface)
{
  interface->get_border = get_border;
}

static void
iso_table_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  IsoTable *self = ISO_TABLE (object);

  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, self->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, GTK_SCROLL_MINIMUM);
}

static void
iso_table_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    iso_table_set_adjustment (ISO_TABLE (object), id - PROP_HADJUSTMENT,
                              g_value_get_object (value));
}

static void
iso_table_dispose (GObject *object)
{
  IsoTable *self = ISO_TABLE (object);

  g_clear_pointer (&self->builder, iso_worker_free);
  g_ptr_array_set_size (self->titles, 0);
  g_ptr_array_set_size (self->line_widgets, 0);
  iso_table_set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  iso_table_set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  G_OBJECT_CLASS (iso_table_parent_class)->dispose (object);
}

static void
iso_table_finalize (GObject *object)
{
  IsoTable *self = ISO_TABLE (object);

  g_clear_pointer (&self->rows, iso_rows_free);
  iso_arrangement_clear (&self->arrangement);
  iso_vector_free (&self->to_reveal);
  iso_vector_free (&self->places);
  iso_vector_free (&self->dragged_widths);
  g_ptr_array_unref (self->titles);
  g_ptr_array_unref (self->line_widgets);
  G_OBJECT_CLASS (iso_table_parent_class)->finalize (object);
}

static void
iso_table_class_init (IsoTableClass *class)
{
  GObjectClass *object_class = G_OBJECT_CLASS (class);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (class);

  object_class->get_property = iso_table_get_property;
  object_class->set_property = iso_table_set_property;
  object_class->dispose = iso_table_dispose;
  object_class->finalize = iso_table_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");

  widget_class->map = iso_table_map;
  iso_table_class_init_layout (widget_class);
  gtk_widget_class_set_css_name (widget_class, "isotable");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_TREE_GRID);

  selected_signal = g_signal_new_class_handler ("selected", ISO_TYPE_TABLE, G_SIGNAL_RUN_LAST,
                                                G_CALLBACK (select_function), NULL, NULL, NULL,
                                                G_TYPE_NONE, 1, G_TYPE_POINTER);
  activated_signal = g_signal_new ("activated", ISO_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                   NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  filled_signal = g_signal_new ("filled", ISO_TYPE_TABLE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void
iso_table_init (IsoTable *self)
{
  self->arrangement = iso_arrangement_new ();
  self->builder = iso_worker_new (&building, self);
  self->stale = true;
  self->cursor = self->anchor = self->hovered = ISO_NO_LINE;
  self->titles = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  self->line_widgets = g_ptr_array_new_with_free_func ((GDestroyNotify) gtk_widget_unparent);
  gtk_widget_set_focusable (GTK_WIDGET (self), true);
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);

  /* Names, paths and source read from the left in every language. */
  gtk_widget_set_direction (GTK_WIDGET (self), GTK_TEXT_DIR_LTR);
  iso_table_init_input (self);
  iso_table_init_resizing (self);
}
