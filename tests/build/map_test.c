#include "build/map.h"
#include "support/test.h"

#include <math.h>

START_TEST(bad_arcs_add_nothing) {
    pathshm_map *map;
    pathshm_error error;
    ASSERT_STATUS(pathshm_map_graph(3, 0, &map, &error), PATHSHM_OK);
    pathshm_arc off_map[] = {{0, 1, 1}, {1, 3, 1}}, negative = {0, 1, -1}, unknown = {0, 1, NAN};
    ASSERT_STATUS(pathshm_map_add_arcs(map, off_map, 2, &error), PATHSHM_BAD_NODE);
    ASSERT_CONTAINS(error.message, "node 3");
    ASSERT_STATUS(pathshm_map_add_arcs(map, &negative, 1, &error), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_map_add_arcs(map, &unknown, 1, &error), PATHSHM_BAD_ARGUMENT);
    ck_assert_uint_eq(map->arcs.count, 0);
    pathshm_map_destroy(map);
}

START_TEST(names_must_differ) {
    pathshm_map *map;
    pathshm_error error;
    ASSERT_STATUS(pathshm_map_graph(3, 0, &map, &error), PATHSHM_OK);
    const char *names[] = {"gate", "well", "gate"};
    ASSERT_STATUS(pathshm_map_set_names(map, names, &error), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(error.message, "\"gate\"");
    pathshm_map_destroy(map);
}

START_TEST(a_huge_grid_is_refused_with_its_size) {
    pathshm_map *map;
    pathshm_error error;
    ASSERT_STATUS(pathshm_map_grid(100000, 100000, NULL, &map, &error), PATHSHM_TOO_LARGE);
    ASSERT_CONTAINS(error.message, "10000000000 cells");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, bad_arcs_add_nothing);
    tcase_add_test(tests, names_must_differ);
    tcase_add_test(tests, a_huge_grid_is_refused_with_its_size);
}
