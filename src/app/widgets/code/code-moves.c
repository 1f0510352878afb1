#include "app/widgets/code/code-view-private.h"

#include "query/source/remarks.h"

#define MAX_MENU_ITEMS 30

static bool
is_line (IsoCodeView *self, const IsoCodeRow *row, IsoFileId file, guint32 line)
{
  if (self->code.arrows != NULL)
    return row->file == file && row->line == line;

  const IsoFile *wanted = &self->code.analysis->profile->files.data[file];

  if (wanted->earlier)
    return row->line_before == line && (file == self->code.file || wanted->twin == self->code.file);
  return row->line == line && file == self->code.file;
}

bool
iso_code_view_go_to_line (IsoCodeView *self, IsoFileId file, guint32 line)
{
  const IsoCodeRows *rows = &self->code.rows;
  const IsoCodeRow *best = NULL;

  for (const IsoCodeRow *row = rows->data; row < rows->data + rows->len; row++) {
    if ((line == 0 ? iso_code_row_has_cost (row) : is_line (self, row, file, line)) &&
        (best == NULL || iso_code_row_weight (row) > iso_code_row_weight (best)))
      best = row;
  }
  if (best == NULL)
    return false;

  /* The other view asked for this move, so it needn't hear of it. */
  self->moving = true;
  iso_code_view_go_to (self, best - rows->data);
  self->moving = false;
  return true;
}

void
iso_code_view_step (IsoCodeView *self, int step)
{
  gsize n = self->ranking.len;
  gsize rank = 0;

  while (rank < n && self->ranking.data[rank] != self->cursor)
    rank++;
  if (n > 0)
    iso_code_view_go_to (self,
                         self->ranking.data[rank < n && step != 0 ? (rank + n + step) % n : 0]);
}

void
iso_code_view_link (IsoCodeView *self, IsoFileId file, guint32 line)
{
  self->linked_file = file;
  self->linked_line = line;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
iso_code_menu_append (GMenu *menu, const char *text, const char *action, GVariant *target)
{
  g_autoptr (GString) label = g_string_new (text);

  /* One underscore would mark a mnemonic. */
  g_string_replace (label, "_", "__", 0);

  g_autoptr (GMenuItem) item = g_menu_item_new (label->str, NULL);

  g_menu_item_set_action_and_target_value (item, action, target);
  g_menu_append_item (menu, item);
}

static GMenuModel *
list_callees (IsoCodeView *self, const IsoCodeRow *row)
{
  const IsoAnalysis *analysis = self->code.analysis;
  GMenu *menu = g_menu_new ();

  for (gsize n = 0; n < MIN (iso_code_row_count_calls (row), MAX_MENU_ITEMS); n++) {
    const IsoPlaceCall *call = iso_code_row_call (row, n);
    g_autofree char *remark = iso_remark_call (analysis, row, self->code.function, call);
    g_autofree char *text = g_strdup_printf (
        "%s · %s", remark,
        iso_value_text (iso_measure_side (analysis,
                                          row->side == ISO_SIDE_BEFORE ? ISO_BEFORE : ISO_AFTER,
                                          &call->figures, ISO_TOTAL))
            .text);

    iso_code_menu_append (menu, text, "code.follow", g_variant_new_uint32 (call->callee));
  }
  return G_MENU_MODEL (menu);
}

void
iso_code_open_menu_at_cursor (IsoCodeView *self, GMenuModel *menu)
{
  GdkRectangle cursor;

  g_clear_pointer (&self->menu, gtk_widget_unparent);
  self->menu = gtk_popover_menu_new_from_model (menu);
  gtk_widget_set_parent (self->menu, GTK_WIDGET (self));
  gtk_widget_set_halign (self->menu, GTK_ALIGN_START);
  gtk_popover_set_has_arrow (GTK_POPOVER (self->menu), FALSE);

  gtk_text_view_get_cursor_locations (GTK_TEXT_VIEW (self), NULL, &cursor, NULL);
  gtk_text_view_buffer_to_window_coords (GTK_TEXT_VIEW (self), GTK_TEXT_WINDOW_WIDGET, cursor.x,
                                         cursor.y, &cursor.x, &cursor.y);
  cursor.x = CLAMP (cursor.x, 0, gtk_widget_get_width (GTK_WIDGET (self)));
  cursor.y = CLAMP (cursor.y, 0, gtk_widget_get_height (GTK_WIDGET (self)));
  cursor.width = 1;
  gtk_popover_set_pointing_to (GTK_POPOVER (self->menu), &cursor);
  gtk_popover_popup (GTK_POPOVER (self->menu));
}

void
iso_code_view_follow (IsoCodeView *self)
{
  const IsoCodeRow *row = iso_code_view_get_row (self);

  if (row == NULL)
    return;
  if (iso_code_row_call (row, 1) != NULL) {
    g_autoptr (GMenuModel) callees = list_callees (self, row);

    iso_code_open_menu_at_cursor (self, callees);
    return;
  }
  if (iso_code_row_call (row, 0) != NULL)
    g_signal_emit_by_name (self, "follow", iso_code_row_call (row, 0)->callee);
  else if (row->jumps_to != 0)
    iso_code_view_go_to (self, row->jumps_to);
  else if (row->target != 0)
    g_signal_emit_by_name (self, "follow", row->target);
  else if (row->neighbour && row->place != NULL)
    g_signal_emit_by_name (self, "follow", row->place->function);
  else
    gtk_widget_error_bell (GTK_WIDGET (self));
}
