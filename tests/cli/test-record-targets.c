/* isotherm-cli record, on what is running already, and on what it can reach only while it runs. */

#include "query/names/process-label.h"
#include "record/process-list.h"
#include "support/perf-recordings.h"
#include "support/steps.h"

#include <gio/gio.h>
#include <glib/gstdio.h>

static void
await_file (const char *path)
{
  while (!g_file_test (path, G_FILE_TEST_EXISTS))
    g_usleep (2000);
}

/* Returns once the script has made the file "ready". */
static GSubprocess *
start_script (const char *script)
{
  g_unlink ("ready");
  g_unlink ("go");

  GSubprocess *process = g_subprocess_new (G_SUBPROCESS_FLAGS_NONE, NULL, "sh", "-c", script, NULL);

  await_file ("ready");
  return process;
}

/* Has the targets go on once perf is attached, and records until they end. */
static IsoProfile *
attach (const char *options)
{
  g_autofree char *script = g_strdup_printf (
      "\"$0\" record -e cpu-clock -o out.isotherm %s 2>&1 | while read -r line; do "
      "echo \"$line\" >&2; case $line in Recording.) : > go;; esac; done; : > go",
      options);

  g_unlink ("out.isotherm");
  return recorded (run ("sh", "-c", script, CLI));
}

static IsoProfile *
attach_to (GSubprocess *process)
{
  g_autofree char *options = g_strconcat ("-p ", g_subprocess_get_identifier (process), NULL);

  return attach (options);
}

static void
test_children_are_recorded_whenever_they_started (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (GSubprocess) shell = start_script ("./steps ready await first; ./steps second; true");
  g_autoptr (IsoProfile) profile = attach_to (shell);

  g_assert_true (has_function (profile, "first"));
  g_assert_true (has_function (profile, "second"));
  g_assert_cmpstr (iso_profile_string (profile, profile->command), ==,
                   "sh -c './steps ready await first; ./steps second; true'");
}

static void
test_brief_children_dont_prevent_attaching (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (GSubprocess) shell =
      start_script (": >ready; until [ -e go ]; do sleep 0.005; done; ./steps second; true");
  g_autoptr (IsoProfile) profile = attach_to (shell);

  g_assert_true (has_function (profile, "second"));
}

static void
test_several_processes_are_all_recorded (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (GSubprocess) a = start_script ("exec ./steps ready await first child");
  g_autoptr (GSubprocess) b = start_script ("exec ./steps ready await second");
  g_autofree char *options =
      g_strdup_printf ("--no-children -p %s -p %s", g_subprocess_get_identifier (a),
                       g_subprocess_get_identifier (b));
  g_autoptr (IsoProfile) profile = attach (options);

  g_assert_true (has_function (profile, "first"));
  g_assert_true (has_function (profile, "second"));
  g_assert_false (has_function (profile, "in_child"));
  g_assert_cmpstr (iso_profile_string (profile, profile->command), ==, "steps");
  assert_refused (record ("-p", "12,x"), 2, "--pid takes ids");
  assert_refused (record ("--all", "./steps"), 2, "name either");
}

/* The program ends only after its samples have been read, which the checkpoint shows. */
#define UNTIL_READ "until ls .isotherm-*/.recovery.saved >/dev/null 2>&1; do sleep 0.05; done"

static IsoProfile *
attach_until_read (GSubprocess *process, const char *pid)
{
  g_autofree char *script = g_strdup_printf (
      "\"$0\" record -e cpu-clock -o out.isotherm -p %s & " UNTIL_READ "; kill $!; wait $!", pid);
  IsoProfile *profile = recorded (run ("sh", "-c", script, CLI));

  g_subprocess_force_exit (process);
  return profile;
}

static void
test_a_replaced_program_keeps_its_names (void)
{
  if (!can_record_with_perf ())
    return;
  must_run ("cp", "steps", "replaced");

  g_autoptr (GSubprocess) busy = start_script ("exec ./replaced ready forever");

  must_run ("cp", "--remove-destination", "/bin/true", "replaced");

  g_autoptr (IsoProfile) profile = attach_until_read (busy, g_subprocess_get_identifier (busy));

  g_assert_cmpuint (count_stacks (profile, "_start;*main;spin;work"), >, 0);
}

/* It runs a loop from anonymous memory, and describes that in its perf map before or after. */
static const char generator[] =
    "#include <stdio.h>\n#include <string.h>\n#include <sys/mman.h>\n#include <time.h>\n"
    "#include <unistd.h>\n"
    "__attribute__ ((aligned (256))) void loop (void) { for (volatile int i = 0; i < 999999; i++); "
    "}\n"
    "int main (int argc, char **argv) { char path[40];\n"
    "  char *code = mmap (0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
    "  memcpy (code, loop, 256); __builtin___clear_cache (code, code + 256);\n"
    "  sprintf (path, \"/tmp/perf-%d.map\", getpid ());\n"
    "  FILE *map = fopen (path, \"w\"); fprintf (map, \"%lx 100 gener\", (long) code); fflush "
    "(map);\n"
    "  fprintf (map, \"ated\\n\"); puts (path);\n"
    "  if (argc > 1) fflush (map), fclose (fopen (\"ready\", \"w\"));\n"
    "  while (argc > 1 || clock () < 400000) ((void (*) (void)) code) (); }\n";

static void
build_generator (void)
{
  write_file ("generator.c", generator);
  must_run ("cc", "-g", "-fno-stack-protector", "generator.c", "-o", "generator");
}

static void
test_generated_code_may_be_named_at_the_end (void)
{
  if (!can_record_with_perf ())
    return;
  build_generator ();

  Outcome outcome = record ("-e", "cpu-clock", "./generator");

  g_unlink (g_strchomp (outcome.out));

  g_autoptr (IsoProfile) profile = recorded (outcome);

  g_assert_cmpuint (count_stacks (profile, "*main;generated"), >, 100);
  g_assert_cmpuint (count_stacks (profile, "*[JIT]*"), ==, 0);
  g_assert_false (has_function (profile, "gener"));
}

static void
test_a_container_has_files_and_ids_of_its_own (void)
{
  g_auto (Outcome) possible = run ("unshare", "--mount", "--pid", "--fork", "true");

  if (possible.status != 0 || !can_record_with_perf ()) {
    g_test_skip ("this user may make no namespaces");
    return;
  }
  build_generator ();

  /* The working folder stays reachable, though it may be under /tmp. */
  g_autoptr (GSubprocess) container = start_script (
      "exec unshare --mount --pid --fork --kill-child sh -c 'mount -t tmpfs none /tmp && cp "
      "generator /tmp/only-inside && exec /tmp/only-inside forever' > /dev/null");
  g_autoptr (IsoProfile) profile =
      attach_until_read (container, g_subprocess_get_identifier (container));

  g_assert_cmpuint (count_stacks (profile, "_start;*main;generated"), >, 0);
}

static void
test_a_container_has_jitdumps_of_its_own (void)
{
  g_auto (Outcome) possible = run ("unshare", "--mount", "--pid", "--fork", "true");

  if (possible.status != 0 || !can_record_with_perf ()) {
    g_test_skip ("this user may make no namespaces");
    return;
  }

  /* node writes the dump in blocks, so other functions have to follow the one that is wanted. */
  write_file ("inside.js",
              "function generated () { let s = 0; for (let i = 0; i < 1e6; i++) s ^= i; }\n"
              "generated (); for (let i = 0; i < 2000; i++) Function ('return ' + i) ();\n"
              "require ('fs').writeFileSync ('/proc/self/fd/3/ready', '');\n"
              "for (;;) generated ();\n");

  g_autoptr (GSubprocess) container = start_script (
      "exec unshare --mount --pid --fork --kill-child sh -c 'mount -t tmpfs none /tmp && cp "
      "inside.js /tmp && cd /tmp && exec node --perf-prof --always-sparkplug --no-opt inside.js' "
      "3< . > "
      "/dev/null");
  g_autoptr (IsoProfile) profile =
      attach_until_read (container, g_subprocess_get_identifier (container));

  g_assert_cmpuint (count_stacks (profile, "*generated*"), >, 0);
}

/* Each is over before perf tells of it. */
static void
test_brief_processes_keep_their_arguments (void)
{
  if (!can_record_with_perf ())
    return;

  g_autoptr (IsoProfile) profile = recorded (
      record ("sh", "-c", "for n in 1 2 3; do ./steps \"part $n\"; done; ulimit -f 0; ./steps"));
  g_autoptr (GString) all = g_string_new (NULL);

  for (gsize i = 0; i < profile->processes.len; i++)
    g_string_append_printf (all, "%s\n",
                            iso_profile_string (profile, profile->processes.data[i].arguments));
  assert_contains (all->str, "./steps 'part 1'\n");
  assert_contains (all->str, "./steps 'part 2'\n");
  assert_contains (all->str, "./steps 'part 3'\n");
  g_assert_null (problem_with (profile, "the program ended with"));
}

static const IsoProcess *
process_that_ran (const IsoProfile *profile, const char *function)
{
  for (gsize i = 0; i < profile->tracks.len; i++) {
    const IsoTrack *track = profile->tracks.data[i];

    for (gsize j = 0; j < track->stack.len; j++) {
      g_autofree char *stack = stack_text (profile, track->stack.data[j]);

      if (strstr (stack, function) != NULL)
        return &profile->processes.data[profile->threads.data[track->thread].process - 1];
    }
  }
  g_assert_not_reached ();
}

static void
test_processes_keep_their_parents_and_arguments (void)
{
  if (!can_record_with_perf ())
    return;
  g_unlink ("go");

  const char *script =
      "./steps first await src/a.c & ./steps child await & " UNTIL_READ "; : > go; wait";
  g_autoptr (IsoProfile) profile = recorded (record ("sh", "-c", script));
  const IsoProcess *first = process_that_ran (profile, ";first;");
  const IsoProcess *child = process_that_ran (profile, ";in_child;");
  const IsoProcess *forker = &profile->processes.data[child->parent - 1];
  const IsoProcess *shell = &profile->processes.data[first->parent - 1];

  g_assert_cmpstr (iso_profile_string (profile, first->arguments), ==,
                   "./steps first await src/a.c");
  g_assert_cmpstr (iso_profile_string (profile, child->arguments), ==, "./steps child await");
  g_assert_cmpint (forker->pid, !=, child->pid);
  g_assert_cmpuint (forker->parent, ==, first->parent);
  g_assert_cmpstr (iso_profile_string (profile, shell->name), ==, "sh");
  g_assert_cmpuint (shell->parent, ==, 0);
}

static void
test_a_process_is_called_by_what_it_works_on (void)
{
  static const char *const cases[][3] = {
    { "cc1", "/usr/lib/cc1 -quiet -imultiarch x86_64 src/a.c -dumpbase-ext .c -o /tmp/x.s",
      "cc1 a.c" },
    { "as", "as --64 -o out/a.o /tmp/x.s", "as a.o" },
    { "git", "git status", "git status" },
    { "make", "make -j8", "make" },
    { "sh", "sh -c 'cc a.c'", "sh" },
    { "run.sh", "/bin/sh ./run.sh", "run.sh" },
    { "postgres", "postgres: checkpointer", "postgres: checkpointer" },
    { "cat", "", "cat" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *label = iso_process_label (cases[i][0], cases[i][1]);

    g_assert_cmpstr (label, ==, cases[i][2]);
  }
}

static void
test_processes_are_listed_as_trees (void)
{
  g_autoptr (GSubprocess) shell = start_script ("./steps 'a b' ready await > /dev/null; true");
  g_autoptr (IsoProcessList) list = iso_process_list_new (NULL);
  gint64 pid = g_ascii_strtoll (g_subprocess_get_identifier (shell), NULL, 10);
  gsize at = 0;

  write_file ("go", "");
  while (at < list->all.len && list->all.data[at].status.pid != pid)
    at++;
  g_assert_cmpuint (at + 1, <, list->all.len);
  g_assert_cmpstr (list->all.data[at + 1].arguments, ==, "./steps 'a b' ready await");
  g_assert_cmpuint (list->all.data[at + 1].depth, ==, list->all.data[at].depth + 1);
  g_subprocess_wait (shell, NULL, NULL);
}

int
main (int argc, char **argv)
{
  test_init (&argc, &argv);
  build_steps ();
  g_test_add_func ("/record/children-are-recorded-whenever-they-started",
                   test_children_are_recorded_whenever_they_started);
  g_test_add_func ("/record/brief-children-dont-prevent-attaching",
                   test_brief_children_dont_prevent_attaching);
  g_test_add_func ("/record/several-processes-are-all-recorded",
                   test_several_processes_are_all_recorded);
  g_test_add_func ("/record/a-replaced-program-keeps-its-names",
                   test_a_replaced_program_keeps_its_names);
  g_test_add_func ("/record/generated-code-may-be-named-at-the-end",
                   test_generated_code_may_be_named_at_the_end);
  g_test_add_func ("/record/a-container-has-files-and-ids-of-its-own",
                   test_a_container_has_files_and_ids_of_its_own);
  g_test_add_func ("/record/processes-keep-their-parents-and-arguments",
                   test_processes_keep_their_parents_and_arguments);
  g_test_add_func ("/record/a-process-is-called-by-what-it-works-on",
                   test_a_process_is_called_by_what_it_works_on);
  g_test_add_func ("/record/processes-are-listed-as-trees", test_processes_are_listed_as_trees);
  g_test_add_func ("/record/a-container-has-jitdumps-of-its-own",
                   test_a_container_has_jitdumps_of_its_own);
  g_test_add_func ("/record/brief-processes-keep-their-arguments",
                   test_brief_processes_keep_their_arguments);
  return g_test_run ();
}
