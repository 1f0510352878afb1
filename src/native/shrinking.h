#pragma once

/* libelf and libdw map the files that they read, and touching what a mapped file no longer has
 * raises SIGBUS. From the first call on, such bytes read as zeros, as in any other damaged file. */
void iso_survive_shrinking_files (void);
