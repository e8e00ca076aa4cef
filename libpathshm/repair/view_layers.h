/* Keeping layers for the named views, once the profiles' own have caught up.
 *
 * Readers use such a layer only while it reflects the latest version (see segment/layer.h), and a
 * profile's matrix changes only after a later one. So the layer may point to the profile's matrices
 * without owning them, and may be written freely while it lags. What is left to do is kept in
 * private memory, so the work can stop for an edit between any two regions, and go on afterwards.
 * A new repairer drops its predecessor's layers, and makes them again. */
#ifndef PATHSHM_REPAIR_VIEW_LAYERS_H
#define PATHSHM_REPAIR_VIEW_LAYERS_H

#include "base/table.h"
#include "repair/terrains.h"
#include "repair/view_matrices.h"

/* All zero to begin with, but for the first two. */
typedef struct view_layers {
    const terrains *terrains;
    view_store store;
    ARRAY(struct kept_layer) kept; /* by number */
    table values; /* of the view in hand: 1 more than each that differs from the map's */
} view_layers;

/* Brings them up to the terrains' version, unless a batch is committed first. False if memory ran
 * out. */
bool view_layers_repair(view_layers *views);

/* Takes all out of use, a predecessor's too, and gives their room back. */
void view_layers_drop(view_layers *views);

/* Leaves them in use, for as long as nothing is edited. */
void view_layers_free(view_layers *views);

#endif
