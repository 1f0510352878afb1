#include "config.h"

#include "app/table/rows-text.h"
#include "app/table/table-private.h"

#include <glib/gi18n.h>

/* In digits. */
#define LEAST_NAME_WIDTH 21
#define GOOD_NAME_WIDTH 36
#define LEAST_TEXT_WIDTH 14
#define MOST_PATH_WIDTH 28

static void
title_clicked (IsoTable *self, GtkButton *button)
{
  guint column = 0;

  if (g_ptr_array_find (self->titles, button, &column))
    iso_table_sort_by (self, column);
}

static GtkWidget *
add_title (IsoTable *self)
{
  g_autoptr (GtkBuilder) builder = gtk_builder_new_from_resource ("/isotherm/column-title.ui");
  GtkWidget *button = GTK_WIDGET (gtk_builder_get_object (builder, "button"));

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (title_clicked), self);

  /* The first is on top, because the others scroll beneath it. */
  gtk_widget_insert_before (button, GTK_WIDGET (self),
                            self->titles->len > 0 ? self->titles->pdata[0] : NULL);
  return button;
}

static void
update_title (IsoTable *self, guint index)
{
  const IsoColumn *column = &self->rows->columns.data[index];
  GtkWidget *button = self->titles->pdata[index];
  GtkWidget *box = gtk_button_get_child (GTK_BUTTON (button));
  GtkWidget *arrow = gtk_widget_get_last_child (box);
  g_autofree char *title = iso_column_title (column);
  bool number = iso_cell_kind_is_number (column->kind);

  gtk_label_set_label (GTK_LABEL (gtk_widget_get_first_child (box)), title);
  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, title,
                                  -1);
  gtk_widget_set_tooltip_text (button, column->explanation);
  gtk_widget_set_halign (box, number ? GTK_ALIGN_END : GTK_ALIGN_START);
  gtk_widget_set_visible (arrow, (int) index == self->rows->sort_column);
  gtk_image_set_from_icon_name (
      GTK_IMAGE (arrow), number != self->rows->reversed ? "pan-down-symbolic" : "pan-up-symbolic");
}

void
iso_table_update_titles (IsoTable *self)
{
  guint n_columns = self->rows->columns.len;

  if (self->titles->len > n_columns)
    g_ptr_array_set_size (self->titles, (int) n_columns);
  while (self->titles->len < n_columns)
    g_ptr_array_add (self->titles, add_title (self));
  for (guint i = 0; i < n_columns; i++)
    update_title (self, i);
}

static int
least_width (const IsoTable *self, guint index)
{
  const IsoColumn *column = &self->rows->columns.data[index];
  static const int digits[] = {
    [ISO_CELL_NAME] = LEAST_NAME_WIDTH,
    [ISO_CELL_TEXT] = LEAST_TEXT_WIDTH,
    [ISO_CELL_PATH] = LEAST_TEXT_WIDTH,
    [ISO_CELL_COST] = 7,
    [ISO_CELL_AMOUNT] = 7,
    [ISO_CELL_CHANGE] = 8,
    [ISO_CELL_COUNT] = 4,
    [ISO_CELL_SHARE] = 6,
  };
  int count_digits = (int) g_utf8_strlen (iso_format_count ((gint64) column->largest).text, -1);
  int n_digits = MAX (digits[column->kind], count_digits) +
                 (column->ranges && column->kind == ISO_CELL_COST ? 3 : 0);

  if (column->kind == ISO_CELL_NAME && self->rows->short_names)
    n_digits = LEAST_TEXT_WIDTH;

  int width = n_digits * self->digit_width + 2 * CELL_PADDING;
  int title_width = 0;

  if (column->kind == ISO_CELL_COST)
    width += iso_table_share_width (self);
  gtk_widget_measure (self->titles->pdata[index], GTK_ORIENTATION_HORIZONTAL, -1, NULL,
                      &title_width, NULL, NULL);
  return MAX (width, title_width);
}

/* Numbers always get their room, and then the name. Other text is left out rather than scrolled to,
 * because the status line has it too. */
int
iso_table_place_columns (IsoTable *self, int width)
{
  const IsoColumn *columns = self->rows->columns.data;
  gsize n_columns = self->rows->columns.len;
  int kept_for_name = (GOOD_NAME_WIDTH - LEAST_NAME_WIDTH) * self->digit_width;
  int spare = width;
  int x = 0;

  self->places.len = 0;
  iso_vector_extend (&self->places, n_columns);

  IsoColumnPlace *places = self->places.data;

  for (gsize i = 0; i < n_columns; i++) {
    if (columns[i].kind != ISO_CELL_PATH)
      spare -= places[i].width = least_width (self, i);
  }
  for (gsize i = 0; i < n_columns; i++) {
    if (columns[i].kind == ISO_CELL_PATH && least_width (self, i) <= spare - kept_for_name)
      spare -= places[i].width = least_width (self, i);
  }
  for (gsize i = 1; i < n_columns && spare > 0; i++) {
    int more = 0;

    if (columns[i].kind == ISO_CELL_TEXT)
      more = spare / 4;
    else if (columns[i].kind == ISO_CELL_PATH && places[i].width > 0)
      more = CLAMP ((spare - kept_for_name) / 5, 0,
                    (MOST_PATH_WIDTH - LEAST_TEXT_WIDTH) * self->digit_width);
    places[i].width += more;
    spare -= more;
  }
  places[0].width += MAX (spare, 0);

  for (gsize i = 0; i < n_columns; i++) {
    places[i].x = x;
    x += places[i].width;
  }
  return x;
}
