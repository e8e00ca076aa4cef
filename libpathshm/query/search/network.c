#include "query/search/network.h"

#include "query/trust.h"

#include <stdlib.h>
#include <string.h>

typedef struct verdict {
    uint32_t visit;
    uint32_t zone; /* or NO_INDEX while it is only wanted */
} verdict;

void network_free(network *net) {
    free(net->verdicts);
    free(net->slots);
    free(net->zones.items);
    free(net->vertices.items);
    free(net->edges.items);
    free(net->members.items);
    *net = (network){0};
}

bool network_begin(network *net, const query_context *query, uint64_t ground_revision,
                   bool may_reuse) {
    const tree_facts *facts = &query->layer->tree.facts;
    /* The number is 0 before the first network, and when it wraps. */
    if (net->visit == 0 || net->visit == UINT32_MAX) {
        network_free(net);
        net->verdicts = calloc(facts->regions, sizeof *net->verdicts);
        net->slots = malloc((facts->chain_width + 2 * VECTOR) * sizeof *net->slots);
        if (!net->verdicts || !net->slots)
            return false;
    }
    network_basis basis = {
        query->version,
        atomic_load_explicit(&query->shared->control->repaired, memory_order_acquire),
        query->layer->identity,
        query->layer->writes,
        (const void *)query->terrain.ground,
        ground_revision};
    net->query = query;
    if (!may_reuse || !net->is_reusable || memcmp(&basis, &net->basis, sizeof basis) != 0 ||
        !query_is_undisturbed(query)) {
        net->visit++;
        net->zones.count = net->vertices.count = net->edges.count = net->members.count = 0;
        net->basis = basis;
        net->is_reusable = true;
    }
    return true;
}

void network_want(network *net, uint32_t id) {
    const region_tree *tree = &net->query->layer->tree;
    for (; id != NO_REGION && net->verdicts[id].visit != net->visit; id = tree->regions[id].parent)
        net->verdicts[id] = (verdict){net->visit, NO_INDEX};
    net->is_reusable = false;
}

static inline uint32_t vertex_in_slot(const network *net, const zone *opened, uint32_t slot) {
    uint32_t own = opened->region->own;
    return slot < own ? opened->first + slot : net->members.items[opened->boundary + slot - own];
}

static uint32_t add_zone(network *net, uint32_t id, uint32_t parent, bool wanted) {
    const region_tree *tree = &net->query->layer->tree;
    const tree_region *region = &tree->regions[id];
    if (!ARRAY_RESERVE(net->zones, net->zones.count + 1) ||
        !ARRAY_RESERVE(net->members, net->members.count + region->boundary) ||
        !ARRAY_RESERVE(net->vertices, net->vertices.count + region->own))
        return NO_INDEX;
    uint32_t index = (uint32_t)net->zones.count++;
    zone *added = &net->zones.items[index];
    *added = (zone){region, 0, id, (uint32_t)net->members.count, NO_INDEX};
    if (parent != NO_INDEX) {
        list_slots_in_parent(tree, region, net->slots);
        for (uint32_t j = 0; j < region->boundary; j++)
            net->members.items[net->members.count++] =
                vertex_in_slot(net, &net->zones.items[parent], net->slots[j]);
    }
    if (wanted || query_validity(net->query, id, &added->writes) != MATRIX_EXACT ||
        region_is_large(tree, region)) {
        added->first = (uint32_t)net->vertices.count;
        for (uint32_t slot = 0; slot < region->own; slot++)
            net->vertices.items[net->vertices.count++] =
                (vertex){region_node(tree, region, slot), index, 0, NO_INDEX};
    }
    return index;
}

uint32_t network_zone(network *net, uint32_t id) {
    verdict *known = &net->verdicts[id];
    bool is_met = known->visit == net->visit;
    if (is_met && known->zone != NO_INDEX)
        return known->zone;
    uint32_t above = net->query->layer->tree.regions[id].parent;
    uint32_t found = above == NO_REGION ? NO_INDEX : network_zone(net, above);
    if (above == NO_REGION || (found != NO_INDEX && !is_crossed(&net->zones.items[found])))
        found = add_zone(net, id, found, is_met || above == NO_REGION);
    *known = (verdict){net->visit, found};
    net->is_reusable &= found != NO_INDEX;
    return found;
}

uint32_t network_find_vertex(const network *net, pathshm_node node) {
    const region_tree *tree = &net->query->layer->tree;
    uint32_t id = home_region(tree, node);
    verdict known = net->verdicts[id];
    if (known.visit != net->visit || known.zone == NO_INDEX ||
        is_crossed(&net->zones.items[known.zone]))
        return NO_INDEX;
    return net->zones.items[known.zone].first + own_slot(tree, id, node);
}

bool network_zone_held(const network *net, const zone *crossed) {
    uint64_t writes;
    return matrix_unchanged(net->query->layer, crossed->id, crossed->writes) &&
           query_validity(net->query, crossed->id, &writes) == MATRIX_EXACT;
}

/* ---- Edges */

/* The live arcs from one node into one crossed zone. */
typedef struct inlet {
    uint32_t zone, arcs;
    unsigned headings; /* a bit for each, JUMP included */
} inlet;

static inline unsigned next_heading(const graph *map, unsigned heading) {
    do
        heading = (heading + 1) % HEADINGS;
    while (!rules_allow(&map->rules, heading));
    return heading;
}

/* Whether the cells in `headings` are one unbroken arc of the ring round the walk's origin, and
 * going along it from any to any other is no dearer than going through the origin. */
static bool ring_bypasses(const arc_walk *walk, unsigned headings) {
    const graph *map = walk->terrain->map;
    unsigned first = 0, count = 0, order[HEADINGS];
    while (first < HEADINGS && (!rules_allow(&map->rules, first) || headings >> first & 1 ||
                                !(headings >> next_heading(map, first) & 1)))
        first++;
    for (unsigned at = next_heading(map, first); first < HEADINGS && headings >> at & 1;
         at = next_heading(map, at)) {
        headings ^= 1u << at;
        order[count++] = at;
        if (fences_at(walk->terrain, walk->cells[at]))
            return false;
    }
    const uint8_t *ground = walk->around;
    for (unsigned from = 0; from + 2 < count; from++) {
        uint32_t costs[HEADINGS],
            inward = step_cost(map, order[from], ground[order[from]], walk->ground);
        costs[from] = 0;
        for (unsigned to = from + 1; to < count; to++) {
            uint8_t here = ground[order[to]];
            costs[to] = costs[to - 1] + step_cost(map, EAST, ground[order[to - 1]], here);
            if (to >= from + 2 && !map->rules.hex && !(order[to] & 1))
                costs[to] = MIN(costs[to], costs[to - 2] + step_cost(map, SOUTH_EAST,
                                                                     ground[order[to - 2]], here));
            if (costs[to] > inward + step_cost(map, order[to], walk->ground, here))
                return false;
        }
    }
    return !headings;
}

/* A way in to the node and out again passes two of its neighbours in the zone. If those are always
 * joined as cheaply within the zone, the node is no pinch. */
static bool is_pinch(const arc_walk *walk, const inlet *into) {
    const graph *map = walk->terrain->map;
    if (is_directed(map)) {
        arc_span in = graph_arcs(map, walk->origin, BACKWARD);
        if (!is_grid(map) || in.next != in.end || fences_at(walk->terrain, walk->origin))
            return true;
    }
    return into->arcs > 1 && (into->headings >> JUMP || map->facts.moves == 4 ||
                              !ring_bypasses(walk, into->headings));
}

/* The node's position in the boundary of region `id`, which lies below its own. */
static uint32_t position_in(const network *net, const zone *home, uint32_t slot, uint32_t id) {
    const region_tree *tree = &net->query->layer->tree;
    const tree_region *region = &tree->regions[id];
    if (region->parent != home->id)
        slot = tree->regions[region->parent].own + position_in(net, home, slot, region->parent);
    return boundary_position(tree, region, slot);
}

static bool add_gate(network *net, uint32_t index, const arc_walk *walk, const inlet *into) {
    const zone *home = &net->zones.items[net->vertices.items[index].zone];
    uint32_t position =
        position_in(net, home, index - home->first, net->zones.items[into->zone].id);
    return ARRAY_PUSH(net->edges,
                      (edge){position, into->zone, is_pinch(walk, into) ? PINCHED_GATE : GATE});
}

bool network_list_edges(network *net, uint32_t index) {
    const region_tree *tree = &net->query->layer->tree;
    size_t first = net->edges.count, inlet_count = 0;
    inlet inlets[2 * HEADINGS];
    bool done = true;
    arc_walk walk;
    arcs_begin(&walk, &net->query->terrain, net->vertices.items[index].node, FORWARD);
    while (done && arcs_next(&walk)) {
        uint32_t other = graph_index(tree->map, walk.node), id = tree->home_region[other];
        verdict known = net->verdicts[id];
        if (known.visit != net->visit || known.zone == NO_INDEX)
            known.zone = network_zone(net, id);
        if (known.zone == NO_INDEX)
            return false;
        const zone *home = &net->zones.items[known.zone];
        if (!is_crossed(home)) {
            done = ARRAY_PUSH(
                net->edges, (edge){walk.cost, home->first + tree->home_slot[other], walk.heading});
            continue;
        }
        size_t at = 0;
        while (at < inlet_count && inlets[at].zone != known.zone)
            at++;
        if (at == COUNT_OF(inlets)) {
            /* A hub's further zones get a gate for each arc, and are taken to be pinched. */
            done = add_gate(net, index, &walk, &(inlet){known.zone, 2, 1u << JUMP});
            continue;
        }
        if (at == inlet_count)
            inlets[inlet_count++] = (inlet){known.zone, 0, 0};
        inlets[at].arcs++;
        inlets[at].headings |= 1u << walk.heading;
    }
    for (size_t at = 0; done && at < inlet_count; at++)
        done = add_gate(net, index, &walk, &inlets[at]);
    net->vertices.items[index].first_edge = (uint32_t)first;
    net->vertices.items[index].edge_count = done ? (uint32_t)(net->edges.count - first) : NO_INDEX;
    return done;
}
