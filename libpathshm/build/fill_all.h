#ifndef PATHSHM_BUILD_FILL_ALL_H
#define PATHSHM_BUILD_FILL_ALL_H

#include "build/blueprint.h"
#include "segment/segment.h"

/* Fills every matrix of a segment that nobody else uses yet, on the plan's number of threads. */
pathshm_status fill_all(const blueprint *plan, const segment *shared);

#endif
