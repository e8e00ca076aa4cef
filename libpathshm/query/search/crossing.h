/* How the push crosses a zone by its block.
 *
 * A zone that has been reached has three vectors by boundary position: the least that its rows
 * offer, counted from its base; what it has passed on of that; and the kind of each gate whose row
 * waits to be relaxed, or 0. */
#ifndef PATHSHM_QUERY_SEARCH_CROSSING_H
#define PATHSHM_QUERY_SEARCH_CROSSING_H

#include "query/search/push_state.h"

static inline size_t offer_width(const zone *crossed) {
    return padded(crossed->region->boundary);
}

/* Makes the vectors, for a zone that is first reached at `cost`. False if memory ran out. */
bool reach_zone(pusher *push, uint32_t index, uint64_t cost);

static inline bool is_offered(const zone_label *state, uint32_t offer, uint64_t cost) {
    return offer < UNREACHED && state->base + offer <= cost;
}

static inline void reach_gate(pusher *push, edge gate, uint64_t cost, uint64_t key) {
    const zone_label *state = &push->zones.items[gate.to];
    if (state->offers == NO_INDEX && !reach_zone(push, gate.to, cost))
        return;
    uint32_t *offers = push->offers.items + state->offers;
    if (gate.kind == GATE && is_offered(state, offers[gate.cost], cost))
        return;
    offers[2 * offer_width(&push->net.zones.items[gate.to]) + gate.cost] = gate.kind;
    push_wake(push, gate.to, key);
}

/* Relaxes the waiting rows, and lowers the vertices that they make cheaper. */
void cross_zone(pusher *push, uint32_t index);

#endif
