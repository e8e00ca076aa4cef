#include "generate.h"

#include "run.h"

#include <math.h>
#include <stdlib.h>

#define LAND_SHARE 0.68 /* of the cells, before towns and trees */
#define OPEN_SHARE 0.62 /* about what is left after them */
#define LARGEST_FEATURE 64
#define SMALLEST_FEATURE 8
#define CELLS_PER_TOWN 12000
#define CELLS_PER_TREE 400
#define HEIGHT_LEVELS 1024
#define GATE 3

static float ease(float from, float to, float share) {
    return from + (to - from) * share * share * (3 - 2 * share);
}

/* Adds smooth hills that are `span` cells wide and as high. */
static void add_hills(float *heights, int side, int span, twister *random) {
    int posts = side / span + 2;
    float *post = allocate((size_t)posts * (size_t)posts, sizeof *post);
    for (int i = 0; i < posts * posts; i++)
        post[i] = (float)random_below(random, 1000) / 1000 * (float)span;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            const float *corner = &post[y / span * posts + x / span];
            float across = (float)(x % span) / (float)span, down = (float)(y % span) / (float)span;
            heights[y * side + x] += ease(ease(corner[0], corner[1], across),
                                          ease(corner[posts], corner[posts + 1], across), down);
        }
    free(post);
}

static int level_of(float height) {
    return (int)(height * HEIGHT_LEVELS / (2 * LARGEST_FEATURE));
}

/* The lowest cells become land, so that its share is the same at every size and seed. */
static void shape_land(grid *map, twister *random) {
    float *heights = allocate(grid_size(map), sizeof *heights);
    for (int span = LARGEST_FEATURE; span >= SMALLEST_FEATURE; span /= 2)
        add_hills(heights, map->width, span, random);
    size_t at_level[HEIGHT_LEVELS] = {0}, land = 0;
    for (size_t node = 0; node < grid_size(map); node++)
        at_level[level_of(heights[node])]++;
    int shore = 0;
    while ((double)land < LAND_SHARE * (double)grid_size(map))
        land += at_level[shore++];
    for (size_t node = 0; node < grid_size(map); node++)
        map->cells[node] = level_of(heights[node]) < shore ? CELL_OPEN : CELL_WALL;
    grid_refresh(map, (box){0, 0, map->width, map->height});
    free(heights);
}

static box random_box(box within, int least, int most, twister *random) {
    box area;
    area.width = random_between(random, least, most);
    area.height = random_between(random, least, most);
    area.x = within.x + random_between(random, 0, abs(within.width - area.width));
    area.y = within.y + random_between(random, 0, abs(within.height - area.height));
    return area;
}

static box inset(box area, int margin) {
    return (box){area.x + margin, area.y + margin, area.width - 2 * margin,
                 area.height - 2 * margin};
}

/* A wall with a road round it, two streets that cross it at four gates, and houses. */
static void add_town(grid *map, box town, twister *random) {
    grid_fill(map, inset(town, -2), CELL_OPEN);
    grid_fill(map, town, CELL_WALL);
    grid_fill(map, inset(town, 1), CELL_OPEN);
    for (int house = 0; house < town.width * town.height / 100; house++)
        grid_fill(map, random_box(inset(town, 2), 3, 7, random), CELL_WALL);
    box square = random_box(inset(town, 4), GATE, GATE, random);
    grid_fill(map, (box){town.x, square.y, town.width, GATE}, CELL_OPEN);
    grid_fill(map, (box){square.x, town.y, GATE, town.height}, CELL_OPEN);
}

/* Walls up all but the largest island. */
static void keep_mainland(grid *map) {
    pathshm_node *queue = allocate(grid_size(map), sizeof *queue);
    size_t end = 0, best_start = 0, best_size = 0;
    for (pathshm_node seed = 0; seed < grid_size(map); seed++) {
        if (map->cells[seed] != CELL_OPEN)
            continue;
        size_t start = end;
        map->cells[queue[end++] = seed] = CELL_WALL;
        for (size_t at = start; at < end; at++)
            for (int d = 0; d < FIRST_DIAGONAL; d++) {
                int x = grid_x(map, queue[at]) + direction_x[d];
                int y = grid_y(map, queue[at]) + direction_y[d];
                if (grid_open(map, x, y))
                    map->cells[queue[end++] = grid_node(map, x, y)] = CELL_WALL;
            }
        if (end - start > best_size) {
            best_start = start;
            best_size = end - start;
        }
    }
    for (size_t i = 0; i < best_size; i++)
        map->cells[queue[best_start + i]] = CELL_OPEN;
    grid_refresh(map, (box){0, 0, map->width, map->height});
    free(queue);
}

grid generate_map(uint32_t nodes, uint32_t seed) {
    twister random;
    twister_seed(&random, seed);
    int side = (int)ceil(sqrt(nodes / OPEN_SHARE));
    grid map = grid_create(side, side, CELL_WALL);
    box whole = {0, 0, side, side};
    shape_land(&map, &random);
    for (size_t town = 0; town < grid_size(&map) / CELLS_PER_TOWN; town++)
        add_town(&map, random_box(whole, 24, 48, &random), &random);
    for (size_t tree = 0; tree < grid_size(&map) / CELLS_PER_TREE; tree++)
        grid_fill(&map, random_box(whole, 1, 3, &random), CELL_WALL);
    keep_mainland(&map);
    return map;
}
