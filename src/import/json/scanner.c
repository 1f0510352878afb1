#include "import/json/scanner.h"

#include "import/scan.h"

#include <json.h>

#define MAX_BANNER_LINES 50

typedef guint8 Block __attribute__ ((vector_size (16)));

/* How many bytes of a block are digits, points, or commas that follow no comma. */
static inline gsize
count_list_bytes (const char *at)
{
  Block bytes, before;
  guint64 others[2];

  memcpy (&bytes, at, sizeof bytes);
  memcpy (&before, at - 1, sizeof before);
  bytes = (Block) ~((bytes - '0' < 10) | (bytes == '.') | ((bytes == ',') & (before != ',')));
  memcpy (others, &bytes, sizeof others);
  if (others[0] != 0)
    return __builtin_ctzll (GUINT64_FROM_LE (others[0])) / 8;
  return others[1] != 0 ? 8 + __builtin_ctzll (GUINT64_FROM_LE (others[1])) / 8 : 16;
}

/* Passes a run of "1,2.2,333," within an array, a block at a time. */
static inline void
pass_numbers (IsoText *text)
{
  const char *at = text->start;

  if (iso_text_is_empty (*text) || !g_ascii_isdigit (*at))
    return;
  for (gsize n = sizeof (Block); n == sizeof (Block) && (gsize) (text->end - at) >= n; at += n)
    n = count_list_bytes (at);
  while (at > text->start && at[-1] != ',')
    at--;
  text->start = at;
}

bool
iso_json_pass_container (IsoText *whole)
{
  char closers[ISO_MAX_JSON_DEPTH];
  IsoText text = *whole, key;
  gsize depth = 0;
  bool passed = false;

  do {
    if (depth > 0 && closers[depth - 1] == ']')
      pass_numbers (&text);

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

/* The blank one that ends the list, if none has the key. */
static inline const IsoJsonPick *
find_pick (const IsoJsonPick *pick, IsoText key)
{
  for (; pick->key != NULL; pick++) {
    const char *wanted = pick->key, *at = key.start;

    for (; at < key.end && *at == *wanted && *wanted != '\0'; at++)
      wanted++;
    if (at == key.end && *wanted == '\0')
      break;
  }
  return pick;
}

G_ALWAYS_INLINE static inline bool
take_member (IsoText *text, IsoText key, const IsoJsonPick *picks)
{
  const IsoJsonPick *pick = find_pick (picks, key);
  char first = iso_json_peek (text);
  bool container = first == '[' || first == '{';
  IsoText value;

  if (container && pick->take != NULL)
    return pick->take (text, pick->context);

  bool whole = iso_json_take_value (text, &value);

  if (!whole && !container)
    return false;

  /* A number that is cut off would pass for a smaller one. */
  while (!whole && strchr ("0123456789.+-eE", value.end[-1]) != NULL)
    value.end--;
  if (pick->value != NULL && !iso_text_equals (value, "null"))
    *pick->value = value;
  return whole;
}

bool
iso_json_take_member (IsoText *text, IsoText key, const IsoJsonPick *picks)
{
  return take_member (text, key, picks);
}

bool
iso_json_take_object (IsoText *text, const IsoJsonPick *picks)
{
  IsoText key;

  if (!iso_json_take (text, '{'))
    return false;
  while (iso_json_peek (text) != '}') {
    if (!iso_json_take_key (text, &key) || !take_member (text, key, picks))
      return false;
    if (!iso_json_take (text, ','))
      break;
  }
  return iso_json_take (text, '}');
}

bool
iso_json_take_objects (IsoText *text, IsoJsonTake take, void *context)
{
  IsoText other;

  if (!iso_json_take (text, '['))
    return iso_json_take_value (text, &other);
  while (iso_json_peek (text) != ']') {
    if (!(iso_json_peek (text) == '{' ? take (text, context) : iso_json_take_value (text, &other)))
      return false;
    if (!iso_json_take (text, ','))
      break;
  }
  return iso_json_take (text, ']');
}

bool
iso_json_next_object (IsoText *array, const IsoJsonPick *picks)
{
  IsoText other;

  if (!iso_json_take (array, ',') && !iso_json_take (array, '['))
    return false;
  return iso_json_peek (array) == '{' ? iso_json_take_object (array, picks)
                                      : iso_json_take_value (array, &other);
}

IsoText
iso_json_find_member (IsoText object, const char *key)
{
  IsoText value = iso_text ("");

  iso_json_take_object (&object, ISO_JSON_PICKS ({ key, &value }));
  return value;
}

IsoText
iso_json_unescape (IsoText value, char **unescaped)
{
  IsoText text = iso_json_unquote (value);

  if (iso_text_is_empty (text))
    return iso_text ("");
  if (*value.start != '"' || G_LIKELY (memchr (text.start, '\\', iso_text_length (text)) == NULL))
    return text;

  json_tokener *tokener = json_tokener_new ();
  json_object *string = json_tokener_parse_ex (tokener, value.start, (int) iso_text_length (value));

  /* SEAPI doesn't escape backslashes either, so what isn't valid stands for itself. */
  if (string != NULL && json_tokener_get_parse_end (tokener) == iso_text_length (value)) {
    gsize length = json_object_get_string_len (string);

    *unescaped = g_memdup2 (json_object_get_string (string), length + 1);
    text = (IsoText){ *unescaped, *unescaped + length };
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
