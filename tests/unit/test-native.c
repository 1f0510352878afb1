/* Names, inlined calls and lines, against addr2line, wherever the debug information is kept. */

#include "native/resolver.h"
#include "support/perf-recordings.h"
#include "support/profiles.h"

typedef struct {
  const char *name;
  const char *compiler;
  const char *rearrangement; /* a script, run on "program" once "whole" is a copy of it */
  const char *debug_dir;
} Layout;

#define SPLIT_OFF                                                                                  \
  "objcopy --only-keep-debug --compress-debug-sections program debug && strip program && "
#define BUILD_ID "$(readelf -n program | sed -n 's|.*Build ID: \\(..\\)|\\1/|p')"

static const Layout layouts[] = {
  { "gcc-dwarf-3", "gcc -gdwarf-3" },
  { "gcc-dwarf-4", "gcc -gdwarf-4" },
  { "gcc-dwarf-64", "gcc -g -gdwarf64 -gno-as-loc-support" },
  { "old-compression", "gcc -g", "objcopy --compress-debug-sections=zlib-gnu program" },
  { "gcc-dwarf-5", "gcc -gdwarf-5" },
  { "gcc-link-time", "gcc -g -flto" },
  { "clang-dwarf-4", "clang -gdwarf-4" },
  { "clang-dwarf-5-lld", "clang -gdwarf-5 -fuse-ld=lld -ffunction-sections -Wl,--gc-sections" },
  { "debuglink", "gcc -g -Wl,--build-id=none",
    SPLIT_OFF "objcopy --add-gnu-debuglink=debug program" },
  { "build-id", "gcc -g", SPLIT_OFF "install -D debug store/.build-id/" BUILD_ID ".debug",
    "store" },
  { "dwz", "gcc -g", "cp program twin && dwz -m shared program twin" },
  { "split-dwarf-4", "gcc -gdwarf-4 -gsplit-dwarf", "gcc -g -O2 -D_GNU_SOURCE \"$0\" -o whole" },
  { "split-dwarf-5", "gcc -gdwarf-5 -gsplit-dwarf", "gcc -g -O2 -D_GNU_SOURCE \"$0\" -o whole" },
};

/* As `addr2line -f -i -s` has it: a function and a place on a line each, innermost first. */
static void
describe (GString *text, IsoResolver *resolver, guint64 address)
{
  g_auto (IsoLocations) locations = { 0 };

  iso_resolver_locate (resolver, address, &locations);
  for (gsize i = locations.len; i-- > 0;) {
    const IsoLocation *location = &locations.data[i];
    g_autofree char *file =
        g_path_get_basename (location->place.path != NULL ? location->place.path : "??");

    g_assert_cmpint (location->inlined, ==, i > 0);
    g_string_append_printf (text, "%s\n%s:%u\n", location->function->name, file,
                            location->place.line);
  }
}

static void
test_layout (gconstpointer data)
{
  static const char *const functions[] = { "count", "spin", "descend", "realigned" };
  const Layout *layout = data;
  g_autoptr (GString) addresses = g_string_new (NULL), actual = g_string_new (NULL);
  g_auto (IsoArena) strings = { 0 };
  char *debug_dirs[] = { (char *) layout->debug_dir, NULL };

  compile_workload (layout->compiler, "stacks.c", "program");
  must_run ("cp", "program", "whole");
  if (layout->rearrangement != NULL)
    must_run ("sh", "-c", layout->rearrangement, test_file ("workloads", "perf", "stacks.c"));

  g_autoptr (IsoBinary) binary =
      iso_binary_open ("program", NULL, &(IsoSearch){ NULL, debug_dirs }, NULL);
  g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, &strings);

  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++) {
    g_autofree char *symbol = g_strconcat (functions[i], "\\(\\..*\\)\\?", NULL);
    const IsoSymbol *function = iso_binary_function_at (binary, address_of ("whole", symbol));

    for (guint64 address = function->start; address < function->end; address++) {
      g_string_append_printf (addresses, " %" G_GINT64_MODIFIER "x", address);
      describe (actual, resolver, address);
    }
  }

  g_autofree char *expected = output_of_line ("sh -c 'addr2line -f -i -s -e whole %s | sed \"s/ "
                                              "(disc.*//; s/:?$/:0/; s/<artificial>/stacks.c/\"'",
                                              addresses->str);

  assert_contains (actual->str, "inner_inlined");
  g_assert_cmpstr (actual->str, ==, expected);
  g_assert_null (iso_binary_missing_debug_file (binary));
}

static IsoLocation
locate_symbol (const char *program, const char *symbols, const char *symbol, IsoArena *strings)
{
  g_autoptr (IsoBinary) binary = iso_binary_open (program, NULL, NULL, NULL);
  g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, strings);
  g_auto (IsoLocations) locations = { 0 };

  iso_resolver_locate (resolver, address_of (symbols, symbol), &locations);
  return locations.data[0];
}

static void
test_another_builds_debug_file_is_refused (void)
{
  g_auto (IsoArena) strings = { 0 };

  compile_workload ("gcc -g -shared -fPIC -DWORK=other_work", "plugin.c", "other");
  compile_workload ("gcc -g -shared -fPIC", "plugin.c", "whole");
  must_run ("sh", "-c",
            "cp whole program && " SPLIT_OFF
            "objcopy --add-gnu-debuglink=debug program && cp other debug");
  g_assert_true (g_str_has_prefix (
      locate_symbol ("program", "whole", "plugin_work", &strings).function->name, "program+0x"));
}

/* The linker leaves the lines of what it discards at address 0, from where they reach over the
 * code that it keeps. */
static void
test_discarded_code_gives_no_lines (void)
{
  g_auto (IsoArena) strings = { 0 };
  g_autoptr (GString) source = g_string_new ("int main (void) { return 0; }\n"
                                             "void unused (volatile int *p) {\n");

  for (int i = 0; i < 3000; i++)
    g_string_append (source, "  ++*p;\n");
  write_file ("main.c", g_string_append (source, "}\n")->str);
  must_run ("gcc", "-g", "-pie", "-fPIE", "-ffunction-sections", "-Wl,--gc-sections", "main.c",
            "-o", "program");

  g_autoptr (IsoBinary) binary = iso_binary_open ("program", NULL, NULL, NULL);
  g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, &strings);
  const IsoSymbol *function = iso_binary_function_at (binary, address_of ("program", "main"));

  g_assert_cmpuint (function->end, >, function->start);
  for (guint64 address = function->start; address < function->end; address++) {
    g_auto (IsoLocations) locations = { 0 };

    iso_resolver_locate (resolver, address, &locations);
    g_assert_cmpuint (locations.data[0].place.line, ==, 1);
  }
}

static void
test_mini_debug_info (void)
{
  g_auto (IsoArena) strings = { 0 };

  compile_workload ("gcc -shared -fPIC", "plugin.c", "whole");
  must_run ("sh", "-c",
            "objcopy --only-keep-debug whole mini && xz -f mini && strip whole -o program && "
            "objcopy --add-section .gnu_debugdata=mini.xz program");
  g_assert_cmpstr (locate_symbol ("program", "whole", "plugin_work", &strings).function->name, ==,
                   "plugin_work");
}

static void
test_binary_that_shrinks_only_loses_its_names (void)
{
  g_auto (IsoArena) strings = { 0 };
  g_auto (IsoLocations) locations = { 0 };

  compile_workload ("gcc -g", "stacks.c", "program");

  guint64 address = address_of ("program", "main");
  g_autoptr (IsoBinary) binary = iso_binary_open ("program", NULL, NULL, NULL);

  must_run ("truncate", "-s", "0", "program");

  g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, &strings);

  iso_resolver_locate (resolver, address, &locations);
  g_assert_cmpuint (locations.len, ==, 0);
}

static void
test_a_fault_in_another_mapping_is_not_hidden (void)
{
  if (g_test_subprocess ()) {
    g_autoptr (IsoBinary) binary = iso_binary_open ("/bin/sh", NULL, NULL, NULL);

    write_file ("mapped", "text");

    g_autoptr (GMappedFile) mapped = g_mapped_file_new ("mapped", FALSE, NULL);

    g_assert_nonnull (binary);
    g_assert_no_errno (truncate ("mapped", 0));
    g_print ("before\n");
    g_print ("after %d\n", *(volatile char *) g_mapped_file_get_contents (mapped));
    return;
  }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stdout ("*before\n");
}

static void
test_source_path_is_whole_and_has_its_checksum (void)
{
  g_auto (IsoArena) strings = { 0 };
  const char *text = "int\nmain (void)\n{\n  return 0;\n}\n";
  g_autofree char *md5 = g_compute_checksum_for_string (G_CHECKSUM_MD5, text, -1);
  g_autofree char *path = g_canonicalize_filename ("src/main.c", NULL);

  write_file ("src/main.c", text);
  write_file ("build/marker", "");
  must_run ("env", "-C", "build", "clang", "-gdwarf-5", "../src/main.c");

  IsoSourcePlace declared =
      locate_symbol ("build/a.out", "build/a.out", "main", &strings).function->declared;

  g_assert_cmpstr (declared.path, ==, path);
  g_assert_cmpstr (declared.md5, ==, md5);
  g_assert_cmpuint (declared.line, ==, 2);
}

static void
test_function_is_one_whether_inlined_or_not (void)
{
  g_auto (IsoArena) strings = { 0 };

  write_file ("both.cpp", "namespace { volatile int sink; inline __attribute__ ((always_inline)) "
                          "void step (int n) { sink = n; } }\n"
                          "void (*pointer) (int) = step;\n"
                          "int main () { step (1); }\n");
  for (const char *const *compiler = (const char *[]){ "g++", "clang++", NULL }; *compiler != NULL;
       compiler++) {
    must_run (*compiler, "-g", "-O1", "both.cpp", "-o", "both");

    g_autoptr (IsoBinary) binary = iso_binary_open ("both", NULL, NULL, NULL);
    g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, &strings);
    g_auto (IsoLocations) found = { 0 };

    for (guint64 address = address_of ("both", "main"); found.len < 2; address++) {
      found.len = 0;
      iso_resolver_locate (resolver, address, &found);
      g_assert_cmpuint (found.len, >, 0);
    }
    iso_resolver_locate (resolver, address_of ("both", ".*4stepEi"), &found);
    g_assert_cmpstr (found.data[1].function->name, ==, "(anonymous namespace)::step(int)");
    g_assert_cmpstr (found.data[2].function->name, ==, found.data[1].function->name);
    g_assert_cmpstr (found.data[2].function->declared.path, ==,
                     found.data[1].function->declared.path);
  }
}

static void
test_stubs_are_named_as_objdump_names_them (void)
{
  static const char *const toolchains[][2] = { { "gcc", "objdump" },
                                               { "gcc -fcf-protection -Wl,-z,ibtplt", "objdump" },
                                               { "clang -fuse-ld=lld", "objdump" },
                                               { "aarch64-linux-gnu-gcc",
                                                 "aarch64-linux-gnu-objdump" } };

  for (gsize i = 0; i < G_N_ELEMENTS (toolchains); i++) {
    compile_workload (toolchains[i][0], "stacks.c", "program");

    g_autoptr (IsoBinary) binary = iso_binary_open ("program", NULL, NULL, NULL);
    g_autofree char *listing =
        output_of_line ("sh -c '%s -d program | grep \"<[a-z_]*@plt>:\"'", toolchains[i][1]);

    for (char *rest = g_strchomp (listing), *line; (line = strsep (&rest, "\n")) != NULL;) {
      const IsoSymbol *stub =
          iso_binary_function_at (binary, g_ascii_strtoull (line, NULL, 16) + 4);
      g_autofree char *label = g_strdup_printf ("<%s>:", stub->name);

      assert_contains (line, label);
    }
  }
}

/* As the C library's free () is also cfree (). */
static void
test_alias_for_old_programs_is_not_the_name (void)
{
  g_auto (IsoArena) strings = { 0 };

  write_file ("alias.c", "void release (void) {}\n"
                         "extern void old (void) __attribute__ ((alias (\"release\")));\n"
                         "__asm__ (\".symver old, crelease@V1\");\n");
  write_file ("versions", "V1 { global: release; crelease; local: *; };\n");
  must_run (
      "sh", "-c",
      "gcc -shared -fPIC -Wl,--version-script=versions alias.c -o whole && strip whole -o program");
  g_assert_cmpstr (locate_symbol ("program", "whole", "release", &strings).function->name, ==,
                   "release");
}

/* The stack of code at these addresses, outermost first and ending with 0. */
static void
assert_stack (const guint64 *addresses, const char *expected)
{
  g_auto (IsoArena) strings = { 0 };
  g_autoptr (IsoBinary) binary = iso_binary_open ("parts", NULL, NULL, NULL);
  g_autoptr (IsoResolver) resolver = iso_resolver_new (binary, &strings);
  g_autoptr (IsoBuilder) builder = iso_builder_new ();
  IsoStackId stack = 0;

  for (; *addresses != 0; addresses++) {
    g_auto (IsoLocations) found = { 0 };

    iso_resolver_locate (resolver, *addresses, &found);
    for (gsize i = 0; i < found.len; i++)
      stack = iso_native_stack (builder, stack,
                                iso_location_add_frame (&found.data[i], builder, 0, *addresses));
  }

  g_autofree char *text = stack_text (builder->profile, stack);

  g_assert_cmpstr (text, ==, expected);
}

static guint64
first_call_in (const char *symbol)
{
  g_autofree char *line =
      output_of_line ("sh -c 'objdump --disassemble=%s parts | grep -w -e call -e bl'", symbol);

  return g_ascii_strtoull (line, NULL, 16);
}

static void
test_split_function_does_not_call_itself (void)
{
  compile_workload ("gcc -g -U_FORTIFY_SOURCE", "parts.c", "parts");

  guint64 call = first_call_in ("caller"), part = first_call_in ("split.part.0"),
          rest = address_of ("parts", "split"), rejoined = first_call_in ("rejoined");
  g_autofree char *described =
      output_of_line ("addr2line -f -i -e parts %" G_GINT64_MODIFIER "x", rejoined);

  g_assert_true (g_pattern_match_simple ("rejoined\n*\nrejoined\n*", described));
  assert_stack ((guint64[]){ rejoined, 0 }, "rejoined");
  assert_stack ((guint64[]){ call, part, 0 }, "caller;split");
  assert_stack ((guint64[]){ rest, part, 0 }, "split");

  /* Had they been recursive. */
  assert_stack ((guint64[]){ rest, part, rest, part, 0 }, "split;split");
  assert_stack ((guint64[]){ part, part, 0 }, "split;split");
  assert_stack ((guint64[]){ rejoined, rejoined, 0 }, "rejoined;rejoined");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++) {
    g_autofree char *path = g_strconcat ("/native/layout/", layouts[i].name, NULL);

    g_test_add_data_func (path, &layouts[i], test_layout);
  }
  g_test_add_func ("/native/another-builds-debug-file-is-refused",
                   test_another_builds_debug_file_is_refused);
  g_test_add_func ("/native/discarded-code-gives-no-lines", test_discarded_code_gives_no_lines);
  g_test_add_func ("/native/mini-debug-info", test_mini_debug_info);
  g_test_add_func ("/native/binary-that-shrinks-only-loses-its-names",
                   test_binary_that_shrinks_only_loses_its_names);
  g_test_add_func ("/native/a-fault-in-another-mapping-is-not-hidden",
                   test_a_fault_in_another_mapping_is_not_hidden);
  g_test_add_func ("/native/source-path-is-whole-and-has-its-checksum",
                   test_source_path_is_whole_and_has_its_checksum);
  g_test_add_func ("/native/function-is-one-whether-inlined-or-not",
                   test_function_is_one_whether_inlined_or_not);
  g_test_add_func ("/native/stubs-are-named-as-objdump-names-them",
                   test_stubs_are_named_as_objdump_names_them);
  g_test_add_func ("/native/alias-for-old-programs-is-not-the-name",
                   test_alias_for_old_programs_is_not_the_name);
  g_test_add_func ("/native/split-function-does-not-call-itself",
                   test_split_function_does_not_call_itself);
  return g_test_run ();
}
