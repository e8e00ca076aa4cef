/* Changes as the public API has them, to and from a segment's items. */
#ifndef PATHSHM_CACHE_RESTATE_H
#define PATHSHM_CACHE_RESTATE_H

#include "segment/named_views.h"

/* `name` is that of the view which the change is of, if it is of one. */
pathshm_change public_change(const graph *map, change item, const view_name *name);

/* Applies the changes as one batch, to a segment that nobody else uses yet. */
pathshm_status restate_segment(const segment *shared, const pathshm_change *changes, size_t count,
                               pathshm_error *error);

#endif
