#pragma once

#include "draw/boxes.h"
#include "draw/timeline/axis.h"
#include "draw/timeline/bands.h"
#include "query/timeline/spans.h"

/* Something on a timeline that can be pointed at: a box, a mark, or else a band as a whole. */
typedef struct {
  IsoBandKey band; /* of no kind for no item */
  guint32 level;
  IsoTime start;
  IsoTime end;
  guint32 index; /* of the first span, wait, mark or sample that it stands for */
  guint32 count; /* how many it stands for */
  bool thinned;  /* in a flame chart: not all of those samples were looked at */
  IsoNodeId node;
  IsoBox box; /* its rectangle holds only for the picture that the item came from */
} IsoItem;

typedef ISO_VECTOR (IsoItem) IsoItems;

/* The part of a timeline that is on show: names on the left, a ruler above and a legend below. */
typedef struct {
  const IsoBands *bands;
  double width;
  double height;
  double from;
  double to;
  double scroll;
  IsoItem selected;
  IsoIds links; /* of the selected span; borrowed */
} IsoTimelinePicture;

/* What the ruler and the legend take of the height. */
double iso_timeline_frame_height (IsoFontSize font);

/* Where the bands are, with their names. */
IsoRect iso_timeline_picture_area (const IsoTimelinePicture *picture);
IsoTimeAxis iso_timeline_picture_axis (const IsoTimelinePicture *picture);
IsoRect iso_timeline_picture_band (const IsoTimelinePicture *picture, const IsoBand *band);

/* Where the item is, on show or not. It has no height if its band isn't there. */
IsoRect iso_timeline_picture_place (const IsoTimelinePicture *picture, const IsoItem *item);

/* The items on show at some levels of a band, from left to right within each level. The work
 * depends on the picture's size, not on the number of samples or spans. */
IsoItems iso_timeline_picture_items (const IsoTimelinePicture *picture, const IsoBand *band,
                                     guint32 first_level, guint32 n_levels);

IsoItem iso_timeline_picture_pick (const IsoTimelinePicture *picture, IsoPoint point);

/* The part of a wait's stack that ends in the user's own code: the place that waited. */
IsoStackId iso_wait_place (const IsoAnalysis *analysis, IsoStackId whole);

IsoItem iso_item_of_span (const IsoBands *bands, IsoSpanRef span);

/* ISO_NO_SPAN unless the item is in a lane. */
IsoSpanRef iso_item_span (const IsoItem *item);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoItems, iso_vector_free)
