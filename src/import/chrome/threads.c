#include "import/chrome/trace.h"
#include "import/json/values.h"
#include "import/scan.h"

static bool
key_is (const IsoTrace *trace, IsoStringId key, IsoText text)
{
  IsoText known = trace->keys.strings.data[key];
  gsize length = iso_text_length (text);

  return iso_text_length (known) == length &&
         (length == 0 || memcmp (known.start, text.start, length) == 0);
}

guint32
iso_trace_find_thread (IsoTrace *trace, const IsoTraceEvent *event)
{
  IsoText pid_text = iso_json_unquote (event->pid), tid_text = iso_json_unquote (event->tid);

  if (trace->threads.len > 0 &&
      key_is (trace, trace->threads.data[trace->last_thread].tid, tid_text) &&
      key_is (trace, trace->threads.data[trace->last_thread].pid, pid_text))
    return trace->last_thread;

  IsoStringId pid = iso_string_pool_intern (&trace->keys, pid_text);
  IsoStringId tid = iso_string_pool_intern (&trace->keys, tid_text);
  guint32 *place = iso_id_map_place (&trace->thread_index, iso_pair (pid, tid));

  if (*place == 0) {
    iso_vector_push (&trace->threads, (IsoTraceThread){ pid, tid, .lane = ISO_TRACE_NO_LANE });
    *place = trace->threads.len;
  }
  trace->last_thread = *place - 1;
  return trace->last_thread;
}

static bool
is_number (const IsoTrace *trace, IsoStringId key, gint64 *number)
{
  IsoText text = trace->keys.strings.data[key];

  return iso_text_take_scaled (&text, 0, number) && iso_text_is_empty (text);
}

/* An id that is a word, such as "stream 7", gets a negative number, like SEAPI's own inventions. */
static gint64
number_for (const IsoTrace *trace, IsoStringId key)
{
  gint64 number;

  if (key == 0)
    return ISO_UNKNOWN;
  return is_number (trace, key, &number) ? number : -1000 - (gint64) key;
}

gint64
iso_trace_pid (const IsoTrace *trace, guint32 index)
{
  return number_for (trace, trace->threads.data[index].pid);
}

IsoThreadId
iso_trace_use_thread (IsoTrace *trace, guint32 index)
{
  IsoTraceThread *thread = &trace->threads.data[index];

  if (thread->thread == 0) {
    IsoThread identity = { number_for (trace, thread->pid), number_for (trace, thread->tid) };

    thread->thread = iso_builder_thread (trace->builder, identity) + 1;
  }
  return thread->thread - 1;
}

/* SEAPI adds the tid in brackets, which every view shows anyway. */
static IsoStringId
find_thread_name (IsoTrace *trace, const IsoTraceThread *thread, IsoText value)
{
  g_autofree char *unescaped = NULL;
  IsoText name = iso_json_unescape (value, &unescaped), rest = name;

  if (thread->tid != 0 && iso_text_take_suffix (&rest, ")") &&
      iso_text_take_suffix (&rest, iso_string_pool_get (&trace->keys, thread->tid)) &&
      iso_text_take_suffix (&rest, "("))
    name = iso_text_strip (rest);
  return iso_builder_text (trace->builder, name);
}

void
iso_trace_add_metadata (IsoTrace *trace, const IsoTraceEvent *event)
{
  IsoText value = iso_json_find_member (event->arguments, "name");
  guint32 index = iso_trace_find_thread (trace, event);
  IsoTraceThread *thread = &trace->threads.data[index];

  if (iso_text_equals (event->name, "\"thread_name\""))
    thread->name = find_thread_name (trace, thread, value);
  else if (iso_text_equals (event->name, "\"process_name\""))
    *iso_id_map_place (&trace->process_names, thread->pid) =
        iso_json_intern (trace->builder, value);
}

static IsoStringId
name_or_word (IsoTrace *trace, IsoStringId name, IsoStringId key)
{
  gint64 number;

  if (name != 0 || is_number (trace, key, &number))
    return name;
  return iso_builder_text (trace->builder, trace->keys.strings.data[key]);
}

void
iso_trace_name_threads (IsoTrace *trace)
{
  for (gsize i = 0; i < trace->threads.len; i++) {
    const IsoTraceThread *thread = &trace->threads.data[i];

    if (thread->thread == 0)
      continue;

    IsoThread *named = &trace->builder->profile->threads.data[thread->thread - 1];

    named->name = name_or_word (trace, thread->name, thread->tid);
    named->process_name =
        name_or_word (trace, iso_id_map_get (&trace->process_names, thread->pid), thread->pid);
  }
}
