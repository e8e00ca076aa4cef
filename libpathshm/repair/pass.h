/* One pass of repair: bring the private terrains up to a version, and then each profile's matrices
 * up to its terrain, the map's own first. The named views' layers come after that.
 *
 * A matrix for which there is no room stays as it was, unstamped, and so do its ancestors. Every
 * later pass tries them again. */
#ifndef PATHSHM_REPAIR_PASS_H
#define PATHSHM_REPAIR_PASS_H

#include "repair/state.h"

/* Whether a pass would have anything to do. */
bool repair_is_due(const repair_state *state);

/* After an error the shared matrices are sound, but `state` must be made anew. */
pathshm_status repair_pass(repair_state *state, pathshm_error *error);

#endif
