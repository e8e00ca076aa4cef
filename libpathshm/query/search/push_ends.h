/* How a push begins. A single end in a crossed zone climbs to that zone's boundary, as it would in
 * a settled query, and so leaves the network as it is. Any other end is made a vertex. */
#ifndef PATHSHM_QUERY_SEARCH_PUSH_ENDS_H
#define PATHSHM_QUERY_SEARCH_PUSH_ENDS_H

#include "query/search/push_state.h"

/* Begins the network, notes the ways to the goals, and lowers those from the starts. UNDECIDED if
 * an end can't climb. */
outcome push_place_ends(pusher *push, uint64_t ground_revision, node_set wanted, bool may_climb);

#endif
