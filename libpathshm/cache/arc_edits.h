/* What an edit of an arc, a link or a step does to the items. */
#ifndef PATHSHM_CACHE_ARC_EDITS_H
#define PATHSHM_CACHE_ARC_EDITS_H

#include "segment/batch.h"

pathshm_status gather_arc_edits(batch *gathered, const pathshm_arc_edit *edits, size_t count);

/* A weight in the map's units, or PATHSHM_CLOSED, as the arc `id` would store it. One that the map
 * can't hold to within 0.01%, or a grid to 1/816, is refused. */
pathshm_status fixed_weight(const graph *map, uint32_t id, double weight, uint64_t *fixed,
                            pathshm_error *error);

static inline double weight_in_map_units(const graph *map, uint64_t weight) {
    return weight == ARC_CLOSED ? PATHSHM_CLOSED : (double)weight / weight_unit(map);
}

#endif
