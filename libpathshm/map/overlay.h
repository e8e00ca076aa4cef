/* What one query sees differently from everyone else. */
#ifndef PATHSHM_MAP_OVERLAY_H
#define PATHSHM_MAP_OVERLAY_H

#include "base/table.h"
#include "map/terrain.h"

typedef struct overlay {
    const _Atomic uint32_t *states; /* the shared states, by index, that the patches apply to */
    const table *patches;           /* a view's, by node; may be NULL */
    const table *avoided;           /* closed nodes; may be NULL */
    pathshm_node opened;            /* open whatever its state, or PATHSHM_NO_NODE */
} overlay;

#endif
