#pragma once

#include "query/matching.h"

/* Pairs the functions whose names differ only in a lambda's line, which an edit moves, even to
 * where another lambda was. Modules and files have their partners by now, and functions their
 * leaders. */
void iso_match_lambdas (IsoMatching *matching);
