/* Functions that heaptrack tells of in several pieces. */

#include <stdio.h>
#include <stdlib.h>

void *volatile kept;
volatile int one = 1;

/* gcc inlines the first test into its callers, and calls the rest. */
void
split (int n, int times)
{
  if (__builtin_expect (n % 3 == 0, 1))
    return;
  for (int i = 0; i < times; i++) {
    kept = malloc (n);
    if (one == 7)
      printf ("%d %d %d", n, i, times);
  }
  for (int i = 1; i < one; i++)
    printf ("%d %d", printf ("%d", n), printf ("%d %d", n * times, printf ("%d", n + i)));
  kept = malloc (3);
}

void parse (void);

int
main (void)
{
  for (int i = 0; i < 30; i++)
    split (i, one);
  split (one, one);
  parse ();
  return 0;
}

__attribute__ ((noinline)) void
parse (void)
{
  kept = malloc (5);
#line 3 "grammar.y"
  kept = malloc (6);
}
