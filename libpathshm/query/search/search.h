/* Plain A* over the live arcs, and without a goal Dijkstra. It reads no matrix, so nothing can
 * spoil it, and it depends on nothing but the terrain. Its labels come in pages, as it needs them.
 *
 *     search_begin(); search_start() for each start; then search_next() until it is enough. */
#ifndef PATHSHM_QUERY_SEARCH_SEARCH_H
#define PATHSHM_QUERY_SEARCH_SEARCH_H

#include "query/context.h"
#include "query/local/node_table.h"
#include "query/search/frontier.h"
#include "query/search/request.h"

typedef struct label {
    uint64_t cost;       /* NO_PATH until it is reached */
    pathshm_node parent; /* a start's is itself */
    uint8_t heading;     /* of the arc from the parent */
    bool settled;
} label;

/* All zero to begin with. */
typedef struct searcher {
    uint32_t *pages; /* by index over the page's size: where its labels end, or 0 */
    u32_array used_pages, trail;
    ARRAY(label) labels;
    frontier open;
    node_table goals; /* each one's index in the request, plus 1 */

    query_context *query;
    direction way;
    bearing toward;
    bool out_of_memory, over_limit;
    pathshm_node unexpanded;
    uint64_t key; /* of the last node settled */
} searcher;

void searcher_free(searcher *search);

/* Only a FORWARD search may have a bearing. */
pathshm_status search_begin(searcher *search, query_context *query, direction way, bearing toward);
void search_start(searcher *search, pathshm_node from, uint64_t cost);

/* Settles the next node. When there is none, returns PATHSHM_UNREACHABLE, or PATHSHM_OVER_LIMIT if
 * the query's limit held some back. May also return PATHSHM_OVER_BUDGET or PATHSHM_NO_MEMORY. */
pathshm_status search_next(searcher *search, pathshm_node *settled);

/* NULL unless the node, which is not a wall, is settled. It moves with the next search_next(). */
const label *search_label(const searcher *search, pathshm_node node);

/* Makes the path of a FORWARD search to a settled node the query's route. */
pathshm_status search_route(searcher *search, pathshm_node to);

/* The whole of a FORWARD search. */
pathshm_status search_request(searcher *search, query_context *query, route_request *asked);

#endif
