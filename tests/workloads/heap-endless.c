/* Allocates until it is stopped. */

#include <stdlib.h>
#include <unistd.h>

int
main (void)
{
  for (;;) {
    void *volatile block = malloc (100);

    free (block);
    usleep (100);
  }
}
