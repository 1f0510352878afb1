#pragma once

#include <glib.h>

/* Faulting in small pages takes a fifth of a load, and many systems give huge ones only to those
 * who ask. */

/* Makes room for them in each thread's heap. It is to be called before there are threads. */
void iso_heap_init (void);

/* For the calling thread's next small blocks. */
void iso_heap_prefer_huge_pages (void);

/* Takes and returns a block from g_malloc (). */
void *iso_prefer_huge_pages (void *block);

/* g_new0 () for a table that may have millions of rows. */
#define iso_new_large(type, n) ((type *) iso_prefer_huge_pages (g_new0 (type, n)))
