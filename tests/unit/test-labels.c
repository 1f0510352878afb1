#include "draw/palette.h"
#include "draw/typesetter.h"
#include "support/programs.h"

static const IsoColor black = { 0, 0, 0 };
static const IsoColor white = { 1, 1, 1 };

static void
test_contrast_is_as_wcag_defines_it (void)
{
  g_assert_cmpfloat_with_epsilon (iso_color_contrast (black, white), 21, 0.001);
  g_assert_cmpfloat_with_epsilon (iso_color_contrast (white, (IsoColor) ISO_RGB (0x767676)), 4.54,
                                  0.01);
}

static void
test_heat_can_be_read_without_hue (void)
{
  for (int dark = false; dark <= true; dark++) {
    IsoColor background = iso_palette_new (dark, false).background;

    for (int percent = 1; percent <= 100; percent++)
      g_assert_cmpfloat (
          iso_color_contrast (iso_heat_color (percent / 100.0, dark), background), >,
          iso_color_contrast (iso_heat_color ((percent - 1) / 100.0, dark), background));
  }
}

static void
assert_label_reads (IsoColor fill)
{
  g_assert_cmpfloat (iso_color_contrast (fill, iso_label_color (fill)), >=, 4.5);
}

static void
test_text_keeps_its_contrast (void)
{
  for (int style = 0; style < 4; style++) {
    IsoPalette palette = iso_palette_new (style & 1, style & 2);

    g_assert_cmpfloat (iso_color_contrast (palette.faint_text, palette.grid), >=, 4.5);
    for (int percent = 0; percent <= 100; percent++) {
      assert_label_reads (iso_heat_color (percent / 100.0, palette.dark));
      assert_label_reads (iso_change_color (percent / 50.0 - 1, palette.dark));
    }
  }
}

static void
test_change_runs_from_gone_to_new (void)
{
  g_assert_cmpfloat (iso_change (8, 0), ==, -1);
  g_assert_cmpfloat (iso_change (8, 4), ==, -0.5);
  g_assert_cmpfloat (iso_change (0, 0), ==, 0);
  g_assert_cmpfloat (iso_change (4, 8), ==, 0.5);
  g_assert_cmpfloat (iso_change (0, 8), ==, 1);
}

static void
test_names_shorten_from_the_outside_in (void)
{
  static const char name[] = "void geometry::Set<long double>::add(int const&)";
  static const char *const forms[] = {
    "geometry::Set<long double>::add(int const&)",
    "geometry::Set<long double>::add",
    "geometry::Set<…>::add",
    "Set<…>::add",
    "add",
  };
  g_autoptr (IsoTypesetter) typesetter = iso_typesetter_new ("Sans", 13);
  double room = 1000;

  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++) {
    g_assert_cmpstr (iso_typesetter_fit_name (typesetter, name, ISO_FACE_PLAIN, room), ==,
                     forms[i]);
    room = iso_typesetter_width (typesetter, forms[i], ISO_FACE_PLAIN) - 1;
  }
  g_assert_cmpstr (iso_typesetter_fit_name (typesetter, name, ISO_FACE_PLAIN, room), ==, "add");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/labels/contrast", test_contrast_is_as_wcag_defines_it);
  g_test_add_func ("/labels/heat-without-hue", test_heat_can_be_read_without_hue);
  g_test_add_func ("/labels/text-contrast", test_text_keeps_its_contrast);
  g_test_add_func ("/labels/change", test_change_runs_from_gone_to_new);
  g_test_add_func ("/labels/shorten", test_names_shorten_from_the_outside_in);
  return g_test_run ();
}
