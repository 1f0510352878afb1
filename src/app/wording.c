#include "app/wording.h"

char *
iso_describe_function (IsoSession *session, IsoFunctionId function, const IsoFigures *figures)
{
  return g_strdup (iso_function_name (iso_session_get_profile (session), function));
}
