#include "import/live/follower.h"

#include "base/clock.h"
#include "import/events.h"
#include "import/written-names.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_BYTES (1 << 20)

/* Past this backlog perf has to wait, and reports what it loses. */
#define MAX_BACKLOG_BYTES ((gsize) 512 << 20)
#define MAX_BLOCKS 8192

/* Blocks beyond these go back to the system once a backlog is gone. */
#define MAX_SPARE_BLOCKS 4

#define GROWTH_MILLISECONDS 40
#define BATCH_INTERVAL (100 * G_TIME_SPAN_MILLISECOND)
#define SNAPSHOT_INTERVAL (300 * G_TIME_SPAN_MILLISECOND)

/* Snapshots of a very long recording come less often, and take this fraction of the time. */
#define TIME_PER_SNAPSHOT_TIME 3

typedef struct {
  gsize length; /* 0 at the end */
  guint8 bytes[BLOCK_BYTES];
} Block;

typedef struct {
  IsoFollower *follower;
  GAsyncQueue *full;
  GAsyncQueue *spare;
  GCancellable *done;
  _Atomic gsize backlog; /* the bytes in the full blocks */
  gint64 next_snapshot;
} Reading;

static gsize
read_block (const Reading *reading, Block *block, struct pollfd *fds, nfds_t n_fds)
{
  for (;;) {
    gssize n = poll (fds, n_fds, -1);

    if (g_cancellable_is_cancelled (reading->done))
      return 0;
    if (n > 0)
      n = read (fds[0].fd, block->bytes, BLOCK_BYTES);
    if (n == 0 && reading->follower->file_head != NULL)
      poll (fds + 1, 1, GROWTH_MILLISECONDS);
    else if (n >= 0 || (errno != EINTR && errno != EAGAIN))
      return MAX (n, 0);
  }
}

static gpointer
empty_pipe (gpointer data)
{
  Reading *reading = data;
  struct pollfd fds[] = { { reading->follower->fd, POLLIN },
                          { g_cancellable_get_fd (reading->done), POLLIN } };

  for (gsize length = 1; length > 0;) {
    while ((reading->backlog >= MAX_BACKLOG_BYTES ||
            g_async_queue_length (reading->full) >= MAX_BLOCKS) &&
           !g_cancellable_is_cancelled (reading->done))
      g_usleep (G_TIME_SPAN_MILLISECOND);

    Block *block = g_async_queue_try_pop (reading->spare);

    if (block == NULL)
      block = g_new (Block, 1);
    length = block->length = read_block (reading, block, fds, G_N_ELEMENTS (fds));
    reading->follower->n_bytes += length;
    reading->backlog += length;
    g_async_queue_push (reading->full, block);
  }
  g_cancellable_release_fd (reading->done);
  return NULL;
}

static IsoProfile *
finish (const IsoFollower *follower, IsoBuilder *builder, GError **error)
{
  if (follower->command != NULL)
    builder->profile->command = iso_builder_string (builder, follower->command);
  builder->profile->format = iso_builder_string (builder, "perf-data");
  builder->profile->recorded_at = follower->started_at;
  iso_written_names_apply (builder);
  iso_events_describe (builder);
  return iso_builder_finish (builder, error);
}

static void
offer_snapshot (Reading *reading, IsoPerfStream *stream)
{
  const IsoFollower *follower = reading->follower;
  gint64 now = g_get_monotonic_time ();

  if (follower->take_snapshot == NULL || now < reading->next_snapshot ||
      (follower->wants_snapshot != NULL && !follower->wants_snapshot (follower->context)))
    return;

  gint64 before = iso_read_clock (CLOCK_THREAD_CPUTIME_ID);
  g_autoptr (IsoBuilder) builder = iso_perf_stream_snapshot (stream);
  g_autoptr (IsoProfile) snapshot = builder != NULL ? finish (follower, builder, NULL) : NULL;

  if (snapshot == NULL)
    return;
  follower->take_snapshot (follower->context, snapshot);
  reading->next_snapshot =
      now + MAX (SNAPSHOT_INTERVAL, (iso_read_clock (CLOCK_THREAD_CPUTIME_ID) - before) / 1000 *
                                        TIME_PER_SNAPSHOT_TIME);
}

static bool
read_blocks (Reading *reading, IsoPerfStream *stream, GError **error)
{
  gint64 next_batch = g_get_monotonic_time () + BATCH_INTERVAL;
  bool behind = false;

  for (;;) {
    g_autofree Block *block = g_async_queue_timeout_pop (reading->full, BATCH_INTERVAL);
    bool idle = block == NULL;

    behind |= !idle;
    reading->backlog -= idle ? 0 : block->length;
    if (!idle && block->length == 0)
      return true;
    if (!idle && !iso_perf_stream_feed (stream, block->bytes, block->length, error))
      return false;
    if (!idle && g_async_queue_length (reading->spare) < MAX_SPARE_BLOCKS)
      g_async_queue_push (reading->spare, g_steal_pointer (&block));
    if (!idle && g_get_monotonic_time () < next_batch)
      continue;
    next_batch = g_get_monotonic_time () + BATCH_INTERVAL;
    if (behind && !iso_perf_stream_catch_up (stream, idle, error))
      return false;
    reading->follower->version += behind;
    behind = !idle;
    offer_snapshot (reading, stream);
  }
}

static void
pass_on_stop (GCancellable *stop, gpointer done)
{
  g_cancellable_cancel (done);
}

static bool
read_stream (IsoFollower *follower, IsoPerfStream *stream, GError **error)
{
  g_autoptr (GAsyncQueue) full = g_async_queue_new_full (g_free);
  g_autoptr (GAsyncQueue) spare = g_async_queue_new_full (g_free);
  g_autoptr (GCancellable) done = g_cancellable_new ();
  Reading reading = { follower, full, spare, done };
  gulong handler =
      follower->stop != NULL
          ? g_cancellable_connect (follower->stop, G_CALLBACK (pass_on_stop), done, NULL)
          : 0;

  fcntl (follower->fd, F_SETPIPE_SZ, BLOCK_BYTES);

  GThread *thread = g_thread_new ("pipe", empty_pipe, &reading);
  bool read = read_blocks (&reading, stream, error);

  g_cancellable_disconnect (follower->stop, handler);
  g_cancellable_cancel (done);
  g_thread_join (thread);
  return read;
}

/* perf writes its header in one piece. Some shells make their pipes of sockets. */
static bool
peek (int fd, mode_t mode, guint8 *head, gssize size)
{
  int copy[2];

  if (S_ISSOCK (mode))
    return recv (fd, head, size, MSG_PEEK | MSG_DONTWAIT) == size;
  if (pipe2 (copy, O_CLOEXEC) != 0)
    return false;

  bool seen =
      tee (fd, copy[1], size, SPLICE_F_NONBLOCK) == size && read (copy[0], head, size) == size;

  close (copy[0]);
  close (copy[1]);
  return seen;
}

bool
iso_pipe_brings_perf (int fd, GCancellable *stop)
{
  struct stat status;

  if (fstat (fd, &status) != 0 || !(S_ISFIFO (status.st_mode) || S_ISSOCK (status.st_mode)))
    return false;

  struct pollfd fds[] = { { fd, POLLIN }, { g_cancellable_get_fd (stop), POLLIN } };
  guint8 head[ISO_PERF_PIPE_HEADER_SIZE];

  while (poll (fds, G_N_ELEMENTS (fds), -1) < 0 && errno == EINTR)
    ;
  g_cancellable_release_fd (stop);
  return peek (fd, status.st_mode, head, sizeof head) && iso_perf_is_stream (head);
}

IsoProfile *
iso_follower_read (IsoFollower *follower, GError **error)
{
  g_autoptr (IsoPerfStream) stream = iso_perf_stream_new (&follower->stream);
  g_autoptr (GError) fault = NULL;

  follower->started_at = g_get_real_time () / G_USEC_PER_SEC;
  if (follower->file_head == NULL ||
      iso_perf_stream_feed (stream, g_bytes_get_data (follower->file_head, NULL),
                            g_bytes_get_size (follower->file_head), &fault))
    read_stream (follower, stream, &fault);

  g_autoptr (IsoBuilder) builder = iso_perf_stream_end (stream, fault == NULL ? error : NULL);

  if (builder == NULL && fault != NULL)
    g_propagate_error (error, g_steal_pointer (&fault));
  if (builder == NULL)
    return NULL;
  if (fault != NULL)
    iso_builder_add_problem (builder, -1, NULL, "%s", fault->message);
  return finish (follower, builder, error);
}
