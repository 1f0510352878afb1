#pragma once

/* The bundled ellipse finder, and the patch that makes it faster by changing the signature of its
 * hot function. */

#define EXAMPLE_BUILD                                                                              \
  "c++ -O2 -g -I/usr/include/opencv4 ellipses.cpp -o ellipses -lopencv_core -lopencv_imgproc"

/* These two work on the source in the current folder. */
void copy_example (void);
void optimise_example (void);
