#include "base/components.h"

#include "base/vector.h"

#define UNASSIGNED G_MAXUINT32

typedef struct {
  guint32 visit;  /* from 1, in the order of the search */
  guint32 lowest; /* the earliest visit that it can reach among those still open */
  guint32 next_edge;
} Mark;

/* Tarjan's algorithm, with the path of the search in a vector. */
typedef struct {
  const guint32 *first_edge;
  const guint32 *targets;
  IsoComponents components;
  Mark *marks;
  IsoIds path;
  IsoIds open;
  guint32 n_visited;
  guint32 n_ordered;
} Search;

static void
enter (Search *search, guint32 node)
{
  search->n_visited++;
  search->marks[node] = (Mark){ search->n_visited, search->n_visited, search->first_edge[node] };
  search->components.component[node] = UNASSIGNED;
  iso_vector_push (&search->path, node);
  iso_vector_push (&search->open, node);
}

static void
leave (Search *search, guint32 node)
{
  const Mark *mark = &search->marks[node];
  guint32 member;

  search->path.len--;
  if (mark->lowest < mark->visit) {
    Mark *parent = &search->marks[iso_vector_last (&search->path)];

    parent->lowest = MIN (parent->lowest, mark->lowest);
    return;
  }
  do {
    member = search->open.data[--search->open.len];
    search->components.component[member] = search->components.n_components;
    search->components.order[search->n_ordered++] = member;
  } while (member != node);
  search->components.n_components++;
}

static void
step (Search *search)
{
  guint32 node = iso_vector_last (&search->path);
  Mark *mark = &search->marks[node];

  if (mark->next_edge == search->first_edge[node + 1]) {
    leave (search, node);
    return;
  }

  guint32 target = search->targets[mark->next_edge++];

  if (search->marks[target].visit == 0)
    enter (search, target);
  else if (search->components.component[target] == UNASSIGNED)
    mark->lowest = MIN (mark->lowest, search->marks[target].visit);
}

IsoComponents
iso_components_find (guint32 n, const guint32 *first_edge, const guint32 *targets)
{
  g_autofree Mark *marks = g_new0 (Mark, n);
  Search search = { first_edge, targets, { 0, g_new (guint32, n), g_new (guint32, n) }, marks };

  for (guint32 node = 0; node < n; node++) {
    if (marks[node].visit == 0)
      enter (&search, node);
    while (search.path.len > 0)
      step (&search);
  }
  iso_vector_free (&search.path);
  iso_vector_free (&search.open);
  return search.components;
}

void
iso_components_clear (IsoComponents *components)
{
  g_clear_pointer (&components->component, g_free);
  g_clear_pointer (&components->order, g_free);
}
