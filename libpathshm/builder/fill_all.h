#ifndef PATHSHM_BUILDER_FILL_ALL_H
#define PATHSHM_BUILDER_FILL_ALL_H

#include "builder/blueprint.h"
#include "segment/segment.h"

/* Fills every matrix of a segment that nobody else uses yet, on the plan's number of threads. */
pathshm_status fill_all(const blueprint *plan, const segment *shared);

#endif
