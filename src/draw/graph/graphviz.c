#include "draw/graph/graphviz.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/child.h"
#include "base/error.h"
#include "draw/graph/labels.h"

#define POINTS_PER_INCH 72
#define ARROW_LENGTH 10  /* dot's, for an arrowsize of 1 */
#define MAX_INCHES 30000 /* cairo's coordinates overflow not far beyond */

static double
arrow_size (const IsoGraphSlice *slice, guint32 edge)
{
  return 0.65 + 0.12 * iso_edge_thickness (slice, edge);
}

static void
append_number (GString *text, const char *name, double value)
{
  char digits[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append_printf (text, " %s=%s", name,
                          g_ascii_formatd (digits, sizeof digits, "%.4f", value));
}

/* Labels would take dot seconds to place. An edge's colour is its index, which dot hands back. */
static GBytes *
write_request (const IsoGraphLayout *layout)
{
  const IsoGraphSlice *slice = layout->slice;
  GString *text = g_string_new ("digraph { graph [nodesep=0.25 nslimit=4 mclimit=0.5");

  append_number (text, "ranksep", 2.3 * layout->font.line_height / POINTS_PER_INCH);
  g_string_append (text, "]\nnode [shape=box fixedsize=true label=\"\"]\n");

  /* dot breaks cycles in the order in which it meets nodes, and edges come from the top down. */
  for (guint32 edge = 0; edge < slice->edges.len; edge++) {
    g_string_append_printf (text, "%u -> %u [color=\"#%06u\" weight=%d",
                            slice->edges.data[edge].from, slice->edges.data[edge].to, edge,
                            1 + (int) (20 * iso_edge_importance (slice, edge)));
    append_number (text, "arrowsize", arrow_size (slice, edge));
    g_string_append (text, "]\n");
  }
  for (guint32 node = 0; node < slice->nodes.len; node++) {
    g_string_append_printf (text, "%u [", node);
    append_number (text, "width", layout->nodes[node].width / POINTS_PER_INCH);
    append_number (text, "height", layout->nodes[node].height / POINTS_PER_INCH);
    g_string_append (text, "]\n");
  }
  g_string_append (text, "}\n");
  return g_string_free_to_bytes (text);
}

GBytes *
iso_graphviz_ask (const IsoGraphLayout *layout, GCancellable *cancellable, GError **error)
{
  static const char *const argv[] = { "dot", "-Tplain", NULL };
  g_autoptr (GBytes) request = write_request (layout);
  GError *failure = NULL;
  GBytes *answer = iso_child_run (argv, request, cancellable, &failure);

  if (g_error_matches (failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT)) {
    g_error_free (failure);
    iso_fail (error, ISO_ERROR_FAILED, "%s",
              _ ("Graphviz’s “dot” lays out the call graph, and it is not installed. Install "
                 "the package “graphviz”, as with “sudo apt install graphviz”."));
  } else if (answer == NULL) {
    g_propagate_error (error, failure);
  }
  return answer;
}

static bool
read_pair (char **words, IsoPoint *pair)
{
  char *ends[2];
  IsoPoint inches = { g_ascii_strtod (words[0], &ends[0]), g_ascii_strtod (words[1], &ends[1]) };

  *pair = (IsoPoint){ inches.x * POINTS_PER_INCH, inches.y * POINTS_PER_INCH };
  return *ends[0] == '\0' && *ends[1] == '\0' && fabs (inches.x) <= MAX_INCHES &&
         fabs (inches.y) <= MAX_INCHES;
}

static bool
read_point (const IsoGraphLayout *layout, char **words, IsoPoint *point)
{
  bool read = read_pair (words, point);

  *point = (IsoPoint){ ISO_GRAPH_MARGIN + point->x, layout->height - ISO_GRAPH_MARGIN - point->y };
  return read;
}

/* graph SCALE WIDTH HEIGHT */
static bool
read_size (IsoGraphLayout *layout, char **words, guint n_words)
{
  IsoPoint size;

  if (n_words != 4 || layout->width > 0 || !read_pair (words + 2, &size))
    return false;
  layout->width = size.x + 2 * ISO_GRAPH_MARGIN;
  layout->height = size.y + 2 * ISO_GRAPH_MARGIN;
  return size.x >= 0 && size.y >= 0;
}

/* node NAME X Y ... */
static bool
read_node (IsoGraphLayout *layout, char **words, guint n_words, bool *placed)
{
  guint64 node;
  IsoPoint center;

  if (n_words < 4 || !g_ascii_string_to_unsigned (words[1], 10, 0, G_MAXUINT32, &node, NULL) ||
      node >= layout->slice->nodes.len || !read_point (layout, words + 2, &center))
    return false;
  layout->nodes[node].x = round (center.x - layout->nodes[node].width / 2);
  layout->nodes[node].y = round (center.y - layout->nodes[node].height / 2);
  placed[node] = true;
  return iso_rect_holds ((IsoRect){ 0, 0, layout->width, layout->height }, center);
}

/* edge TAIL HEAD N X1 Y1 ... XN YN STYLE COLOR */
static bool
read_edge (IsoGraphLayout *layout, char **words, guint n_words)
{
  const char *color = words[n_words - 1];
  guint64 edge = g_ascii_strtoull (color + strspn (color, "\"#"), NULL, 10);
  guint n_points = MAX (n_words / 2, 3) - 3;

  if (edge >= layout->slice->edges.len || n_points % 3 != 1 || n_points < 4 ||
      n_points != g_ascii_strtoull (words[3], NULL, 10))
    return false;

  IsoRoute *route = &layout->routes[edge];

  route->points.len = 0;
  iso_vector_extend (&route->points, n_points);
  for (guint i = 0; i < n_points; i++) {
    if (!read_point (layout, words + 4 + 2 * i, &route->points.data[i]))
      return false;
  }
  iso_route_finish (route, ARROW_LENGTH * arrow_size (layout->slice, edge));
  return true;
}

/* Lines of any other kind are passed over. */
static bool
read_line (IsoGraphLayout *layout, const char *line, bool *placed)
{
  g_auto (GStrv) words = g_strsplit_set (line, " ", -1);
  guint n_words = g_strv_length (words);

  if (g_strcmp0 (words[0], "graph") == 0)
    return read_size (layout, words, n_words);
  if (g_strcmp0 (words[0], "node") == 0)
    return read_node (layout, words, n_words, placed);
  return g_strcmp0 (words[0], "edge") != 0 || read_edge (layout, words, n_words);
}

bool
iso_graphviz_read (IsoGraphLayout *layout, GBytes *answer, GError **error)
{
  g_autofree char *text = g_strndup (g_bytes_get_data (answer, NULL), g_bytes_get_size (answer));
  g_auto (GStrv) lines = g_strsplit_set (text != NULL ? text : "", "\n", -1);
  g_autofree bool *placed = g_new0 (bool, layout->slice->nodes.len);
  bool whole = g_strv_contains ((const char *const *) lines, "stop");

  for (char **line = lines; whole && *line != NULL; line++)
    whole = read_line (layout, *line, placed);
  for (gsize node = 0; node < layout->slice->nodes.len; node++)
    whole &= placed[node];
  for (gsize edge = 0; edge < layout->slice->edges.len; edge++)
    whole &= layout->routes[edge].points.len > 0;
  return (whole && layout->width > 0) ||
         iso_fail (error, ISO_ERROR_FAILED, "%s",
                   _ ("Graphviz’s “dot” gave no layout. Try a higher threshold."));
}
