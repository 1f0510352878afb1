#include "import/gprof/report.h"

#include <glib/gi18n.h>

static IsoReportEntry
entry_of (IsoBuilder *builder, IsoRow row)
{
  if (iso_text_is_empty (row.name))
    return (IsoReportEntry){ 0, row };

  IsoFrame frame = { .file = iso_builder_file (builder, iso_builder_text (builder, row.file)),
                     .line = row.line };

  frame.function = iso_builder_function (builder, iso_builder_text (builder, row.name), 0, 0);
  return (IsoReportEntry){ iso_builder_frame (builder, frame), row };
}

static void
add_arc (IsoReport *report, IsoReportArc arc)
{
  if (arc.caller.frame == 0 || arc.callee.frame == 0)
    return;

  guint32 *rank =
      iso_id_map_place (&report->arc_ranks, iso_pair (arc.caller.row.index, arc.callee.row.index));

  if (*rank == 0) {
    iso_vector_push (&report->arcs, arc);
    *rank = report->arcs.len;
  } else if (arc.from_caller) {
    report->arcs.data[*rank - 1] = arc;
  }
}

static void
add_subject (IsoReport *report, IsoReportEntry subject)
{
  IsoReportEntry itself = subject;

  for (gsize i = 0; i < report->callers.len; i++)
    add_arc (report, (IsoReportArc){ report->callers.data[i], subject, false });
  itself.row.calls = subject.row.recursive_calls;
  if (itself.row.calls > 0)
    add_arc (report, (IsoReportArc){ itself, itself, false });
  iso_vector_push (&report->subjects, subject);
  report->callers.len = 0;
  report->has_subject = true;
}

bool
iso_report_add_line (IsoReport *report, IsoText line)
{
  IsoRow row = iso_row_parse (line, report->counted);

  if (row.kind == ISO_ROW_OTHER)
    return false;

  IsoReportEntry entry = entry_of (report->builder, row);

  if (row.kind == ISO_ROW_FLAT)
    iso_vector_push (&report->flat, entry);
  else if (row.kind == ISO_ROW_SUBJECT)
    add_subject (report, entry);
  else if (report->has_subject)
    add_arc (report, (IsoReportArc){ iso_vector_last (&report->subjects), entry, true });
  else
    iso_vector_push (&report->callers, entry);
  return true;
}

void
iso_report_end_entry (IsoReport *report)
{
  report->has_subject = false;
}

static IsoCost
cost_of (IsoArcSet *set, IsoDecimal number, int decimals)
{
  IsoCost cost = 0;

  set->overflowed |= !iso_decimal_scale (number, decimals, &cost);
  return cost;
}

static void
add_arcs (const IsoReport *report, IsoArcSet *set, int decimals)
{
  const IsoProfile *profile = report->builder->profile;

  for (gsize i = 0; i < report->arcs.len; i++) {
    const IsoReportArc *arc = &report->arcs.data[i];
    const IsoRow *row = arc->from_caller ? &arc->callee.row : &arc->caller.row;
    IsoCost cost = 0;

    if (!report->counted)
      set->overflowed |= __builtin_add_overflow (cost_of (set, row->self, decimals),
                                                 cost_of (set, row->children, decimals), &cost);
    cost = MAX (cost, 0);
    iso_arc_set_add_call (set, arc->caller.frame, profile->frames.data[arc->callee.frame].function,
                          row->calls, &cost);
  }
}

/* A flat profile alone says how often a function was called, but not by whom. */
static void
add_flat_calls (const IsoReport *report, IsoArcSet *set)
{
  IsoBuilder *builder = report->builder;

  for (gsize i = 0; i < report->flat.len; i++) {
    const IsoReportEntry *entry = &report->flat.data[i];

    if (entry->frame == 0 || entry->row.calls == 0)
      continue;

    IsoFunctionId caller =
        iso_builder_function (builder, iso_builder_string (builder, "[unknown caller]"), 0, 0);
    IsoFrameId site = iso_builder_frame (builder, (IsoFrame){ .function = caller });

    iso_arc_set_add_call (set, site, builder->profile->frames.data[entry->frame].function,
                          entry->row.calls, &(IsoCost){ 0 });
  }
}

/* The call graph can leave functions out, so the flat profile has the last word on self costs. */
IsoArcSet *
iso_report_add_arc_set (const IsoReport *report, IsoMetricId metric, int decimals)
{
  IsoBuilder *builder = report->builder;
  IsoArcSet *set = iso_builder_add_arc_set (builder, iso_builder_only_thread (builder), &metric, 1);
  const IsoReportEntries *entries = report->flat.len > 0 ? &report->flat : &report->subjects;

  for (gsize i = 0; i < entries->len; i++) {
    IsoCost cost = cost_of (set, entries->data[i].row.self, decimals);

    if (entries->data[i].frame != 0)
      iso_arc_set_add_self (set, entries->data[i].frame, &cost);
  }
  if (report->subjects.len > 0)
    add_arcs (report, set, decimals);
  else
    add_flat_calls (report, set);
  return set;
}

void
iso_report_check_whole (const IsoReport *report)
{
  g_auto (IsoIdMap) listed = { 0 };
  gsize n_missing = 0;

  for (gsize i = 0; i < report->subjects.len; i++)
    *iso_id_map_place (&listed, report->subjects.data[i].row.index) = 1;
  for (gsize i = 0; i < report->arcs.len; i++) {
    guint32 *seen = iso_id_map_place (&listed, report->arcs.data[i].callee.row.index);

    n_missing += *seen == 0;
    *seen = 1;
  }
  if (n_missing > 0)
    iso_builder_add_problem (
        report->builder, -1, _ ("Write the whole report again"),
        ngettext (
            "%zu function is called but has no entry: the report was cut off or filtered",
            "%zu functions are called but have no entries: the report was cut off or filtered",
            n_missing),
        n_missing);
}

void
iso_report_clear (IsoReport *report)
{
  iso_vector_free (&report->flat);
  iso_vector_free (&report->subjects);
  iso_vector_free (&report->arcs);
  iso_vector_free (&report->callers);
  iso_id_map_clear (&report->arc_ranks);
}
