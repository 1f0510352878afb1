#include "native/debuginfod.h"

#include "base/error.h"
#include "native/binary.h"

#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdatomic.h>
#include <unistd.h>

/* The library is loaded only when it is needed: with curl and TLS, it would double the time that
 * the command line takes to start. */
#define LIBRARY "libdebuginfod.so.1"
#define CALL(library, function) ((__typeof__ (&function)) dlsym (library, #function))

/* A server that lets so many requests in a row time out would let all the others do so too. */
#define MAX_UNANSWERED 2

#define POLL_MICROSECONDS 50000

/* A download notices within a second that it is cancelled, and then removes its partial file. */
#define GRACE_MICROSECONDS 2000000

typedef enum { EXECUTABLE, DEBUG_FILE, SOURCE_FILE } Kind;

typedef struct {
  void *library;
  debuginfod_client *handle;
  IsoJob *job;
  guint n_fetched;
  bool timed_out; /* the latest request did */
} Client;

struct IsoDebuginfod {
  GMutex lock;
  Client client;
  guint n_unanswered;
  GError *failure; /* the first */
};

/* In an atomic rc-box. It runs on a thread of its own, which a cancelled job can leave behind:
 * libdebuginfod 0.192 can't be stopped until a server has begun to send the file. */
typedef struct {
  void *library;
  debuginfod_client *handle; /* its own once it is abandoned */
  Kind kind;
  char *build_id;
  char *source;
  GAsyncQueue *ended;
  atomic_bool abandoned;

  /* Once it has ended. */
  int status; /* 0, or a negated errno */
  char *path;
} Request;

/* The progress callback has nowhere else to find it. */
static _Thread_local Request *current_request;

bool
iso_debuginfod_enabled (void)
{
  const char *urls = g_getenv (DEBUGINFOD_URLS_ENV_VAR);

  return urls != NULL && urls[strspn (urls, " ")] != '\0';
}

static int
stop_if_cancelled (debuginfod_client *handle, long done, long size)
{
  return current_request->abandoned;
}

static bool
client_init (Client *client, IsoJob *job, GError **error)
{
  client->job = job;
  client->library = dlopen (LIBRARY, RTLD_LAZY);
  if (client->library != NULL)
    client->handle = CALL (client->library, debuginfod_begin) ();
  if (client->handle == NULL)
    return iso_fail (error, ISO_ERROR_FAILED, _ ("Fetching debug files needs %s; install it"),
                     LIBRARY);
  CALL (client->library, debuginfod_set_progressfn) (client->handle, stop_if_cancelled);
  return true;
}

static void
client_clear (Client *client)
{
  if (client->handle != NULL)
    CALL (client->library, debuginfod_end) (client->handle);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Client, client_clear)

/* libdebuginfod takes a cancelled request for a miss, and would not ask again for ten minutes. It
 * remembers a miss as an empty file. One that mkstemp named is a later request's download. */
static void
forget_misses (const char *build_id)
{
  g_auto (GStrv) paths = iso_search_debuginfod_cache (build_id, "");

  for (char **path = paths; *path != NULL; path++) {
    g_autoptr (GDir) folder = g_dir_open (*path, 0, NULL);

    for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;) {
      g_autofree char *file = g_build_filename (*path, name, NULL);
      GStatBuf status;

      if (g_stat (file, &status) == 0 && status.st_size == 0 &&
          !g_pattern_match_simple ("*.??????", name))
        g_unlink (file);
    }
  }
}

static void
request_clear (gpointer data)
{
  Request *request = data;

  if (request->abandoned)
    CALL (request->library, debuginfod_end) (request->handle);
  g_async_queue_unref (request->ended);
  g_free (request->build_id);
  g_free (request->source);
  g_free (request->path);
}

static void
request_release (Request *request)
{
  g_atomic_rc_box_release_full (request, request_clear);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Request, request_release)

static gpointer
ask_servers (gpointer data)
{
  g_autoptr (Request) request = data;
  const unsigned char *id = (const unsigned char *) request->build_id;
  void *library = request->library;
  int fd;

  current_request = request;
  if (request->kind == EXECUTABLE)
    fd = CALL (library, debuginfod_find_executable) (request->handle, id, 0, &request->path);
  else if (request->kind == DEBUG_FILE)
    fd = CALL (library, debuginfod_find_debuginfo) (request->handle, id, 0, &request->path);
  else
    fd = CALL (library, debuginfod_find_source) (request->handle, id, 0, request->source,
                                                 &request->path);
  if (fd >= 0)
    close (fd);
  else if (request->abandoned)
    forget_misses (request->build_id);
  request->status = MIN (fd, 0);
  g_async_queue_push (request->ended, request);
  return NULL;
}

/* `path` is left NULL if no server has the file. */
static bool
fetch (Client *client, Kind kind, const char *build_id, const char *source, char **path,
       GError **error)
{
  /* It becomes part of an address and of a path. */
  if (!iso_build_id_is_valid (build_id))
    return true;
  if (!iso_job_advance (client->job, 0, error))
    return false;

  g_autoptr (Request) request = g_atomic_rc_box_new (Request);

  *request = (Request){ client->library,     client->handle,    kind,
                        g_strdup (build_id), g_strdup (source), g_async_queue_new () };
  g_thread_unref (g_thread_new ("debuginfod", ask_servers, g_atomic_rc_box_acquire (request)));
  while (g_async_queue_timeout_pop (request->ended, POLL_MICROSECONDS) == NULL) {
    if (!iso_job_advance (client->job, 0, error)) {
      request->abandoned = true;
      client->handle = NULL;
      g_async_queue_timeout_pop (request->ended, GRACE_MICROSECONDS);
      return false;
    }
  }
  *path = g_steal_pointer (&request->path);
  client->timed_out = request->status == -ETIME;
  client->n_fetched += request->status == 0;
  return request->status == 0 || request->status == -ENOENT ||
         iso_fail (error, ISO_ERROR_FAILED,
                   _ ("A file couldn’t be fetched from the servers in DEBUGINFOD_URLS: %s"),
                   g_strerror (-request->status));
}

/* The build-id of the debug file that the binary lacks, or NULL. */
static char *
find_lack (const char *path, const char *recorded_path, const IsoSearch *search)
{
  g_autoptr (IsoBinary) binary = iso_binary_open (path, recorded_path, search, NULL);

  return binary != NULL ? g_strdup (iso_binary_missing_debug_file (binary)) : NULL;
}

static bool
complete_module (Client *client, const char *recorded_path, const char *build_id, const char *found,
                 const IsoSearch *search, GError **error)
{
  g_autofree char *binary = g_strdup (found);

  if (binary == NULL &&
      (!fetch (client, EXECUTABLE, build_id, NULL, &binary, error) ||
       (binary == NULL && !fetch (client, DEBUG_FILE, build_id, NULL, &binary, error))))
    return false;

  /* First the debug file, and then dwz's file, which only the debug file names. */
  for (int round = 0; round < 2 && binary != NULL; round++) {
    g_autofree char *lack = find_lack (binary, recorded_path, search);
    g_autofree char *path = NULL;

    if (lack != NULL && !fetch (client, DEBUG_FILE, lack, NULL, &path, error))
      return false;
    if (path == NULL)
      break;
  }
  return true;
}

IsoDebuginfod *
iso_debuginfod_new (IsoJob *job)
{
  if (!iso_debuginfod_enabled ())
    return NULL;

  IsoDebuginfod *self = g_new0 (IsoDebuginfod, 1);

  g_mutex_init (&self->lock);
  self->client.job = job;
  return self;
}

void
iso_debuginfod_free (IsoDebuginfod *self)
{
  client_clear (&self->client);
  g_clear_error (&self->failure);
  g_mutex_clear (&self->lock);
  g_free (self);
}

bool
iso_debuginfod_complete (IsoDebuginfod *self, const char *recorded_path, const char *build_id,
                         const char *binary, const IsoSearch *search)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Client *client = &self->client;
  GError **error = self->failure == NULL ? &self->failure : NULL;
  guint n_before = client->n_fetched;

  if (build_id == NULL || *build_id == '\0' || self->n_unanswered >= MAX_UNANSWERED ||
      (client->handle == NULL && !client_init (client, client->job, error)))
    return false;
  complete_module (client, recorded_path, build_id, binary, search, error);
  self->n_unanswered = client->timed_out ? self->n_unanswered + 1 : 0;
  return client->n_fetched > n_before;
}

bool
iso_debuginfod_check (IsoDebuginfod *self, GError **error)
{
  if (self->failure == NULL)
    return true;
  g_propagate_error (error, g_steal_pointer (&self->failure));
  return false;
}

bool
iso_debuginfod_fetch_missing (const IsoProfile *profile, const IsoSearch *search, IsoJob *job,
                              guint *n_fetched, GError **error)
{
  g_autoptr (IsoDebuginfod) self = iso_debuginfod_new (job);

  *n_fetched = 0;
  if (self == NULL)
    return true;
  iso_job_begin (job, _ ("Fetching debug files"), profile->modules.len);
  for (IsoModuleId id = 0; id < profile->modules.len; id++) {
    const IsoModule *module = &profile->modules.data[id];

    if (module->incomplete)
      iso_debuginfod_complete (
          self, iso_module_path (profile, id), iso_profile_string (profile, module->build_id),
          module->binary != 0 ? iso_profile_string (profile, module->binary) : NULL, search);
    *n_fetched = self->client.n_fetched;
    if (!iso_job_advance (job, 1, error))
      return false;
  }
  return iso_debuginfod_check (self, error);
}

char *
iso_debuginfod_fetch_source (const char *build_id, const char *path, IsoJob *job, GError **error)
{
  g_auto (Client) client = { 0 };
  g_autofree char *fetched = NULL;

  if (iso_debuginfod_enabled () && g_path_is_absolute (path) &&
      (!client_init (&client, job, error) ||
       !fetch (&client, SOURCE_FILE, build_id, path, &fetched, error)))
    return NULL;
  if (fetched == NULL)
    iso_fail (error, ISO_ERROR_FAILED, _ ("%s: no server in DEBUGINFOD_URLS has this file"), path);
  return g_steal_pointer (&fetched);
}
