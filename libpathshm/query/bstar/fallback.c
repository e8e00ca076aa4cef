#include "query/bstar/bstar.h"
#include "query/exact.h"
#include "query/workspace.h"

pathshm_status bstar_route(query_context *query, pathshm_node from, pathshm_node to,
                           bool want_route) {
    outcome status = bstar_walk(query, &query->work->walker, from, to);
    return status == UNDECIDED ? exact_route(query, from, to, want_route) : status;
}
