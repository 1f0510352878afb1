#include "import/v8/functions.h"

#include "import/json/values.h"

#define PACKAGES "/node_modules/"

static bool
function_matches (const void *table, guint32 id, const void *key)
{
  return memcmp ((const IsoV8Function *) table + id - 1, key, sizeof (IsoV8Function)) == 0;
}

static bool
written_matches (const void *table, guint32 id, const void *key)
{
  IsoText known = ((const IsoV8Written *) table)[id - 1].text, wanted = *(const IsoText *) key;

  return iso_text_length (known) == iso_text_length (wanted) &&
         memcmp (known.start, wanted.start, iso_text_length (known)) == 0;
}

guint32
iso_v8_functions_add (IsoV8Functions *functions, IsoBuilder *builder, const IsoV8CallFrame *frame,
                      bool from_one)
{
  if (iso_text_equals (frame->name, "\"(root)\""))
    return 0;

  IsoText script = iso_json_unquote (frame->script);
  IsoV8Function function = { iso_json_intern (builder, frame->name),
                             iso_json_intern (builder, frame->url),
                             MAX (iso_json_index (frame->line) + !from_one, 0),
                             MAX (iso_json_index (frame->column) + !from_one, 0),
                             !iso_text_is_empty (script) && !iso_text_equals (script, "0") };
  guint32 *id = iso_id_hash_place (&functions->index, iso_hash_bytes (&function, sizeof function),
                                   function_matches, functions->list.data, &function);

  if (*id == 0) {
    iso_vector_push (&functions->list, function);
    *id = functions->list.len;
  }
  return *id;
}

/* One that was met before is known by its text up to the first closing brace. */
bool
iso_v8_functions_take (IsoV8Functions *functions, IsoBuilder *builder, IsoText *text, guint32 *id)
{
  const char *brace = memchr (text->start, '}', iso_text_length (*text));
  IsoText written = { text->start, brace != NULL ? brace + 1 : text->end };
  IsoV8CallFrame frame = { 0 };
  guint32 *known = iso_id_hash_place (&functions->written_index,
                                      iso_hash_bytes (written.start, iso_text_length (written)),
                                      written_matches, functions->written.data, &written);

  if (*known != 0) {
    text->start = written.end;
    *id = functions->written.data[*known - 1].function;
    return true;
  }
  if (!iso_json_take_object (text, ISO_JSON_PICKS (ISO_V8_CALL_FRAME_PICKS (&frame))))
    return false;
  *id = iso_v8_functions_add (functions, builder, &frame, false);
  if (text->start == written.end) {
    iso_vector_push (&functions->written, (IsoV8Written){ written, *id });
    *known = functions->written.len;
  }
  return true;
}

/* The runtime and each installed package count as libraries. */
static IsoModuleId
find_module (IsoBuilder *builder, const IsoV8Function *function, const char *path)
{
  const char *package = g_strrstr (path, PACKAGES);
  IsoText module = iso_text ("");

  if (package != NULL) {
    const char *end = strchrnul (package + strlen (PACKAGES), '/');

    if (package[strlen (PACKAGES)] == '@' && *end != '\0')
      end = strchrnul (end + 1, '/');
    module = (IsoText){ path, end };
  } else if (g_str_has_prefix (path, "node:")) {
    module = iso_text ("node");
  } else if (function->url == 0 && function->line == 0 && !function->in_script) {
    module = iso_text ("runtime");
  }
  return iso_builder_module (builder, iso_builder_text (builder, module), 0, ISO_MODULE_LIBRARY);
}

static IsoFrameId
add_frame (IsoBuilder *builder, const IsoV8Function *function, bool ambiguous)
{
  const char *url = iso_profile_string (builder->profile, function->url);
  const char *name =
      function->name != 0 ? iso_profile_string (builder->profile, function->name) : "(anonymous)";
  g_autofree char *local = g_filename_from_uri (url, NULL, NULL);
  const char *path = local != NULL ? local : url;
  g_autofree char *placed =
      function->line != 0 && (ambiguous || function->name == 0)
          ? g_strdup_printf ("%s:%u:%u", name, function->line, function->column)
          : NULL;
  IsoModuleId module = find_module (builder, function, path);
  IsoFileId file = iso_builder_file (builder, iso_builder_string (builder, path));
  IsoFunctionId id = iso_builder_function (
      builder, iso_builder_string (builder, placed != NULL ? placed : name), module, file);

  builder->profile->functions.data[id].line = function->line;
  return iso_builder_frame (builder, (IsoFrame){ 0, id, file });
}

IsoFrameId *
iso_v8_functions_resolve (const IsoV8Functions *functions, IsoBuilder *builder)
{
  IsoFrameId *resolved = g_new0 (IsoFrameId, functions->list.len + 1);
  const IsoV8Function *list = functions->list.data;
  g_auto (IsoIdMap) namesakes = { 0 };

  for (gsize i = 0; i < functions->list.len; i++)
    ++*iso_id_map_place (&namesakes, iso_pair (list[i].name, list[i].url));
  for (gsize i = 0; i < functions->list.len; i++)
    resolved[i + 1] = add_frame (
        builder, &list[i], iso_id_map_get (&namesakes, iso_pair (list[i].name, list[i].url)) > 1);
  return resolved;
}

void
iso_v8_functions_clear (IsoV8Functions *functions)
{
  iso_vector_free (&functions->list);
  iso_id_hash_clear (&functions->index);
  iso_vector_free (&functions->written);
  iso_id_hash_clear (&functions->written_index);
}
