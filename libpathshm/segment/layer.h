/* Choosing the layer that a query reads.
 *
 * Each profile has a layer that is always live. A named view may have one for each profile too, but
 * only the repairer writes it, and it borrows the profile's matrices wherever they are the same. So
 * it serves only while it reflects the very latest version, and then all of it is exact. A reader
 * checks afterwards that no batch was committed and the layer was not written meanwhile. Its room
 * is only ever used as another such layer, so even a torn one has no ground on a wall.
 *
 * Otherwise the view is its patches over the profile's layer, as a private view is. */
#ifndef PATHSHM_SEGMENT_LAYER_H
#define PATHSHM_SEGMENT_LAYER_H

#include "segment/named_views.h"

/* It may point into itself, so it must not be copied. */
typedef struct layer_choice {
    const layer *layer;
    view_id view;
    bool needs_patches; /* the layer lacks the named view's: see patches_of() */
    /* With the slot, equal for equal patches, if they are read after choosing. */
    uint64_t view_revision;
    uint64_t version;
    layer of_view;
} layer_choice;

/* Either name may be NULL. `version` is what applied_version() gave. With `patches_only`, a named
 * view's own layer is passed over. Makes no system call and no allocation. */
pathshm_status choose_layer(const segment *shared, const char *profile, const char *view,
                            uint64_t version, bool patches_only, layer_choice *choice,
                            pathshm_error *error);

/* Call after reading. If it fails, all that was read is void: choose again with `patches_only`.
 * That fails too only if the view is destroyed meanwhile. */
static inline bool choice_holds(const segment *shared, const layer_choice *choice) {
    if (!choice->view.born)
        return true;
    if (choice->needs_patches)
        return view_still_lives(shared, choice->view);
    return committed_by_now(shared) == choice->version &&
           atomic_load_explicit(&choice->layer->head->writes, memory_order_relaxed) ==
               choice->layer->writes;
}

/* The view layer of that number, which has been allocated, as one over a profile's. */
layer view_layer_at(const segment *shared, uint32_t number, uint32_t profile);

static inline uint64_t view_layer_owner(uint32_t slot, uint32_t profile) {
    return (uint64_t)slot * MAX_LAYERS + profile;
}

/* Takes the view's own layer for a profile, if it has one that reflects `version`. */
bool take_view_layer(const segment *shared, view_id view, uint32_t profile, uint64_t version,
                     layer *taken);

#endif
