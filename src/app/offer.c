#include "config.h"

#include "app/offer.h"

#include "app/alert.h"
#include "app/file-dialog.h"
#include "app/widget-walk.h"

#include <glib/gi18n.h>

typedef struct {
  const char *const *extensions;
  IsoOfferFunc func;
} Offer;

static const Offer *
offer_of (GtkWidget *widget)
{
  return g_object_get_data (G_OBJECT (widget), "iso-offer");
}

void
iso_offer_export (gpointer widget, const char *const *extensions, IsoOfferFunc func)
{
  Offer offer = { extensions, func };

  g_object_set_data_full (widget, "iso-offer", g_memdup2 (&offer, sizeof offer), g_free);
}

static GtkWidget *
find_offering (GtkWidget *container)
{
  GtkWidget *widget = gtk_root_get_focus (gtk_widget_get_root (container));

  for (; widget != NULL; widget = gtk_widget_get_parent (widget)) {
    if (offer_of (widget) != NULL && gtk_widget_get_mapped (widget))
      return widget;
  }
  for (widget = container; widget != NULL; widget = iso_next_shown_widget (widget, container)) {
    if (offer_of (widget) != NULL)
      return widget;
  }
  return NULL;
}

static char *
list_extensions (const Offer *offer)
{
  g_autofree char *joined = g_strjoinv (", .", (char **) offer->extensions);

  return g_strconcat (".", joined, NULL);
}

/* NULL if the path ends in none of them. Where there is no choice, it may end in anything. */
static const char *
choose_extension (const Offer *offer, const char *path)
{
  const char *dot = strrchr (path, '.');
  const char *const *extension = offer->extensions;

  while (offer->extensions[1] != NULL && *extension != NULL &&
         (dot == NULL || g_ascii_strcasecmp (dot + 1, *extension) != 0))
    extension++;
  return *extension;
}

static void
path_chosen (gpointer widget, const char *path)
{
  const Offer *offer = offer_of (widget);
  const char *extension = choose_extension (offer, path);

  if (extension == NULL) {
    g_autofree char *extensions = list_extensions (offer);
    g_autofree char *advice =
        g_strdup_printf (_ ("End the file’s name in one of these: %s"), extensions);

    iso_alert (widget, _ ("Could Not Export"), advice);
    return;
  }
  iso_draft_export (offer->func (widget, extension), widget, path);
}

void
iso_export_offered (GtkWidget *container, const char *stem)
{
  GtkWidget *widget = find_offering (container);

  if (widget == NULL) {
    iso_alert (container, _ ("Nothing to Export"), _ ("This view shows no picture or table."));
    return;
  }

  g_autofree char *extensions = list_extensions (offer_of (widget));
  /* Translators: %s is a list such as ".svg, .png, .pdf". */
  g_autofree char *title = g_strdup_printf (_ ("Export View (%s)"), extensions);
  g_autofree char *name = g_strconcat (stem, ".", offer_of (widget)->extensions[0], NULL);

  gtk_file_chooser_set_current_name (
      iso_choose_file (widget, title, GTK_FILE_CHOOSER_ACTION_SAVE, path_chosen), name);
}
