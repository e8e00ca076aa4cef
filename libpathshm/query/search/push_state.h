/* The labels of a push, over its network. */
#ifndef PATHSHM_QUERY_SEARCH_PUSH_STATE_H
#define PATHSHM_QUERY_SEARCH_PUSH_STATE_H

#include "query/lookup/spread.h"
#include "query/search/frontier.h"
#include "query/search/network.h"
#include "query/search/request.h"

enum {
    VIA_START = PINCHED_GATE + 1
};

/* What one push knows of a vertex. */
typedef struct vertex_label {
    uint64_t cost, rest; /* NO_PATH until it is reached, and until its bound is worked out */
    uint32_t parent;     /* a vertex, or for GATE the zone that was crossed */
    uint32_t via;        /* the edge's kind, or how else it was reached */
    uint32_t next;       /* in its zone's queue */
    uint32_t goal;       /* the index of the goal that it leads to, or NO_INDEX */
    uint32_t exit;       /* and the cost of that */
} vertex_label;

/* And of a zone. */
typedef struct zone_label {
    uint64_t key;        /* NO_PATH unless it is waiting */
    uint64_t base;       /* crossed: what its offers are counted from */
    uint32_t head, tail; /* opened: its queue of lowered vertices */
    uint32_t offers;     /* crossed: where they start, or NO_INDEX until a gate is reached */
    uint32_t last_row;
} zone_label;

/* A row that was relaxed. */
typedef struct relaxed_row {
    uint64_t cost;
    uint32_t position, previous;
} relaxed_row;

/* All zero to begin with. */
typedef struct pusher {
    network net;
    ARRAY(vertex_label) labels;
    ARRAY(zone_label) zones;
    u32_array touched; /* the vertices whose labels are in use */
    u32_array offers, line, trail;
    ARRAY(uint64_t) seeds;
    ARRAY(relaxed_row) rows;
    frontier open;

    query_context *query;
    route_request *asked;
    spread_search *guide;
    standing best;
    uint32_t last_vertex; /* of the best way */
    bool out_of_memory;
} pusher;

#endif
