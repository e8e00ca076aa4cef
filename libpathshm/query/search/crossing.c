#include "query/search/crossing.h"

#include <string.h>

bool reach_zone(pusher *push, uint32_t index, uint64_t cost) {
    size_t width = offer_width(&push->net.zones.items[index]), at = push->offers.count;
    push->out_of_memory |= !ARRAY_RESERVE(push->offers, at + 3 * width + VECTOR) ||
                           !ARRAY_RESERVE(push->line, width + VECTOR) ||
                           !ARRAY_RESERVE(push->seeds, width);
    if (push->out_of_memory)
        return false;
    push->offers.count += 3 * width;
    push->zones.items[index].offers = (uint32_t)at;
    push->zones.items[index].base = cost - MIN(cost, LARGE_COST / 2);
    fill_unreached(push->offers.items + at, 2 * width);
    memset(push->offers.items + at + 2 * width, 0, width * sizeof *push->offers.items);
    return true;
}

/* Lists the waiting gates that can still matter, as a cost from the base over a position. Those too
 * far from the base for 32 bits go on waiting. */
static size_t list_seeds(pusher *push, uint32_t index, uint32_t *offers) {
    const zone *crossed = &push->net.zones.items[index];
    zone_label *state = &push->zones.items[index];
    const uint32_t *members = push->net.members.items + crossed->boundary;
    uint32_t *waits = offers + 2 * offer_width(crossed);
    uint64_t least = NO_PATH, *seeds = push->seeds.items;
    size_t count = 0, kept = 0;
    for (uint32_t j = 0; j < crossed->region->boundary; j++) {
        if (!waits[j])
            continue;
        const vertex_label *gate = &push->labels.items[members[j]];
        if (gate->cost + gate->rest >= push->best.bound) {
            waits[j] = 0;
            continue;
        }
        least = MIN(least, gate->cost);
        seeds[count++] = j;
    }
    if (count && least - state->base >= LARGE_COST) {
        state->base = least - MIN(least, LARGE_COST / 2);
        fill_unreached(offers, 2 * offer_width(crossed));
    }
    for (size_t i = 0; i < count; i++) {
        const vertex_label *gate = &push->labels.items[members[seeds[i]]];
        if (gate->cost - state->base < LARGE_COST)
            seeds[kept++] = (gate->cost - state->base) << 32 | seeds[i];
        else
            push_wake(push, index, gate->cost + gate->rest);
    }
    return kept;
}

/* Each row spares others, so the rest are sifted after it, which also finds the next cheapest. */
static void relax_rows(pusher *push, uint32_t index, uint32_t *offers, size_t count) {
    const region_tree *tree = &push->query->layer->tree;
    const zone *crossed = &push->net.zones.items[index];
    zone_label *state = &push->zones.items[index];
    uint32_t *waits = offers + 2 * offer_width(crossed), boundary = crossed->region->boundary;
    for (uint64_t *seeds = push->seeds.items;;) {
        uint64_t cheapest = NO_PATH;
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t next = seeds[kept] = seeds[i];
            uint32_t j = (uint32_t)next;
            bool matters =
                (waits[j] == PINCHED_GATE) | ((waits[j] == GATE) & (next >> 32 < offers[j]));
            waits[j] = matters ? waits[j] : 0;
            cheapest = MIN(cheapest, matters ? next : NO_PATH);
            kept += matters;
        }
        if (!(count = kept))
            return;
        seed row = {0, (uint32_t)(cheapest >> 32)};
        uint32_t position = (uint32_t)cheapest;
        waits[position] = 0;
        tree->kernel->relax(
            offers, boundary,
            block_line(tree, crossed->region, position, FORWARD, boundary, push->line.items), 0,
            &row, 1);
        if (!ARRAY_PUSH(push->rows,
                        (relaxed_row){state->base + row.cost, position, state->last_row}))
            push->out_of_memory = true;
        else
            state->last_row = (uint32_t)push->rows.count - 1;
    }
}

void cross_zone(pusher *push, uint32_t index) {
    const zone *crossed = &push->net.zones.items[index];
    const zone_label *state = &push->zones.items[index];
    uint32_t *offers = push->offers.items + state->offers, *before = offers + offer_width(crossed);
    relax_rows(push, index, offers, list_seeds(push, index, offers));
    const uint32_t *members = push->net.members.items + crossed->boundary;
    for (uint32_t j = 0; j < crossed->region->boundary; j++)
        if (offers[j] < before[j])
            push_lower(push, members[j], state->base + (before[j] = offers[j]), index, GATE);
}
