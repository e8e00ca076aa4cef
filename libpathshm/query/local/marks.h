/* Which matrices an overlay spoils, and how. A node counts by its ground, not by what was done to
 * it: a block that the view lifted again spoils nothing, and a cost is a rise while the layer's is
 * lower. */
#ifndef PATHSHM_QUERY_LOCAL_MARKS_H
#define PATHSHM_QUERY_LOCAL_MARKS_H

#include "query/local/overlay.h"

/* Marks the regions where patches, opened starts and `arcs`, which may be NULL, differ from
 * `against`. */
void mark_overlay(overlay *laid, const layer *against, const private_arcs *arcs);

/* Those of avoided nodes may be very many, and only the push needs them. */
void mark_avoided(overlay *laid);

#endif
