/* V8's .cpuprofile and .heapprofile, as Node, Deno, Bun and Chrome's developer tools write them. */

#include "import/json/document.h"
#include "import/scan.h"
#include "import/v8/profile.h"

#include <glib/gi18n.h>

static bool
recognise (IsoText head)
{
  static const char *const trees[] = { "nodes", "head", "profile", NULL };
  static const char *const times[] = { "timeDeltas", NULL };
  static const char *const starts[] = { "startTime", NULL };
  static const char *const lists[] = { "samples", NULL };
  static const char *const traces[] = { "traceEvents", "stackFrames", NULL };

  return iso_json_root_has_key (head, times) ||
         (iso_json_root_has_key (head, starts) && iso_json_root_has_key (head, lists) &&
          !iso_json_root_has_key (head, traces)) ||
         (iso_json_root_has_key (head, trees) && iso_text_find (head, "\"functionName\"") != NULL);
}

static bool
read_cpuprofile (const IsoImport *import, GError **error)
{
  g_auto (IsoJsonDocument) document = { 0 };
  if (!iso_json_document_read (&document, import, error))
    return false;

  g_autoptr (IsoV8Profiles) profiles = iso_v8_profiles_new (import->builder);
  IsoThreadId thread = iso_builder_only_thread (import->builder);

  bool taken = iso_v8_profile_take (iso_v8_profiles_start (profiles, thread, 0), &document.unread);
  iso_v8_profiles_finish (profiles);
  return iso_json_document_check (&document, taken, error);
}

const IsoFormat iso_format_cpuprofile = {
  .id = "cpuprofile",
  .title = N_ ("V8 .cpuprofile"),
  .recognise = recognise,
  .read = read_cpuprofile,
};
