#include "matrix/steps.h"

#include <string.h>

void steps_begin(region_steps *steps, const region_tree *tree, const map_terrain *terrain,
                 uint32_t id) {
    const tree_region *region = &tree->regions[id];
    steps->tree = tree;
    steps->terrain = terrain;
    steps->id = id;
    steps->region = region;
    for (uint32_t c = 0; c < region->children; c++)
        steps->children[c] = block_of(tree, region->first_child + c);
}

void add_child_steps(const region_steps *steps, uint32_t at, direction way, uint32_t *costs,
                     uint32_t *scratch) {
    const region_tree *tree = steps->tree;
    for (uint32_t c = 0, bit = mask_bit(steps->region, at); c < steps->region->children; c++) {
        if (!bit_test(child_masks(tree, steps->region, c), bit))
            continue;
        tree->kernel->read_block(&steps->children[c], way,
                                 position_by_mask(child_masks(tree, steps->region, c), bit),
                                 steps->children[c].region->gates, scratch);
        tree->kernel->lower_expanded(costs, child_masks(tree, steps->region, c), steps->region->own,
                                     scratch);
    }
}

uint32_t child_step(const region_steps *steps, uint32_t from, uint32_t to) {
    const region_tree *tree = steps->tree;
    uint32_t least = UNREACHED, tail = mask_bit(steps->region, from),
             head = mask_bit(steps->region, to);
    for (uint32_t c = 0; c < steps->region->children; c++) {
        if (!bit_test(child_masks(tree, steps->region, c), tail) ||
            !bit_test(child_masks(tree, steps->region, c), head))
            continue;
        uint32_t cost = block_cost(&steps->children[c],
                                   position_by_mask(child_masks(tree, steps->region, c), tail),
                                   position_by_mask(child_masks(tree, steps->region, c), head));
        least = MIN(least, cost);
    }
    return least;
}

/* Looking through the region's places beats looking each neighbour's slot up, which misses the
 * cache. */
static void add_grid_steps(const region_steps *steps, uint32_t at, direction way, uint32_t *costs,
                           size_t stride, uint32_t count) {
    const map_terrain *terrain = steps->terrain;
    const graph *map = terrain->map;
    const uint32_t *places = region_places(steps->tree, steps->region);
    const point here = place_point(map, places[at]);
    const pathshm_node node = grid_node(map, here);
    const uint8_t one = ground_at(terrain, node);
    for (uint32_t first = 0; one && first < count; first += 64) {
        uint64_t near =
            steps->tree->kernel->find_near(places + first, MIN(count - first, 64), places[at]);
        near &= at - first < 64 ? ~(UINT64_C(1) << (at - first)) : UINT64_MAX;
        for (; near; near &= near - 1) {
            uint32_t slot = first + (uint32_t)__builtin_ctzll(near);
            point there = {(uint16_t)places[slot], (int32_t)(places[slot] >> 16)};
            pathshm_node next = grid_node(map, there);
            unsigned heading = heading_of(there.x - here.x, there.y - here.y);
            uint8_t other = ground_at(terrain, next);
            if (other && rules_allow(&map->rules, heading) &&
                step_is_clear(terrain, way == FORWARD ? node : next,
                              way == FORWARD ? heading : opposite(heading)))
                costs[slot * stride] =
                    MIN(costs[slot * stride], step_cost(map, heading, one, other));
        }
    }
}

void add_arc_steps(const region_steps *steps, uint32_t at, direction way, uint32_t *costs,
                   size_t stride, uint32_t count) {
    const region_tree *tree = steps->tree;
    pathshm_node node = region_node(tree, steps->region, at);
    if (is_planar(tree->map) && !has_jumps(tree->map, node)) {
        add_grid_steps(steps, at, way, costs, stride, count);
        return;
    }
    arc_walk walk;
    for (arcs_begin(&walk, steps->terrain, node, way); arcs_next(&walk);) {
        uint32_t slot =
            (count > steps->region->own ? region_slot : own_slot)(tree, steps->id, walk.node);
        if (slot != NO_SLOT)
            costs[slot * stride] = (uint32_t)MIN(costs[slot * stride], walk.cost);
    }
}

/* The children vouch for their subtrees, and each has a slot of this region on its boundary. */
static uint32_t open_ground(const region_steps *steps) {
    const tree_region *region = steps->region;
    if (!region->is_box)
        return 0;
    uint32_t ground = ground_at(steps->terrain, region_node(steps->tree, region, 0));
    for (uint32_t c = 0; c < region->children; c++)
        if (steps->children[c].form != open_form(ground))
            return 0;
    for (uint32_t slot = 0; slot < region_width(region); slot++) {
        pathshm_node node = region_node(steps->tree, region, slot);
        if (ground_at(steps->terrain, node) != ground || fences_at(steps->terrain, node))
            return 0;
    }
    return ground <= most_metric_ground(steps->tree->map) ? ground : 0;
}

static uint32_t flags_of_children(const region_steps *steps) {
    uint32_t flags = 0;
    for (uint32_t c = 0; c < steps->region->children; c++)
        flags |= steps->children[c].form & (FORM_DIRECTED | FORM_LARGE);
    return flags;
}

static bool is_closed(const region_steps *steps) {
    for (uint32_t slot = 0; slot < region_width(steps->region); slot++)
        if (ground_at(steps->terrain, region_node(steps->tree, steps->region, slot)))
            return false;
    return true;
}

bool find_empty_form(const region_steps *steps, uint32_t *form) {
    uint32_t ground = open_ground(steps);
    *form = ground ? open_form(ground) : closed_form(flags_of_children(steps));
    return ground || (is_closed(steps) && matrix_layout(steps->tree, steps->region, *form).bytes <=
                                              steps->tree->facts.closed_bytes);
}

static bool has_large_arc(const region_steps *steps, pathshm_node node) {
    for (unsigned way = FORWARD; way <= is_directed(steps->tree->map); way++) {
        arc_walk walk;
        for (arcs_begin(&walk, steps->terrain, node, way); arcs_next(&walk);)
            if (walk.cost >= LARGE_COST && home_region(steps->tree, walk.node) <= steps->id)
                return true;
    }
    return false;
}

static bool has_one_way_arc(const region_steps *steps, uint32_t own, uint32_t *scratch) {
    uint32_t width = region_width(steps->region);
    fill_unreached(scratch, 2 * padded(width));
    add_arc_steps(steps, own, FORWARD, scratch, 1, width);
    add_arc_steps(steps, own, BACKWARD, scratch + padded(width), 1, width);
    return memcmp(scratch, scratch + padded(width), width * sizeof *scratch) != 0;
}

static bool has_fences(const region_steps *steps) {
    for (uint32_t slot = 0; steps->terrain->fences && slot < region_width(steps->region); slot++)
        if (fences_at(steps->terrain, region_node(steps->tree, steps->region, slot)))
            return true;
    return false;
}

uint32_t flags_of_steps(const region_steps *steps, uint32_t suspected, uint32_t *scratch) {
    const graph *map = steps->tree->map;
    uint32_t flags = flags_of_children(steps);
    suspected &= (is_directed(map) ? FORM_DIRECTED : 0) | (has_arcs(map) ? FORM_LARGE : 0);
    bool fenced = suspected & ~flags & FORM_DIRECTED && has_fences(steps);
    for (uint32_t own = 0; own < steps->region->own && suspected & ~flags; own++) {
        pathshm_node node = region_node(steps->tree, steps->region, own);
        bool jumps = has_jumps(map, node);
        if (suspected & ~flags & FORM_LARGE && jumps && has_large_arc(steps, node))
            flags |= FORM_LARGE;
        if (suspected & ~flags & FORM_DIRECTED && (jumps || fenced) &&
            has_one_way_arc(steps, own, scratch))
            flags |= FORM_DIRECTED;
    }
    return flags;
}
