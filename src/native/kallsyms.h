#pragma once

#include "native/symbol-table.h"

/* A kernel's symbols, as /proc/kallsyms lists them. */
typedef struct IsoKallsyms IsoKallsyms;

#define ISO_RUNNING_KALLSYMS "/proc/kallsyms"

IsoKallsyms *iso_kallsyms_read (const char *path, GError **error);
void iso_kallsyms_free (IsoKallsyms *kallsyms);

/* The functions of a module, or of the kernel itself for "". NULL if there are none, as when the
 * kernel hides their addresses. */
const IsoSymbolTable *iso_kallsyms_table (const IsoKallsyms *kallsyms, const char *module);

/* Where "_text" or "_stext" is; 0 if unknown. */
guint64 iso_kallsyms_landmark (const IsoKallsyms *kallsyms, const char *name);

/* In hex; empty if it can't be read. */
char *iso_running_kernel_build_id (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (IsoKallsyms, iso_kallsyms_free)
