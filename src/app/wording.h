#pragma once

#include "app/session.h"

/* One line: the figures, or with NULL the function's own, then its full name and where it is. */
char *iso_describe_function (IsoSession *session, IsoFunctionId function,
                             const IsoFigures *figures);
