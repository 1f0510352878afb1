#include "query/source/line-causes.h"

#include "base/id-hash.h"
#include "query/names/names.h"
#include "query/source/wrappers.h"

#include <glib/gi18n.h>

#define HOT_SHARE 0.01

/* One of the things that a line spends its cost on. */
typedef struct {
  char *name; /* of the function that it calls; NULL for the line's own instructions */
  IsoFunctionId callee;
  IsoPurpose purpose; /* where that says more than the name */
  IsoCost cost;
  IsoCost overhead; /* the page faults and spinning inside the call, which are also parts */
} Part;

typedef struct {
  IsoCost cost;
  IsoCost unoptimized;
  ISO_VECTOR (Part) parts;

} Line;

struct IsoLineCauses {
  const IsoAnalysis *analysis;
  IsoSourceFinder *finder;
  IsoIdMap index;
  ISO_VECTOR (Line) lines;
};

/* Libraries such as Eigen put off their arithmetic until its result is made, by a constructor that
 * is a template of another of their types. Returns that type, or NULL. */
static char *
find_expression (const char *name, const char *class, const char *constructor)
{
  g_autofree char *opening = g_strconcat (">::", constructor, "<", NULL);
  const char *at = strstr (name, opening);

  if (at == NULL || g_str_has_prefix (class, "std::"))
    return NULL;
  at += strlen (opening);

  g_autofree char *type = g_strndup (at, strcspn (at, "<>,"));
  bool related = strncmp (type, class, strcspn (class, ":") + 1) == 0;

  return related && !g_str_equal (type, class) ? g_steal_pointer (&type) : NULL;
}

char *
iso_describe_lifetime_call (const char *name)
{
  g_autofree char *class = iso_name_scope (name);
  g_autofree char *method = iso_name_shorten (name, ISO_NAME_NO_SCOPE);

  class[strcspn (class, "<")] = '\0';

  const char *colon = strrchr (class, ':'), *last = colon != NULL ? colon + 1 : class;
  const char *shown = g_str_equal (last, "basic_string") ? "std::string" : class;
  g_autofree char *argument = g_strconcat ("(", class, NULL);

  if (*last == '\0' || !g_str_equal (method + (*method == '~'), last))
    return NULL;
  if (*method == '~')
    return g_strdup_printf (_ ("destroys a %s"), shown);

  g_autofree char *expression = find_expression (name, class, last);

  if (expression != NULL)
    return g_strdup_printf (_ ("computes an expression (%s)"), expression);
  if (strstr (name, argument) != NULL && g_str_has_suffix (name, " const&)") &&
      (strchr (name, '<') != NULL || strchr (name, ',') == NULL))
    return g_strdup_printf (_ ("copies a %s"), shown);
  return g_strdup_printf (_ ("creates a %s"), shown);
}

/* std::pow is only a way to write pow. */
static IsoFunctionId
choose_callee (const IsoActivity *activity)
{
  return activity->purpose == ISO_PURPOSE_MATH && activity->callee != 0 ? activity->culprit
                                                                        : activity->callee;
}

static Part *
find_part (Line *line, const IsoProfile *profile, const IsoActivity *activity, IsoPurpose purpose)
{
  IsoFunctionId callee = purpose != ISO_PURPOSE_NONE ? 0 : activity->callee;
  g_autofree char *name =
      callee != 0 ? iso_public_name (iso_function_name (profile, callee)) : NULL;
  gsize i = 0;

  if (name != NULL && g_str_has_prefix (name, "std::")) {
    g_free (name);
    callee = choose_callee (activity);
    name = iso_public_name (iso_function_name (profile, callee));
  }
  while (i < line->parts.len && (line->parts.data[i].purpose != purpose ||
                                 g_strcmp0 (line->parts.data[i].name, name) != 0))
    i++;
  if (i == line->parts.len)
    iso_vector_push (&line->parts, (Part){ g_steal_pointer (&name), callee, purpose });
  return &line->parts.data[i];
}

static void
add_part (Line *line, const IsoProfile *profile, const IsoCharge *charge)
{
  const IsoActivity *activity = &charge->activity;
  IsoPurpose purpose =
      activity->purpose == ISO_PURPOSE_PAGE_FAULT || activity->purpose == ISO_PURPOSE_SPINNING
          ? activity->purpose
          : ISO_PURPOSE_NONE;

  find_part (line, profile, activity, purpose)->cost += charge->cost;
  if (purpose != ISO_PURPOSE_NONE && activity->callee != 0)
    find_part (line, profile, activity, ISO_PURPOSE_NONE)->overhead += charge->cost;
  if (activity->callee == 0 && profile->frames.data[activity->frame].unoptimized)
    line->unoptimized += charge->cost;
}

/* All that a call costs, as the row beneath its line has it. */
static IsoCost
whole_cost (const Part *part)
{
  return part->cost + part->overhead;
}

/* Only all of the line is 100%. */
static double
percent_of (const Line *line, IsoCost cost)
{
  return MIN (100 * (double) cost / (double) line->cost, cost < line->cost ? 99 : 100);
}

/* As with the sine and cosine of one angle. NULL unless two calls share the line between them. */
static char *
word_two_calls (const Line *line, const Part *main)
{
  for (const Part *other = line->parts.data; other < line->parts.data + line->parts.len; other++) {
    if (other != main && main->name != NULL && other->name != NULL &&
        other->cost > main->cost / 2 && main->cost + other->cost > line->cost / 4 * 3)
      return g_strdup_printf (_ ("%.0f%% in %s and %s"),
                              percent_of (line, whole_cost (main) + whole_cost (other)), main->name,
                              other->name);
  }
  return NULL;
}

/* gcc gives the start of a parallel region the line of the statement before it. Returns the line of
 * the pragma, or 0 if this is no such line. */
static guint32
find_pragma_after (const IsoLineCauses *causes, IsoOwnPlace place)
{
  g_autoptr (IsoSourceText) source =
      place.line != 0 ? iso_source_finder_find_here (causes->finder, place.function, place.file)
                      : NULL;
  const char *text = iso_source_text_line (source, place.line);

  if (text == NULL || strstr (text, "omp ") != NULL)
    return 0;
  for (guint32 line = place.line + 1; (text = iso_source_text_line (source, line)) != NULL;
       line++) {
    text += strspn (text, " \t\r");
    if (*text == '#' && strstr (text, "omp parallel") != NULL)
      return line;
    if (*text != '\0' && strchr ("#/*", *text) == NULL)
      break;
  }
  return 0;
}

static char *
word_cause (const Line *line, const IsoLineCauses *causes, IsoOwnPlace place)
{
  const IsoAnalysis *analysis = causes->analysis;
  const IsoProfile *profile = analysis->profile;
  const Part *main = line->parts.data;

  for (gsize i = 1; i < line->parts.len; i++)
    main = line->parts.data[i].cost > main->cost ? &line->parts.data[i] : main;

  double share = (double) main->cost / (double) line->cost;
  g_autofree char *percent = g_strdup_printf ("%.0f%%", percent_of (line, whole_cost (main)));
  char *lifetime = main->name != NULL && share >= 0.5
                       ? iso_describe_lifetime_call (iso_function_name (profile, main->callee))
                       : NULL;

  char *pair = lifetime == NULL ? word_two_calls (line, main) : NULL;

  if (lifetime != NULL || pair != NULL)
    return lifetime != NULL ? lifetime : pair;
  guint32 pragma = main->purpose == ISO_PURPOSE_SPINNING ? find_pragma_after (causes, place) : 0;

  /* A thread that is alone has nobody to wait for. */
  if (main->purpose == ISO_PURPOSE_SPINNING && profile->threads.len == profile->runs.len)
    return g_strdup_printf (_ ("%s in code for threads, of which there is one"), percent);
  if (pragma != 0)
    return g_strdup_printf (_ ("%s waiting for the threads of line %u"), percent, pragma);
  if (main->purpose == ISO_PURPOSE_SPINNING)
    return g_strdup_printf (_ ("%s waiting for other threads"), percent);
  if (main->purpose == ISO_PURPOSE_PAGE_FAULT)
    return g_strdup_printf (_ ("%s in page faults"), percent);
  if (main->name != NULL)
    /* Translators: a share of a line's cost, and a function that the line calls. */
    return g_strdup_printf (C_ ("cause", "%s in %s"), percent, main->name);
  if (iso_metric_counts_allocations (analysis->metric))
    return g_strdup_printf (_ ("%s by calling the allocator itself"), percent);
  return g_strdup_printf (line->unoptimized > main->cost / 2 ? _ ("%s in its own code, unoptimised")
                                                             : _ ("%s in its own code"),
                          percent);
}

IsoLineCauses *
iso_line_causes_new (const IsoAnalysis *analysis, IsoFunctionId function, IsoSourceFinder *finder)
{
  IsoLineCauses *causes = g_new0 (IsoLineCauses, 1);

  causes->analysis = analysis;
  causes->finder = iso_source_finder_ref (finder);

  /* Without calls, a line's cost is its own code's by definition, and gprof only guesses at calls.
   */
  if (analysis->flat || analysis->estimated || analysis->metric->evidence == ISO_EVIDENCE_SPANS ||
      !(analysis->metric->flags & (ISO_METRIC_BUSY_TIME | ISO_METRIC_COUNTED | ISO_METRIC_WAITING)))
    return causes;

  g_auto (IsoCharges) charges = iso_charges_new (analysis, finder);
  IsoCharge *all = charges.charges.data;
  gsize n = 0;

  for (gsize i = 0; i < charges.charges.len; i++) {
    if (function == 0 || all[i].place.function == function)
      all[n++] = all[i];
  }
  charges.charges.len = n;
  for (gsize i = 0; i < charges.charges.len; i++) {
    guint32 *id = iso_id_map_place (&causes->index, iso_own_place_key (all[i].place));

    if (*id == 0) {
      iso_vector_extend (&causes->lines, causes->lines.len + 1);
      *id = causes->lines.len;
    }
    causes->lines.data[*id - 1].cost += all[i].cost;
  }
  for (gsize i = 0; i < charges.charges.len; i++) {
    Line *line =
        &causes->lines.data[iso_id_map_get (&causes->index, iso_own_place_key (all[i].place)) - 1];

    if (line->cost > 0 && (double) line->cost >= HOT_SHARE * (double) analysis->overall.total)
      add_part (line, analysis->profile, &all[i]);
  }
  return causes;
}

void
iso_line_causes_free (IsoLineCauses *causes)
{
  for (Line *line = causes->lines.data; line < causes->lines.data + causes->lines.len; line++) {
    for (gsize i = 0; i < line->parts.len; i++)
      g_free (line->parts.data[i].name);
    iso_vector_free (&line->parts);
  }
  iso_vector_free (&causes->lines);
  iso_id_map_clear (&causes->index);
  iso_source_finder_unref (causes->finder);
  g_free (causes);
}

char *
iso_line_cause (const IsoLineCauses *causes, IsoOwnPlace place, IsoCost shown)
{
  guint32 id = iso_id_map_get (&causes->index, iso_own_place_key (place));
  Line line = id != 0 ? causes->lines.data[id - 1] : (Line){ 0 };

  if (line.parts.len == 0 || line.cost < shown / 2)
    return NULL;
  /* Also those that a library calls back, which the row of that call includes. */
  double own_percent = shown > 0 ? 100 * (double) (shown - line.cost) / (double) shown : 0;

  bool calls_library = false;

  for (gsize i = 0; i < line.parts.len; i++)
    calls_library |= line.parts.data[i].name != NULL && line.parts.data[i].cost > line.cost / 2;
  line.cost = MAX (line.cost, shown);

  g_autofree char *cause = word_cause (&line, causes, place);

  return calls_library && own_percent >= 10 && strchr (cause, '%') != NULL
             ? g_strdup_printf (_ ("%s, %.0f%% in your functions"), cause, own_percent)
             : g_steal_pointer (&cause);
}
