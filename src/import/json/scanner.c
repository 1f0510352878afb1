#include "import/json/scanner.h"

#include "import/scan.h"

#include <json.h>

#define MAX_BANNER_LINES 50

/* Moves past the next quote that no backslash escapes. The opening one lies before the text. */
static inline bool
pass_quote (IsoText *text)
{
  for (;;) {
    const char *quote = memchr (text->start, '"', iso_text_length (*text));
    const char *escapes = quote;

    if (quote == NULL) {
      text->start = text->end;
      return false;
    }
    while (escapes[-1] == '\\')
      escapes--;
    text->start = quote + 1;
    if ((quote - escapes) % 2 == 0)
      return true;
  }
}

bool
iso_json_take_key (IsoText *text, IsoText *key)
{
  if (!iso_json_take (text, '"'))
    return false;
  key->start = text->start;
  if (!pass_quote (text))
    return false;
  key->end = text->start - 1;
  return iso_json_take (text, ':');
}

/* SEAPI doesn't escape the quotes in names, so only one that a value could end with counts. */
static inline bool
pass_string (IsoText *text)
{
  text->start++;
  while (pass_quote (text)) {
    IsoText rest = *text;
    char next = iso_json_peek (&rest);

    if (next == ',' || next == '}' || next == ']' || next == 0)
      return true;
    if (next == ':')
      return false;
  }
  return false;
}

/* Numbers and words alike, since tracers also write NaN and inf. */
static inline bool
pass_literal (IsoText *text)
{
  const char *at = text->start;

  while (at < text->end && (g_ascii_isalnum (*at) || *at == '.' || *at == '-' || *at == '+'))
    at++;
  if (at == text->start)
    return false;
  text->start = at;
  return true;
}

static inline bool
pass_scalar (IsoText *text, char first)
{
  return first == '"' ? pass_string (text) : pass_literal (text);
}

static bool
pass_container (IsoText *text)
{
  char closers[ISO_MAX_JSON_DEPTH];
  gsize depth = 0;
  IsoText key;

  do {
    char first = iso_json_peek (text);
    bool opens = first == '{' || first == '[';

    if (opens ? depth == ISO_MAX_JSON_DEPTH : !pass_scalar (text, first))
      return false;
    if (opens) {
      closers[depth++] = first == '{' ? '}' : ']';
      text->start++;
    }
    for (; depth > 0 && iso_json_take (text, closers[depth - 1]); depth--)
      opens = false;
    if (depth == 0)
      return true;
    if (!opens && !iso_json_take (text, ','))
      return false;
  } while (closers[depth - 1] == ']' || iso_json_take_key (text, &key));
  return false;
}

bool
iso_json_take_value (IsoText *text, IsoText *value)
{
  char first = iso_json_peek (text);

  value->start = text->start;

  bool passed = first == '{' || first == '[' ? pass_container (text) : pass_scalar (text, first);

  value->end = text->start;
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
