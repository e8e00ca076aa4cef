#include "query/search/push.h"

#include "query/search/push_route.h"

#include <stdlib.h>
#include <string.h>

#define UNQUEUED (NO_INDEX - 1)

static const vertex_label UNTOUCHED = {NO_PATH, NO_PATH, NO_INDEX, 0, UNQUEUED, NO_INDEX, 0};

void pusher_free(pusher *push) {
    network_free(&push->net);
    free(push->labels.items);
    free(push->zones.items);
    free(push->touched.items);
    free(push->offers.items);
    free(push->line.items);
    free(push->trail.items);
    free(push->seeds.items);
    free(push->rows.items);
    free(push->open.items);
    *push = (pusher){0};
}

/* Gives labels to whatever the network has gained. */
static bool keep_up(pusher *push) {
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
            (zone_label){NO_PATH, 0, NO_INDEX, NO_INDEX, NO_INDEX, NO_INDEX};
    return true;
}

static void touch(pusher *push, uint32_t index) {
    pathshm_node node = push->net.vertices.items[index].node;
    uint64_t rest = bearing_bound(&push->query->terrain, push->asked->toward, node);
    if (push->guide) {
        uint64_t by_matrices = spread_cost(push->guide, node);
        rest = MAX(rest, MIN(by_matrices, push->guide->horizon));
    }
    push->labels.items[index].rest = rest;
    push->touched.items[push->touched.count++] = index;
}

/* The region breaks ties, since the zones' own order depends on earlier queries. */
static inline void wake(pusher *push, uint32_t index, uint64_t key) {
    if (key >= push->zones.items[index].key)
        return;
    push->zones.items[index].key = key;
    push->out_of_memory |=
        !frontier_add(&push->open, (waiting){key, push->net.zones.items[index].id, index});
}

static inline void lower(pusher *push, uint32_t index, uint64_t cost, uint32_t parent,
                         uint32_t via) {
    vertex_label *known = &push->labels.items[index];
    if (cost >= known->cost)
        return;
    if (known->rest == NO_PATH)
        touch(push, index);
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
    wake(push, home, cost + known->rest);
}

/* ---- Crossed zones. Each has its offers, then as many of what it offered before, then the kind of
 * each gate that waits to be relaxed, or 0. */

static inline size_t offer_width(const zone *crossed) {
    return padded(crossed->region->boundary);
}

static uint32_t *offers_of(pusher *push, uint32_t index, uint64_t cost) {
    zone_label *state = &push->zones.items[index];
    if (state->offers == NO_INDEX) {
        size_t width = offer_width(&push->net.zones.items[index]), at = push->offers.count;
        push->out_of_memory |= !ARRAY_RESERVE(push->offers, at + 3 * width + VECTOR) ||
                               !ARRAY_RESERVE(push->line, width + VECTOR) ||
                               !ARRAY_RESERVE(push->seeds, width);
        if (push->out_of_memory)
            return NULL;
        push->offers.count += 3 * width;
        state->offers = (uint32_t)at;
        state->base = cost - MIN(cost, LARGE_COST / 2);
        fill_unreached(push->offers.items + at, 2 * width);
        memset(push->offers.items + at + 2 * width, 0, width * sizeof *push->offers.items);
    }
    return push->offers.items + state->offers;
}

static inline bool is_offered(const zone_label *state, uint32_t offer, uint64_t cost) {
    return offer < UNREACHED && state->base + offer <= cost;
}

static inline void reach_gate(pusher *push, edge gate, uint64_t cost, uint64_t key) {
    uint32_t *offers = offers_of(push, gate.to, cost);
    if (!offers ||
        (gate.kind == GATE && is_offered(&push->zones.items[gate.to], offers[gate.cost], cost)))
        return;
    offers[2 * offer_width(&push->net.zones.items[gate.to]) + gate.cost] = gate.kind;
    wake(push, gate.to, key);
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
            wake(push, index, gate->cost + gate->rest);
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

static void cross(pusher *push, uint32_t index) {
    const zone *crossed = &push->net.zones.items[index];
    const zone_label *state = &push->zones.items[index];
    uint32_t *offers = push->offers.items + state->offers, *before = offers + offer_width(crossed);
    relax_rows(push, index, offers, list_seeds(push, index, offers));
    const uint32_t *members = push->net.members.items + crossed->boundary;
    for (uint32_t j = 0; j < crossed->region->boundary; j++)
        if (offers[j] < before[j])
            lower(push, members[j], state->base + (before[j] = offers[j]), index, GATE);
}

/* ---- Opened zones */

static inline void expand(pusher *push, uint32_t index, uint64_t cost, uint64_t key) {
    network *net = &push->net;
    if (net->vertices.items[index].edge_count == NO_INDEX) {
        push->out_of_memory |= !network_list_edges(net, index);
        if (!keep_up(push))
            return;
    }
    vertex from = net->vertices.items[index];
    for (uint32_t i = 0; i < from.edge_count; i++) {
        edge next = net->edges.items[from.first_edge + i];
        if (next.kind < GATE)
            lower(push, next.to, cost + next.cost, index, next.kind);
        else
            reach_gate(push, next, cost, key);
    }
}

/* False if the budget ran out. The zone's key stays meanwhile, so that it is not woken again. */
static bool drain(pusher *push, uint32_t index) {
    push->zones.items[index].key = 0;
    for (uint32_t next; (next = push->zones.items[index].head) != NO_INDEX;) {
        vertex_label *lowered = &push->labels.items[next];
        push->zones.items[index].head = lowered->next;
        lowered->next = UNQUEUED;
        if (lowered->cost + lowered->rest >= push->best.bound)
            continue;
        if (!query_spend(push->query))
            return false;
        expand(push, next, lowered->cost, lowered->cost + lowered->rest);
    }
    push->zones.items[index].key = NO_PATH;
    return true;
}

static bool run_to_the_end(pusher *push) {
    while (push->open.count && !push->out_of_memory) {
        waiting next = frontier_pop(&push->open);
        if (next.key >= push->best.bound)
            break;
        if (next.key != push->zones.items[next.item].key)
            continue;
        push->zones.items[next.item].key = NO_PATH;
        if (is_crossed(&push->net.zones.items[next.item]))
            cross(push, next.item);
        else if (!drain(push, next.item))
            return false;
    }
    return true;
}

/* ---- The ends */

/* The node's region is opened. NO_INDEX if memory ran out. */
static uint32_t vertex_of(pusher *push, pathshm_node node) {
    uint32_t id = home_region(&push->query->layer->tree, node);
    push->out_of_memory |= network_zone(&push->net, id) == NO_INDEX;
    return keep_up(push) ? network_find_vertex(&push->net, node) : NO_INDEX;
}

static void add_exit(pusher *push, uint32_t index, uint32_t goal, uint32_t cost) {
    vertex_label *known = &push->labels.items[index];
    if (known->rest == NO_PATH)
        touch(push, index);
    if (known->goal == NO_INDEX || cost < known->exit) {
        known->goal = goal;
        known->exit = cost;
    }
}

static void open_ends(pusher *push, node_set wanted) {
    const region_tree *tree = &push->query->layer->tree;
    terminals starts = push->asked->starts, goals = push->asked->goals;
    for (size_t i = 0; i < wanted.count; i++)
        network_want(&push->net, home_region(tree, wanted.nodes[i]));
    for (size_t i = 0; i < starts.count + goals.count; i++) {
        terminal end = i < starts.count ? starts.items[i] : goals.items[i - starts.count];
        network_want(&push->net, home_region(tree, end.node));
    }
    for (uint32_t i = 0, index; i < goals.count; i++)
        if ((index = vertex_of(push, goals.items[i].node)) != NO_INDEX)
            add_exit(push, index, i, goals.items[i].cost);
    for (uint32_t i = 0, index; i < starts.count; i++)
        if ((index = vertex_of(push, starts.items[i].node)) != NO_INDEX)
            lower(push, index, starts.items[i].cost, index, VIA_START);
}

bool push_has_reached(const pusher *push, pathshm_node node) {
    uint32_t index = network_find_vertex(&push->net, node);
    return index != NO_INDEX && push->labels.items[index].cost != NO_PATH;
}

static bool is_sound(const pusher *push) {
    for (size_t i = 0; i < push->zones.count; i++)
        if (push->zones.items[i].offers != NO_INDEX &&
            !network_zone_held(&push->net, &push->net.zones.items[i]))
            return false;
    return !push->guide || spread_trust(push->guide) != MATRIX_INVALID;
}

outcome push_request(pusher *push, query_context *query, route_request *asked, push_aids aids) {
    while (push->touched.count)
        push->labels.items[push->touched.items[--push->touched.count]] = UNTOUCHED;
    push->zones.count = push->offers.count = push->rows.count = push->open.count = 0;
    push->query = query;
    push->asked = asked;
    push->guide = aids.guide;
    push->best = standing_at_first(query);
    push->out_of_memory = false;
    if (!network_begin(&push->net, query, aids.ground_revision, false))
        return FAIL_MEMORY(query->error);
    open_ends(push, aids.wanted);
    bool within_budget = run_to_the_end(push);
    if (push->out_of_memory)
        return FAIL_MEMORY(query->error);
    if (!within_budget)
        return PATHSHM_OVER_BUDGET;
    if (!is_sound(push)) {
        push->net.is_reusable = false;
        return UNDECIDED;
    }
    if (push->best.cost == NO_PATH)
        return push->best.over_limit ? PATHSHM_OVER_LIMIT : PATHSHM_UNREACHABLE;
    asked->reached = push->best.goal;
    if (asked->want_route)
        TRY(push_write_route(push, aids.unpacker));
    query->route->cost = push->best.cost;
    return PATHSHM_OK;
}
