#include "app/widgets/code/code-view-private.h"
#include "app/widgets/common/layout-repair.h"

#include <adwaita.h>

/* Pango takes seconds over a line of a minified script. */
#define MAX_LINE_BYTES 1000
#define PARAGRAPH_SEPARATOR "\xe2\x80\xa9"

G_DEFINE_FINAL_TYPE (IsoCodeView, iso_code_view, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
buffer_of (IsoCodeView *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static GtkTextIter
start_of_row (IsoCodeView *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line (buffer_of (self), &iter, (int) row);
  return iter;
}

/* Whatever the buffer would take for the end of a line would put every later cost on the wrong one.
 */
static void
append_line (GString *text, const char *line)
{
  gsize start = text->len;
  gsize length = strlen (line);

  if (length > MAX_LINE_BYTES)
    length = g_utf8_find_prev_char (line, line + MAX_LINE_BYTES) - line;
  g_string_append_len (text, line, (gssize) length);
  if (line[length] != '\0')
    g_string_append (text, "…");
  g_strdelimit (text->str + start, "\r\n\f", ' ');
  for (char *at = text->str + start; (at = strstr (at, PARAGRAPH_SEPARATOR)) != NULL;)
    memset (at, ' ', strlen (PARAGRAPH_SEPARATOR));
}

static char *
join_rows (const IsoCodeRows *rows)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < rows->len; i++) {
    if (i > 0)
      g_string_append_c (text, '\n');

    /* An empty line can't carry the tag that makes room for its notes. */
    const char *line = rows->data[i].text;

    append_line (text, line != NULL && *line != '\0' ? line : i + 1 == rows->len ? " " : "");
  }
  return g_string_free (text, FALSE);
}

static void
tag_rows (IsoCodeView *self, GtkTextTag *tag, guint32 first, guint32 end)
{
  GtkTextIter from = start_of_row (self, first);
  GtkTextIter to = start_of_row (self, end);

  gtk_text_buffer_apply_tag (buffer_of (self), tag, &from, &to);
}

static void
remove_tags (IsoCodeView *self)
{
  GtkTextIter start, end;

  gtk_text_buffer_get_bounds (buffer_of (self), &start, &end);
  gtk_text_buffer_remove_tag (buffer_of (self), self->faded, &start, &end);
  for (guint n = 0; n < ISO_MAX_NOTES; n++)
    gtk_text_buffer_remove_tag (buffer_of (self), self->room_for_notes[n], &start, &end);
}

static void
apply_tags (IsoCodeView *self)
{
  const IsoCodeRows *rows = &self->code.rows;

  for (guint32 i = 0; i < rows->len; i++) {
    guint n_notes = iso_code_count_notes (&rows->data[i]);

    if (n_notes > 0)
      tag_rows (self, self->room_for_notes[n_notes - 1], i, i + 1);
  }
  for (guint32 i = 0; self->code.arrows != NULL && i < rows->len; i++) {
    guint32 first = i;

    while (i < rows->len && rows->data[i].neighbour)
      i++;
    if (i > first)
      tag_rows (self, self->faded, first, i);
  }
}

static int
compare_rows (gconstpointer a, gconstpointer b, gpointer rows)
{
  return ISO_COMPARE (iso_code_row_weight ((const IsoCodeRow *) rows + *(const guint32 *) b),
                      iso_code_row_weight ((const IsoCodeRow *) rows + *(const guint32 *) a));
}

static void
survey_rows (IsoCodeView *self)
{
  const IsoCodeRows *rows = &self->code.rows;
  guint base = self->code.arrows != NULL ? 16 : 10;
  guint64 largest = 0;

  self->ranking.len = 0;
  for (guint32 i = 0; i < rows->len; i++) {
    const IsoCodeRow *row = &rows->data[i];

    if (iso_code_row_has_cost (row))
      iso_vector_push (&self->ranking, i);
    largest = MAX (largest, base == 16 ? row->address : MAX (row->line, row->line_before));
  }
  iso_vector_sort (&self->ranking, compare_rows, rows->data);
  for (self->label_digits = 0; largest > 0 || self->label_digits < 3; largest /= base)
    self->label_digits++;
}

static void
measure_font (IsoCodeView *self)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), "0");
  GdkRGBA faded = iso_code_text_ink (0.55f);
  int height;

  pango_layout_get_pixel_size (layout, &self->digit_width, &height);
  if (height != self->note_height) {
    self->note_height = height;
    for (int n = 0; n < ISO_MAX_NOTES; n++)
      g_object_set (self->room_for_notes[n], "pixels-below-lines", 1 + (n + 1) * height, NULL);
  }
  g_object_set (self->faded, "foreground-rgba", &faded, NULL);
}

void
iso_code_view_redraw (IsoCodeView *self)
{
  gtk_widget_queue_draw (GTK_WIDGET (self));
  gtk_widget_queue_draw (self->gutter);
  gtk_widget_queue_draw (self->marks);
  if (self->captions != NULL)
    gtk_widget_queue_draw (self->captions);
}

static void
fit_gutter (IsoCodeView *self)
{
  measure_font (self);
  self->narrow = iso_code_is_narrow (self, gtk_widget_get_width (GTK_WIDGET (self)));
  gtk_drawing_area_set_content_width (GTK_DRAWING_AREA (self->gutter),
                                      iso_code_gutter_width (self));
  iso_code_view_redraw (self);
}

bool
iso_code_view_show (IsoCodeView *self, const IsoCode *code)
{
  self->code = code != NULL ? *code : (IsoCode){ 0 };
  self->old_ids = false;

  g_autofree char *text = join_rows (&self->code.rows);
  bool is_new = g_strcmp0 (text, self->text) != 0;

  survey_rows (self);
  self->moving = true;
  if (is_new) {
    gtk_text_buffer_set_text (buffer_of (self), "", 0);
    iso_code_choose_language (self);
    gtk_text_buffer_set_text (buffer_of (self), text, -1);

    GtkTextIter start = start_of_row (self, 0);

    gtk_text_buffer_place_cursor (buffer_of (self), &start);
    iso_code_expect_layout (self);
    g_free (self->text);
    self->text = g_steal_pointer (&text);
  } else {
    remove_tags (self);
  }
  self->moving = false;
  apply_tags (self);
  fit_gutter (self);
  return is_new;
}

const IsoCodeRow *
iso_code_view_get_row (IsoCodeView *self)
{
  return self->cursor < self->code.rows.len ? &self->code.rows.data[self->cursor] : NULL;
}

static void
notice_cursor (IsoCodeView *self)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark (buffer_of (self), &iter,
                                    gtk_text_buffer_get_insert (buffer_of (self)));
  if (self->cursor == (guint32) gtk_text_iter_get_line (&iter))
    return;
  self->cursor = gtk_text_iter_get_line (&iter);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  gtk_widget_queue_draw (self->gutter);
  if (!self->moving) {
    iso_code_describe_cursor (self);
    g_signal_emit_by_name (self, "row-chosen");
  }
}

static void
follow_style (IsoCodeView *self)
{
  bool high_contrast = adw_style_manager_get_high_contrast (adw_style_manager_get_default ());

  /* Every scheme has some pale colours. */
  GtkSourceStyleScheme *scheme = high_contrast
                                     ? NULL
                                     : gtk_source_style_scheme_manager_get_scheme (
                                           gtk_source_style_scheme_manager_get_default (),
                                           iso_code_is_dark () ? "Adwaita-dark" : "Adwaita");

  gtk_source_buffer_set_style_scheme (GTK_SOURCE_BUFFER (buffer_of (self)), scheme);
  gtk_source_buffer_set_style_scheme (self->excerpt, scheme);
  fit_gutter (self);
}

static void
renumber (gpointer object, const IsoRenumbering *renumbering)
{
  IsoCodeView *self = object;

  self->old_ids |= !renumbering->keeps_ids;
  if (self->old_ids && self->menu != NULL)
    gtk_popover_popdown (GTK_POPOVER (self->menu));
}

void
iso_code_view_attach (IsoCodeView *self, IsoSession *session, GtkDrawingArea *captions)
{
  GtkAdjustment *down = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self));
  GtkAdjustment *across = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self));

  self->session = session;
  iso_session_follow_ids (session, self, renumber);
  g_set_weak_pointer (&self->captions, GTK_WIDGET (captions));
  gtk_drawing_area_set_draw_func (captions, iso_code_draw_captions, self, NULL);

  g_signal_connect_object (down, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self->gutter,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (down, "value-changed", G_CALLBACK (iso_code_highlight_soon), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (down, "changed", G_CALLBACK (gtk_widget_queue_draw), self->gutter,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (down, "changed", G_CALLBACK (iso_code_update_marks), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (across, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (follow_style),
                           self, G_CONNECT_SWAPPED);
  follow_style (self);
}

static void
iso_code_view_snapshot_layer (GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  GTK_TEXT_VIEW_CLASS (iso_code_view_parent_class)->snapshot_layer (view, layer, snapshot);
  if (layer == GTK_TEXT_VIEW_LAYER_BELOW_TEXT)
    iso_code_paint_backgrounds (ISO_CODE_VIEW (view), snapshot);
  else
    iso_code_paint_notes (ISO_CODE_VIEW (view), snapshot);
}

static void
deafen (GtkWidget *scrollbar, bool deaf)
{
  (deaf ? g_signal_handlers_block_matched : g_signal_handlers_unblock_matched) (
      gtk_scrollbar_get_adjustment (GTK_SCROLLBAR (scrollbar)), G_SIGNAL_MATCH_DATA, 0, 0, NULL,
      NULL, gtk_widget_get_first_child (scrollbar));
}

static void
iso_code_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  GtkScrolledWindow *frame = GTK_SCROLLED_WINDOW (gtk_widget_get_parent (widget));
  GtkWidget *down = gtk_scrolled_window_get_vscrollbar (frame);
  GtkWidget *across = gtk_scrolled_window_get_hscrollbar (frame);

  /* Lines that are laid out now can move the view either way, and the scrollbars are yet to be
   * painted. */
  iso_code_hold_ranges (ISO_CODE_VIEW (widget));
  deafen (down, true);
  deafen (across, true);
  GTK_WIDGET_CLASS (iso_code_view_parent_class)->snapshot (widget, snapshot);
  deafen (down, false);
  deafen (across, false);
  iso_code_highlight_soon (ISO_CODE_VIEW (widget));
}

static gboolean
refit_gutter (GtkWidget *widget, GdkFrameClock *clock, gpointer unused)
{
  fit_gutter (ISO_CODE_VIEW (widget));
  return G_SOURCE_REMOVE;
}

static void
iso_code_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  IsoCodeView *self = ISO_CODE_VIEW (widget);
  GtkAdjustment *across = gtk_scrollable_get_hadjustment (GTK_SCROLLABLE (self));
  GtkAdjustment *down = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self));
  double x = gtk_adjustment_get_value (across), y = gtk_adjustment_get_value (down);
  GdkRectangle before, after;

  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &before);
  iso_code_hold_ranges (self);
  GTK_WIDGET_CLASS (iso_code_view_parent_class)->size_allocate (widget, width, height, baseline);
  gtk_text_view_get_visible_rect (GTK_TEXT_VIEW (self), &after);
  /* The text view also rounds its place to whole pixels, which moves only the scrollbar. */
  if (!gdk_rectangle_equal (&before, &after) || x != gtk_adjustment_get_value (across) ||
      y != gtk_adjustment_get_value (down))
    iso_repair_layout_around (self);
  if (self->menu != NULL)
    gtk_popover_present (GTK_POPOVER (self->menu));

  /* A size can't be changed while sizes are being handed out. */
  if (self->narrow != iso_code_is_narrow (self, width))
    gtk_widget_add_tick_callback (widget, refit_gutter, NULL, NULL);
}

static void
iso_code_view_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (iso_code_view_parent_class)->map (widget);
  gtk_widget_add_tick_callback (widget, refit_gutter, NULL, NULL);
}

/* The buffer is there only once the view is constructed. */
static void
iso_code_view_constructed (GObject *object)
{
  IsoCodeView *self = ISO_CODE_VIEW (object);

  G_OBJECT_CLASS (iso_code_view_parent_class)->constructed (object);
  g_object_set (buffer_of (self), "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  self->excerpt = gtk_source_buffer_new (gtk_text_buffer_get_tag_table (buffer_of (self)));
  g_object_set (self->excerpt, "enable-undo", FALSE, "highlight-matching-brackets", FALSE, NULL);
  for (guint n = 0; n < ISO_MAX_NOTES; n++)
    self->room_for_notes[n] = gtk_text_buffer_create_tag (buffer_of (self), NULL, NULL);
  self->faded = gtk_text_buffer_create_tag (buffer_of (self), NULL, NULL);
  g_signal_connect_object (buffer_of (self), "cursor-moved", G_CALLBACK (notice_cursor), self,
                           G_CONNECT_SWAPPED);

  self->gutter = gtk_drawing_area_new ();
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->gutter), iso_code_draw_gutter, self,
                                  NULL);
  gtk_text_view_set_gutter (GTK_TEXT_VIEW (self), GTK_TEXT_WINDOW_LEFT, self->gutter);
  iso_code_add_marks (self);
  iso_code_watch_pointer (self);
}

static void
iso_code_view_dispose (GObject *object)
{
  IsoCodeView *self = ISO_CODE_VIEW (object);

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  g_clear_handle_id (&self->laying_out, g_source_remove);
  g_clear_handle_id (&self->looking_ahead, g_source_remove);
  g_clear_handle_id (&self->highlighting, g_source_remove);
  g_clear_object (&self->excerpt);
  iso_vector_free (&self->highlighted);
  g_clear_weak_pointer (&self->captions);
  g_clear_pointer (&self->text, g_free);
  iso_vector_free (&self->ranking);
  self->code = (IsoCode){ 0 };
  G_OBJECT_CLASS (iso_code_view_parent_class)->dispose (object);
}

static void
follow_callee (GtkWidget *widget, const char *action, GVariant *callee)
{
  g_signal_emit_by_name (widget, "follow", g_variant_get_uint32 (callee));
}

/* With the cursor out of sight, GTK 4.8 opens its own where it last was, which may by now be off
 * the screen. */
static void
open_menu (GtkWidget *widget, const char *action, GVariant *parameter)
{
  iso_code_open_menu_at_cursor (ISO_CODE_VIEW (widget),
                                gtk_text_view_get_extra_menu (GTK_TEXT_VIEW (widget)));
}

static void
iso_code_view_class_init (IsoCodeViewClass *class)
{
  G_OBJECT_CLASS (class)->constructed = iso_code_view_constructed;
  G_OBJECT_CLASS (class)->dispose = iso_code_view_dispose;
  GTK_WIDGET_CLASS (class)->map = iso_code_view_map;
  GTK_WIDGET_CLASS (class)->size_allocate = iso_code_view_size_allocate;
  GTK_WIDGET_CLASS (class)->snapshot = iso_code_view_snapshot;
  GTK_TEXT_VIEW_CLASS (class)->snapshot_layer = iso_code_view_snapshot_layer;

  g_signal_new ("row-chosen", ISO_TYPE_CODE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  g_signal_new ("follow", ISO_TYPE_CODE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                1, G_TYPE_UINT);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (class), "menu.popup", NULL, open_menu);
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (class), "code.follow", "u", follow_callee);
}

static void
iso_code_view_init (IsoCodeView *self)
{
}
