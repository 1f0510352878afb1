#include "app/state/source-query.h"

#include "app/state/session-finder.h"
#include "app/state/settings.h"
#include "query/compare/combination.h"
#include "query/compare/verdict.h"
#include "query/source/hot-lines.h"

IsoSourceQuery *
iso_source_query_new (IsoSession *session, IsoSourceRequest request)
{
  IsoSourceQuery *query = g_new (IsoSourceQuery, 1);
  g_autofree char *syntax = g_settings_get_string (iso_settings (), "assembly-syntax");

  *query = (IsoSourceQuery){
    .analysis = iso_analysis_ref (iso_session_get_analysis (session)),
    .finder = iso_source_finder_ref (iso_session_get_finder (session)),
    .request = request,
    .syntax = g_str_equal (syntax, "intel") ? ISO_SYNTAX_INTEL : ISO_SYNTAX_ATT,
  };
  return query;
}

void
iso_source_query_free (gpointer data)
{
  IsoSourceQuery *query = data;

  iso_analysis_unref (query->analysis);
  iso_source_finder_unref (query->finder);
  g_free (query);
}

static IsoSourceResult *
result_new (const IsoSourceQuery *query)
{
  IsoSourceResult *found = g_new0 (IsoSourceResult, 1);

  found->analysis = iso_analysis_ref (query->analysis);
  found->where = query->request;
  return found;
}

/* Annotates the function, and settles where in it to look. */
static IsoSourceResult *
query_lines (const IsoSourceQuery *query)
{
  IsoSourceResult *found = result_new (query);
  IsoSourceRequest *where = &found->where;

  if (where->function == 0 && found->analysis->baseline != NULL)
    where->function = iso_verdict_new (found->analysis).cause.function;
  if (where->function == 0) {
    IsoHotLine hottest = iso_hottest_line (found->analysis, query->finder);

    *where = (IsoSourceRequest){ hottest.function, hottest.file, hottest.line };
  }
  if (where->function == 0)
    return found;

  found->annotation = iso_annotation_new (found->analysis, where->function, query->finder);
  if (where->file == 0 && where->callee != 0)
    where->line = iso_annotation_hottest_line (found->annotation, where->callee, &where->file);
  if (where->file == 0)
    where->line = iso_annotation_hottest_line (found->annotation, 0, &where->file);
  return found;
}

gpointer
iso_source_query_page (gpointer data, IsoJob *job, GError **error)
{
  const IsoSourceQuery *query = data;
  IsoSourceResult *found = query_lines (query);
  const IsoAnnotation *annotation = found->annotation;

  if (annotation == NULL || annotation->sheets.len == 0)
    return found;

  IsoFileId file = query->request.line == ISO_NO_FILE_LINE ? 0 : found->where.file;
  const IsoSheet *sheet = iso_annotation_sheet (annotation, file);
  g_auto (IsoIds) metrics = iso_combined_metrics (found->analysis->profile);

  found->page =
      iso_source_page_new (annotation, sheet != NULL ? sheet : &annotation->sheets.data[0],
                           query->finder, job->cancellable);

  guint32 changed = iso_source_page_most_changed_line (found->page);

  if (query->request.line == 0 && query->request.callee == 0 && changed != 0)
    found->where.line = changed;
  iso_source_page_explain (found->page, found->analysis, annotation->function, query->finder);
  found->columns = iso_line_columns_new (found->analysis, &metrics, annotation->function,
                                         found->page, query->finder);
  return found;
}

gpointer
iso_source_query_assembly (gpointer data, IsoJob *job, GError **error)
{
  const IsoSourceQuery *query = data;
  IsoSourceResult *found = result_new (query);

  found->assembly = iso_assembly_new (found->analysis, found->where.function, query->finder,
                                      query->syntax, job->cancellable);
  return found;
}

gpointer
iso_source_query_path (gpointer data, IsoJob *job, GError **error)
{
  const IsoSourceQuery *query = data;
  IsoSourceResult *found = query_lines (query);

  found->path = iso_source_finder_locate (query->finder, found->where.function, found->where.file);
  return found;
}

void
iso_source_result_free (gpointer data)
{
  IsoSourceResult *found = data;

  g_clear_pointer (&found->columns, iso_line_columns_free);
  g_clear_pointer (&found->page, iso_source_page_free);
  g_clear_pointer (&found->annotation, iso_annotation_free);
  g_clear_pointer (&found->assembly, iso_assembly_free);
  iso_analysis_unref (found->analysis);
  g_free (found->path);
  g_free (found);
}
