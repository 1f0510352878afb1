#pragma once

#include <glib.h>
#include <time.h>

/* In nanoseconds. It is safe between a fork and an exec. */
static inline gint64
iso_read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return now.tv_sec * G_GINT64_CONSTANT (1000000000) + now.tv_nsec;
}

/* When the machine started, as Unix time in nanoseconds. */
static inline gint64
iso_boot_time (void)
{
  return g_get_real_time () * 1000 - iso_read_clock (CLOCK_BOOTTIME);
}
