#pragma once

#include "app/state/session.h"
#include "query/instances/instances.h"

/* Filters every view to these instances of the region, whose numbers may come in any order. None
 * stands for all of them, and no region for no such filter. */
void iso_choose_instances (IsoSession *session, const char *region, IsoIds *numbers);

/* The same for those of the instances that the choice takes, if there are any. */
void iso_choose_instances_by_length (IsoSession *session, const IsoInstances *instances,
                                     IsoLengthChoice choice);

/* Whether the session's filter names single instances of the region. */
bool iso_some_instances_are_chosen (IsoSession *session, const IsoInstances *instances);
