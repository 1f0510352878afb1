/* Tells ThreadSanitizer how GLib orders threads, which it can't see: GLib isn't instrumented, and
 * builds its locks on futexes. Each function here stands in front of GLib's own. */

#include <dlfcn.h>
#include <gio/gio.h>
#include <stdatomic.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __tsan_acquire (void *address) __attribute__ ((weak));
void __tsan_release (void *address) __attribute__ ((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* What a thread does before a release precedes what another does after acquiring that address. */
static void
acquire (const volatile void *address)
{
  if (__tsan_acquire != NULL)
    __tsan_acquire ((void *) address);
}

static void
release (const volatile void *address)
{
  if (__tsan_release != NULL)
    __tsan_release ((void *) address);
}

/* RTLD_NEXT would miss a GLib that came with a plug-in, as it does in dot. */
#define ORIGINAL(library, name)                                                                    \
  ({                                                                                               \
    static void *_Atomic found;                                                                    \
                                                                                                   \
    if (found == NULL)                                                                             \
      found = dlsym (dlopen (library, RTLD_LAZY | RTLD_NOLOAD), #name);                            \
    (__typeof__ (&(name))) atomic_load (&found);                                                   \
  })
#define GLIB(name) ORIGINAL ("libglib-2.0.so.0", name)
#define GIO(name) ORIGINAL ("libgio-2.0.so.0", name)

void
g_mutex_lock (GMutex *mutex)
{
  GLIB (g_mutex_lock) (mutex);
  acquire (mutex);
}

void
g_mutex_unlock (GMutex *mutex)
{
  release (mutex);
  GLIB (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *condition, GMutex *mutex)
{
  release (mutex);
  GLIB (g_cond_wait) (condition, mutex);
  acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *condition, GMutex *mutex, gint64 end_time)
{
  release (mutex);

  gboolean signalled = GLIB (g_cond_wait_until) (condition, mutex, end_time);

  acquire (mutex);
  return signalled;
}

void
g_async_queue_push (GAsyncQueue *queue, gpointer data)
{
  release (queue);
  GLIB (g_async_queue_push) (queue, data);
}

gpointer
g_async_queue_pop (GAsyncQueue *queue)
{
  gpointer data = GLIB (g_async_queue_pop) (queue);

  acquire (queue);
  return data;
}

gpointer
g_async_queue_try_pop (GAsyncQueue *queue)
{
  gpointer data = GLIB (g_async_queue_try_pop) (queue);

  acquire (queue);
  return data;
}

gpointer
g_async_queue_timeout_pop (GAsyncQueue *queue, guint64 timeout)
{
  gpointer data = GLIB (g_async_queue_timeout_pop) (queue, timeout);

  acquire (queue);
  return data;
}

/* ThreadSanitizer would make a fork () of it, and the keeper needs the memory that it shares. The
 * call has to be a jump, as it is at -O2, because the child returns first. */
GPid libc_vfork (void) __asm__("__vfork");
GPid instead_of_vfork (void) __asm__("vfork");

GPid
instead_of_vfork (void)
{
  return libc_vfork ();
}

gboolean (g_once_init_enter) (volatile void *location)
{
  gboolean first = GLIB (g_once_init_enter) (location);

  acquire (location);
  return first;
}

void (g_once_init_leave) (volatile void *location, gsize result)
{
  release (location);
  GLIB (g_once_init_leave) (location, result);
}

/* The first thread to ask works these out, under a lock inside GLib. */
#define CACHED(name)                                                                               \
  const char *name (void)                                                                          \
  {                                                                                                \
    static GMutex mutex;                                                                           \
    G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);                   \
                                                                                                   \
    return GLIB (name) ();                                                                         \
  }

CACHED (g_get_home_dir)
CACHED (g_get_tmp_dir)
CACHED (g_get_user_cache_dir)
CACHED (g_get_user_state_dir)

/* The first error sets up the lock on GLib's table of error domains. */
GError *
g_error_new_valist (GQuark domain, gint code, const gchar *format, va_list arguments)
{
  static GMutex mutex;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return GLIB (g_error_new_valist) (domain, code, format, arguments);
}

/* Threads that start children all add to one context's table of sources, under its lock. */
guint
g_source_attach (GSource *source, GMainContext *context)
{
  static GMutex mutex;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  return GLIB (g_source_attach) (source, context);
}

/* Whoever drops the last reference frees what the others have used. */

static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  acquire (box);
  if (clear_box != NULL)
    clear_box (box);
}

void
g_atomic_rc_box_release_full (gpointer box, GDestroyNotify clear)
{
  release (box);
  clear_box = clear;
  GLIB (g_atomic_rc_box_release_full) (box, acquire_and_clear);
}

void
g_atomic_rc_box_release (gpointer box)
{
  g_atomic_rc_box_release_full (box, NULL);
}

void
g_bytes_unref (GBytes *bytes)
{
  if (bytes == NULL)
    return;
  release (bytes);
  acquire (bytes);
  GLIB (g_bytes_unref) (bytes);
}

/* Cancelling the wait for a child can leave the last reference to the thread that cancelled. */
void
g_main_context_unref (GMainContext *context)
{
  release (context);
  acquire (context);
  GLIB (g_main_context_unref) (context);
}

/* A task passes to its thread, and back to its callback. */

#define CALLBACK_KEY "glib-locks-callback"
#define WORK_KEY "glib-locks-work"

static void
acquire_and_call_back (GObject *source, GAsyncResult *task, gpointer data)
{
  acquire (task);
  ((GAsyncReadyCallback) GIO (g_object_get_data) ((GObject *) task, CALLBACK_KEY)) (source, task,
                                                                                    data);
}

GTask *
g_task_new (gpointer source_object, GCancellable *cancellable, GAsyncReadyCallback callback,
            gpointer callback_data)
{
  GTask *task = GIO (g_task_new) (source_object, cancellable,
                                  callback != NULL ? acquire_and_call_back : NULL, callback_data);

  GIO (g_object_set_data) ((GObject *) task, CALLBACK_KEY, callback);
  return task;
}

static void
acquire_and_work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  acquire (task);
  ((GTaskThreadFunc) GIO (g_object_get_data) ((GObject *) task, WORK_KEY)) (task, source, data,
                                                                            cancellable);
  release (task);
}

void
g_task_run_in_thread (GTask *task, GTaskThreadFunc task_func)
{
  GIO (g_object_set_data) ((GObject *) task, WORK_KEY, task_func);
  release (task);
  GIO (g_task_run_in_thread) (task, acquire_and_work);
}
