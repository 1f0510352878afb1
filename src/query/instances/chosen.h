#pragma once

#include "query/core/periods.h"
#include "query/core/restacking.h"
#include "query/core/selection.h"

/* When threads were inside the selection's region, or its chosen instances. NULL if it has none. */
IsoWithin *iso_within_new (const IsoRestacking *restacking, const IsoSelection *selection);
