/* The scanner of bulky JSON, against json-c. */

#include "export/json.h"
#include "import/json/scanner.h"

#define N_DOCUMENTS 2000

static json_object *
random_string (GRand *random)
{
  static const char *const pieces[] = { "a", "name", "\"", "\\", "/", "\n", "\x01", "é",   "😀",
                                        "{", "}",    "[",  "]",  ",", ":",  " ",    "\\\"" };
  g_autoptr (GString) text = g_string_new (NULL);

  for (int n = g_rand_int_range (random, 0, 6); n > 0; n--)
    g_string_append (text, pieces[g_rand_int_range (random, 0, G_N_ELEMENTS (pieces))]);
  return json_object_new_string (text->str);
}

static json_object *
random_value (GRand *random)
{
  switch (g_rand_int_range (random, 0, 8)) {
  case 0:
    return json_object_new_object ();
  case 1:
    return json_object_new_array ();
  case 2:
    return json_object_new_int64 ((gint32) g_rand_int (random));
  case 3:
    return json_object_new_double (g_rand_double_range (random, -1, 1) * 1e-7);
  case 4:
    return g_rand_boolean (random) ? json_object_new_boolean (g_rand_boolean (random)) : NULL;
  default:
    return random_string (random);
  }
}

/* Each value goes into one of the objects or arrays that are there so far. */
static json_object *
random_object (GRand *random)
{
  g_autoptr (GPtrArray) containers = g_ptr_array_new ();

  g_ptr_array_add (containers, json_object_new_object ());
  for (int n = g_rand_int_range (random, 0, 25); n > 0; n--) {
    json_object *container = containers->pdata[g_rand_int_range (random, 0, (int) containers->len)];
    json_object *value = random_value (random);
    g_autoptr (json_object) stem = random_string (random);
    g_autofree char *key = g_strdup_printf ("%d%s", n, json_object_get_string (stem));

    if (json_object_is_type (container, json_type_array))
      json_object_array_add (container, value);
    else
      json_object_object_add (container, key, value);
    if (json_object_is_type (value, json_type_array) ||
        json_object_is_type (value, json_type_object))
      g_ptr_array_add (containers, value);
  }
  return containers->pdata[0];
}

static void
assert_same_value (IsoText value, json_object *expected)
{
  g_autofree char *written = g_strndup (value.start, iso_text_length (value));
  g_autoptr (json_object) parsed = json_tokener_parse (written);
  g_autofree char *unescaped = NULL;

  g_assert_true (json_object_equal (parsed, expected));
  if (json_object_is_type (expected, json_type_string))
    g_assert_true (
        iso_text_equals (iso_json_unescape (value, &unescaped), json_object_get_string (expected)));
}

static void
assert_same_items (IsoText text, json_object *expected)
{
  gsize n_items = 0;

  for (IsoText item; iso_json_next_item (&text, &item); n_items++)
    assert_same_value (item, json_object_array_get_idx (expected, n_items));
  g_assert_cmpuint (n_items, ==, json_object_array_length (expected));
}

static void
assert_same_members (IsoText text, json_object *expected)
{
  IsoText rest = text, key, value;
  int n_members = 0;

  for (; iso_json_next_member (&rest, &key, &value); n_members++) {
    g_autofree char *unescaped = NULL;
    IsoText plain = iso_json_unescape (iso_json_requote (key), &unescaped);
    g_autofree char *name = g_strndup (plain.start, iso_text_length (plain));
    json_object *member;

    g_assert_true (json_object_object_get_ex (expected, name, &member));
    assert_same_value (value, member);
    if (member != NULL && unescaped == NULL)
      assert_same_value (iso_json_find_member (text, name), member);
    if (json_object_is_type (member, json_type_array))
      assert_same_items (value, member);
  }
  g_assert_cmpint (n_members, ==, json_object_object_length (expected));
}

static void
test_members_are_those_of_json_c (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (int i = 0; i < N_DOCUMENTS; i++) {
    g_autoptr (json_object) object = random_object (random);
    int flags =
        i % 2 == 0 ? JSON_C_TO_STRING_PLAIN : JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED;

    assert_same_members (iso_text (json_object_to_json_string_ext (object, flags)), object);
  }
}

/* The reader relies on this to tell a buffer that needs refilling from damage. */
static void
test_every_prefix_is_incomplete (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);

  for (int i = 0; i < N_DOCUMENTS / 10; i++) {
    g_autoptr (json_object) object = random_object (random);
    const char *whole = json_object_to_json_string (object);

    for (gsize length = 1; length <= strlen (whole); length++) {
      g_autofree char *prefix = g_memdup2 (whole, length);
      IsoText text = { prefix, prefix + length }, value;

      g_assert_cmpint (iso_json_take_value (&text, &value), ==, length == strlen (whole));
      g_assert_true (iso_text_is_empty (text));
    }
  }
}

static void
test_broken_structure_is_refused (void)
{
  static const char *const broken[] = {
    "{\"a\" 1} ",
    "{\"a\":1 \"b\":2} ",
    "{\"a\":[1}} ",
    "[1,,2] ",
    "[1,2,3,4,5,6,7,8,,9,10,11,12,13,14,15,16] ",
    "[1,2,3,4,5,6,7,8,9,10,11 12,13,14,15,16] ",
    "{1:2} ",
    "{\"a\":\"b,\"c\":1} ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (broken); i++) {
    IsoText text = iso_text (broken[i]), value;

    g_assert_null (json_tokener_parse (broken[i]));
    g_assert_false (iso_json_take_value (&text, &value));
    g_assert_false (iso_text_is_empty (text));
  }
}

static void
test_nesting_has_a_limit (void)
{
  for (gsize depth = ISO_MAX_JSON_DEPTH; depth <= ISO_MAX_JSON_DEPTH + 1; depth++) {
    g_autofree char *nested = g_strnfill (2 * depth, ']');
    IsoText text = iso_text (memset (nested, '[', depth)), value;

    g_assert_cmpint (iso_json_take_value (&text, &value), ==, depth == ISO_MAX_JSON_DEPTH);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/json-scanner/members", test_members_are_those_of_json_c);
  g_test_add_func ("/json-scanner/prefixes", test_every_prefix_is_incomplete);
  g_test_add_func ("/json-scanner/broken", test_broken_structure_is_refused);
  g_test_add_func ("/json-scanner/nesting", test_nesting_has_a_limit);
  return g_test_run ();
}
