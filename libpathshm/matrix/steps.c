#include "matrix/steps.h"

const uint32_t *block_line(const region_tree *tree, const tree_region *region, size_t i,
                           direction way, size_t count, uint32_t *scratch) {
    const uint32_t *block = region_matrix(tree, region) + block_offset(tree, region);
    if (is_directed(tree->map)) {
        if (way == FORWARD)
            return block + i * region->boundary;
        for (size_t j = 0; j < count; j++)
            scratch[j] = entry_load(block + j * region->boundary + i);
        return scratch;
    }
    const uint32_t *row = block + triangle(i);
    if (count <= i)
        return row;
    for (size_t j = 0; j < i; j++)
        scratch[j] = entry_load(row + j);
    scratch[i] = 0;
    for (size_t j = i + 1, at = triangle(j) + i; j < count; at += j++)
        scratch[j] = entry_load(block + at);
    return scratch;
}

void add_child_steps(const region_tree *tree, const tree_region *region, uint32_t at, direction way,
                     uint32_t *costs, uint32_t *scratch) {
    for (uint32_t c = 0; c < region->children; c++) {
        uint32_t position = positions_in_child(tree, region, c)[at];
        if (position == NO_SLOT)
            continue;
        const tree_region *child = &tree->regions[region->first_child + c];
        const uint32_t *line = block_line(tree, child, position, way, child->gates, scratch);
        const uint16_t *slots = slots_in_parent(tree, child);
        for (uint32_t j = 0, gates = child->gates; j < gates; j++)
            lower_to_entry(&costs[slots[j]], line + j);
    }
}

/* Looking through the region's places beats looking each neighbour's slot up, which misses the
 * cache. */
static void add_grid_steps(const region_tree *tree, const map_terrain *terrain,
                           const uint32_t *places, uint32_t at, uint32_t *costs, size_t stride,
                           uint32_t count) {
    const graph *map = tree->map;
    const map_terrain shared = {.map = map,
                                .ground = terrain->ground}; /* matrices know no overlay */
    const uint32_t shift = map->place_shift, x_mask = (1u << shift) - 1, width = map->facts.width;
    const bool diagonals = map->facts.moves == 8;
    const uint32_t here = places[at];
    const pathshm_node node = place_node(map, here);
    const uint8_t one = ground_at(&shared, node);
    for (uint32_t first = 0; one && first < count; first += 64) {
        uint64_t near =
            tree->kernel->find_near(places + first, MIN(count - first, 64), here, shift);
        near &= at - first < 64 ? ~(UINT64_C(1) << (at - first)) : UINT64_MAX;
        for (; near; near &= near - 1) {
            uint32_t slot = first + (uint32_t)__builtin_ctzll(near);
            uint32_t across = (places[slot] & x_mask) - (here & x_mask);
            uint32_t down = ((places[slot] >> shift) - (here >> shift)) * width;
            uint8_t other = ground_at(&shared, node + across + down);
            bool diagonal = (across != 0) & (down != 0);
            /* A straight step has no corners but its own two cells, so the rule serves it too. */
            bool clear = corners_are_open(&shared, node, across, down);
            bool legal = clear & (other != 0) & (diagonals | !diagonal);
            uint32_t cost =
                legal ? step_cost(map, diagonal ? SOUTH_EAST : EAST, one, other) : UNREACHED;
            costs[slot * stride] = MIN(costs[slot * stride], cost);
        }
    }
}

void add_arc_steps(const region_tree *tree, const map_terrain *terrain, uint32_t id, uint32_t at,
                   direction way, uint32_t *costs, size_t stride, uint32_t count) {
    const graph *map = tree->map;
    const tree_region *region = &tree->regions[id];
    if (!has_arcs(map) && !terrain->fences && !map->rules.hex) {
        add_grid_steps(tree, terrain, region_places(tree, region), at, costs, stride, count);
        return;
    }
    arc_walk walk;
    for (arcs_begin(&walk, terrain, region_node(tree, region, at), way); arcs_next(&walk);) {
        uint32_t slot = (count > region->own ? region_slot : own_slot)(tree, id, walk.node);
        if (slot != NO_SLOT)
            costs[slot * stride] = (uint32_t)MIN(costs[slot * stride], walk.cost);
    }
}

uint32_t boundary_step(const region_tree *tree, const tree_region *region, uint32_t from,
                       uint32_t to) {
    uint32_t least = UNREACHED;
    for (uint32_t c = 0; c < region->children; c++) {
        const uint16_t *positions = positions_in_child(tree, region, c);
        if (positions[from] == NO_SLOT || positions[to] == NO_SLOT)
            continue;
        uint32_t cost = block_entry(tree, &tree->regions[region->first_child + c], positions[from],
                                    positions[to], FORWARD);
        least = MIN(least, cost);
    }
    return least;
}

static bool has_large_arc(const region_tree *tree, const map_terrain *terrain, uint32_t id) {
    const tree_region *region = &tree->regions[id];
    for (uint32_t slot = 0; slot < region->own; slot++)
        for (unsigned way = FORWARD; way <= is_directed(tree->map); way++) {
            arc_walk walk;
            for (arcs_begin(&walk, terrain, region_node(tree, region, slot), way);
                 arcs_next(&walk);)
                if (walk.cost >= LARGE_COST && home_region(tree, walk.node) <= id)
                    return true;
        }
    return false;
}

bool matrix_is_large(const region_tree *tree, const map_terrain *terrain, uint32_t id,
                     const uint32_t *matrix) {
    const tree_region *region = &tree->regions[id];
    for (uint32_t c = 0; c < region->children; c++)
        if (region_is_large(tree, &tree->regions[region->first_child + c]))
            return true;
    uint32_t large = 0;
    for (size_t i = LARGE_FLAG + 1, count = matrix_entries(tree, region); i < count; i++)
        large |= entry_is_large(matrix[i]);
    return large || (has_arcs(tree->map) && has_large_arc(tree, terrain, id));
}
