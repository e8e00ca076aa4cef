/* Repair with nothing forced. */
#include "support/caches.h"

START_TEST(one_blocked_cell_among_trees_is_repaired_by_search) {
    rng random = {7};
    world model = world_grid(150, 150, 8);
    for (pathshm_node node = 0; node < model.count; node++)
        model.spots[node].wall = rng_below(&random, 10) == 0;
    pathshm *cache = world_cache(&model, 0);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    for (int i = 0; i < 20; i++) {
        world_edit_node(&model, cache, PATHSHM_BLOCK, 0, world_random_node(&model, &random));
        ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
    }
    ck_assert_uint_gt(stats_of(cache).entries_searched, 0);
    repair_and_check(cache);
    pathshm_detach(cache);
    world_free(&model);
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, one_blocked_cell_among_trees_is_repaired_by_search);
}
