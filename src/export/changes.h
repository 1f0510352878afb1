#pragma once

#include "query/verdict.h"

/* A comparison as a report: the verdict, then the functions that changed most. */
typedef struct {
  const IsoAnalysis *analysis; /* it has a baseline */
  const IsoVerdict *verdict;
  bool by_total;
  bool shares; /* in text, each cost is a share of its own run's */
  gsize limit; /* of rows; 0 for all */
} IsoChangeReport;

void iso_changes_text (GString *out, const IsoChangeReport *report);
void iso_changes_json (GString *out, const IsoChangeReport *report);
