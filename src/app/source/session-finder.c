#include "app/source/session-finder.h"

#include "app/settings.h"

#define FINDER_KEY "iso-source-finder"

IsoSourceFinder *
iso_session_get_finder (IsoSession *session)
{
  IsoSourceFinder *finder = g_object_get_data (G_OBJECT (session), FINDER_KEY);
  g_auto (GStrv) maps = g_settings_get_strv (iso_settings (), "source-maps");

  if (finder == NULL) {
    const IsoLoadOptions *load = iso_session_get_load_options (session);
    IsoSourceOptions options = { .sysroot = load->sysroot, .debug_dirs = load->debug_dirs };

    finder = iso_source_finder_new (iso_session_get_profile (session), &options);
    g_object_set_data_full (G_OBJECT (session), FINDER_KEY, finder,
                            (GDestroyNotify) iso_source_finder_unref);
  }
  iso_source_finder_set_maps (finder, (const char *const *) maps);
  return finder;
}
