#pragma once

#include "import/perf-script/header.h"

/* Which fields a text has, going by its first lines. */
typedef struct {
  IsoScriptAnchor anchor;
  bool has_ids;
  bool has_modules;
} IsoScriptLayout;

/* Counts for each anchor the headers that come with a frame. All zeros is a fresh one. */
typedef struct {
  struct {
    guint n_samples;
    guint n_with_ids;
    bool awaits_frame;
    bool had_ids;
  } anchors[ISO_SCRIPT_N_ANCHORS];
  guint n_lines; /* that are neither blank nor comments */
  guint n_frames;
  guint n_with_modules;
  bool has_plain_frames;
} IsoScriptSurvey;

void iso_script_survey_add (IsoScriptSurvey *survey, IsoText line);

/* False if the lines weren't those of perf script. */
bool iso_script_survey_conclude (const IsoScriptSurvey *survey, IsoScriptLayout *layout);
