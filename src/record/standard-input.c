#include "record/standard-input.h"

#include "base/error.h"

#include <glib/gi18n.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

IsoInputMark
iso_input_mark (void)
{
  IsoInputMark mark = { lseek (STDIN_FILENO, 0, SEEK_CUR) };
  struct pollfd input = { STDIN_FILENO, POLLRDHUP };

  mark.closed = poll (&input, 1, 0) > 0;
  ioctl (STDIN_FILENO, FIONREAD, &mark.n_waiting);
  return mark;
}

/* A pipe isn't read ahead and replayed: its bytes may be meant for whoever reads after us, as those
 * of a script that is piped to a shell are. */
bool
iso_input_rewind (IsoInputMark mark, GError **error)
{
  if (mark.offset >= 0 && lseek (STDIN_FILENO, mark.offset, SEEK_SET) >= 0)
    return true;

  IsoInputMark now = iso_input_mark ();
  bool read = now.n_waiting < mark.n_waiting || (now.n_waiting == 0 && !mark.closed);

  return !(now.closed && read) ||
         iso_fail (error, ISO_ERROR_FAILED,
                   _ ("standard input is a pipe, and is used up: give each run the same with "
                      "“< FILE”"));
}
