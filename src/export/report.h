#pragma once

#include "query/listing.h"

/* For people, in their language. Shares are of `whole`. */
void iso_report_text (GString *out, const IsoListing *listing, IsoCost whole);

/* For programs: exact figures in the metric's unit, and the same in every locale. */
void iso_report_json (GString *out, const IsoListing *listing);
void iso_report_csv (GString *out, const IsoListing *listing);
