#pragma once

#include "export/json.h"
#include "query/clock/division.h"
#include "query/findings/findings.h"
#include "query/source/hot-lines.h"

/* All that `explain` says. */
typedef struct {
  const IsoAnalysis *analysis;
  const IsoFindings *findings;
  const IsoHotLines *hot;
} IsoExplanation;

void iso_explanation_text (GString *out, const IsoExplanation *explanation);
void iso_explanation_markdown (GString *out, const IsoExplanation *explanation);
void iso_explanation_json (GString *out, const IsoExplanation *explanation);
