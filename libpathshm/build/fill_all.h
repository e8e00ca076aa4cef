#ifndef PATHSHM_BUILD_FILL_ALL_H
#define PATHSHM_BUILD_FILL_ALL_H

#include "build/blueprint.h"
#include "build/draft.h"

/* Fills every matrix of each layer of a draft, on the plan's number of threads. */
pathshm_status fill_all(const blueprint *plan, draft *made);

#endif
