#pragma once

#include <glib.h>

/* The words as a shell would need them typed; empty for NULL. */
char *iso_quote_words (const char *const *words);
