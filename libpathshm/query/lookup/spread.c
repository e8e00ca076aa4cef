#include "query/lookup/spread.h"

#include <stdlib.h>

#define UNKNOWN UINT32_MAX

/* What a survey knows of a region. Offsets are into its costs, which may move. */
typedef struct plot {
    uint32_t climbed_in, opened_in; /* the surveys that the fields below belong to */
    uint32_t climbed;               /* by slot, through the subtree only */
    uint32_t costs;                 /* by slot, or UNKNOWN */
    uint16_t first, count;          /* the slots that span the boundary's reached nodes */
} plot;

void surveyor_free(surveyor *survey) {
    free(survey->plots);
    free(survey->seeds);
    free(survey->costs.items);
    free(survey->readings.items);
    *survey = (surveyor){0};
}

static inline bool is_void(const surveyor *survey) {
    return survey->trust == MATRIX_INVALID;
}

/* Makes room for a vector, with the slack that kernels read on both sides. */
static bool claim(surveyor *survey, size_t count, uint32_t *offset) {
    size_t begin = survey->costs.count + VECTOR, end = begin + padded(count);
    if (end > UINT32_MAX || !ARRAY_RESERVE(survey->costs, end + VECTOR))
        survey->trust = MATRIX_INVALID;
    else
        survey->costs.count = end;
    *offset = (uint32_t)begin;
    return !is_void(survey);
}

/* Must come before a region's entries are read. */
static bool consult(surveyor *survey, uint32_t id) {
    const segment *shared = survey->asked->shared;
    reading noted = {.id = id};
    validity trust = validity_in_view(shared, survey->asked->options.view, id, &noted.writes);
    bool may_overflow =
        survey->horizon == UNREACHED && region_is_large(&shared->parts, &shared->parts.regions[id]);
    if (may_overflow || !ARRAY_PUSH(survey->readings, noted))
        trust = MATRIX_INVALID;
    survey->trust = MAX(survey->trust, trust);
    return !is_void(survey);
}

/* Every cost passes through here before it is added to, so no sum is cut off unnoticed. */
static inline uint32_t within_horizon(surveyor *survey, uint32_t cost) {
    if (entry_is_large(cost) && survey->horizon == UNREACHED)
        survey->trust = MATRIX_INVALID;
    return cost < survey->horizon ? cost : UNREACHED;
}

static uint32_t *begin_level(surveyor *survey, uint32_t id) {
    plot *known = &survey->plots[id];
    size_t width = region_width(&survey->asked->shared->parts.regions[id]);
    if (!consult(survey, id) || !claim(survey, width, &known->climbed))
        return NULL;
    known->climbed_in = survey->visit;
    uint32_t *costs = survey->costs.items + known->climbed;
    fill_unreached(costs - VECTOR, padded(width) + 2 * VECTOR);
    return costs;
}

/* False if no path within the horizon leaves the region. */
static bool climb_out_of(surveyor *survey, uint32_t id) {
    const tree *parts = &survey->asked->shared->parts;
    const region *child = &parts->regions[id];
    size_t boundary = survey->plots[id].climbed + child->own;
    uint32_t least = UNREACHED;
    for (size_t j = 0; j < child->boundary; j++) {
        uint32_t cost = within_horizon(survey, survey->costs.items[boundary + j]);
        least = MIN(least, cost);
    }
    uint32_t *costs = least < UNREACHED ? begin_level(survey, child->parent) : NULL;
    if (!costs)
        return false;
    const region *part = &parts->regions[child->parent];
    const uint32_t *below = survey->costs.items + boundary, *matrix = region_matrix(parts, part);
    const uint16_t *slots = slots_in_parent(parts, child);
    for (size_t j = 0; j < child->gates; j++)
        costs[slots[j]] = within_horizon(survey, below[j]);
    size_t count = parts->math->thin(costs, matrix + neighbours_offset(parts, part, survey->way),
                                     matrix + neighbours_offset(parts, part, reversed(survey->way)),
                                     part->own, survey->seeds);
    for (size_t j = child->gates; j < child->boundary; j++)
        costs[slots[j]] = below[j];
    parts->math->relax(costs, region_width(part), own_rows(parts, part, survey->way),
                       region_width(part), survey->seeds, count);
    return true;
}

/* The number is 0 before the first survey. */
static bool next_visit(surveyor *survey, const tree *parts) {
    if (survey->visit == 0 || survey->visit == UINT32_MAX) {
        surveyor_free(survey);
        survey->plots = calloc(parts->is.regions, sizeof *survey->plots);
        survey->seeds = malloc((parts->is.chain_width + VECTOR) * sizeof *survey->seeds);
        if (!survey->plots || !survey->seeds)
            return false;
    }
    survey->visit++;
    return true;
}

void survey_begin(surveyor *survey, const query *asked, pathshm_node from, direction way,
                  uint64_t most) {
    const tree *parts = &asked->shared->parts;
    bool able = asked->private.opened == PATHSHM_NO_NODE && next_visit(survey, parts);
    survey->asked = asked;
    survey->way = way;
    survey->horizon = most < UNREACHED ? (uint32_t)most + 1 : UNREACHED;
    survey->costs.count = survey->readings.count = 0;
    survey->trust = !able                    ? MATRIX_INVALID
                    : asked->private.avoided ? MATRIX_LOWER_BOUND
                                             : MATRIX_EXACT;
    uint32_t id = home_region(parts, from), *costs = able ? begin_level(survey, id) : NULL;
    if (!costs)
        return;
    const region *home = &parts->regions[id];
    parts->math->relax(costs, region_width(home), own_rows(parts, home, way), region_width(home),
                       &(seed){own_slot(parts, id, from), 0}, 1);
    while (climb_out_of(survey, id))
        id = parts->regions[id].parent;
}

static uint32_t slot_cost(surveyor *survey, uint32_t id, uint32_t slot);

/* Fetches the boundary's costs from the parent. False if nothing in the region is reached. */
static bool open_plot(surveyor *survey, uint32_t id) {
    plot *known = &survey->plots[id];
    bool climbed = known->climbed_in == survey->visit;
    if (known->opened_in == survey->visit)
        return climbed || known->count;
    const tree *parts = &survey->asked->shared->parts;
    const region *part = &parts->regions[id];
    known->opened_in = survey->visit;
    known->count = 0;
    bool parent_reached = part->parent != NO_REGION && open_plot(survey, part->parent);
    if ((!parent_reached && !climbed) || !claim(survey, region_width(part), &known->costs))
        return false;
    for (uint32_t slot = 0; slot < part->own; slot++)
        survey->costs.items[known->costs + slot] = UNKNOWN;
    const uint16_t *slots = slots_in_parent(parts, part);
    for (uint32_t j = 0, slot = part->own; j < part->boundary; j++, slot++) {
        uint32_t cost = parent_reached ? slot_cost(survey, part->parent, slots[j]) : UNREACHED;
        survey->costs.items[known->costs + slot] = cost;
        if (cost < UNREACHED) {
            known->first = known->count ? known->first : (uint16_t)slot;
            known->count = (uint16_t)(slot - known->first + 1);
        }
    }
    return climbed || (known->count && consult(survey, id));
}

/* The plot is open. */
static inline uint32_t slot_cost(surveyor *survey, uint32_t id, uint32_t slot) {
    if (is_void(survey))
        return UNREACHED;
    const plot *known = &survey->plots[id];
    uint32_t *costs = survey->costs.items + known->costs;
    if (costs[slot] != UNKNOWN)
        return costs[slot];
    const tree *parts = &survey->asked->shared->parts;
    const region *part = &parts->regions[id];
    const uint32_t *row =
        own_rows(parts, part, reversed(survey->way)) + (size_t)slot * region_width(part);
    uint32_t cost = known->count ? parts->math->least_sum(costs + known->first, row + known->first,
                                                          known->count)
                                 : UNREACHED;
    if (known->climbed_in == survey->visit)
        cost = MIN(cost, survey->costs.items[known->climbed + slot]);
    return costs[slot] = within_horizon(survey, cost);
}

uint64_t survey_cost(surveyor *survey, pathshm_node node) {
    const tree *parts = &survey->asked->shared->parts;
    uint32_t index = graph_index(parts->map, node), id = parts->home_region[index];
    if (is_void(survey) || !open_plot(survey, id))
        return NO_PATH;
    uint32_t cost = slot_cost(survey, id, parts->home_slot[index]);
    return cost < UNREACHED ? cost : NO_PATH;
}

validity survey_trust(const surveyor *survey) {
    for (size_t i = 0; i < survey->readings.count; i++) {
        reading noted = survey->readings.items[i];
        if (!matrix_unchanged(survey->asked->shared, noted.id, noted.writes))
            return MATRIX_INVALID;
    }
    return survey->trust;
}
