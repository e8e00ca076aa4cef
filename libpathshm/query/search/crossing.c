#include "query/search/crossing.h"

#include <string.h>

bool reach_zone(pusher *push, uint32_t index, uint64_t cost) {
    size_t width = offer_width(&push->net.zones.items[index]), at = push->offers.count;
    push->out_of_memory |= !ARRAY_RESERVE(push->offers, at + 3 * width + 2 * VECTOR) ||
                           !ARRAY_RESERVE(push->line, width + 2 * VECTOR) ||
                           !ARRAY_RESERVE(push->seeds, width + 1);
    if (push->out_of_memory)
        return false;
    push->offers.count += 3 * width;
    push->zones.items[index].offers = (uint32_t)at;
    push->zones.items[index].base = cost - MIN(cost, LARGE_COST / 2);
    fill_unreached(push->offers.items + at, 2 * width);
    memset(push->offers.items + at + 2 * width, 0, width * sizeof *push->offers.items);
    return true;
}

static inline const vertex_label *gate_label(const pusher *push, const zone *crossed, uint32_t j) {
    return &push->labels.items[push->net.members.items[crossed->boundary + j]];
}

/* Lists the waiting gates that can still matter, and makes sure that the cheapest of them, whose
 * place in the list is left in `*cheapest`, is within 32 bits of the base. */
static size_t list_gates(pusher *push, uint32_t index, uint32_t *offers, size_t *cheapest) {
    const zone *crossed = &push->net.zones.items[index];
    zone_label *state = &push->zones.items[index];
    uint32_t *waits = offers + 2 * offer_width(crossed);
    seed *seeds = push->seeds.items;
    size_t waiting_count = 0, count = 0;
    for (uint32_t j = 0, end = crossed->region->boundary; j < end; j++) {
        seeds[waiting_count].row = j;
        waiting_count += waits[j] != 0;
    }
    uint64_t least = NO_PATH;
    for (size_t i = 0; i < waiting_count; i++) {
        const vertex_label *gate = gate_label(push, crossed, seeds[i].row);
        if (gate->cost + gate->rest >= push->best.bound) {
            waits[seeds[i].row] = 0;
            continue;
        }
        *cheapest = gate->cost < least ? count : *cheapest;
        least = MIN(least, gate->cost);
        seeds[count++] = seeds[i];
    }
    if (count && least - state->base >= LARGE_COST) {
        state->base = least - MIN(least, LARGE_COST / 2);
        fill_unreached(offers, 2 * offer_width(crossed));
    }
    return count;
}

/* Relaxes the rows of those of the listed gates that the offers don't spare. One that is too far
 * from the base goes on waiting. */
static void relax_rows(pusher *push, uint32_t index, uint32_t *offers, seed *seeds, size_t count) {
    const zone *crossed = &push->net.zones.items[index];
    zone_label *state = &push->zones.items[index];
    uint32_t *waits = offers + 2 * offer_width(crossed);
    size_t kept = 0;
    if (!ARRAY_RESERVE(push->rows, push->rows.count + count)) {
        push->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t j = seeds[i].row, kind = waits[j];
        const vertex_label *gate = gate_label(push, crossed, j);
        uint64_t cost = gate->cost - state->base;
        if (cost >= LARGE_COST) {
            push_wake(push, index, gate->cost + gate->rest);
            continue;
        }
        waits[j] = 0;
        if (kind == PINCHED_GATE || (kind == GATE && cost < offers[j])) {
            seeds[kept++] = (seed){j, (uint32_t)cost};
            push->rows.items[push->rows.count] = (relaxed_row){gate->cost, j, state->last_row};
            state->last_row = (uint32_t)push->rows.count++;
        }
    }
    if (kept)
        block_relax(&push->query->layer->tree, crossed->region, FORWARD, seeds, kept, offers,
                    push->line.items);
}

void cross_zone(pusher *push, uint32_t index) {
    const zone *crossed = &push->net.zones.items[index];
    const zone_label *state = &push->zones.items[index];
    uint32_t *offers = push->offers.items + state->offers, *before = offers + offer_width(crossed);
    size_t cheapest = 0, count = list_gates(push, index, offers, &cheapest);
    if (!count)
        return;
    /* The cheapest row spares the most, so it goes first. */
    seed first = push->seeds.items[cheapest];
    relax_rows(push, index, offers, &first, 1);
    relax_rows(push, index, offers, push->seeds.items, count);
    const uint32_t *members = push->net.members.items + crossed->boundary;
    for (uint32_t j = 0; j < crossed->region->boundary; j++)
        if (offers[j] < before[j])
            push_lower(push, members[j], state->base + (before[j] = offers[j]), index, GATE);
}
