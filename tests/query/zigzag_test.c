/* Long trips between scattered obstacles, which are often answered without a climb. */
#include "support/world.h"

#include <stdlib.h>

enum {
    WIDTH = 230,
    HEIGHT = 170,
    OBSTACLES = 40,
    TRIPS = 30
};

static const struct {
    uint32_t moves, corners, hex;
    double diagonal;
    bool has_link;
} RULES[] = {{.moves = 8},
             {.moves = 8, .has_link = true},
             {.moves = 8, .corners = PATHSHM_CORNERS_SQUEEZE, .diagonal = 1},
             {.moves = 8, .diagonal = 2.5},
             {.moves = 4},
             {.moves = 6, .hex = PATHSHM_HEX_ODD_R},
             {.moves = 6, .hex = PATHSHM_HEX_EVEN_Q}};

/* Every other obstacle is dear ground. */
static world scattered_world(rng *random, unsigned kind) {
    world model = world_grid(WIDTH, HEIGHT, RULES[kind].moves);
    model.corners = RULES[kind].corners;
    model.hex = RULES[kind].hex;
    model.diagonal = RULES[kind].diagonal;
    for (unsigned i = 0; i < OBSTACLES; i++) {
        uint32_t side = 2 + rng_below(random, 8);
        pathshm_node corner =
            rng_below(random, HEIGHT - side + 1) * WIDTH + rng_below(random, WIDTH - side + 1);
        for (uint32_t cell = 0; cell < side * side; cell++)
            model.spots[corner + cell / side * WIDTH + cell % side] =
                (spot){.wall = i % 2, .cost = 3};
    }
    if (RULES[kind].has_link)
        world_add_arc(&model, world_random_node(&model, random), world_random_node(&model, random),
                      1);
    return model;
}

/* The repeatable way tries the direct route, and no zigzag. */
static bool is_zigzag(pathshm *cache, pathshm_node from, pathshm_node to, pathshm_result found) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_result other;
    options.flags = PATHSHM_REPEATABLE;
    pathshm_path(cache, from, to, &options, NULL, 0, &other);
    return found.source == PATHSHM_SOURCE_LINE && other.source != PATHSHM_SOURCE_LINE;
}

START_TEST(a_zigzag_is_shortest_and_sees_a_block_at_once) {
    rng random = rng_seeded(_i);
    world model = scattered_world(&random, _i);
    pathshm *cache = world_cache(&model, 0);
    pathshm_node *path = calloc(model.count, sizeof *path);
    unsigned zigzags = 0;
    for (unsigned trip = 0; trip < TRIPS; trip++) {
        pathshm_node from = world_random_node(&model, &random),
                     to = world_random_node(&model, &random);
        pathshm_result found = world_verify(&model, cache, from, to, NULL);
        if (!is_zigzag(cache, from, to, found))
            continue;
        zigzags++;
        ASSERT_STATUS(pathshm_path(cache, from, to, NULL, path, model.count, &found), PATHSHM_OK);
        world_edit_node(&model, cache, PATHSHM_BLOCK, 0,
                        path[1 + rng_below(&random, (uint32_t)found.length - 2)]);
        world_verify(&model, cache, from, to, NULL);
    }
    ck_assert_uint_gt(zigzags, 0);
    free(path);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_zigzag_is_shortest_and_sees_a_block_at_once, 0,
                        sizeof RULES / sizeof *RULES);
}
