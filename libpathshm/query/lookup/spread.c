#include "query/lookup/spread.h"

#include "query/lookup/variants.h"

#define UNKNOWN UINT32_MAX

/* What a spread knows of a region. Offsets are into its costs, which may move. */
typedef struct region_costs {
    uint32_t climbed_in, entered_in; /* the spreads that the fields below belong to */
    uint32_t costs;                  /* by slot, or UNKNOWN */
    uint16_t first, count;           /* the slots that span the boundary's reached nodes */
} region_costs;

void spread_free(spread_search *spread) {
    free(spread->regions);
    if (spread->rungs)
        ladder_free(spread->rungs);
    free(spread->rungs);
    free(spread->costs.items);
    free(spread->readings.items);
    *spread = (spread_search){0};
}

static inline bool is_void(const spread_search *spread) {
    return spread->trust == MATRIX_INVALID;
}

static bool claim(spread_search *spread, size_t count, uint32_t *offset) {
    size_t end = spread->costs.count + count;
    *offset = (uint32_t)spread->costs.count;
    if (end > UINT32_MAX || !ARRAY_RESERVE(spread->costs, end + VECTOR))
        spread->trust = MATRIX_INVALID;
    else
        spread->costs.count = end;
    return !is_void(spread);
}

/* Must come before a region's entries are read. */
static bool consult(spread_search *spread, uint32_t id) {
    const layer *seen = spread->query->layer;
    reading noted = {.id = id};
    validity trust = query_validity(spread->query, id, &noted.writes);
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

/* Climbs for as long as a path within the horizon leaves the region. */
static void climb_from(spread_search *spread, pathshm_node from) {
    const region_tree *tree = &spread->query->layer->tree;
    ladder *rungs = spread->rungs;
    climbing job = {.query = spread->query, .tree = tree, .bound = spread->horizon};
    rungs->way = spread->way;
    for (uint32_t id = stand_on_node(tree, rungs, from, 0); id != NO_REGION && consult(spread, id);
         id = tree->regions[id].parent) {
        const tree_region *region = &tree->regions[id];
        rungs->ids[region->depth] = id;
        uint32_t least = variant_for(tree)->rise(&job, rungs, region->depth, 0);
        spread->regions[id].climbed_in = spread->visit;
        spread->trust = MAX(spread->trust, job.trust);
        for (size_t j = 0;
             spread->horizon == UNREACHED && least < UNREACHED && j < region->boundary; j++)
            within_horizon(spread, rungs->levels[region->depth].to_boundary[j]);
        if (least >= spread->horizon)
            return;
    }
}

/* The number is 0 before the first spread. */
static bool next_visit(spread_search *spread, const region_tree *tree) {
    if (spread->visit == 0 || spread->visit == UINT32_MAX) {
        spread_free(spread);
        spread->regions = calloc(tree->facts.regions, sizeof *spread->regions);
        spread->rungs = calloc(1, sizeof *spread->rungs);
        if (!spread->regions || !spread->rungs || !ladder_allocate(spread->rungs, tree, FORWARD))
            return false;
    }
    spread->visit++;
    return true;
}

void spread_begin(spread_search *spread, const query_context *query, pathshm_node from,
                  direction way, uint64_t most) {
    const region_tree *tree = &query->layer->tree;
    bool able = next_visit(spread, tree);
    spread->query = query;
    spread->way = way;
    spread->horizon = most < UNREACHED ? (uint32_t)most + 1 : UNREACHED;
    spread->costs.count = spread->readings.count = 0;
    spread->trust = able ? MATRIX_EXACT : MATRIX_INVALID;
    if (able)
        climb_from(spread, from);
}

static uint32_t slot_cost(spread_search *spread, uint32_t id, uint32_t slot);

/* Fetches the boundary's costs from the parent. False if nothing in the region is reached. */
static bool enter_region(spread_search *spread, uint32_t id) {
    region_costs *known = &spread->regions[id];
    bool climbed = known->climbed_in == spread->visit;
    if (known->entered_in == spread->visit)
        return climbed || known->count;
    const region_tree *tree = &spread->query->layer->tree;
    const tree_region *region = &tree->regions[id];
    known->entered_in = spread->visit;
    known->count = 0;
    bool parent_reached = region->parent != NO_REGION && enter_region(spread, region->parent);
    if ((!parent_reached && !climbed) || !claim(spread, region_width(region), &known->costs))
        return false;
    for (uint32_t slot = 0; slot < region->own; slot++)
        spread->costs.items[known->costs + slot] = UNKNOWN;
    const tree_region *parent = &tree->regions[id ? region->parent : 0];
    const uint64_t *masks = id ? region_masks(tree, region) : NULL;
    uint32_t slot = region->own, parent_own = parent->own;
    FOR_EACH_BIT(bit, masks, id ? mask_words(parent) : 0) {
        uint32_t cost = parent_reached
                            ? slot_cost(spread, region->parent, slot_at_bit(parent_own, bit))
                            : UNREACHED;
        spread->costs.items[known->costs + slot] = cost;
        if (cost < UNREACHED) {
            known->first = known->count ? known->first : (uint16_t)slot;
            known->count = (uint16_t)(slot - known->first + 1);
        }
        slot++;
    }
    return climbed || (known->count && consult(spread, id));
}

/* If the source is in an open region, the cost to a place through that alone. Else UNREACHED. */
static inline uint32_t cost_within_box(const spread_search *spread, uint32_t place) {
    const cost_matrix *first = &spread->rungs->levels[spread->rungs->first].costs;
    if (!form_is_open(first->form) || steps_in_and_out(first->region, place))
        return UNREACHED;
    return metric_cost(coding_metric(first, CODING_FORMULA), spread->rungs->place, place);
}

/* The region has been entered. */
static inline uint32_t slot_cost(spread_search *spread, uint32_t id, uint32_t slot) {
    if (is_void(spread))
        return UNREACHED;
    const region_costs *known = &spread->regions[id];
    uint32_t *costs = spread->costs.items + known->costs;
    if (costs[slot] != UNKNOWN)
        return costs[slot];
    const region_tree *tree = &spread->query->layer->tree;
    const cost_matrix rows = matrix_of(tree, id);
    const level *climbed = &spread->rungs->levels[rows.region->depth];
    direction way = reversed(spread->way);
    uint32_t cost = UNREACHED;
    if (known->climbed_in == spread->visit && climbed->is_seeded)
        cost = tree->kernel->least_row_sum(&rows, way, slot, 0, rows.region->own, climbed->to_own);
    if (known->count) {
        uint32_t entering = tree->kernel->least_row_sum(&rows, way, slot, known->first,
                                                        known->count, costs + known->first);
        cost = MIN(cost, entering);
    }
    cost = MIN(cost, cost_within_box(spread, rows.places[slot]));
    return costs[slot] = within_horizon(spread, cost);
}

uint64_t spread_cost(spread_search *spread, pathshm_node node) {
    const region_tree *tree = &spread->query->layer->tree;
    uint32_t index = graph_index(tree->map, node), id = tree->home_region[index];
    if (is_void(spread))
        return NO_PATH;
    uint32_t cost =
        enter_region(spread, id) ? slot_cost(spread, id, tree->home_slot[index])
        : is_void(spread)
            ? UNREACHED
            : within_horizon(spread, cost_within_box(spread, graph_place(tree->map, node)));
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
