#pragma once

#include "model/profile.h"

typedef enum {
  /* Filters remove samples, judged by the recorded stack, and leave the other stacks as they are.
   */
  ISO_TRANSFORM_FOCUS, /* keep only the stacks that hold the function */
  ISO_TRANSFORM_DROP,  /* remove the stacks that hold the function */

  /* The others remove frames, whose cost goes to the caller. The total stays. */
  ISO_TRANSFORM_MERGE,              /* the function's */
  ISO_TRANSFORM_MERGE_MODULE,       /* all of the module's; this hides a category of spans */
  ISO_TRANSFORM_COLLAPSE_MODULE,    /* the module's, but for the ones called from outside it */
  ISO_TRANSFORM_COLLAPSE_RECURSION, /* the function's calls of itself */
  ISO_TRANSFORM_HIDE_INLINED,
  ISO_TRANSFORM_OWN_CODE_ONLY,
} IsoTransformKind;

typedef struct {
  IsoTransformKind kind;
  guint32 subject; /* a function or a module; 0 for the last two kinds */
  guint32
      group; /* filters of one kind that share a group other than 0 act on any of their functions */
} IsoTransform;

/* What to show of a comparison. Any other profile has only one thing to show. */
typedef enum { ISO_SHOW_CHANGE, ISO_SHOW_NOW, ISO_SHOW_BEFORE } IsoShownSide;

/* A region's outliers if `slow`, and otherwise its instances whose lengths lie in [from, to). All
 * zeros takes every instance. */
typedef struct {
  IsoTime from;
  IsoTime to;
  bool slow;
} IsoLengthChoice;

/* What part of a profile to look at, and how. The transforms are a set: their order means nothing.
 */
typedef struct {
  IsoMetricId metric;
  IsoTime from; /* the range is [from, to), and applies only to timed evidence */
  IsoTime to;
  IsoIds hidden_threads; /* ascending; a role is hidden in every run or in none */
  IsoIds hidden_runs;    /* ascending; means are of the others */
  ISO_VECTOR (IsoTransform) transforms;

  /* The user's corrections to what counts as own code: a path of a module, a file or a folder,
   * after "+" for own or "-" for not own. The longest path that fits wins. May be NULL. */
  GStrv ownership;

  /* Only what ran inside the region of this name, with the work that it started on other threads.
   * Like the range, it needs timed evidence. May be NULL. */
  char *region;
  IsoIds instances; /* of the region, by their ascending numbers in each run; empty for all */
  IsoLengthChoice lengths; /* or by their lengths, and then each run has its own */

  bool no_join;   /* workers' stacks stay as they were recorded */
  bool by_region; /* each sample's stack continues that of the region that it fell in */
  IsoShownSide shown;
} IsoSelection;

/* Everything, by the profile's default metric. */
IsoSelection *iso_selection_new (const IsoProfile *profile);
IsoSelection *iso_selection_copy (const IsoSelection *selection);
void iso_selection_free (IsoSelection *selection);
bool iso_selection_equal (const IsoSelection *a, const IsoSelection *b);

/* Whether a range, a region, a hidden thread or run, or a filter may leave some of the cost out. */
bool iso_selection_is_partial (const IsoSelection *selection);

bool iso_selection_has_range (const IsoSelection *selection);
void iso_selection_clear_range (IsoSelection *selection);

/* With all of its instances. NULL is no region. */
void iso_selection_set_region (IsoSelection *selection, const char *region);
bool iso_selection_same_region (const IsoSelection *a, const IsoSelection *b);

/* Whether only some of the region's instances are chosen; and whether that is by their lengths. */
bool iso_selection_picks_instances (const IsoSelection *selection);
bool iso_selection_picks_by_length (const IsoSelection *selection);

/* By its number, whatever its length. */
bool iso_selection_has_instance (const IsoSelection *selection, guint32 number);
void iso_selection_add_instance (IsoSelection *selection, guint32 number);

bool iso_selection_shows_thread (const IsoSelection *selection, IsoThreadId thread);
void iso_selection_show_thread (IsoSelection *selection, IsoThreadId thread, bool shown);

/* Shows or hides the chosen threads, and those with their roles in the other runs, which it adds to
 * `chosen`. With `alone`, it hides all others. */
void iso_selection_show_roles (IsoSelection *selection, const IsoProfile *profile, bool *chosen,
                               bool shown, bool alone);

bool iso_selection_shows_run (const IsoSelection *selection, IsoRunId run);
void iso_selection_show_run (IsoSelection *selection, IsoRunId run, bool shown);

/* Whether both the thread and its run are shown. */
static inline bool
iso_selection_includes (const IsoSelection *selection, const IsoProfile *profile,
                        IsoThreadId thread)
{
  return iso_selection_shows_thread (selection, thread) &&
         iso_selection_shows_run (selection, profile->threads.data[thread].run);
}

bool iso_selection_has_transform (const IsoSelection *selection, IsoTransform transform);
void iso_selection_set_transform (IsoSelection *selection, IsoTransform transform, bool applied);

static inline bool
iso_transform_is_filter (IsoTransform transform)
{
  return transform.kind <= ISO_TRANSFORM_DROP;
}

/* For each function, whether the filter at this index acts on it. NULL for a transform that is no
 * filter, and for one whose group has come up before. */
bool *iso_selection_filter_subjects (const IsoSelection *selection, gsize index, gsize n_functions);

/* Whether the two have the same filters, or else the same transforms that remove frames. */
bool iso_selection_same_transforms (const IsoSelection *a, const IsoSelection *b, bool filters);
/* Whether they hold the same samples, before any transform. */
bool iso_selection_same_samples (const IsoSelection *a, const IsoSelection *b);
bool iso_selection_same_ownership (const IsoSelection *a, const IsoSelection *b);

/* The indices [first, end). */
typedef struct {
  gsize first;
  gsize end;
} IsoIndexRange;

/* The spans of a row that touch the range. */
IsoIndexRange iso_selection_spans (const IsoSelection *selection, const IsoSpanRow *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoSelection, iso_selection_free)
