#include "support/example.h"

#include "support/programs.h"

void
copy_example (void)
{
  must_run ("cp", test_file ("../data/examples/ellipses.cpp"), ".");
}

void
optimise_example (void)
{
  must_run ("patch", "-p1", "-i", test_file ("../data/examples/faster.patch"));
}
