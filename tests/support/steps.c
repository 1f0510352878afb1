#include "support/steps.h"

/* Each argument is a step. Work is measured in CPU time, so that a busy machine changes nothing. */
static const char program[] =
    "#include <pthread.h>\n#include <signal.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
    "#include <string.h>\n#include <sys/wait.h>\n#include <time.h>\n#include <unistd.h>\n"
    "static long now (void) { struct timespec t; clock_gettime (CLOCK_THREAD_CPUTIME_ID, &t);\n"
    "  return t.tv_sec * 1000 + t.tv_nsec / 1000000; }\n"
    "void work (int n) { for (volatile int i = 0; i < n; i++); }\n"
    "void spin (long ms) { for (long end = now () + ms; now () < end;) work (100000); }\n"
    "void first (void) { spin (100); }\n"
    "void second (void) { spin (100); }\n"
    "void *in_thread (void *p) { spin (100); return p; }\n"
    "void in_child (void) { spin (100); }\n"
    "int main (int argc, char **argv) { pthread_t thread; while (*++argv) {\n"
    "  if (!strcmp (*argv, \"first\")) first ();\n"
    "  else if (!strcmp (*argv, \"second\")) second ();\n"
    "  else if (!strcmp (*argv, \"count\")) work (100000);\n"
    "  else if (!strcmp (*argv, \"sleep\")) sleep (1);\n"
    "  else if (!strcmp (*argv, \"thread\")) { pthread_create (&thread, 0, in_thread, 0);\n"
    "    pthread_join (thread, 0); }\n"
    "  else if (!strcmp (*argv, \"child\")) { if (!fork ()) { in_child (); _exit (0); } wait (0); "
    "}\n"
    "  else if (!strcmp (*argv, \"fork\")) { if (!fork ()) exit (0); wait (0); }\n"
    "  else if (!strcmp (*argv, \"stubborn\")) signal (SIGTERM, SIG_IGN);\n"
    "  else if (!strcmp (*argv, \"ready\")) fclose (fopen (\"ready\", \"w\"));\n"
    "  else if (!strcmp (*argv, \"await\")) while (access (\"go\", F_OK)) usleep (1000);\n"
    "  else if (!strcmp (*argv, \"once\")) { if (!access (\"ran\", F_OK)) continue;\n"
    "    return fclose (fopen (\"ran\", \"w\")); }\n"
    "  else if (!strcmp (*argv, \"forever\")) spin (600000);\n"
    "  else if (!strcmp (*argv, \"fail\")) return 3;\n"
    "  else printf (\"<%s>\", *argv); } return 0; }\n";

void
build_steps (void)
{
  write_file ("steps.c", program);
  must_run ("cc", "-g", "-pthread", "steps.c", "-o", "steps");
}

IsoProfile *
recorded (Outcome outcome)
{
  g_assert_cmpstr (outcome.status == 0 ? "" : outcome.err, ==, "");
  outcome_clear (&outcome);
  return profile_from_file ("out.isotherm");
}

bool
has_function (const IsoProfile *profile, const char *name)
{
  for (IsoFunctionId id = 1; id < profile->functions.len; id++) {
    if (g_str_equal (iso_function_name (profile, id), name))
      return true;
  }
  return false;
}

void
assert_no_scratch (void)
{
  g_autofree char *listing = output_of ("ls", "-A");

  g_assert_null (strstr (listing, ".isotherm-"));
}

void
assert_refused (Outcome outcome, int status, const char *message)
{
  assert_contains (outcome.err, message);
  g_assert_cmpint (outcome.status, ==, status);
  assert_no_scratch ();
  outcome_clear (&outcome);
}
