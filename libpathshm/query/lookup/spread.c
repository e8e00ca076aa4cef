#include "query/lookup/spread.h"

#include <stdlib.h>

#define UNKNOWN UINT32_MAX

/* What a spread knows of a region. Offsets are into its costs, which may move. */
typedef struct region_costs {
    uint32_t climbed_in, opened_in; /* the spreads that the fields below belong to */
    uint32_t climbed;               /* by slot, through the subtree only */
    uint32_t costs;                 /* by slot, or UNKNOWN */
    uint16_t first, count;          /* the slots that span the boundary's reached nodes */
} region_costs;

void spread_free(spread_search *spread) {
    free(spread->regions);
    free(spread->seeds);
    free(spread->costs.items);
    free(spread->readings.items);
    *spread = (spread_search){0};
}

static inline bool is_void(const spread_search *spread) {
    return spread->trust == MATRIX_INVALID;
}

/* Makes room for a vector, with the slack that kernels read on both sides. */
static bool claim(spread_search *spread, size_t count, uint32_t *offset) {
    size_t begin = spread->costs.count + VECTOR, end = begin + padded(count);
    if (end > UINT32_MAX || !ARRAY_RESERVE(spread->costs, end + VECTOR))
        spread->trust = MATRIX_INVALID;
    else
        spread->costs.count = end;
    *offset = (uint32_t)begin;
    return !is_void(spread);
}

/* Must come before a region's entries are read. */
static bool consult(spread_search *spread, uint32_t id) {
    const layer *seen = spread->query->layer;
    reading noted = {.id = id};
    validity trust = validity_in_view(seen, spread->query->options.view, id, &noted.writes);
    bool may_overflow =
        spread->horizon == UNREACHED && region_is_large(&seen->tree, &seen->tree.regions[id]);
    if (may_overflow || !ARRAY_PUSH(spread->readings, noted))
        trust = MATRIX_INVALID;
    spread->trust = MAX(spread->trust, trust);
    return !is_void(spread);
}

/* Every cost passes through here before it is added to, so no sum is cut off unnoticed. */
static inline uint32_t within_horizon(spread_search *spread, uint32_t cost) {
    if (entry_is_large(cost) && spread->horizon == UNREACHED)
        spread->trust = MATRIX_INVALID;
    return cost < spread->horizon ? cost : UNREACHED;
}

static uint32_t *begin_level(spread_search *spread, uint32_t id) {
    region_costs *known = &spread->regions[id];
    size_t width = region_width(&spread->query->layer->tree.regions[id]);
    if (!consult(spread, id) || !claim(spread, width, &known->climbed))
        return NULL;
    known->climbed_in = spread->visit;
    uint32_t *costs = spread->costs.items + known->climbed;
    fill_unreached(costs - VECTOR, padded(width) + 2 * VECTOR);
    return costs;
}

/* False if no path within the horizon leaves the region. */
static bool climb_out_of(spread_search *spread, uint32_t id) {
    const region_tree *tree = &spread->query->layer->tree;
    const tree_region *child = &tree->regions[id];
    size_t boundary = spread->regions[id].climbed + child->own;
    uint32_t least = UNREACHED;
    for (size_t j = 0; j < child->boundary; j++) {
        uint32_t cost = within_horizon(spread, spread->costs.items[boundary + j]);
        least = MIN(least, cost);
    }
    uint32_t *costs = least < UNREACHED ? begin_level(spread, child->parent) : NULL;
    if (!costs)
        return false;
    const tree_region *region = &tree->regions[child->parent];
    const uint32_t *below = spread->costs.items + boundary, *matrix = region_matrix(tree, region);
    const uint16_t *slots = slots_in_parent(tree, child);
    for (size_t j = 0; j < child->gates; j++)
        costs[slots[j]] = within_horizon(spread, below[j]);
    size_t count =
        tree->kernel->thin(costs, matrix + neighbours_offset(tree, region, spread->way),
                           matrix + neighbours_offset(tree, region, reversed(spread->way)),
                           region->own, spread->seeds);
    for (size_t j = child->gates; j < child->boundary; j++)
        costs[slots[j]] = below[j];
    tree->kernel->relax(costs, region_width(region), own_rows(tree, region, spread->way),
                        region_width(region), spread->seeds, count);
    return true;
}

/* The number is 0 before the first spread. */
static bool next_visit(spread_search *spread, const region_tree *tree) {
    if (spread->visit == 0 || spread->visit == UINT32_MAX) {
        spread_free(spread);
        spread->regions = calloc(tree->facts.regions, sizeof *spread->regions);
        spread->seeds = malloc((tree->facts.chain_width + VECTOR) * sizeof *spread->seeds);
        if (!spread->regions || !spread->seeds)
            return false;
    }
    spread->visit++;
    return true;
}

void spread_begin(spread_search *spread, const query_context *query, pathshm_node from,
                  direction way, uint64_t most) {
    const region_tree *tree = &query->layer->tree;
    bool able = query->private.opened == PATHSHM_NO_NODE && next_visit(spread, tree);
    spread->query = query;
    spread->way = way;
    spread->horizon = most < UNREACHED ? (uint32_t)most + 1 : UNREACHED;
    spread->costs.count = spread->readings.count = 0;
    spread->trust = !able                    ? MATRIX_INVALID
                    : query->private.avoided ? MATRIX_LOWER_BOUND
                                             : MATRIX_EXACT;
    uint32_t id = home_region(tree, from), *costs = able ? begin_level(spread, id) : NULL;
    if (!costs)
        return;
    const tree_region *home = &tree->regions[id];
    tree->kernel->relax(costs, region_width(home), own_rows(tree, home, way), region_width(home),
                        &(seed){own_slot(tree, id, from), 0}, 1);
    while (climb_out_of(spread, id))
        id = tree->regions[id].parent;
}

static uint32_t slot_cost(spread_search *spread, uint32_t id, uint32_t slot);

/* Fetches the boundary's costs from the parent. False if nothing in the region is reached. */
static bool open_region(spread_search *spread, uint32_t id) {
    region_costs *known = &spread->regions[id];
    bool climbed = known->climbed_in == spread->visit;
    if (known->opened_in == spread->visit)
        return climbed || known->count;
    const region_tree *tree = &spread->query->layer->tree;
    const tree_region *region = &tree->regions[id];
    known->opened_in = spread->visit;
    known->count = 0;
    bool parent_reached = region->parent != NO_REGION && open_region(spread, region->parent);
    if ((!parent_reached && !climbed) || !claim(spread, region_width(region), &known->costs))
        return false;
    for (uint32_t slot = 0; slot < region->own; slot++)
        spread->costs.items[known->costs + slot] = UNKNOWN;
    const uint16_t *slots = slots_in_parent(tree, region);
    for (uint32_t j = 0, slot = region->own; j < region->boundary; j++, slot++) {
        uint32_t cost = parent_reached ? slot_cost(spread, region->parent, slots[j]) : UNREACHED;
        spread->costs.items[known->costs + slot] = cost;
        if (cost < UNREACHED) {
            known->first = known->count ? known->first : (uint16_t)slot;
            known->count = (uint16_t)(slot - known->first + 1);
        }
    }
    return climbed || (known->count && consult(spread, id));
}

/* The region is open. */
static inline uint32_t slot_cost(spread_search *spread, uint32_t id, uint32_t slot) {
    if (is_void(spread))
        return UNREACHED;
    const region_costs *known = &spread->regions[id];
    uint32_t *costs = spread->costs.items + known->costs;
    if (costs[slot] != UNKNOWN)
        return costs[slot];
    const region_tree *tree = &spread->query->layer->tree;
    const tree_region *region = &tree->regions[id];
    const uint32_t *row =
        own_rows(tree, region, reversed(spread->way)) + (size_t)slot * region_width(region);
    uint32_t cost = known->count ? tree->kernel->least_sum(costs + known->first, row + known->first,
                                                           known->count)
                                 : UNREACHED;
    if (known->climbed_in == spread->visit)
        cost = MIN(cost, spread->costs.items[known->climbed + slot]);
    return costs[slot] = within_horizon(spread, cost);
}

uint64_t spread_cost(spread_search *spread, pathshm_node node) {
    const region_tree *tree = &spread->query->layer->tree;
    uint32_t index = graph_index(tree->map, node), id = tree->home_region[index];
    if (is_void(spread) || !open_region(spread, id))
        return NO_PATH;
    uint32_t cost = slot_cost(spread, id, tree->home_slot[index]);
    return cost < UNREACHED ? cost : NO_PATH;
}

validity spread_trust(const spread_search *spread) {
    for (size_t i = 0; i < spread->readings.count; i++) {
        reading noted = spread->readings.items[i];
        if (!matrix_unchanged(spread->query->layer, noted.id, noted.writes))
            return MATRIX_INVALID;
    }
    return spread->trust;
}
