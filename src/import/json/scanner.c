#include "import/json/scanner.h"

#include "import/scan.h"

#include <json.h>

#define MAX_BANNER_LINES 50

bool
iso_json_pass_container (IsoText *whole)
{
  char closers[ISO_MAX_JSON_DEPTH];
  IsoText text = *whole, key;
  gsize depth = 0;
  bool passed = false;

  do {
    char first = iso_json_peek (&text);
    bool opens = first == '{' || first == '[';

    if (opens ? depth == ISO_MAX_JSON_DEPTH : !iso_json_pass_scalar (&text, first))
      break;
    if (opens) {
      closers[depth++] = first == '{' ? '}' : ']';
      text.start++;
    }
    for (; depth > 0 && iso_json_take (&text, closers[depth - 1]); depth--)
      opens = false;
    passed = depth == 0;
    if (passed || (!opens && !iso_json_take (&text, ',')))
      break;
  } while (closers[depth - 1] == ']' || iso_json_take_key (&text, &key));
  *whole = text;
  return passed;
}

IsoText
iso_json_find_member (IsoText object, const char *key)
{
  IsoText found, value;

  while (iso_json_next_member (&object, &found, &value)) {
    if (iso_text_equals (found, key))
      return value;
  }
  return iso_text ("");
}

IsoText
iso_json_unescape (IsoText value, GString *scratch)
{
  IsoText text = iso_json_unquote (value);

  if (iso_text_is_empty (text) ||
      G_LIKELY (memchr (text.start, '\\', iso_text_length (text)) == NULL))
    return text;

  json_tokener *tokener = json_tokener_new ();
  json_object *string = json_tokener_parse_ex (tokener, value.start, (int) iso_text_length (value));

  /* SEAPI doesn't escape backslashes either, so what isn't valid stands for itself. */
  if (string != NULL && json_tokener_get_parse_end (tokener) == iso_text_length (value)) {
    g_string_append_len (g_string_truncate (scratch, 0), json_object_get_string (string),
                         json_object_get_string_len (string));
    text = (IsoText){ scratch->str, scratch->str + scratch->len };
  }
  json_object_put (string);
  json_tokener_free (tokener);
  return text;
}

IsoText
iso_json_find_root (IsoText head)
{
  iso_text_take (&head, "\xef\xbb\xbf");
  for (int n = 0; n <= MAX_BANNER_LINES && iso_json_peek (&head) != 0; n++) {
    IsoText rest = head;

    iso_json_take (&rest, '[');
    if (iso_json_take (&rest, '{') && (iso_json_take (&rest, '"') || iso_json_take (&rest, '}')))
      return head;
    iso_text_take_field (&head, '\n');
  }
  return (IsoText){ head.end, head.end };
}

bool
iso_json_root_has_key (IsoText head, const char *const *keys)
{
  IsoText root = iso_json_find_root (head), key, value;

  if (!iso_json_take (&root, '{'))
    return false;
  while (iso_json_take_key (&root, &key)) {
    for (gsize i = 0; keys[i] != NULL; i++) {
      if (iso_text_equals (key, keys[i]))
        return true;
    }
    if (!iso_json_take_value (&root, &value) || !iso_json_take (&root, ','))
      break;
  }
  return false;
}
