#pragma once

#include "app/widgets/code/code-view.h"
#include "draw/heat.h"

/* The lines beneath a row. If it has more callees, the last of these says so. */
#define ISO_MAX_NOTES 4

struct _IsoCodeView {
  GtkSourceView parent_instance;

  IsoSession *session;
  IsoCode code;
  bool old_ids;   /* the code's ids mean nothing to the session */
  char *text;     /* what the buffer holds */
  IsoIds ranking; /* the rows where the function has cost, heaviest first */
  guint32 cursor;
  bool moving;            /* the cursor is being moved by the program, not the user */
  guint frames_to_arrive; /* for which the view is still held at the cursor */
  guint laying_out;       /* the idle source that runs once a new text is laid out */
  double roomy_height;    /* what the text is said to have until then */
  guint looking_ahead;    /* the idle source that follows a scroll until then */
  guint32 middle_row;     /* of those in view; only kept until then */
  IsoFileId linked_file;
  guint32 linked_line;

  GtkWidget *gutter;
  GtkWidget *marks;
  GtkWidget *captions;
  GtkWidget *menu;
  GtkTextTag *room_for_notes[ISO_MAX_NOTES];
  GtkTextTag *faded;

  GtkSourceBuffer *excerpt;      /* where the blocks of a long text are highlighted */
  ISO_VECTOR (bool) highlighted; /* for each of those; empty for a text that needs none of this */
  guint highlighting;            /* an idle source */

  int digit_width;
  int note_height;
  int label_digits; /* of the longest line number or address */
  bool scrollable;  /* when the marks were last drawn */
  bool narrow;      /* there is room for shares only */
};

/* Where a row is on screen, in the buffer's coordinates. Its notes lie below `height`. */
typedef struct {
  guint32 index;
  const IsoCodeRow *row;
  int y;
  int height;
  guint n_notes;
} IsoRowBox;

typedef ISO_VECTOR (IsoRowBox) IsoRowBoxes;

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (IsoRowBoxes, iso_vector_free)

/* code-geometry.c */
guint iso_code_count_notes (const IsoCodeRow *row);
IsoRowBox iso_code_box_at (IsoCodeView *self, int y);
IsoRowBoxes iso_code_visible_boxes (IsoCodeView *self);

/* The callee of a row's nth note; NULL where that only says that there are more. */
const IsoPlaceCall *iso_code_note_call (const IsoCodeRow *row, guint n);

/* code-scrolling.c */
void iso_code_expect_layout (IsoCodeView *self);

/* The text is also laid out while it is allocated and, once highlighted, while it is painted. That
 * is too late for a scrollbar to ask for a size, so this keeps the news until the frame is over. */
void iso_code_hold_ranges (IsoCodeView *self);

/* code-highlight.c */

/* For a new text, before the buffer gets it. */
void iso_code_choose_language (IsoCodeView *self);
void iso_code_highlight_soon (IsoCodeView *self);

/* code-colors.c */
bool iso_code_is_dark (void);
IsoValue iso_code_whole (IsoCodeView *self);
double iso_code_share (IsoCodeView *self, double mean);
GdkRGBA iso_code_ink (float alpha);
GdkRGBA iso_code_text_ink (float alpha); /* never pale in high contrast */
GdkRGBA iso_code_accent (IsoCodeView *self, float alpha);
GdkRGBA iso_code_rgba (IsoColor color, float alpha);

/* A row's heat or, in a comparison, its change. */
IsoColor iso_code_color_of (IsoCodeView *self, const IsoCodeRow *row);

/* A row's weight against the heaviest, from 0 to 1. */
double iso_code_strength_of (IsoCodeView *self, const IsoCodeRow *row);

/* code-notes.c */
void iso_code_paint_backgrounds (IsoCodeView *self, GtkSnapshot *snapshot);
void iso_code_paint_notes (IsoCodeView *self, GtkSnapshot *snapshot);
bool iso_code_note_covers (IsoCodeView *self, const IsoRowBox *box, guint n, int x);

/* code-gutter.c */
bool iso_code_is_narrow (IsoCodeView *self, int width);
int iso_code_gutter_width (IsoCodeView *self);
void iso_code_draw_gutter (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data);
void iso_code_draw_captions (GtkDrawingArea *area, cairo_t *cr, int width, int height,
                             gpointer data);

/* code-margins.c */
int iso_code_arrows_width (IsoCodeView *self);
void iso_code_draw_arrows (IsoCodeView *self, cairo_t *cr, const IsoRowBoxes *boxes, int right);
void iso_code_add_marks (IsoCodeView *self);
void iso_code_update_marks (IsoCodeView *self);

/* code-pointer.c */
void iso_code_watch_pointer (IsoCodeView *self);

/* Gives the figures at the cursor to the status line and to screen readers. */
void iso_code_describe_cursor (IsoCodeView *self);

/* Or at the nearest edge, if the cursor is out of sight. */
void iso_code_open_menu_at_cursor (IsoCodeView *self, GMenuModel *menu);
