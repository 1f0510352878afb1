#include "import/perf-script/layout.h"

#include "import/scan.h"

static void
count_frame (IsoScriptSurvey *survey, IsoText frame)
{
  frame = iso_text_strip (frame);
  survey->n_frames++;
  survey->n_with_modules += iso_text_take_suffix (&frame, ")") &&
                            (iso_text_find (frame, " (/") || iso_text_find (frame, " (["));
}

void
iso_script_survey_add (IsoScriptSurvey *survey, IsoText line)
{
  bool blank = iso_text_is_empty (iso_text_strip (line));
  bool plain = iso_script_is_plain_frame (line);
  bool counted = false;

  if (iso_text_has_prefix (line, "#"))
    return;
  survey->n_lines += !blank;
  survey->has_plain_frames |= plain;
  for (IsoScriptAnchor anchor = 0; anchor < ISO_SCRIPT_N_ANCHORS; anchor++) {
    __auto_type counts = &survey->anchors[anchor];
    IsoScriptHeader header;
    IsoText frame = line;
    gint64 pid, tid;
    bool has_frame;

    if (!plain && iso_script_parse_header (line, anchor, &header)) {
      counts->awaits_frame = true;
      counts->had_ids = iso_script_take_ids (&header.thread, &pid, &tid);
      has_frame = iso_script_find_frame (header.rest, &frame);
    } else {
      has_frame = plain || (anchor != ISO_SCRIPT_ANCHOR_NONE && iso_script_is_frame (line));
      counts->awaits_frame &= has_frame || blank;
    }
    if (has_frame && counts->awaits_frame) {
      counts->n_samples++;
      counts->n_with_ids += counts->had_ids;
      counts->awaits_frame = false;
    }
    if (has_frame && !counted)
      count_frame (survey, frame);
    counted |= has_frame;
  }
}

/* Prose can look like an untimed header and a frame, so those need more than one match. */
static bool
is_convincing (const IsoScriptSurvey *survey, IsoScriptAnchor anchor)
{
  bool as_perf_pads_them =
      survey->has_plain_frames || survey->anchors[ISO_SCRIPT_ANCHOR_NONE].n_samples > 0;

  if (survey->anchors[anchor].n_samples == 0)
    return false;
  if (anchor == ISO_SCRIPT_ANCHOR_TIME)
    return as_perf_pads_them || survey->n_with_modules > 0 ||
           survey->n_frames * 2 >= survey->n_lines;
  return (as_perf_pads_them || survey->n_with_modules > 0) &&
         survey->n_frames * 4 >= survey->n_lines;
}

bool
iso_script_survey_conclude (const IsoScriptSurvey *survey, IsoScriptLayout *layout)
{
  for (IsoScriptAnchor anchor = 0; anchor < ISO_SCRIPT_N_ANCHORS; anchor++) {
    if (!is_convincing (survey, anchor))
      continue;
    *layout = (IsoScriptLayout){
      anchor,
      survey->anchors[anchor].n_with_ids == survey->anchors[anchor].n_samples,
      survey->n_with_modules * 2 > survey->n_frames,
    };
    return true;
  }
  return false;
}
