/* isotherm-cli annotate --asm. */

#include "support/annotations.h"
#include "support/hot-program.h"

#include <elf.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

static void
build (const char *flags)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program ("gcc", flags);
}

static gint64
sum_of (json_object *annotation, const char *figure)
{
  gint64 sum = 0;

  FOR_EACH_AT (instruction, annotation, "/instructions")
  {
    sum += number_at (instruction, figure);
  }
  return sum;
}

/* Fails the test unless there is one. */
static json_object *
instruction_with (json_object *annotation, const char *member, const char *part)
{
  FOR_EACH_AT (instruction, annotation, "/instructions")
  {
    if (text_at (instruction, member) != NULL &&
        strstr (text_at (instruction, member), part) != NULL)
      return instruction;
  }
  g_error ("no instruction has %s", part);
}

static void
test_callgrind (void)
{
  build ("-O2 -g");
  record_hot_program ();

  g_autoptr (json_object) annotation = annotate ("hot.callgrind", "--asm");
  g_autoptr (json_object) intel = annotate ("hot.callgrind", "--asm", "--syntax", "intel");
  g_autofree char *text = output_of (CLI, "annotate", "hot.callgrind", "--asm");
  json_object *call = instruction_with (annotation, "/text", "<sin@plt>");
  json_object *loop = instruction_with (annotation, "/jumps", "3999");

  g_assert_cmpint (sum_of (annotation, "/self"), ==, number_at (annotation, "/self"));
  g_assert_cmpint (sum_of (annotation, "/total"), ==, number_at (annotation, "/total"));
  g_assert_cmpint (number_at (call, "/line"), ==, HOT_LINE);
  g_assert_cmpint (number_at (call, "/callees/0/calls"), >=, 3999);
  g_assert_cmpstr (text_at (loop, "/jumps_to"), ==, text_at (loop, "/jumps/0/address"));
  assert_contains (text, "╭");
  g_assert_cmpuint (length_at (intel, "/instructions"), ==,
                    length_at (annotation, "/instructions"));
#ifdef __x86_64__
  instruction_with (annotation, "/text", "%xmm0");
  instruction_with (intel, "/text", "QWORD PTR");
#endif

  /* The header's instructions keep their own line, and count in the total of the one that calls. */
  g_assert_cmpint (
      number_at (annotated_line (annotation, "hot.c", HEADER_LINE), "/callees/0/total"), ==,
      number_at (annotated_line (annotation, "damp.h", 4), "/self"));
}

static void
record_with_perf (void)
{
  must_run ("perf", "record", "--user-callchains", "-o", "perf.data", "--no-buildid-cache", "-e",
            "cpu-clock:u", "-F", "5000", "--call-graph", "dwarf,2048", "./hot", "8000000");
}

static void
test_every_sampled_address_has_its_cost (void)
{
  if (!can_record_with_perf ())
    return;
  build ("-O0 -g");
  record_with_perf ();

  g_autoptr (json_object) outer = annotate ("perf.data", "--asm", "--function", "wave");
  g_autoptr (json_object) flat =
      annotate ("perf.data", "--asm", "--function", "wave", "--no-inline");
  g_autoptr (json_object) inlined = annotate ("perf.data", "--asm", "--function", "scale");
  json_object *call = instruction_with (outer, "/text", "<sin@plt>");

  g_assert_cmpint (sum_of (outer, "/total"), ==, number_at (outer, "/total"));
  g_assert_cmpint (sum_of (outer, "/self"), ==, number_at (flat, "/self"));
  g_assert_cmpint (number_at (call, "/total"), >, number_at (call, "/self"));
  g_assert_cmpint (sum_of (inlined, "/self"), ==, number_at (inlined, "/self"));
  g_assert_cmpuint (length_at (inlined, "/instructions"), <, length_at (outer, "/instructions"));
}

static void
test_stripped_program (void)
{
  if (!can_record_with_perf ())
    return;
  build ("-O2 -s");
  record_with_perf ();

  g_autoptr (json_object) annotation = annotate ("perf.data", "--asm");

  instruction_with (annotation, "/text", "<sin@plt>");
  g_assert_cmpint (sum_of (annotation, "/total"), ==, number_at (annotation, "/total"));
}

/* Builds a program with a name like an option, and a profile with cost at the start of `wave`. */
static void
make_up_profile (guint16 machine)
{
  build ("-O2");

  g_autofree char *symbols = output_of ("nm", "--portability", "hot");
  g_autofree char *profile = g_strdup_printf (
      "events: Ir\npositions: instr\nob=--help\nfn=wave\n0x%" G_GINT64_MODIFIER "x 7\n",
      g_ascii_strtoull (strstr (symbols, "wave T ") + 7, NULL, 16));
  int fd = g_open ("hot", O_WRONLY, 0);

  if (machine != EM_NONE)
    g_assert_cmpint (pwrite (fd, &machine, 2, offsetof (Elf64_Ehdr, e_machine)), ==, 2);
  g_assert_no_errno (close (fd));
  g_assert_no_errno (g_rename ("hot", "--help"));
  write_file ("profile", profile);
}

static void
install_tool (const char *path, const char *script)
{
  write_file (path, script);
  g_assert_no_errno (g_chmod (path, 0700));
}

static Outcome
run_with_tools (void)
{
  return run ("env", "PATH=tools", CLI, "annotate", "profile", "--asm");
}

static void
test_name_is_no_option (void)
{
  make_up_profile (EM_NONE);

  g_autoptr (json_object) annotation = annotate ("profile", "--asm");

  g_assert_cmpint (number_at (annotation, "/instructions/0/self"), ==, 7);
}

static void
test_objdump_is_missing_or_dies (void)
{
  make_up_profile (EM_NONE);

  g_auto (Outcome) missing = run_with_tools ();

  install_tool ("tools/objdump", "#!/bin/sh\necho out of luck >&2\nkill -KILL $$\n");

  g_auto (Outcome) dead = run_with_tools ();

  g_assert_cmpint (missing.status, ==, 0);
  assert_contains (missing.err, "binutils");
  g_assert_cmpint (dead.status, ==, 0);
  assert_contains (dead.err, "out of luck");
}

static void
test_half_a_listing_is_none (void)
{
  static const char *const ends[][2] = {
    { "kill -SEGV $$", "objdump failed" },
    { "exec /usr/bin/yes", "wrote more than" },
  };

  make_up_profile (EM_NONE);
  for (gsize i = 0; i < G_N_ELEMENTS (ends); i++) {
    g_autofree char *script =
        g_strconcat ("#!/bin/sh\nprintf '10:\\tnop\\n'\n", ends[i][0], "\n", NULL);

    install_tool ("tools/objdump", script);

    g_auto (Outcome) outcome = run_with_tools ();

    g_assert_cmpint (outcome.status, ==, 0);
    assert_contains (outcome.err, ends[i][1]);
    assert_contains (outcome.out, "wave");
    g_assert_null (strstr (outcome.out, "nop"));
  }
}

static void
test_only_a_regular_file_is_a_binary (void)
{
  static const char *const names[] = { "pipe", "/dev/zero", "huge", "." };

  enter_new_folder ();
  g_assert_no_errno (mkfifo ("pipe", 0600));
  write_file ("huge", "");
  g_assert_no_errno (truncate ("huge", (off_t) 1 << 36));
  write_file ("a.c", "text\n");
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++) {
    g_autofree char *profile = g_strdup_printf (
        "events: Ir\npositions: instr line\nob=%s\nfl=a.c\nfn=f\n0x10 1 7\n", names[i]);

    write_file ("profile", profile);

    g_autoptr (json_object) annotation = annotate ("profile", "--asm");

    g_assert_cmpstr (text_at (annotation, "/lines/0/text"), ==, "text");
    assert_contains (text_at (annotation, "/warnings/0"), "wasn’t found");
  }
}

static void
test_foreign_code_takes_the_cross_objdump (void)
{
  make_up_profile (EM_RISCV);
  install_tool ("tools/objdump", "#!/bin/sh\nexit 1\n");

  g_auto (Outcome) without = run_with_tools ();

  install_tool ("tools/riscv64-linux-gnu-objdump",
                "#!/bin/sh\nfor word; do case $word in --start-address=*)\n"
                "printf '%s:\\taddi\\tsp,sp,-16\\n' \"${word#*0x}\";; esac; done\n");

  g_auto (Outcome) with = run_with_tools ();

  assert_contains (without.err, "install riscv64-linux-gnu-objdump");
  assert_contains (with.out, "addi   sp,sp,-16");
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  g_test_add_func ("/assembly/callgrind", test_callgrind);
  g_test_add_func ("/assembly/perf", test_every_sampled_address_has_its_cost);
  g_test_add_func ("/assembly/stripped", test_stripped_program);
  g_test_add_func ("/assembly/no-option", test_name_is_no_option);
  g_test_add_func ("/assembly/no-objdump", test_objdump_is_missing_or_dies);
  g_test_add_func ("/assembly/special-files", test_only_a_regular_file_is_a_binary);
  g_test_add_func ("/assembly/half-a-listing", test_half_a_listing_is_none);
  g_test_add_func ("/assembly/cross", test_foreign_code_takes_the_cross_objdump);
  return g_test_run ();
}
