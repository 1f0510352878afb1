#pragma once

#include <glib.h>

/* Input past one of these is refused. docs/limits.md states them for users. */

#define ISO_MAX_LINE_BYTES ((gsize) 64 << 20)
#define ISO_MAX_UNPACKED_BYTES ((guint64) 16 << 30)
#define ISO_MAX_CHILD_OUTPUT ((gsize) 256 << 20)
#define ISO_MAX_CHILD_SECONDS 120
#define ISO_MAX_STACK_DEPTH 1000000
#define ISO_MAX_METRICS 1024

/* The sum of a metric's absolute costs. The room above it keeps sums and differences in 64 bits. */
#define ISO_MAX_COST ((gint64) 1 << 61)
