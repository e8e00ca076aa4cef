/* The last step of a build or a load: from a whole blueprint to a cache that has its name. */
#ifndef PATHSHM_BUILD_CONSTRUCT_H
#define PATHSHM_BUILD_CONSTRUCT_H

#include "build/blueprint.h"
#include "segment/segment.h"

/* Edits the draft before its matrices are filled, so the cache starts wholly valid. */
typedef pathshm_status draft_editor(const segment *shared, const void *context);

/* `edit` may be NULL. */
pathshm_status construct(const blueprint *plan, draft_editor *edit, const void *context);

#endif
