// A program whose calls can be counted by hand. Its argument is the length of one unit of work.
#include <pthread.h>
#include <stdlib.h>

static volatile unsigned long sink;

static inline __attribute__ ((always_inline)) void
spin (long steps)
{
  for (long i = 0; i < steps; i++)
    sink = sink * 31 + i;
}

namespace shapes
{
template <int Units>
__attribute__ ((noinline)) void
fill (long unit)
{
  spin (Units * unit);
}
} // namespace shapes

extern "C" {
void pong (int depth, long unit);

__attribute__ ((noinline)) void
ping (int depth, long unit)
{
  shapes::fill<1> (unit);
  if (depth > 0)
    pong (depth - 1, unit);
}

__attribute__ ((noinline)) void
pong (int depth, long unit)
{
  shapes::fill<2> (unit);
  ping (depth, unit);
}

void *
helper (void *unit)
{
  shapes::fill<4> (*static_cast<long *> (unit));
  return nullptr;
}
}

// Calls ping 3 times, pong twice, and with a second argument starts a thread.
int
main (int argc, char **argv)
{
  long unit = strtol (argv[1], nullptr, 10);
  pthread_t thread;

  ping (2, unit);
  if (argc > 2 && pthread_create (&thread, nullptr, helper, &unit) == 0) {
    pthread_setname_np (thread, "helper 1");
    pthread_join (thread, nullptr);
  }
  return 0;
}
