#pragma once

#include "app/table/rows.h"

/* All lines, with exact numbers and untranslated titles. A column that has ranges gets another for
 * their upper ends, a tree one for the depth, and estimates one that marks their lines. */
GBytes *iso_rows_csv (const IsoRows *rows);
