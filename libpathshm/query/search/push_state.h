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
    uint32_t next_woken;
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
    ARRAY(seed) seeds;
    ARRAY(relaxed_row) rows;
    frontier open;
    uint32_t woken; /* the first of the zones whose keys are lower than the heap has them */

    query_context *query;
    route_request *asked;
    spread_search *guide;
    standing best;
    uint64_t horizon; /* in the zone whose turn it is, vertices with higher keys go on waiting */
    uint32_t last_vertex;  /* of the best way */
    uint32_t end_zones[2]; /* by direction: the zone that an end climbed out of, or NO_INDEX */
    bool out_of_memory;
} pusher;

#define UNQUEUED (NO_INDEX - 1)
#define UNTOUCHED ((vertex_label){NO_PATH, NO_PATH, NO_INDEX, 0, UNQUEUED, NO_INDEX, 0})

/* Gives labels to whatever the network has gained. */
static inline bool push_keep_up(pusher *push) {
    size_t vertices = push->net.vertices.count, zones = push->net.zones.count;
    push->out_of_memory |= !ARRAY_RESERVE(push->labels, vertices) ||
                           !ARRAY_RESERVE(push->touched, vertices) ||
                           !ARRAY_RESERVE(push->zones, zones);
    if (push->out_of_memory)
        return false;
    while (push->labels.count < vertices)
        push->labels.items[push->labels.count++] = UNTOUCHED;
    while (push->zones.count < zones)
        push->zones.items[push->zones.count++] =
            (zone_label){NO_PATH, 0, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX, UNQUEUED};
    return true;
}

static inline void push_touch(pusher *push, uint32_t index) {
    pathshm_node node = push->net.vertices.items[index].node;
    uint64_t rest = bearing_bound(&push->query->terrain, push->asked->toward, node);
    if (push->guide) {
        uint64_t by_matrices = spread_cost(push->guide, node);
        rest = MAX(rest, MIN(by_matrices, push->guide->horizon));
    }
    push->labels.items[index].rest = rest;
    push->touched.items[push->touched.count++] = index;
}

/* A zone's key may fall many times in another's turn, so it goes into the heap only after that. */
static inline void push_wake(pusher *push, uint32_t index, uint64_t key) {
    zone_label *state = &push->zones.items[index];
    if (key >= state->key)
        return;
    state->key = key;
    if (state->next_woken == UNQUEUED) {
        state->next_woken = push->woken;
        push->woken = index;
    }
}

static inline void push_lower(pusher *push, uint32_t index, uint64_t cost, uint32_t parent,
                              uint32_t via) {
    vertex_label *known = &push->labels.items[index];
    if (cost >= known->cost)
        return;
    if (known->rest == NO_PATH)
        push_touch(push, index);
    if (cost + known->rest >= push->best.bound) {
        push->best.over_limit = true;
        return;
    }
    known->cost = cost;
    known->parent = parent;
    known->via = via;
    if (known->goal != NO_INDEX &&
        standing_offer(&push->best, push->asked, known->goal, cost + known->exit))
        push->last_vertex = index;
    uint32_t home = push->net.vertices.items[index].zone;
    zone_label *queue = &push->zones.items[home];
    if (known->next == UNQUEUED) {
        known->next = NO_INDEX;
        *(queue->head == NO_INDEX ? &queue->head : &push->labels.items[queue->tail].next) = index;
        queue->tail = index;
    }
    push_wake(push, home, cost + known->rest);
}

#endif
