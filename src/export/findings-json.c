#include "export/findings.h"

static json_object *
add_place (json_object *array, const IsoProfile *profile, IsoOwnPlace place, const char *source)
{
  json_object *object = json_object_new_object ();

  json_object_array_add (array, object);
  iso_json_set (object, "function", iso_json_text (iso_function_name (profile, place.function)));
  iso_json_set (object, "file", iso_json_text (iso_file_path (profile, place.file)));
  iso_json_set (object, "line", place.line != 0 ? iso_json_count (place.line) : NULL);
  iso_json_set (object, "source", source != NULL ? iso_json_text (source) : NULL);
  return object;
}

static json_object *
findings_json (const IsoFindings *findings)
{
  json_object *array = json_object_new_array ();

  for (gsize i = 0; i < findings->items.len; i++) {
    const IsoFinding *finding = &findings->items.data[i];
    g_autofree char *message = iso_finding_message (finding);
    json_object *object = add_place (
        array, findings->profile, (IsoOwnPlace){ finding->function, finding->file, finding->line },
        finding->source);

    iso_json_set (object, "kind", iso_json_text (iso_finding_kind_name (finding->kind)));
    iso_json_set (object, "share", iso_json_value (finding->share));
    iso_json_set (object, "estimated", iso_json_mark (finding->share));
    iso_json_set (object, "message", iso_json_text (message));
    iso_json_set (object, "advice", iso_json_text (finding->advice));
  }
  return array;
}

static json_object *
time_json (const IsoTimeDivision *time)
{
  json_object *object = json_object_new_object ();

  iso_json_set (object, "elapsed", iso_json_value (time->elapsed));
  iso_json_set (object, "running", iso_json_value (time->parts[ISO_STATE_RUNNING]));
  iso_json_set (object, "starved", iso_json_value (time->parts[ISO_STATE_STARVED]));
  iso_json_set (object, "blocked", iso_json_value (time->parts[ISO_STATE_BLOCKED]));
  iso_json_set (object, "blocked_includes_starving",
                json_object_new_boolean (time->starving_is_hidden));
  iso_json_set (object, "busy_processors", iso_json_value (time->busy_processors));
  iso_json_set (object, "limiting_thread",
                time->limiter != NULL ? iso_json_text (time->limiter) : NULL);
  return object;
}

static json_object *
lines_json (const IsoAnalysis *analysis, const IsoHotLines *hot)
{
  json_object *array = json_object_new_array ();

  for (const IsoHotLine *line = hot->lines.data; line < hot->lines.data + hot->lines.len; line++) {
    IsoValue cost = iso_measure_hot_line (analysis, hot, line);
    json_object *object =
        add_place (array, analysis->profile,
                   (IsoOwnPlace){ line->function, line->file, line->line }, line->text);

    iso_json_set (object, "cost", iso_json_value (cost));
    iso_json_set (object, "estimated", iso_json_mark (cost));
    iso_json_set (object, "cause", line->cause != NULL ? iso_json_text (line->cause) : NULL);
  }
  return array;
}

static json_object *
builds_json (const IsoProfile *profile)
{
  json_object *array = json_object_new_array ();

  for (IsoModuleId id = 1; id < profile->modules.len; id++) {
    const char *flags = iso_profile_string (profile, profile->modules.data[id].build_flags);

    if (*flags == '\0')
      continue;

    json_object *object = json_object_new_object ();

    iso_json_set (object, "module", iso_json_text (iso_module_path (profile, id)));
    iso_json_set (object, "build_flags", iso_json_text (flags));
    json_object_array_add (array, object);
  }
  return array;
}

void
iso_explanation_json (GString *out, const IsoExplanation *explanation)
{
  const IsoAnalysis *analysis = explanation->analysis;
  const IsoProfile *profile = analysis->profile;
  g_autoptr (json_object) root = json_object_new_object ();

  iso_json_set (root, "findings", findings_json (explanation->findings));
  iso_json_set (root, "time", time_json (&explanation->findings->time));
  iso_json_set (root, "metric",
                iso_json_text (iso_metric_name (profile, analysis->selection->metric)));
  iso_json_set (root, "lines", lines_json (analysis, explanation->hot));
  iso_json_set (root, "modules", builds_json (profile));
  iso_json_set (root, "warnings", iso_json_warnings (profile));
  iso_json_append (out, root);
}
