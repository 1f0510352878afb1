#include "base/error.h"

GQuark
iso_error_quark (void)
{
  return g_quark_from_static_string ("iso-error-quark");
}

bool
iso_fail (GError **error, IsoError code, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (error, g_error_new_valist (ISO_ERROR, code, format, arguments));
  va_end (arguments);
  return false;
}
