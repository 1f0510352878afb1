#include "app/views/source/pane-private.h"

#include "query/names/names.h"
#include "query/source/remarks.h"

#include <glib/gi18n.h>

#define MAX_MENU_FILES 40

static const char *
name_file (const IsoProfile *profile, IsoFileId file)
{
  return file != 0 ? iso_path_last_part (iso_file_path (profile, file)) : _ ("No Source File");
}

static void
list_files (IsoSourcePane *self)
{
  const IsoAnnotation *annotation = self->source->annotation;
  const IsoAnalysis *analysis = self->source->analysis;
  g_autoptr (GMenu) menu = g_menu_new ();

  for (gsize i = 0; i < MIN (annotation->sheets.len, MAX_MENU_FILES); i++) {
    const IsoSheet *sheet = &annotation->sheets.data[i];

    /* Under recursion, the lines add up to more than the function. */
    IsoCost weight = MIN (sheet->weight, analysis->functions[annotation->function].total_max);
    g_autofree char *text =
        g_strdup_printf ("%s · %s", name_file (analysis->profile, sheet->file),
                         iso_value_text (iso_measure_cost (analysis, weight)).text);

    iso_code_menu_append (menu, text, "pane.file", g_variant_new_uint32 (sheet->file));
  }
  gtk_menu_button_set_menu_model (self->files, G_MENU_MODEL (menu));
}

static void
offer_correction (GMenu *menu, const char *path, bool own)
{
  g_autofree char *text =
      own ? g_strdup_printf (_ ("Count %s as Library Code"), iso_path_last_part (path))
          : g_strdup_printf (_ ("Count %s as My Code"), iso_path_last_part (path));

  if (*path != '\0')
    iso_code_menu_append (menu, text, "pane.count-as-own", g_variant_new ("(sb)", path, !own));
}

static void
list_corrections (IsoSourcePane *self)
{
  const IsoSourceResult *found = self->source;
  const IsoProfile *profile = found->analysis->profile;
  const IsoOwnership *ownership = found->analysis->ownership;
  IsoFunctionId function = found->where.function;
  IsoFileId file = found->page != NULL ? found->page->file : 0;
  const char *path = iso_file_path (profile, file);
  g_autofree char *folder = g_path_get_dirname (path);
  bool own = ownership->own_function[function] && !ownership->library_file[file];

  g_menu_remove_all (self->ownership_menu);
  offer_correction (self->ownership_menu, path, own);
  if (g_path_is_absolute (path) && strlen (folder) > 1)
    offer_correction (self->ownership_menu, folder, own);
  offer_correction (self->ownership_menu,
                    iso_module_path (profile, profile->functions.data[function].module),
                    ownership->own_function[function]);
}

static void
list_on_opening (GtkMenuButton *button, gpointer data)
{
  IsoSourcePane *self = data;

  if (self->source != NULL && self->source->page != NULL)
    list_files (self);
}

static char *
describe_costs (const IsoAnalysis *analysis, IsoFunctionId function)
{
  GString *text = g_string_new (NULL);

  if (analysis->baseline != NULL)
    g_string_printf (
        text, "%s → %s",
        iso_value_text (iso_measure_function (analysis->baseline, function, ISO_TOTAL)).text,
        iso_value_text (iso_measure_function (analysis, function, ISO_TOTAL)).text);
  else if (function != 0)
    iso_remark_figures (text, analysis, &analysis->functions[function]);
  return g_string_free (text, FALSE);
}

void
iso_source_pane_update_header (IsoSourcePane *self)
{
  const IsoSourceResult *found = self->source;
  const IsoProfile *profile = found->analysis->profile;
  g_autofree char *name =
      iso_name_shorten (iso_function_name (profile, found->where.function), ISO_NAME_NO_TEMPLATES);
  g_autofree char *costs = describe_costs (found->analysis, found->where.function);

  gtk_label_set_text (self->name, name);
  gtk_inscription_set_text (self->figures, costs);
  gtk_widget_set_visible (GTK_WIDGET (self->files), found->page != NULL);
  gtk_menu_button_set_create_popup_func (self->files, list_on_opening, self, NULL);
  list_corrections (self);
  if (found->page == NULL)
    return;

  gsize others = found->annotation->sheets.len - 1;
  const char *file = name_file (profile, found->page->file);
  g_autofree char *counted =
      g_strdup_printf (ngettext ("%s and %zu more", "%s and %zu more", others), file, others);

  gtk_label_set_text (self->file_name, others > 0 ? counted : file);
}

static IsoNotice
notice_of_text (const IsoSourceText *text, IsoFileId file)
{
  if (file == 0)
    return (IsoNotice){ _ ("No source"),
                        _ ("The recording has no lines here. For a compiled program, build with "
                           "-g or install its debug package.") };
  switch (text->found) {
  case ISO_FOUND_NOTHING:
    return (IsoNotice){ _ ("Source not found"), text->problem, .locatable = true };
  case ISO_FOUND_CHANGED:
    return (IsoNotice){ _ ("The source has changed, so costs are listed by line number"),
                        text->problem, .locatable = true };
  case ISO_FOUND_DOUBTFUL:
    return (IsoNotice){ _ ("The source may have changed, so costs are listed by line number"),
                        text->problem, text->md5, true };
  default:
    return (IsoNotice){ 0 };
  }
}

IsoNotice
iso_source_notice (const IsoSourceResult *found)
{
  const IsoSourcePage *page = found->page;

  if (page == NULL)
    return (IsoNotice){ _ ("Nothing to show"),
                        found->where.function != 0
                            ? _ ("This function has no cost in the selection.")
                            : _ ("No function has any cost in the selection.") };
  if (page->source != NULL && page->source->found != ISO_FOUND_SAME)
    return notice_of_text (page->source, page->file);
  if (page->baseline_problem != NULL)
    return (IsoNotice){ _ ("The baseline’s costs are listed by line number, after the text"),
                        page->baseline_problem };
  return (IsoNotice){ 0 };
}

IsoNotice
iso_assembly_notice (const IsoAssembly *assembly)
{
  if (assembly == NULL || assembly->problem == NULL)
    return (IsoNotice){ 0 };
  return (IsoNotice){ assembly->rows.len > 0 ? _ ("Some assembly is left out") : _ ("No assembly"),
                      assembly->problem, assembly->token };
}
