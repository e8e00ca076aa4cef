/* The matrix-expanding A*.
 *
 * It walks the live arcs of opened regions, and crosses every other region in one step by its
 * block. A region is opened if it holds an end of the search, or its matrix is stale or holds large
 * costs; that is decided once in a search. Without matrices it is plain A*, and without a goal
 * Dijkstra. Its costs have 64 bits.
 *
 *     search_begin(); search_include() for each node whose cost is wanted; search_start();
 *     then search_next() until that node is settled, and search_is_sound(). */
#ifndef PATHSHM_QUERY_SEARCH_SEARCH_H
#define PATHSHM_QUERY_SEARCH_SEARCH_H

#include "query/lookup/spread.h"
#include "query/search/frontier.h"

typedef struct crossing {
    uint32_t id;
    uint64_t writes;
    size_t offers; /* where the cheapest costs that it has offered its boundary start */
} crossing;

/* All zero to begin with. */
typedef struct searcher {
    label *labels;            /* by node; its pages are touched only as searches need them */
    struct verdict *verdicts; /* by region */
    uint32_t *line;
    uint64_t *improved;
    uint32_t visit;
    frontier open;
    ARRAY(crossing) crossings;
    u32_array offers, trail;

    query_context *query;
    direction way;
    bool with_matrices, out_of_memory, over_limit;
    pathshm_node goal, unexpanded;
    uint64_t slack;
    spread_search *guide; /* may be NULL */
} searcher;

void searcher_free(searcher *search);

/* The searcher is the workspace's, and `*begun` points to it. */
pathshm_status search_begin(query_context *query, direction way, bool with_matrices,
                            searcher **begun);

/* Makes sure that `node`, not a wall, is settled if it can be reached. Without matrices all are. */
void search_include(searcher *search, pathshm_node node);

/* Nodes are settled in order of cost plus a bound on the rest of the way to `goal`, less `slack`.
 * With PATHSHM_NO_NODE they are settled in order of cost. */
void search_start(searcher *search, pathshm_node from, pathshm_node goal, uint64_t slack);

/* Before a FORWARD search_start(): also bounds the way to `goal` by the matrices' costs, up to
 * `most`. Matrices that are stale by rises alone give a nearly perfect bound. If it needs one that
 * is invalid, the search turns out unsound. */
void search_guide(searcher *search, pathshm_node goal, uint64_t most);

/* Settles the next node. When there is none, returns PATHSHM_UNREACHABLE, or PATHSHM_OVER_LIMIT if
 * the query's limit held some back. May also return PATHSHM_OVER_BUDGET or PATHSHM_NO_MEMORY. */
pathshm_status search_next(searcher *search, pathshm_node *settled);

static inline bool search_has_settled(const searcher *search, pathshm_node node) {
    return search->labels[node].visit == search->visit + 1;
}

/* False if a matrix that was read has changed since, which voids all that the search found. */
bool search_is_sound(const searcher *search);

/* Puts the path of a FORWARD search to a settled node in the workspace's route. PATHSHM_CUT if an
 * edit has spoiled a crossing meanwhile, which a search without matrices never meets. */
pathshm_status search_route(searcher *search, pathshm_node to);

/* This way of answering settled nothing, so the query tries the next. */
#define UNDECIDED PATHSHM_CUT

/* How often a query tries the matrices in one way, before it goes on to a way that needs fewer. */
enum {
    ATTEMPTS = 2
};

#endif
