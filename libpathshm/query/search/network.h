/* The graph that the push runs on, made as the push comes to it.
 *
 * A region is opened if its matrix can't be used, or if it is wanted; then its ancestors are too.
 * The vertices are the opened regions' own nodes. Every other child of an opened region is crossed
 * whole, by its block. Both kinds are zones. A vertex has its live arcs to other vertices, and a
 * gate into each crossed zone that one of its arcs enters.
 *
 * Listing those takes as long as the push itself, so the network is kept for the next query while
 * the ground, the marks and the matrices stand still. */
#ifndef PATHSHM_QUERY_SEARCH_NETWORK_H
#define PATHSHM_QUERY_SEARCH_NETWORK_H

#include "query/context.h"

enum { /* An edge's kind is an arc's heading, or one of these. */
    GATE = JUMP + 1,
    /* A block holds ways through its subtree only. So one from a to k may be dearer than going from
     * a to this node, and on from there. At any other gate, it is not. */
    PINCHED_GATE
};

typedef struct edge {
    uint64_t cost; /* for a gate, the node's position in the zone's boundary */
    uint32_t to;   /* a vertex, or for a gate a zone */
    uint32_t kind;
} edge;

typedef struct vertex {
    pathshm_node node;
    uint32_t zone;
    uint32_t first_edge, edge_count; /* the count is NO_INDEX until they are listed */
} vertex;

typedef struct zone {
    const tree_region *region;
    uint64_t writes;
    uint32_t id;
    uint32_t boundary; /* where its boundary's vertices are in `members` */
    uint32_t first;    /* its own vertices start here; NO_INDEX if it is crossed */
} zone;

/* Equal whenever a network made earlier is the one that would be made again. */
typedef struct network_basis {
    uint64_t version, repaired, layer, layer_writes;
    const void *ground;
    uint64_t ground_revision;
} network_basis;

/* All zero to begin with. */
typedef struct network {
    const query_context *query;
    struct verdict *verdicts; /* by region */
    uint16_t *slots;          /* scratch */
    uint32_t visit;
    ARRAY(zone) zones;
    ARRAY(vertex) vertices;
    ARRAY(edge) edges;
    u32_array members;
    network_basis basis;
    bool is_reusable;
} network;

void network_free(network *net);

/* Starts afresh, unless the last one serves and `may_reuse`. `ground_revision` tells private
 * grounds apart. False if memory ran out. */
bool network_begin(network *net, const query_context *query, uint64_t ground_revision,
                   bool may_reuse);

/* Straight after a fresh start: opens the region, whatever its matrix is worth. */
void network_want(network *net, uint32_t id);

/* The zone that is the region, or the crossed one that it lies in. NO_INDEX if memory ran out. */
uint32_t network_zone(network *net, uint32_t id);

/* NO_INDEX unless the node is a vertex already. */
uint32_t network_find_vertex(const network *net, pathshm_node node);

/* False if memory ran out. May add zones and vertices. */
bool network_list_edges(network *net, uint32_t index);

/* Whether a crossed zone's block was exact, for every arc that was read, from start to end. */
bool network_zone_held(const network *net, const zone *crossed);

static inline bool is_crossed(const zone *given) {
    return given->first == NO_INDEX;
}

#endif
