#pragma once

#include "import/pprof/intern.h"

/* The format has no threads and no times, but profilers put them in a sample's labels. */

/* `names` numbers the threads that have a name and no id. It starts empty. */
IsoThreadId iso_pprof_sample_thread (const IsoPprofStrings *strings, const IsoPprofSample *sample,
                                     IsoIdMap *names);

/* ISO_UNKNOWN if it has none. */
IsoTime iso_pprof_sample_time (const IsoPprof *pprof, const IsoPprofSample *sample);
