#pragma once

#include "app/canvas/canvas.h"
#include "app/offer.h"
#include "export/picture.h"

/* For saving what the canvas shows as a file with this extension. */
IsoPictureOptions iso_canvas_picture_options (gpointer canvas, const char *extension);

/* Copies what the options point to. */
IsoDraft iso_canvas_draft (gpointer canvas, IsoPictureExporter *exporter,
                           const IsoPictureOptions *options);
