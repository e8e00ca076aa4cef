#include "matrix/alike.h"

#include <string.h>

typedef struct comparing {
    const map_terrain **terrains;
    bool alike;
} comparing;

static void compare_node(void *context, pathshm_node node) {
    comparing *job = context;
    job->alike &= ground_at(job->terrains[0], node) == ground_at(job->terrains[1], node) &&
                  fences_at(job->terrains[0], node) == fences_at(job->terrains[1], node);
}

/* Past the end of a row this takes a cell of the next, which can only err towards unlike. */
static void compare_side_cells(comparing *job, const graph *map, pathshm_node cell) {
    const pathshm_node sides[] = {cell - 1, cell + 1, cell - map->facts.width,
                                  cell + map->facts.width};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i] < map->facts.node_limit)
            compare_node(job, sides[i]);
}

bool region_is_alike(const region_tree *trees[2], const map_terrain *terrains[2], uint32_t id) {
    const region_tree *tree = trees[0];
    const tree_region *region = &tree->regions[id];
    for (uint32_t child = region->first_child; child < region->first_child + region->children;
         child++)
        if (store_ref(&trees[0]->store, child) != store_ref(&trees[1]->store, child))
            return false;
    comparing job = {terrains, true};
    for (uint32_t slot = 0; slot < region_width(region) && job.alike; slot++)
        compare_node(&job, region_node(tree, region, slot));
    /* A cell beside a diagonal, or a mesh's polygon, need not be one of the region's nodes. */
    for (uint32_t slot = 0; slot < region->own && job.alike; slot++)
        if (is_grid(tree->map))
            compare_side_cells(&job, tree->map, region_node(tree, region, slot));
        else
            visit_neighbourhood(tree->map, region_node(tree, region, slot), compare_node, &job);
    return job.alike;
}

bool matrices_are_equal(packed_matrix one, packed_matrix other) {
    return one.form == other.form && (!one.bytes || memcmp(one.words, other.words, one.bytes) == 0);
}
