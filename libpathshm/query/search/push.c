#include "query/search/push.h"

#include "query/lookup/climb.h"
#include "query/search/crossing.h"
#include "query/search/push_ends.h"
#include "query/search/push_route.h"

#include <stdlib.h>

/* In its turn, a zone also expands the vertices whose keys are a little above its own, which saves
 * turns. These shift the key down to that margin. */
enum {
    REACH = 4,
    GUIDED_REACH = 6
};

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

static inline void expand(pusher *push, uint32_t index, uint64_t cost, uint64_t key) {
    network *net = &push->net;
    if (net->vertices.items[index].edge_count == NO_INDEX) {
        push->out_of_memory |= !network_list_edges(net, index);
        if (!push_keep_up(push))
            return;
    }
    vertex from = net->vertices.items[index];
    for (uint32_t i = 0; i < from.edge_count; i++) {
        edge next = net->edges.items[from.first_edge + i];
        if (next.kind < GATE)
            push_lower(push, next.to, cost + next.cost, index, next.kind);
        else
            reach_gate(push, next, cost, key);
    }
}

/* False if the budget ran out. The zone's key stays meanwhile, so that it is not woken again. */
static bool drain(pusher *push, uint32_t index) {
    uint32_t later = NO_INDEX, last = NO_INDEX;
    push->zones.items[index].key = 0;
    for (uint32_t next; (next = push->zones.items[index].head) != NO_INDEX;) {
        vertex_label *lowered = &push->labels.items[next];
        uint64_t key = lowered->cost + lowered->rest;
        push->zones.items[index].head = lowered->next;
        lowered->next = UNQUEUED;
        if (key >= push->best.bound)
            continue;
        if (key > push->horizon) {
            lowered->next = later;
            last = later == NO_INDEX ? next : last;
            later = next;
            continue;
        }
        if (!query_spend(push->query))
            return false;
        expand(push, next, lowered->cost, key);
    }
    zone_label *queue = &push->zones.items[index];
    uint64_t least = queue->key = NO_PATH;
    queue->head = later;
    queue->tail = last;
    for (; later != NO_INDEX; later = push->labels.items[later].next)
        least = MIN(least, push->labels.items[later].cost + push->labels.items[later].rest);
    push_wake(push, index, least);
    return true;
}

/* False if nothing waits, or memory ran out. The region breaks ties, since the zones' own order
 * depends on earlier queries. */
static bool queue_woken(pusher *push) {
    for (uint32_t index; (index = push->woken) != NO_INDEX;) {
        zone_label *state = &push->zones.items[index];
        push->woken = state->next_woken;
        state->next_woken = UNQUEUED;
        push->out_of_memory |= !frontier_add(
            &push->open, (waiting){state->key, push->net.zones.items[index].id, index});
    }
    return push->open.count && !push->out_of_memory;
}

static bool run_to_the_end(pusher *push) {
    while (queue_woken(push)) {
        waiting next = frontier_pop(&push->open);
        if (next.key >= push->best.bound)
            break;
        if (next.key != push->zones.items[next.item].key)
            continue;
        push->zones.items[next.item].key = NO_PATH;
        push->horizon = next.key + (next.key >> (push->guide ? GUIDED_REACH : REACH));
        if (is_crossed(&push->net.zones.items[next.item]))
            cross_zone(push, next.item);
        else if (!drain(push, next.item))
            return false;
    }
    return true;
}

bool push_has_reached(const pusher *push, pathshm_node node) {
    uint32_t index = network_find_vertex(&push->net, node);
    return index != NO_INDEX && push->labels.items[index].cost != NO_PATH;
}

/* A way to a node inside a crossed zone enters that zone last from its boundary. */
outcome push_cost_to(pusher *push, pathshm_node node, uint64_t *cost) {
    query_context *query = push->query;
    uint32_t index = network_zone(&push->net, home_region(&query->layer->tree, node));
    if (index == NO_INDEX || !push_keep_up(push))
        return FAIL_MEMORY(query->error);
    const zone *holder = &push->net.zones.items[index];
    if (!is_crossed(holder)) {
        *cost = push->labels.items[network_find_vertex(&push->net, node)].cost;
        return PATHSHM_OK;
    }
    const uint32_t *inside = climb_end(query, node, BACKWARD, holder->id);
    uint64_t least = NO_PATH;
    for (uint32_t j = 0; inside && j < holder->region->boundary; j++) {
        uint64_t outside = push->labels.items[push->net.members.items[holder->boundary + j]].cost;
        if (outside != NO_PATH && inside[j] < UNREACHED)
            least = MIN(least, outside + inside[j]);
    }
    *cost = least <= query->limit ? least : NO_PATH;
    return inside && climb_end_unchanged(query, BACKWARD) ? PATHSHM_OK : UNDECIDED;
}

bool push_is_sound(const pusher *push) {
    for (size_t i = 0; i < push->zones.count; i++)
        if (push->zones.items[i].offers != NO_INDEX &&
            !network_zone_held(&push->net, &push->net.zones.items[i]))
            return false;
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        if (push->end_zones[way] != NO_INDEX && !climb_end_unchanged(push->query, way))
            return false;
    return !push->guide || spread_trust(push->guide) != MATRIX_INVALID;
}

outcome push_request(pusher *push, query_context *query, route_request *asked, push_aids aids) {
    while (push->touched.count)
        push->labels.items[push->touched.items[--push->touched.count]] = UNTOUCHED;
    push->zones.count = push->offers.count = push->rows.count = push->open.count = 0;
    push->woken = NO_INDEX;
    push->query = query;
    push->asked = asked;
    push->guide = aids.guide;
    push->best = standing_at_first(query);
    push->out_of_memory = false;
    TRY(push_place_ends(push, aids.ground_revision, aids.wanted, aids.may_climb));
    bool within_budget = run_to_the_end(push);
    if (push->out_of_memory)
        return FAIL_MEMORY(query->error);
    if (!within_budget)
        return PATHSHM_OVER_BUDGET;
    if (!push_is_sound(push)) {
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
