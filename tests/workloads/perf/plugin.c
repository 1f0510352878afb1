/* A library whose work is in a function that it doesn't export, called WORK. */

#ifndef WORK
#define WORK plugin_work
#endif

volatile unsigned long plugin_sink;

__attribute__ ((noinline)) static void
WORK (void)
{
  for (unsigned long i = 0; i < 20000; i++)
    plugin_sink = plugin_sink * 31 + i;
}

void plugin_step (void);

void
plugin_step (void)
{
  WORK ();
  plugin_sink++;
}
