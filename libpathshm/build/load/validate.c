/* Each check may rely on those before it. */
#include "build/load/validate.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* ---- The graph */

static bool ranks_are_sound(const graph *map) {
    uint32_t cells = map->facts.node_limit, count = 0;
    if (!map->ranks)
        return true;
    for (uint32_t word = 0; word < (cells + 31) / 32; word++) {
        if (map->ranks[word].before != count)
            return false;
        count += count_bits(map->ranks[word].bits);
    }
    return count == map->facts.node_count &&
           !(cells % 32 && map->ranks[cells / 32].bits >> cells % 32);
}

static bool lists_are_sound(const graph *map, direction way) {
    const uint32_t *first = map->first_arc[way];
    for (uint32_t index = 0; index < map->facts.node_count; index++)
        if (first[index] > first[index + 1])
            return false;
    return first[0] == 0 && first[map->facts.node_count] == map->facts.arc_count;
}

static int compare_ends(const void *a, const void *b) {
    return compare_u32(&((const stored_arc *)a)->node, &((const stored_arc *)b)->node);
}

static bool arc_is_sound(const graph *map, pathshm_node from, stored_arc arc, direction way) {
    if (arc.node >= map->facts.node_limit || arc.node == from || !graph_has(map, arc.node) ||
        (arc.weight == 0 && !(map->facts.flags & GRAPH_ZERO_ARCS)))
        return false;
    arc_span back = graph_arcs(map, arc.node, reversed(way));
    if (back.next == back.end)
        return false;
    const stored_arc *twin = bsearch(&(stored_arc){from, 0}, back.next,
                                     (size_t)(back.end - back.next), sizeof arc, compare_ends);
    return twin && twin->weight == arc.weight;
}

static bool arcs_are_sound(const graph *map) {
    if (!map->facts.arc_count)
        return !is_directed(map);
    if (!lists_are_sound(map, FORWARD) || !lists_are_sound(map, BACKWARD))
        return false;
    for (uint32_t node = 0; node < map->facts.node_limit; node++)
        for (unsigned way = FORWARD; graph_has(map, node) && way <= is_directed(map); way++) {
            arc_span span = graph_arcs(map, node, way);
            for (const stored_arc *arc = span.next; arc != span.end; arc++)
                if ((arc != span.next && arc[-1].node >= arc->node) ||
                    !arc_is_sound(map, node, *arc, way))
                    return false;
        }
    return true;
}

static bool positions_are_sound(const graph *map) {
    for (size_t i = 0; map->positions && i < 2 * (size_t)map->facts.node_count; i++)
        if (!(fabs(map->positions[i]) <= 1e15))
            return false;
    return true;
}

static bool names_are_sound(const graph *map) {
    const char *previous = "";
    for (uint32_t i = 0; map->names && i < map->facts.node_count; i++) {
        uint32_t node = map->name_order[i];
        if (node >= map->facts.node_count || map->name_offsets[node] >= map->facts.name_bytes)
            return false;
        const char *name = map->names + map->name_offsets[node];
        size_t room = MIN(map->facts.name_bytes - map->name_offsets[node], PATHSHM_NAME_MAX);
        if (!memchr(name, '\0', room) || strcmp(previous, name) >= 0)
            return false;
        previous = name;
    }
    return true;
}

static bool states_are_sound(const segment *shared) {
    for (uint32_t index = 0; index < shared->map.facts.node_count; index++)
        if (!state_is_possible(atomic_load_explicit(&shared->states[index], memory_order_relaxed)))
            return false;
    return true;
}

/* ---- The tree */

static bool family_is_sound(const region_tree *tree, uint32_t id) {
    const tree_region *region = &tree->regions[id];
    if ((uint64_t)region->first_child + region->children > tree->facts.regions)
        return false;
    for (uint32_t c = 0; c < region->children; c++)
        if (tree->regions[region->first_child + c].parent != id)
            return false;
    if (id == 0)
        return region->parent == NO_REGION && region->depth == 0 && !region->boundary &&
               !region->gates;
    if (region->parent >= id)
        return false;
    const tree_region *parent = &tree->regions[region->parent];
    return id - parent->first_child < parent->children && region->depth == parent->depth + 1 &&
           region->depth <= MAX_DEPTH;
}

/* Claims `size` from `at`, which must lie past `*end`, the last claim's, and within `limit`. */
static bool claim(uint64_t *end, uint64_t at, uint64_t size, uint64_t limit) {
    bool fits = at >= *end && at <= limit && size <= limit - at;
    *end = at + size;
    return fits;
}

static bool regions_are_sound(const region_tree *tree) {
    uint64_t shapes_end = 0, entries_end = 0, own_nodes = 0;
    for (uint32_t id = 0; id < tree->facts.regions; id++) {
        const tree_region *region = &tree->regions[id];
        if (!family_is_sound(tree, id) || region->own > MAX_OWN ||
            region_width(region) > MAX_WIDTH || (!region->own && !region->children) ||
            region->shape_at % 2 ||
            !claim(&shapes_end, region->shape_at, shape_words(region), tree->facts.shape_words) ||
            !claim(&entries_end, region->matrix_at, matrix_entries(tree, region),
                   tree->facts.entries))
            return false;
        own_nodes += region->own;
    }
    return own_nodes == tree->map->facts.node_count;
}

static uint32_t chain_width_from(const region_tree *tree, uint32_t id) {
    const tree_region *region = &tree->regions[id];
    uint32_t below = 0;
    for (uint32_t c = 0; c < region->children; c++) {
        uint32_t width = chain_width_from(tree, region->first_child + c);
        below = MAX(below, width);
    }
    return below + (uint32_t)padded(region_width(region));
}

/* With as many own nodes as nodes, this also vouches for every node's home. */
static bool own_nodes_are_sound(const region_tree *tree, uint32_t id) {
    const graph *map = tree->map;
    const tree_region *region = &tree->regions[id];
    for (uint32_t slot = 0; slot < region->own; slot++) {
        uint32_t place = region_places(tree, region)[slot];
        if (is_grid(map) ? !grid_holds(map, place_point(map, place))
                         : place >= map->facts.node_limit)
            return false;
        pathshm_node node = place_node(map, place);
        if (!graph_has(map, node) || own_slot(tree, id, node) != slot)
            return false;
    }
    return true;
}

static bool boundary_is_sound(const region_tree *tree, uint32_t id) {
    const tree_region *region = &tree->regions[id], *parent = &tree->regions[region->parent];
    const uint16_t *positions = positions_in_child(tree, parent, id - parent->first_child);
    const uint16_t *slots = slots_in_parent(tree, region);
    const uint32_t *places = region_places(tree, region) + region->own;
    const uint32_t *parents_places = region_places(tree, parent);
    uint32_t width = region_width(parent), listed = 0, gates = 0;
    for (uint32_t slot = 0; slot < width; slot++)
        listed += positions[slot] != NO_SLOT;
    for (uint32_t i = 0; i < region->boundary; i++) {
        uint32_t slot = slots[i];
        if (slot >= width || positions[slot] != i || places[i] != parents_places[slot] ||
            (i && slot <= slots[i - 1]))
            return false;
        gates += slot < parent->own;
    }
    return listed == region->boundary && gates == region->gates;
}

static bool shapes_are_sound(const region_tree *tree) {
    for (uint32_t id = 0; id < tree->facts.regions; id++)
        if (!own_nodes_are_sound(tree, id) || (id && !boundary_is_sound(tree, id)))
            return false;
    return true;
}

const char *structure_fault(const segment *shared) {
    const graph *map = &shared->map;
    const region_tree *tree = &shared->tree;
    if (!ranks_are_sound(map))
        return "its walls do not agree with its count of nodes";
    if (!arcs_are_sound(map))
        return "its lists of arcs are malformed";
    if (!positions_are_sound(map))
        return "a coordinate is out of range";
    if (!names_are_sound(map))
        return "its names are malformed";
    if (!states_are_sound(shared))
        return "a node has no cost";
    if (!regions_are_sound(tree) || chain_width_from(tree, 0) != tree->facts.chain_width)
        return "its regions do not form a tree of the stated size";
    if (!shapes_are_sound(tree))
        return "its regions do not agree on their nodes";
    return NULL;
}
