#include "app/views/timeline/timeline-commands.h"

#include <glib/gi18n.h>
#include <math.h>

#include "app/views/timeline/range.h"
#include "draw/timeline/walk.h"
#include "query/within/region-spans.h"

static const struct {
  const char *action;
  guint key;
} commands[ISO_N_TIMELINE_COMMANDS] = {
  [ISO_TIMELINE_PREVIOUS] = { "previous", GDK_KEY_p },
  [ISO_TIMELINE_NEXT] = { "next", GDK_KEY_n },
  [ISO_TIMELINE_SLOWEST] = { "slowest", GDK_KEY_w },
  [ISO_TIMELINE_FOLLOW_LINK] = { "follow-link", GDK_KEY_g },
  [ISO_TIMELINE_SHOW_SOURCE] = { "source", GDK_KEY_s },
  [ISO_TIMELINE_SELECT_RANGE] = { "select-range", GDK_KEY_Return },
  [ISO_TIMELINE_SELECT_INSTANCE] = { "select-instance", GDK_KEY_i },
  [ISO_TIMELINE_ZOOM] = { "zoom", GDK_KEY_z },
  [ISO_TIMELINE_TOGGLE_THREAD] = { "toggle-thread", GDK_KEY_space },
  [ISO_TIMELINE_EXPAND_ALL] = { "expand-all", GDK_KEY_asterisk },
  [ISO_TIMELINE_COLLAPSE_ALL] = { "collapse-all", GDK_KEY_slash },
  [ISO_TIMELINE_HIDE_THREAD] = { "hide-thread", GDK_KEY_h },
  [ISO_TIMELINE_ONLY_THREAD] = { "only-thread", GDK_KEY_o },
  [ISO_TIMELINE_HIDE_PROCESS] = { "hide-process", GDK_KEY_H },
  [ISO_TIMELINE_ONLY_PROCESS] = { "only-process", GDK_KEY_O },
  [ISO_TIMELINE_ALL_THREADS] = { "all-threads", GDK_KEY_a },
};

static void
go_to_instance (IsoTimelineCanvas *canvas, const IsoTimelinePicture *picture, IsoInstanceStep which)
{
  IsoSession *session = iso_canvas_get_session (canvas);
  IsoFunctionId function = iso_session_get_function (session);
  IsoSpanRef span =
      iso_span_find_instance (picture->bands->timeline, iso_session_get_selection (session),
                              function, iso_item_span (&picture->selected), which);

  if (iso_span_exists (span))
    iso_timeline_canvas_select (canvas, iso_item_of_span (picture->bands, span), true);
  else
    iso_session_message (session, function == 0 ? _ ("Select a span or a function first")
                                                : _ ("The function has no further span"));
}

/* From a span to the work that it started, and from there back. */
static void
follow_link (IsoTimelineCanvas *canvas, const IsoTimelinePicture *picture)
{
  if (picture->links.len == 0)
    return;

  const IsoLink *link =
      &picture->bands->timeline->analysis->profile->links.data[picture->links.data[0]];
  bool at_start = iso_spans_equal (link->from, iso_item_span (&picture->selected));

  iso_timeline_canvas_select (
      canvas, iso_item_of_span (picture->bands, at_start ? link->to : link->from), true);
}

/* 0 unless it is a span or a wait. */
static IsoStackId
stack_of (const IsoBands *bands, const IsoItem *item)
{
  const IsoAnalysis *analysis = bands->timeline->analysis;

  if (item->band.kind == ISO_BAND_WAITS)
    return iso_wait_place (
        analysis, iso_bands_thread (bands, item->band)->waits.spans.stack.data[item->index]);
  return item->band.kind == ISO_BAND_LANE
             ? iso_span_get (analysis->profile, iso_item_span (item)).stack
             : 0;
}

static void
show_source (IsoSession *session, const IsoTimelinePicture *picture)
{
  const IsoFrame *frame = iso_stack_frame (picture->bands->timeline->analysis->profile,
                                           stack_of (picture->bands, &picture->selected));
  IsoSourceRequest request = { iso_session_get_function (session), frame->file, frame->line };

  if (request.function != 0)
    iso_session_show_source (session, request);
}

static void
select_instance (IsoSession *session, const IsoProfile *profile, const IsoItem *item)
{
  if (item->band.kind != ISO_BAND_LANE) {
    iso_session_message (session, _ ("Select a span first"));
    return;
  }

  const char *region = iso_function_name (profile, item->box.function);
  g_auto (IsoRegionSpans) spans = iso_region_spans_new (profile, region);
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));

  iso_selection_set_region (selection, region);
  for (gsize i = 0; i < spans.len; i++) {
    if (iso_spans_equal (spans.data[i].span, iso_item_span (item)))
      iso_selection_add_instance (selection, spans.data[i].number);
  }
  iso_session_set_selection (session, selection);
}

static void
zoom (IsoTimelineCanvas *canvas, const IsoItem *item)
{
  const IsoSelection *selection = iso_session_get_selection (iso_canvas_get_session (canvas));
  double duration = iso_side_duration (iso_session_get_analysis (iso_canvas_get_session (canvas)));
  bool to_item = item->band.kind > ISO_BAND_THREAD;
  double from = to_item ? item->start : fmax (selection->from, 0);
  double to = to_item ? item->end : fmin (selection->to, duration);
  double margin = (to - from) / 20;

  iso_timeline_canvas_show_times (canvas, from - margin, to + margin);
}

/* With `alone`, shows just these lines' threads. Otherwise hides them, or shows them if all are
 * hidden. */
static void
choose_threads (IsoSession *session, const IsoTimeline *timeline, const guint32 *lines,
                gsize n_lines, bool alone)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));
  const IsoProfile *profile = timeline->analysis->profile;
  g_autofree bool *chosen = g_new0 (bool, profile->threads.len);
  bool any_shown = false;

  for (gsize i = 0; i < n_lines; i++) {
    chosen[timeline->threads.data[lines[i]].thread] = true;
    any_shown |= iso_selection_shows_thread (selection, timeline->threads.data[lines[i]].thread);
  }
  iso_selection_show_roles (selection, profile, chosen, alone || !any_shown, alone);
  iso_session_set_selection (session, selection);
}

static void
show_all_threads (IsoSession *session)
{
  g_autoptr (IsoSelection) selection = iso_selection_copy (iso_session_get_selection (session));

  selection->hidden_threads.len = selection->hidden_runs.len = 0;
  iso_session_set_selection (session, selection);
}

static void
run_on_thread (IsoTimelineCanvas *canvas, const IsoTimelinePicture *picture,
               IsoTimelineCommand command)
{
  IsoSession *session = iso_canvas_get_session (canvas);
  const IsoTimeline *timeline = picture->bands->timeline;
  IsoBandKey key = picture->selected.band;
  bool on_process = command == ISO_TIMELINE_HIDE_PROCESS || command == ISO_TIMELINE_ONLY_PROCESS;
  bool alone = command == ISO_TIMELINE_ONLY_THREAD || command == ISO_TIMELINE_ONLY_PROCESS;

  if (command == ISO_TIMELINE_TOGGLE_THREAD && key.kind == ISO_BAND_PROCESSORS) {
    gsize index = iso_bands_index_of_processors (timeline);

    iso_timeline_canvas_set_open (canvas, index, !iso_timeline_canvas_get_open (canvas)[index]);
    return;
  }
  if (key.kind < (on_process ? ISO_BAND_PROCESS : ISO_BAND_THREAD)) {
    iso_session_message (session, _ ("Select a thread first"));
    return;
  }

  /* What is selected within the thread is about to go. */
  if (!alone && key.kind > ISO_BAND_THREAD)
    iso_timeline_canvas_select (
        canvas, (IsoItem){ { ISO_BAND_THREAD, key.process, key.line }, .start = ISO_UNKNOWN },
        false);

  if (on_process) {
    const IsoIds *lines = &timeline->processes.data[key.process].threads;

    choose_threads (session, timeline, lines->data, lines->len, alone);
  } else if (command == ISO_TIMELINE_TOGGLE_THREAD) {
    IsoThreadId thread = timeline->threads.data[key.line].thread;

    iso_timeline_canvas_set_open (canvas, thread, !iso_timeline_canvas_get_open (canvas)[thread]);
  } else {
    choose_threads (session, timeline, &key.line, 1, alone);
  }
}

void
iso_timeline_run (IsoTimelineCanvas *canvas, IsoTimelineCommand command)
{
  IsoSession *session = iso_canvas_get_session (canvas);
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (canvas);
  const IsoItem *item = &picture.selected;

  switch (command) {
  case ISO_TIMELINE_PREVIOUS:
    go_to_instance (canvas, &picture, ISO_INSTANCE_PREVIOUS);
    break;
  case ISO_TIMELINE_NEXT:
    go_to_instance (canvas, &picture, ISO_INSTANCE_NEXT);
    break;
  case ISO_TIMELINE_SLOWEST:
    go_to_instance (canvas, &picture, ISO_INSTANCE_SLOWEST);
    break;
  case ISO_TIMELINE_FOLLOW_LINK:
    follow_link (canvas, &picture);
    break;
  case ISO_TIMELINE_SHOW_SOURCE:
    show_source (session, &picture);
    break;
  case ISO_TIMELINE_SELECT_INSTANCE:
    select_instance (session, picture.bands->timeline->analysis->profile, item);
    break;
  case ISO_TIMELINE_SELECT_RANGE:
    if (item->band.kind > ISO_BAND_THREAD)
      iso_range_select (session, item->start, item->end);
    else
      iso_range_select (session, picture.from, picture.to);
    break;
  case ISO_TIMELINE_ZOOM:
    zoom (canvas, item);
    break;
  case ISO_TIMELINE_EXPAND_ALL:
  case ISO_TIMELINE_COLLAPSE_ALL:
    iso_timeline_canvas_set_open (canvas, ISO_ALL_THREADS, command == ISO_TIMELINE_EXPAND_ALL);
    break;
  case ISO_TIMELINE_ALL_THREADS:
    show_all_threads (session);
    break;
  default:
    run_on_thread (canvas, &picture, command);
  }
}

/* One step back at a time: the item, the zoom, the range. */
static bool
escape (IsoTimelineCanvas *canvas, const IsoTimelinePicture *picture)
{
  IsoSession *session = iso_canvas_get_session (canvas);

  if (picture->selected.band.kind != ISO_BAND_NONE)
    iso_timeline_canvas_select (canvas, (IsoItem){ 0 }, false);
  else if (iso_canvas_get_zoom (canvas) > 1)
    iso_canvas_zoom_step (canvas, 0);
  else if (iso_selection_has_range (iso_session_get_selection (session)))
    iso_range_select (session, 0, INFINITY);
  else
    return false;
  return true;
}

bool
iso_timeline_press_key (IsoTimelineCanvas *canvas, guint key, bool shift)
{
  IsoTimelinePicture picture = iso_timeline_canvas_get_picture (canvas);
  int step = key == GDK_KEY_Left || key == GDK_KEY_Up ? -1 : 1;

  if (key == GDK_KEY_Escape)
    return escape (canvas, &picture);
  if (key == GDK_KEY_Up || key == GDK_KEY_Down) {
    iso_timeline_canvas_select (canvas, iso_timeline_walk_down (&picture, step, shift), true);
    return true;
  }
  if (key == GDK_KEY_Left || key == GDK_KEY_Right) {
    if (shift || picture.selected.band.kind <= ISO_BAND_THREAD)
      iso_canvas_scroll_by (canvas, step * picture.width / 8, 0);
    else
      iso_timeline_canvas_select (canvas, iso_timeline_walk_aside (&picture, step), true);
    return true;
  }
  key = shift ? gdk_keyval_to_upper (key) : key;
  for (IsoTimelineCommand command = 0; command < ISO_N_TIMELINE_COMMANDS; command++) {
    if (commands[command].key == key) {
      iso_timeline_run (canvas, command);
      return true;
    }
  }
  return false;
}

static void
activate (GAction *action, GVariant *parameter, IsoTimelineCanvas *canvas)
{
  for (IsoTimelineCommand command = 0; command < ISO_N_TIMELINE_COMMANDS; command++) {
    if (g_str_equal (commands[command].action, g_action_get_name (action)) &&
        iso_canvas_has_content (canvas))
      iso_timeline_run (canvas, command);
  }
}

GSimpleActionGroup *
iso_timeline_actions_new (IsoTimelineCanvas *canvas)
{
  GSimpleActionGroup *group = g_simple_action_group_new ();

  for (IsoTimelineCommand command = 0; command < ISO_N_TIMELINE_COMMANDS; command++) {
    g_autoptr (GSimpleAction) action = g_simple_action_new (commands[command].action, NULL);

    g_signal_connect_object (action, "activate", G_CALLBACK (activate), canvas, G_CONNECT_DEFAULT);
    g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
  }
  return group;
}
