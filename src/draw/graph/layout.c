#include "draw/graph/layout.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/child.h"
#include "base/error.h"
#include "draw/graph/labels.h"
#include "query/names.h"

#define POINTS_PER_INCH 72
#define ARROW_LENGTH 10 /* dot's, for an arrowsize of 1 */
#define MARGIN 24
#define MAX_NAME_CHARS 26
#define STEPS_PER_CURVE 16

/* Measuring text would need fonts on this thread. A name that proves wider is shortened. */
static double
guess_width (const char *text, IsoFontSize font)
{
  return g_utf8_strlen (text, -1) * font.char_width;
}

static IsoRect
measure_node (const IsoGraphLayout *layout, guint32 node)
{
  const IsoAnalysis *analysis = layout->slice->analysis;
  IsoNodeLabel label = iso_node_label (layout->slice, node, analysis->overall.total);
  g_autofree char *name = iso_name_shorten (
      iso_caption_name (analysis->profile, layout->slice->nodes.data[node]), ISO_NAME_NO_TEMPLATES);
  double width =
      1.22 * fmin (guess_width (name, layout->font), MAX_NAME_CHARS * layout->font.char_width);

  for (guint i = 0; i < label.n_lines; i++)
    width = fmax (width, 1.06 * guess_width (label.lines[i].text, layout->font));
  return (IsoRect){ .width = ceil (width) + 24,
                    .height = (1 + label.n_lines) * layout->font.line_height + 12 };
}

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

static double
read_length (const char *word)
{
  return g_ascii_strtod (word, NULL) * POINTS_PER_INCH;
}

static IsoPoint
read_point (const IsoGraphLayout *layout, char **words)
{
  return (IsoPoint){ MARGIN + read_length (words[0]),
                     layout->height - MARGIN - read_length (words[1]) };
}

static void
finish_route (IsoRoute *route, double arrow_length)
{
  const IsoPoint *points = route->points.data;
  IsoPoint end = iso_vector_last (&route->points);
  IsoPoint before = iso_route_point (route, 1 - 0.02 / route->points.len);
  double angle = atan2 (end.y - before.y, end.x - before.x);
  IsoPoint low = end;
  IsoPoint high = end;

  route->tip = (IsoPoint){ end.x + arrow_length * cos (angle), end.y + arrow_length * sin (angle) };
  for (gsize i = 0; i < route->points.len; i++) {
    low = (IsoPoint){ fmin (low.x, points[i].x), fmin (low.y, points[i].y) };
    high = (IsoPoint){ fmax (high.x, points[i].x), fmax (high.y, points[i].y) };
  }
  route->bounds =
      iso_rect_grow ((IsoRect){ low.x, low.y, high.x - low.x, high.y - low.y }, arrow_length);
}

/* edge TAIL HEAD N X1 Y1 ... XN YN STYLE COLOR */
static void
read_edge (IsoGraphLayout *layout, char **words, guint n_words)
{
  guint64 n_points = g_ascii_strtoull (words[3], NULL, 10);
  const char *color = words[n_words - 1];
  guint64 edge = g_ascii_strtoull (color + strspn (color, "\"#"), NULL, 10);

  if (edge >= layout->slice->edges.len || n_points % 3 != 1 || n_points < 4 ||
      n_points != (n_words - 6) / 2)
    return;

  IsoRoute *route = &layout->routes[edge];

  route->points.len = 0;
  for (guint i = 0; i < n_points; i++)
    iso_vector_push (&route->points, read_point (layout, words + 4 + 2 * i));
  finish_route (route, ARROW_LENGTH * arrow_size (layout->slice, edge));
}

/* node NAME X Y ... */
static void
read_node (IsoGraphLayout *layout, char **words)
{
  guint64 node = g_ascii_strtoull (words[1], NULL, 10);
  IsoPoint center = read_point (layout, words + 2);

  if (node < layout->slice->nodes.len) {
    layout->nodes[node].x = round (center.x - layout->nodes[node].width / 2);
    layout->nodes[node].y = round (center.y - layout->nodes[node].height / 2);
  }
}

static bool
read_answer (IsoGraphLayout *layout, GBytes *answer)
{
  g_autofree char *text = g_strndup (g_bytes_get_data (answer, NULL), g_bytes_get_size (answer));
  g_auto (GStrv) lines = g_strsplit (text != NULL ? text : "", "\n", -1);

  for (char **line = lines; *line != NULL; line++) {
    g_auto (GStrv) words = g_strsplit (*line, " ", -1);
    guint n_words = g_strv_length (words);

    if (n_words == 4 && g_str_equal (words[0], "graph")) {
      layout->width = read_length (words[2]) + 2 * MARGIN;
      layout->height = read_length (words[3]) + 2 * MARGIN;
    } else if (n_words >= 4 && g_str_equal (words[0], "node")) {
      read_node (layout, words);
    } else if (n_words >= 6 && g_str_equal (words[0], "edge")) {
      read_edge (layout, words, n_words);
    } else if (g_str_equal (*line, "stop")) {
      return layout->width > 0 && layout->height > 0;
    }
  }
  return false;
}

IsoPoint
iso_route_point (const IsoRoute *route, double along)
{
  gsize n_curves = route->points.len / 3;
  gsize curve = MIN ((gsize) (along * n_curves), n_curves - 1);
  const IsoPoint *points = route->points.data + 3 * curve;
  double t = along * n_curves - curve;
  double u = 1 - t;
  double weights[] = { u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t };
  IsoPoint point = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (weights); i++) {
    point.x += weights[i] * points[i].x;
    point.y += weights[i] * points[i].y;
  }
  return point;
}

static bool
is_free (const IsoGraphLayout *layout, IsoRect rect)
{
  for (gsize node = 0; node < layout->slice->nodes.len; node++) {
    if (iso_rects_overlap (rect, iso_rect_grow (layout->nodes[node], 3)))
      return false;
  }
  for (gsize edge = 0; edge < layout->slice->edges.len; edge++) {
    const IsoRect *label = &layout->routes[edge].label;

    if (label->width > 0 && iso_rects_overlap (rect, iso_rect_grow (*label, 1)))
      return false;
  }
  return true;
}

/* To the right of a steep part, and above or below a flat one. */
static IsoRect
put_beside (const IsoRoute *route, double along, double gap, IsoRect label)
{
  IsoPoint point = iso_route_point (route, along);
  IsoPoint before = iso_route_point (route, along - 0.01);
  double angle = atan2 (point.y - before.y, point.x - before.x);
  IsoPoint normal = { fabs (sin (angle)), sin (angle) < 0 ? cos (angle) : -cos (angle) };
  double distance = gap + (normal.x * label.width + fabs (normal.y) * label.height) / 2;

  label.x = point.x + normal.x * distance - label.width / 2;
  label.y = point.y + normal.y * distance - label.height / 2;
  return label;
}

/* Beside the edge, as near to its middle as there is room. */
static void
place_label (IsoGraphLayout *layout, guint32 edge)
{
  const IsoGraphSlice *slice = layout->slice;
  IsoRoute *route = &layout->routes[edge];
  IsoCaption text = iso_edge_label (slice, edge, slice->analysis->overall.total);
  IsoRect label = { .width = 1.08 * guess_width (text.text, layout->font),
                    .height = layout->font.line_height };
  double gap = iso_edge_thickness (slice, edge) / 2 + 3;

  for (int attempt = 0; attempt < 15 && text.text[0] != '\0' && route->points.len > 0; attempt++) {
    int away = (attempt + 1) / 2 * (attempt % 2 == 0 ? -1 : 1);

    label = put_beside (route, 0.55 + 0.06 * away, gap, label);
    if (label.x >= 0 && is_free (layout, label)) {
      route->label = label;
      layout->width = fmax (layout->width, label.x + label.width + MARGIN / 2.0);
      return;
    }
  }
}

static int
compare_edges (const void *a, const void *b, void *slice)
{
  return ISO_COMPARE (iso_edge_importance (slice, *(const guint32 *) b),
                      iso_edge_importance (slice, *(const guint32 *) a));
}

static void
place_labels (IsoGraphLayout *layout)
{
  g_auto (IsoIds) edges = { 0 };

  for (guint32 edge = 0; edge < layout->slice->edges.len; edge++)
    iso_vector_push (&edges, edge);
  iso_vector_sort (&edges, compare_edges, layout->slice);
  for (gsize i = 0; i < edges.len; i++)
    place_label (layout, edges.data[i]);
}

static bool
run_dot (IsoGraphLayout *layout, GCancellable *cancellable, GError **error)
{
  static const char *const argv[] = { "dot", "-Tplain", NULL };
  g_autoptr (GBytes) request = write_request (layout);
  g_autoptr (GError) failure = NULL;
  g_autoptr (GBytes) answer = iso_child_run (argv, request, cancellable, &failure);

  if (g_error_matches (failure, G_SPAWN_ERROR, G_SPAWN_ERROR_NOENT))
    return iso_fail (
        error, ISO_ERROR_FAILED, "%s",
        _ ("Graphviz’s “dot” lays out the call graph, and it is not installed. Install "
           "the package “graphviz”, as with “sudo apt install graphviz”."));
  if (answer == NULL) {
    g_propagate_error (error, g_steal_pointer (&failure));
    return false;
  }
  return read_answer (layout, answer) ||
         iso_fail (error, ISO_ERROR_FAILED, "%s",
                   _ ("Graphviz’s “dot” gave no layout. Try a higher threshold."));
}

IsoGraphLayout *
iso_graph_layout_new (const IsoAnalysis *analysis, IsoSliceOptions options, IsoFontSize font,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (IsoGraphLayout) layout = g_new0 (IsoGraphLayout, 1);

  layout->slice = iso_graph_slice_new (analysis, options);
  layout->font = font;
  layout->nodes = g_new (IsoRect, layout->slice->nodes.len);
  layout->routes = g_new0 (IsoRoute, layout->slice->edges.len);
  for (guint32 node = 0; node < layout->slice->nodes.len; node++)
    layout->nodes[node] = measure_node (layout, node);
  if (!run_dot (layout, cancellable, error))
    return NULL;
  place_labels (layout);
  return g_steal_pointer (&layout);
}

void
iso_graph_layout_free (IsoGraphLayout *layout)
{
  for (gsize edge = 0; edge < layout->slice->edges.len; edge++)
    iso_vector_free (&layout->routes[edge].points);
  g_free (layout->routes);
  g_free (layout->nodes);
  iso_graph_slice_free (layout->slice);
  g_free (layout);
}

guint32
iso_graph_layout_find (const IsoGraphLayout *layout, IsoFunctionId function)
{
  for (guint32 node = 0; node < layout->slice->nodes.len; node++) {
    if (layout->slice->nodes.data[node] == function)
      return node;
  }
  return ISO_NO_ITEM;
}

guint32
iso_graph_layout_node_at (const IsoGraphLayout *layout, IsoPoint point)
{
  for (guint32 node = 0; node < layout->slice->nodes.len; node++) {
    if (iso_rect_holds (layout->nodes[node], point))
      return node;
  }
  return ISO_NO_ITEM;
}

static double
distance_to_segment (IsoPoint point, IsoPoint from, IsoPoint to)
{
  double dx = to.x - from.x;
  double dy = to.y - from.y;
  double t = ((point.x - from.x) * dx + (point.y - from.y) * dy) / fmax (dx * dx + dy * dy, 1e-9);

  t = CLAMP (t, 0, 1);
  return hypot (from.x + t * dx - point.x, from.y + t * dy - point.y);
}

static double
distance_to_route (const IsoRoute *route, IsoPoint point)
{
  gsize n_steps = route->points.len / 3 * STEPS_PER_CURVE;
  IsoPoint from = route->points.data[0];
  double distance = distance_to_segment (point, iso_vector_last (&route->points), route->tip);

  for (gsize step = 1; step <= n_steps; step++) {
    IsoPoint to = iso_route_point (route, (double) step / n_steps);

    distance = fmin (distance, distance_to_segment (point, from, to));
    from = to;
  }
  return distance;
}

guint32
iso_graph_layout_edge_near (const IsoGraphLayout *layout, IsoPoint point, double reach)
{
  guint32 nearest = ISO_NO_ITEM;

  for (guint32 edge = 0; edge < layout->slice->edges.len; edge++) {
    const IsoRoute *route = &layout->routes[edge];

    if (iso_rect_holds (route->label, point))
      return edge;
    if (route->points.len == 0 || !iso_rect_holds (iso_rect_grow (route->bounds, reach), point))
      continue;

    double distance = distance_to_route (route, point);

    if (distance < reach) {
      nearest = edge;
      reach = distance;
    }
  }
  return nearest;
}
