#pragma once

#include "query/analyse.h"

/* For each function, whether its self cost or its total changed beyond noise. The bar rises with
 * the number of functions, so that an unchanged program has any marked at most once in twenty.
 *
 * The analysis must have a baseline, and keeps the result. The first call weighs each run. */
const bool *iso_significant_functions (const IsoAnalysis *both);

/* The same for one function's total alone, or its self cost. */
bool iso_total_is_significant (const IsoAnalysis *both, IsoFunctionId function);
bool iso_self_is_significant (const IsoAnalysis *both, IsoFunctionId function);
