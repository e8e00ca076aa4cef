/* A caller's edits, of the shared map or of a named view, as a batch. */
#ifndef PATHSHM_CACHE_APPLY_H
#define PATHSHM_CACHE_APPLY_H

#include "segment/batch.h"

/* Copies a caller's batch, of whichever release, and checks its flags. */
pathshm_status adopt_batch(pathshm_batch *ours, const pathshm_batch *given, pathshm_error *error);

/* Puts the edits of `context`, an adopted pathshm_batch, in the batch. It writes nothing shared. */
pathshm_status gather_edits(batch *gathered, const void *context);

/* Like batch_view_of(), for a named view that must exist. */
pathshm_status open_view(batch *gathered, const char *text, uint32_t *view);

#endif
