#pragma once

#include "base/text.h"

/* Finds where JSON values start and end without building them. Profiles are lists of millions of
 * events or numbers, for which json-c needs forty times their size. It still resolves the escapes.
 *
 * After a failure the text starts at the fault, so it is empty if the input merely ended early. */

#define ISO_MAX_JSON_DEPTH 4096

/* Skips white space and gives the next byte, or 0 at the end. */
static inline char
iso_json_peek (IsoText *text)
{
  for (; text->start < text->end; text->start++) {
    char c = *text->start;

    if (G_LIKELY ((guint8) c > ' ') || (c != ' ' && c != '\n' && c != '\r' && c != '\t'))
      return c;
  }
  return 0;
}

static inline bool
iso_json_take (IsoText *text, char punctuation)
{
  if (iso_json_peek (text) != punctuation)
    return false;
  text->start++;
  return true;
}

/* Moves past the next quote that no backslash escapes. The opening one lies before the text. */
G_ALWAYS_INLINE static inline bool
iso_json_pass_quote (IsoText *text)
{
  for (;;) {
    const char *quote = text->start;
    const char *near = quote + MIN (iso_text_length (*text), 8);

    /* Most strings are shorter than a call is worth. */
    while (quote < near && *quote != '"')
      quote++;
    if (quote == near && (quote = memchr (near, '"', text->end - near)) == NULL) {
      text->start = text->end;
      return false;
    }

    const char *escapes = quote;

    while (escapes[-1] == '\\')
      escapes--;
    text->start = quote + 1;
    if ((quote - escapes) % 2 == 0)
      return true;
  }
}

/* A member's key, without its quotes, and the colon. */
G_ALWAYS_INLINE static inline bool
iso_json_take_key (IsoText *text, IsoText *key)
{
  if (!iso_json_take (text, '"'))
    return false;
  key->start = text->start;
  if (!iso_json_pass_quote (text))
    return false;
  key->end = text->start - 1;
  return iso_json_take (text, ':');
}

/* Numbers and words are alike, since tracers also write NaN and inf. SEAPI doesn't escape the
 * quotes in names, so a string ends only at one that a value could end with. */
G_ALWAYS_INLINE static inline bool
iso_json_pass_scalar (IsoText *text, char first)
{
  const char *start = text->start;

  if (first != '"') {
    while (text->start < text->end &&
           ((guint8) (*text->start - '0') < 10 ||
            (*text->start != ',' && (g_ascii_isalpha (*text->start) || *text->start == '.' ||
                                     *text->start == '-' || *text->start == '+'))))
      text->start++;
    return text->start > start;
  }
  for (text->start++; iso_json_pass_quote (text);) {
    IsoText rest = *text;
    char next = iso_json_peek (&rest);

    if (next == ',' || next == '}' || next == ']' || next == 0 || next == ':')
      return next != ':';
  }
  return false;
}

bool iso_json_pass_container (IsoText *whole);

/* Any value, as it is written. */
G_ALWAYS_INLINE static inline bool
iso_json_take_value (IsoText *text, IsoText *value)
{
  char first = iso_json_peek (text);
  IsoText rest = *text; /* lets `text` stay in registers */
  bool passed;

  value->start = text->start;
  if (first == '{' || first == '[') {
    passed = iso_json_pass_container (&rest);
    text->start = rest.start;
  } else {
    passed = iso_json_pass_scalar (text, first);
  }
  value->end = text->start;
  return passed;
}

/* Steps through the members of an object, starting from its opening brace. */
static inline bool
iso_json_next_member (IsoText *object, IsoText *key, IsoText *value)
{
  return (iso_json_take (object, '{') || iso_json_take (object, ',')) &&
         iso_json_take_key (object, key) && iso_json_take_value (object, value);
}

/* Steps through the items of an array, starting from its opening bracket. */
G_ALWAYS_INLINE static inline bool
iso_json_next_item (IsoText *array, IsoText *item)
{
  return (iso_json_take (array, ',') || iso_json_take (array, '[')) &&
         iso_json_take_value (array, item);
}

/* Takes an array or an object by stepping into it, so that it is scanned only once. */
typedef bool (*IsoJsonTake) (IsoText *text, void *context);

/* What to do with the member that has a key: keep its value, or else have it taken. */
typedef struct {
  const char *key;
  IsoText *value;
  IsoJsonTake take;
  void *context;
} IsoJsonPick;

/* A list of them that ends as the next functions expect. */
#define ISO_JSON_PICKS(...) ((const IsoJsonPick[]){ __VA_ARGS__, { NULL } })

/* Takes the value that follows a key, and picks it unless it is null. An array or object that
 * breaks off is picked too, up to the fault, so that its whole items can be read. */
bool iso_json_take_member (IsoText *text, IsoText key, const IsoJsonPick *picks);

/* Takes an object, and so each of its members. */
bool iso_json_take_object (IsoText *text, const IsoJsonPick *picks);

/* Takes an array, and has each of its objects taken. Anything else is passed. */
bool iso_json_take_objects (IsoText *text, IsoJsonTake take, void *context);

/* Steps through an array of objects and takes each, scanning it once. Items of other kinds are
 * passed. False at the end, and for an object that isn't whole. */
bool iso_json_next_object (IsoText *array, const IsoJsonPick *picks);

/* The value of an object's member; empty if it has none with that key. */
IsoText iso_json_find_member (IsoText object, const char *key);

/* What stands between a string's quotes. Any other value comes back whole. */
static inline IsoText
iso_json_unquote (IsoText value)
{
  if (iso_text_length (value) < 2 || *value.start != '"')
    return value;
  return (IsoText){ value.start + 1, value.end - 1 };
}

/* A key with its quotes again, so that it can be used as a value. */
static inline IsoText
iso_json_requote (IsoText key)
{
  return (IsoText){ key.start - 1, key.end + 1 };
}

/* Like iso_json_unquote (), but resolves escapes, in which case the result lies in a new
 * `unescaped`. */
IsoText iso_json_unescape (IsoText value, char **unescaped);

/* The head of a file from its JSON object or array on, past a byte-order mark and any lines that a
 * tool printed first. Empty if there is none. */
IsoText iso_json_find_root (IsoText head);

/* Whether that is an object, and shows one of the keys before the head ends. */
bool iso_json_root_has_key (IsoText head, const char *const *keys);
