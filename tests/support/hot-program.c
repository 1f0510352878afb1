#include "support/hot-program.h"

#include <glib/gstdio.h>

static const char header[] = "static inline __attribute__ ((always_inline)) double\n"
                             "damp (double x)\n"
                             "{\n"
                             "  return x / (1.5 + x * x);\n"
                             "}\n";

static const char *const lines[] = {
  "#include <math.h>",
  "#include <stdlib.h>",
  "#include \"include/c++/damp.h\"",
  "static inline __attribute__ ((always_inline)) double scale (double x)",
  "{",
  "  return x / 1.0001 + 0.25;",
  "}",
  "",
  "__attribute__ ((noinline)) double wave (long n)",
  "{",
  "  double sum = 0;",
  "  for (long i = 1; i <= n; i++) {",
  "    sum = scale (sum);",
  ("    " HOT_TEXT),
  "    sum = damp (sum);",
  "  }",
  "  return sum;",
  "}",
  "",
  "__attribute__ ((noinline)) double fib (int n)",
  "{",
  "  return n < 2 ? n : scale (fib (n - 1)) * fib (n - 2);",
  "}",
  "",
  "int main (int argc, char **argv)",
  "{",
  "  long n = atol (argv[1]);",
  "  double sum = wave (n);",
  "  for (long i = 0; i < n; i += 2000)",
  "    sum += fib (11 + (sum == 42));",
  "  return sum == 42;",
  "}",
};

void
write_hot_program (const char *preamble)
{
  g_autoptr (GString) text = g_string_new (preamble);

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++)
    g_string_append_printf (text, "%s /* @%zu */\n", lines[i], i + 1);
  write_file ("include/c++/damp.h", header);
  write_file ("hot.c", text->str);
}

void
build_hot_program (const char *compiler, const char *flags)
{
  g_autofree char *command = g_strdup_printf ("%s %s hot.c -o hot -lm -Wl,-z,now", compiler, flags);
  g_auto (GStrv) argv = g_strsplit (command, " ", -1);

  g_free (output_of_argv ((const char *const *) argv));
}

void
record_hot_program (void)
{
  must_run ("valgrind", "--tool=callgrind", "--dump-instr=yes", "--collect-jumps=yes",
            "--callgrind-out-file=hot.callgrind", "./hot", "4000");
}

void
enter_new_folder (void)
{
  static char *root;

  if (root == NULL)
    root = g_get_current_dir ();

  g_autofree char *folder = g_build_filename (root, "XXXXXX", NULL);

  g_assert_nonnull (g_mkdtemp (folder));
  g_assert_no_errno (g_chdir (folder));
}

void
start_with_callgrind (void)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program ("gcc", "-O2 -g");
  record_hot_program ();
}

void
start_with_perf (const char *compiler)
{
  enter_new_folder ();
  write_hot_program ("");
  build_hot_program (compiler, "-O2 -g");
  must_run ("perf", "record", "--user-callchains", "-o", "perf.data", "--no-buildid-cache", "-e",
            "cpu-clock:u", "--call-graph", "dwarf,1024", "./hot", "4000000");
}
