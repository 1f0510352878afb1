/* Spends processor time under stacks that are known by construction. Each argument names a scene.
 */

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__ ((noinline))
#define INLINED static inline __attribute__ ((always_inline))
#define SCENE_NANOSECONDS 25000000

volatile unsigned long sink;

static long
used_time (void)
{
  struct timespec now;

  clock_gettime (CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000000L + now.tv_nsec;
}

INLINED void
stir (unsigned long value)
{
  sink = sink * 31 + value;
}

KEPT static void
count (void)
{
  for (unsigned long i = 0; i < 20000; i++)
    stir (i);
}

KEPT void
repeat (void (*step) (void))
{
  for (long end = used_time () + SCENE_NANOSECONDS; used_time () < end;)
    step ();
}

INLINED void
inner_inlined (void)
{
  repeat (count);
  sink++;
}

INLINED void
outer_inlined (void)
{
  inner_inlined ();
}

KEPT void
spin (void)
{
  outer_inlined ();
}

KEPT void
tail_caller (void)
{
  spin ();
}

KEPT static void
handler (int number)
{
  spin ();
  sink++;
}

KEPT void
signal_scene (void)
{
  signal (SIGUSR1, handler);
  raise (SIGUSR1);
  sink++;
}

KEPT static void
ask_time (void)
{
  struct timespec now;

  for (int i = 0; i < 2000; i++)
    clock_gettime (CLOCK_MONOTONIC, &now);
}

KEPT static void
call_library (void)
{
  for (int i = 0; i < 20000; i++)
    sink = sysconf (_SC_PAGESIZE);
}

KEPT void
descend (int depth) // NOLINT(misc-no-recursion)
{
  volatile char room[64];

  room[0] = 1;
  if (depth > 0)
    descend (depth - 1);
  else
    spin ();
  sink += room[0];
}

/* Its frame is found through an expression. */
KEPT void
realigned (int size)
{
  _Alignas(128) volatile char aligned[128];
  volatile char *more = __builtin_alloca (size);

  aligned[0] = more[0] = 1;
  spin ();
  sink += aligned[0];
}

KEPT static void *
in_thread (void *name)
{
  pthread_setname_np (pthread_self (), name);
  spin ();
  return NULL;
}

KEPT void
threads_scene (void)
{
  pthread_t threads[2];

  pthread_create (&threads[0], NULL, in_thread, "first worker");
  pthread_create (&threads[1], NULL, in_thread, "second worker");
  pthread_join (threads[0], NULL);
  pthread_join (threads[1], NULL);
}

KEPT void
fork_scene (const char *program)
{
  if (fork () == 0) {
    spin ();
    if (program != NULL)
      execl (program, program, "spin", NULL);
    _exit (0);
  }
  wait (NULL);
}

/* The second library is usually mapped where the first was. */
KEPT void
plugin_scene (const char *path)
{
  void *library = dlopen (path, RTLD_NOW);

  repeat ((void (*) (void)) dlsym (library, "plugin_step"));
  dlclose (library);
}

KEPT void
nap (void)
{
  usleep (50000);
  sink++;
}

static void
play (const char *scene)
{
  if (strcmp (scene, "spin") == 0)
    tail_caller ();
  else if (strcmp (scene, "signal") == 0)
    signal_scene ();
  else if (strcmp (scene, "vdso") == 0)
    repeat (ask_time);
  else if (strcmp (scene, "library") == 0)
    repeat (call_library);
  else if (strcmp (scene, "deep") == 0)
    descend (200);
  else if (strcmp (scene, "realigned") == 0)
    realigned ((int) strlen (scene));
  else if (strcmp (scene, "threads") == 0)
    threads_scene ();
  else if (strcmp (scene, "fork") == 0)
    fork_scene (NULL);
  else if (strcmp (scene, "nap") == 0)
    nap ();
  else if (strstr (scene, ".so") != NULL)
    plugin_scene (scene);
  else
    fork_scene (scene);
}

int
main (int argc, char **argv)
{
  for (int i = 1; i < argc; i++)
    play (argv[i]);
  return 0;
}
