/* The path that a push has found. */
#ifndef PATHSHM_QUERY_SEARCH_PUSH_ROUTE_H
#define PATHSHM_QUERY_SEARCH_PUSH_ROUTE_H

#include "query/lookup/unpack.h"
#include "query/search/push_state.h"

/* Makes the best way the query's route. UNDECIDED if an edit has spoiled
 * a crossing meanwhile. */
outcome push_write_route(pusher *push, unpacker *pieces);

#endif
