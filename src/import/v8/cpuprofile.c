/* V8's .cpuprofile and .heapprofile, as Node, Deno, Bun and Chrome's developer tools write them. */

#include "import/json/scanner.h"
#include "import/scan.h"
#include "import/v8/profile.h"

#include <glib/gi18n.h>

static bool
recognise (IsoText head)
{
  static const char *const trees[] = { "nodes", "head", "profile", NULL };
  static const char *const times[] = { "timeDeltas", NULL };

  return iso_json_root_has_key (head, times) ||
         (iso_json_root_has_key (head, trees) && iso_text_find (head, "\"functionName\"") != NULL);
}

static bool
read_cpuprofile (const IsoImport *import, GError **error)
{
  g_autoptr (IsoJsonValue) root = iso_json_read (import, import->sources[0], error);

  if (root == NULL)
    return false;

  /* Scripts often save the inspector's whole answer. */
  IsoJsonValue *wrapped = iso_json_get (root, "profile");
  g_autoptr (IsoV8Profiles) profiles = iso_v8_profiles_new (import->builder);

  iso_v8_profiles_add_whole (profiles, iso_builder_only_thread (import->builder),
                             wrapped != NULL ? wrapped : root);
  iso_v8_profiles_finish (profiles);
  return true;
}

const IsoFormat iso_format_cpuprofile = {
  .id = "cpuprofile",
  .title = N_ ("V8 .cpuprofile"),
  .recognise = recognise,
  .read = read_cpuprofile,
};
