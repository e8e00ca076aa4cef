/* Putting a region's new matrix where readers find it.
 *
 * Layers whose matrices for a region are equal share one, and a shared matrix is never written. One
 * that is not shared is written in place if the new one fits, under its seqlock. Otherwise the new
 * one is written to free room, and one store of the ref under the seqlock publishes it. */
#ifndef PATHSHM_REPAIR_PUBLISH_H
#define PATHSHM_REPAIR_PUBLISH_H

#include "repair/state.h"

/* Recomputes and publishes one listed region, whose children are done, in this layer and in those
 * before it. PATHSHM_NO_SPACE or PATHSHM_NO_MEMORY leave it as it was. */
pathshm_status repair_region(repair_state *state, const layer *seen, uint32_t id);

#endif
