/* Putting a region's new matrix where readers find it.
 *
 * Layers whose matrices for a region are equal share one. Those of them that must come out equal
 * again are repaired as one group, under all their seqlocks. A matrix that only the group has is
 * written in place if the new one fits. Otherwise the new one is written to free room, and a store
 * of each layer's ref publishes it. */
#ifndef PATHSHM_REPAIR_PUBLISH_H
#define PATHSHM_REPAIR_PUBLISH_H

#include "repair/state.h"

/* Recomputes, publishes and stamps a pending region of the reviser's layer, unless a child is
 * pending or shared memory is full. False if private memory ran out. */
bool repair_region(repair_state *state, const layer *seen, uint32_t id);

#endif
