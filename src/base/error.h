#pragma once

#include <glib.h>
#include <stdbool.h>

#define ISO_ERROR (iso_error_quark ())

/* Cancellation is G_IO_ERROR_CANCELLED. */
typedef enum {
  ISO_ERROR_FAILED,       /* a file or a program couldn't be used */
  ISO_ERROR_UNRECOGNISED, /* the input is no profile */
  ISO_ERROR_DAMAGED,      /* it is one, and nothing in it can be trusted */
  ISO_ERROR_LIMIT,        /* it is past one of the stated limits */
  ISO_ERROR_NEEDS_INPUT,  /* it can't be read without another file, which the user must name */
  ISO_ERROR_USAGE,        /* an option's value makes no sense */
} IsoError;

GQuark iso_error_quark (void);

/* Sets the error and returns false, so that a failure is one statement. */
bool iso_fail (GError **error, IsoError code, const char *format, ...) G_GNUC_PRINTF (3, 4);
