#include "build/partition/boxes.h"

/* What a subtree's nodes span. */
typedef struct extent {
    point low, high;
    uint32_t nodes;
    bool has_links;
} extent;

static void include(extent *all, extent part) {
    if (part.nodes == 0)
        return;
    if (all->nodes) {
        part.low = (point){MIN(all->low.x, part.low.x), MIN(all->low.y, part.low.y)};
        part.high = (point){MAX(all->high.x, part.high.x), MAX(all->high.y, part.high.y)};
    }
    *all = (extent){part.low, part.high, all->nodes + part.nodes, all->has_links || part.has_links};
}

/* 0, 1 or 2: before, within or after. */
static unsigned zone(int32_t at, int32_t low, int32_t high) {
    return (unsigned)(at >= low) + (at > high);
}

/* A wall in a side would stop diagonals that the formula counts on. */
static bool has_whole_sides(const region_tree *tree, const tree_region *region, const extent *box) {
    const uint32_t *places = region_places(tree, region) + region->own;
    int32_t wide = box->high.x - box->low.x + 1, tall = box->high.y - box->low.y + 1;
    int32_t cells[3][3] = {{0}};
    for (size_t i = 0; i < region->boundary; i++) {
        point at = place_point(tree->map, places[i]);
        cells[zone(at.y, box->low.y, box->high.y)][zone(at.x, box->low.x, box->high.x)]++;
    }
    bool whole = (uint32_t)(wide * tall) == box->nodes;
    for (size_t y = 0; y <= 2; y += 2)
        for (size_t x = 0; x <= 2; x += 2)
            whole = whole && cells[y][1] % wide == 0 && cells[1][x] % tall == 0 &&
                    (!cells[y][x] || (cells[y][1] && cells[1][x]));
    return whole;
}

bool find_boxes(const region_tree *tree, tree_region *regions) {
    const graph *map = tree->map;
    /* A corner of the boundary has only its diagonal, which must then be a shortest way. */
    bool diagonal_pays = map->facts.moves == 4 || map->rules.weights[1] <= GRID_UNIT;
    if (!is_planar(map) || !diagonal_pays)
        return true;
    extent *extents = calloc(tree->facts.regions, sizeof *extents);
    if (!extents)
        return false;
    for (uint32_t id = tree->facts.regions; id--;) {
        tree_region *region = &regions[id];
        extent *box = &extents[id];
        for (uint32_t slot = 0; slot < region->own; slot++) {
            point at = place_point(map, region_places(tree, region)[slot]);
            include(box, (extent){at, at, 1, has_jumps(map, grid_node(map, at))});
        }
        region->is_box = region->own && !box->has_links && has_whole_sides(tree, region, box);
        region->box_low = (uint32_t)box->low.y << 16 | (uint32_t)box->low.x;
        region->box_high = (uint32_t)box->high.y << 16 | (uint32_t)box->high.x;
        if (id)
            include(&extents[region->parent], *box);
    }
    free(extents);
    return true;
}
