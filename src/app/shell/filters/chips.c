#include "config.h"

#include "app/shell/filters/chips.h"

#include "app/state/descriptions.h"
#include "app/widgets/common/requests.h"
#include "model/quantity.h"
#include "query/names/names.h"
#include "query/threads.h"
#include "query/timeline/stretches.h"

#include <glib/gi18n.h>

/* Chips that would have to be narrower scroll instead. */
#define LEAST_CHARACTERS 12

#define RANGE_WIDTH 240

typedef enum {
  CHIP_RANGE,
  CHIP_THREADS,
  CHIP_RUNS,
  CHIP_REGION,
  CHIP_NO_JOIN,
  CHIP_BY_REGION,
  CHIP_PERCENT,
  CHIP_TRANSFORM
} ChipKind;

typedef struct {
  IsoSession *session;
  ChipKind kind;
  IsoTransform transform;
} Chip;

static void
remove_filter (GtkWidget *button)
{
  Chip chip = *(Chip *) g_object_get_data (G_OBJECT (button), "iso-chip");
  g_autoptr (IsoSelection) selection =
      iso_selection_copy (iso_session_get_selection (chip.session));

  if (chip.kind == CHIP_RANGE)
    iso_selection_clear_range (selection);
  else if (chip.kind == CHIP_PERCENT)
    iso_session_set_percent_base (chip.session, ISO_PERCENT_OF_SELECTION);
  else if (chip.kind == CHIP_REGION)
    iso_selection_set_region (selection, NULL);
  else if (chip.kind == CHIP_NO_JOIN)
    selection->no_join = false;
  else if (chip.kind == CHIP_BY_REGION)
    selection->by_region = false;
  else if (chip.kind == CHIP_THREADS)
    selection->hidden_threads.len = 0;
  else if (chip.kind == CHIP_RUNS)
    selection->hidden_runs.len = 0;
  else
    iso_selection_set_transform (selection, chip.transform, false);
  iso_focus_view (button);
  iso_session_set_selection (chip.session, selection);
}

static GtkLabel *
label_of (GtkWidget *button)
{
  return GTK_LABEL (gtk_widget_get_first_child (gtk_button_get_child (GTK_BUTTON (button))));
}

static char *
describe_purpose (GtkWidget *button)
{
  return g_strdup_printf (_ ("Remove the filter “%s”"), gtk_label_get_label (label_of (button)));
}

/* Setting a widget's tooltip has GTK ask the display where the pointer is, and wait for it. */
static gboolean
explain (GtkWidget *button, int x, int y, gboolean by_key, GtkTooltip *tooltip)
{
  g_autofree char *purpose = describe_purpose (button);

  gtk_tooltip_set_text (tooltip, purpose);
  return true;
}

static GtkWidget *
add_button (GtkBox *box)
{
  g_autoptr (GtkBuilder) builder =
      gtk_builder_new_from_resource ("/isotherm/shell/filters/chip.ui");
  GtkWidget *button = GTK_WIDGET (gtk_builder_get_object (builder, "button"));

  g_signal_connect (button, "clicked", G_CALLBACK (remove_filter), NULL);
  g_signal_connect (button, "query-tooltip", G_CALLBACK (explain), NULL);
  gtk_box_append (box, button);
  return button;
}

/* Buttons are used again, because a drag changes the range at every frame. Takes over the text, and
 * returns the next button that is free. */
static GtkWidget *
show_chip (GtkBox *box, GtkWidget *spare, Chip chip, char *text)
{
  GtkWidget *button = spare != NULL ? spare : add_button (box);

  gtk_label_set_label (label_of (button), text);
  gtk_label_set_width_chars (label_of (button),
                             MIN ((int) g_utf8_strlen (text, -1), LEAST_CHARACTERS));

  g_autofree char *purpose = describe_purpose (button);

  gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, purpose,
                                  -1);
  g_object_set_data_full (G_OBJECT (button), "iso-chip", g_memdup2 (&chip, sizeof chip), g_free);
  g_free (text);
  return gtk_widget_get_next_sibling (button);
}

static char *
describe_range (const IsoAnalysis *analysis, const IsoSelection *selection)
{
  IsoTime from = MAX (selection->from, 0);
  IsoTime to = MIN (selection->to, iso_side_duration (analysis));

  /* Translators: a length of time, and when it starts. */
  return g_strdup_printf (_ ("Time: %s from %s"), iso_format_time (MAX (to - from, 0)).text,
                          iso_format_time (from).text);
}

static char *
describe_threads (const IsoProfile *profile, const IsoSelection *selection)
{
  guint32 n_shown, n = iso_count_roles (profile, selection, &n_shown);
  IsoThreadId thread = 0;

  if (n_shown != 1)
    return g_strdup_printf (_ ("Threads: %s of %s"), iso_format_count (n_shown).text,
                            iso_format_count (n).text);
  while (!iso_selection_shows_thread (selection, thread))
    thread++;

  g_autofree char *title = iso_role_title (profile, thread);

  return g_strdup_printf (_ ("Thread: %s"), title);
}

static char *
describe_runs (const IsoProfile *profile, const IsoSelection *selection)
{
  gsize n_shown = profile->runs.len - selection->hidden_runs.len;
  IsoRunId run = 0;

  if (n_shown != 1)
    return g_strdup_printf (_ ("Runs: %zu of %zu"), n_shown, profile->runs.len);
  while (!iso_selection_shows_run (selection, run))
    run++;
  return iso_run_title (profile, run);
}

static char *
describe_region (const IsoSelection *selection)
{
  g_autofree char *name = iso_name_shorten (selection->region, ISO_NAME_NO_TEMPLATES);
  guint n = selection->instances.len;

  if (selection->lengths.slow)
    return g_strdup_printf (_ ("In: %s, the slow instances"), name);
  if (iso_selection_picks_by_length (selection))
    return g_strdup_printf (_ ("In: %s, from %s to %s long"), name,
                            iso_format_time (selection->lengths.from).text,
                            iso_format_time (selection->lengths.to).text);
  if (n == 0)
    /* Translators: %s is a region of the program. */
    return g_strdup_printf (_ ("In: %s"), name);
  if (n == 1)
    return g_strdup_printf (_ ("In: %s #%u"), name, selection->instances.data[0]);
  return g_strdup_printf (ngettext ("In: %s, %u instance", "In: %s, %u instances", n), name, n);
}

static char *
describe_transform (IsoSession *session, IsoTransform transform)
{
  const IsoProfile *profile = iso_session_get_profile (session);
  bool of_module = transform.kind == ISO_TRANSFORM_MERGE_MODULE ||
                   transform.kind == ISO_TRANSFORM_COLLAPSE_MODULE;
  g_autofree char *name =
      of_module ? g_strdup (iso_path_last_part (iso_module_path (profile, transform.subject)))
                : iso_brief_name (session, transform.subject);

  switch (transform.kind) {
  case ISO_TRANSFORM_FOCUS:
    return g_strdup_printf (_ ("Focus: %s"), name);
  case ISO_TRANSFORM_DROP:
    return g_strdup_printf (_ ("Dropped: %s"), name);
  case ISO_TRANSFORM_MERGE:
    return g_strdup_printf (_ ("Merged: %s"), name);
  case ISO_TRANSFORM_MERGE_MODULE:
    return g_strdup_printf (_ ("Hidden: %s"), name);
  case ISO_TRANSFORM_COLLAPSE_MODULE:
    return g_strdup_printf (_ ("Collapsed: %s"), name);
  case ISO_TRANSFORM_COLLAPSE_RECURSION:
    return g_strdup_printf (_ ("Recursion collapsed: %s"), name);
  case ISO_TRANSFORM_HIDE_INLINED:
    return g_strdup (_ ("No inlined frames"));
  case ISO_TRANSFORM_OWN_CODE_ONLY:
    return g_strdup (_ ("My code only"));
  default:
    return NULL;
  }
}

/* Room for the range's chip is always kept, so that a drag doesn't resize the activity strip. */
static void
ask_for_room (GtkWidget *box, bool has_range)
{
  GtkWidget *scroller = gtk_widget_get_ancestor (box, GTK_TYPE_SCROLLED_WINDOW);
  GtkWidget *chip = gtk_widget_get_first_child (box);
  int width = RANGE_WIDTH;

  for (chip = has_range ? gtk_widget_get_next_sibling (chip) : chip; chip != NULL;
       chip = gtk_widget_get_next_sibling (chip)) {
    int natural;

    gtk_widget_measure (chip, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &natural, NULL, NULL);
    width += natural + gtk_box_get_spacing (GTK_BOX (box));
  }
  gtk_widget_set_size_request (gtk_widget_get_parent (box), width, -1);
  gtk_scrolled_window_set_max_content_width (GTK_SCROLLED_WINDOW (scroller), width);
}

static void
update (gpointer box, IsoChanges changes)
{
  IsoSession *session = g_object_get_data (box, "iso-session");
  const IsoProfile *profile = iso_session_get_profile (session);
  const IsoSelection *selection = iso_session_get_selection (session);
  GtkWidget *spare = gtk_widget_get_first_child (box);

  if (iso_selection_has_range (selection)) {
    char *text = profile->metrics.data[selection->metric].timed
                     ? describe_range (iso_session_get_analysis (session), selection)
                     : g_strdup (_ ("Time: no effect on this metric"));

    spare = show_chip (box, spare, (Chip){ session, CHIP_RANGE }, text);
  }
  if (selection->hidden_threads.len > 0)
    spare = show_chip (box, spare, (Chip){ session, CHIP_THREADS },
                       describe_threads (profile, selection));
  if (selection->hidden_runs.len > 0)
    spare =
        show_chip (box, spare, (Chip){ session, CHIP_RUNS }, describe_runs (profile, selection));
  if (selection->region != NULL)
    spare = show_chip (box, spare, (Chip){ session, CHIP_REGION }, describe_region (selection));
  if (selection->no_join)
    spare = show_chip (box, spare, (Chip){ session, CHIP_NO_JOIN },
                       g_strdup (_ ("Workers not joined")));
  if (selection->by_region)
    spare = show_chip (box, spare, (Chip){ session, CHIP_BY_REGION }, g_strdup (_ ("By region")));
  for (gsize i = 0; i < selection->transforms.len; i++) {
    IsoTransform transform = selection->transforms.data[i];
    char *text = describe_transform (session, transform);

    if (text != NULL)
      spare = show_chip (box, spare, (Chip){ session, CHIP_TRANSFORM, transform }, text);
  }
  if (iso_session_get_percent_base (session) == ISO_PERCENT_OF_WHOLE)
    /* xgettext:no-c-format */
    spare = show_chip (box, spare, (Chip){ session, CHIP_PERCENT }, g_strdup (_ ("% of whole")));
  if (iso_session_get_percent_base (session) == ISO_PERCENT_OF_PARENT)
    /* xgettext:no-c-format */
    spare = show_chip (box, spare, (Chip){ session, CHIP_PERCENT }, g_strdup (_ ("% of parent")));
  while (spare != NULL) {
    GtkWidget *next = gtk_widget_get_next_sibling (spare);

    gtk_box_remove (box, spare);
    spare = next;
  }
  ask_for_room (box, iso_selection_has_range (selection));
}

void
iso_chips_fill (GtkBox *box, IsoSession *session)
{
  g_object_set_data (G_OBJECT (box), "iso-session", session);
  iso_session_watch (session, box,
                     ISO_CHANGE_SELECTION | ISO_CHANGE_ANALYSIS | ISO_CHANGE_PERCENT_BASE, update);
}
