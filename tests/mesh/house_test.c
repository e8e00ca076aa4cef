/* Each call on one small mesh whose answers can be worked out by hand. From above:
 *
 *     z 0   +------+------+------+         +------+
 *           | HALL | DOOR | YARD |         | ISLE |      LOFT lies 4 above HALL, and RAMP rises to
 * it z 4   +------+------+------+         +------+      from YARD, above DOOR. JUMP leads from LOFT
 *           x 0    4      8      12        20     24     to ISLE, one way. */
#include "mesh/meshes.h"
#include "support/caches.h"

enum {
    HALL,
    DOOR,
    YARD,
    RAMP,
    LOFT,
    ISLE,
    JUMP,
    LOOSE
};

static pathshm *cache;
static pathshm_options options;

static void build_house(void) {
    static quads house = {
        .links = {{{1, 4, 1}, {21, 0.5, 1}, 0.5, PATHSHM_POLYGON_ONE_WAY, 5, 77, 0},
                  {{1, 0, 1}, {16, 0, 1}, 0.5, 0, 5, 78, 0}},
        .link_count = 2};
    house.count = 0;
    for (int i = 0; i < 3; i++)
        add_quad(&house, 4 * i, 0, 4 * i + 4, 4, 0, 0);
    add_quad(&house, 4, 0, 8, 4, 4, 0);
    add_quad(&house, 0, 0, 4, 4, 4, 4);
    add_quad(&house, 20, 0, 24, 4, 0, 0);
    cache = cache_of(map_of_quads(&house), NULL);
    options = (pathshm_options)PATHSHM_OPTIONS_INIT;
}

static void leave_house(void) {
    pathshm_detach(cache);
}

static pathshm_status status_between(const double from[3], const double to[3]) {
    return path_between(cache, from, to, &options)->status;
}

START_TEST(floors_are_told_apart) {
    const found_path *found = path_between(cache, AT(2, 0.3, 2), AT(2, 4.3, 2), NULL);
    ck_assert_uint_eq(found->result.end, LOFT);
    ck_assert_uint_eq(found->result.length, 3);
    ASSERT_AT(found->corners[0].at, 2, 0, 2);
    ASSERT_NEAR(found->corners[1].at[0], 8);
    ASSERT_AT(found->corners[2].at, 2, 4, 2);
    options.shape = PATHSHM_CROSSINGS;
    found = path_between(cache, AT(10, 0, 2), AT(2, 4, 2), &options);
    ck_assert_uint_eq(found->result.length, 4);
    ASSERT_AT(found->corners[2].at, 4, 4, 2);
    ck_assert_uint_eq(found->corners[2].node, LOFT);
    pathshm_place place;
    ASSERT_STATUS(pathshm_locate(cache, AT(6, 2.4, 1), NULL, &place), PATHSHM_OK);
    ASSERT_AT(place.at, 6, 2, 1);
    edit_node(cache, PATHSHM_BLOCK, 0, ISLE);
    ASSERT_STATUS(pathshm_locate(cache, AT(22, 0, 1), NULL, &place), PATHSHM_OK);
    ASSERT_AT(place.at, 12, 0, 1);
    options.reach[0] = options.reach[1] = options.reach[2] = 9;
    ASSERT_STATUS(pathshm_locate(cache, AT(22, 0, 1), &options, &place), PATHSHM_UNREACHABLE);
}

END_TEST

START_TEST(a_link_is_marked_goes_one_way_and_can_be_shut) {
    found_path held = *path_between(cache, AT(3, 4, 1), AT(23, 0, 1), NULL);
    ck_assert_uint_eq(held.result.length, 4);
    ck_assert_uint_eq(held.corners[1].flags, PATHSHM_LINK_START);
    ck_assert_uint_eq(held.corners[1].node, JUMP);
    ck_assert_uint_eq(held.corners[2].flags, PATHSHM_LINK_END);
    ASSERT_AT(held.corners[2].at, 21, 0, 1);
    ASSERT_NEAR(held.result.cost, 4 + hypot(20, 4));
    ASSERT_STATUS(status_between(AT(23, 0, 1), AT(3, 4, 1)), PATHSHM_UNREACHABLE);
    edit_node(cache, PATHSHM_SET_COST, 3, JUMP);
    ASSERT_NEAR(path_between(cache, AT(1, 4, 1), AT(21, 0, 1), NULL)->result.cost,
                3 * hypot(20, 4));
    size_t cut;
    uint64_t stamp = held.result.stamp;
    held.corners[0] = (pathshm_place){{2, 4.1, 3}, PATHSHM_NO_NODE, 0};
    ASSERT_STATUS(pathshm_mesh_check_path(cache, held.corners, 4, NULL, &stamp, &cut), PATHSHM_OK);
    held.corners[0].at[1] = 0;
    ASSERT_STATUS(pathshm_mesh_check_path(cache, held.corners, 4, NULL, &stamp, &cut), PATHSHM_CUT);
    edit_node(cache, PATHSHM_BLOCK, 0, JUMP);
    ASSERT_STATUS(pathshm_mesh_check_path(cache, held.corners + 1, 3, NULL, &stamp, &cut),
                  PATHSHM_CUT);
    ck_assert_uint_eq(cut, 0);
    ASSERT_STATUS(status_between(AT(3, 4, 1), AT(23, 0, 1)), PATHSHM_UNREACHABLE);
}

END_TEST

START_TEST(the_options_hold) {
    ASSERT_STATUS(status_between(AT(16, 0, 2), AT(99, 0, 2)), PATHSHM_START_BLOCKED);
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(15, 0, 2)), PATHSHM_GOAL_BLOCKED);
    options.reach[0] = 3.5;
    ASSERT_NEAR(path_between(cache, AT(2, 0, 2), AT(15, 0, 2), &options)->result.cost, 10);
    options.max_cost = 9.9;
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(15, 0, 2)), PATHSHM_OVER_LIMIT);
    ASSERT_STATUS(pathshm_mesh_reachable(cache, AT(2, 0, 2), AT(2, 4, 2), &options),
                  PATHSHM_OVER_LIMIT);
    options = (pathshm_options)PATHSHM_OPTIONS_INIT;
    options.avoid = (pathshm_node[]){HALL, RAMP};
    options.avoid_count = 2;
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(10, 0, 2)), PATHSHM_OK);
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(2, 4, 2)), PATHSHM_UNREACHABLE);
    options.avoid_count = 0;
    pathshm_view *units;
    ASSERT_STATUS(pathshm_view_create(cache, &units), PATHSHM_OK);
    ASSERT_STATUS(pathshm_view_avoid(cache, units, options.avoid, 2), PATHSHM_OK);
    options.view = units;
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(10, 0, 2)), PATHSHM_OK);
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(2, 4, 2)), PATHSHM_UNREACHABLE);
    options.view = NULL;
    pathshm_view_destroy(units);
    edit_node(cache, PATHSHM_COVER, 0, HALL);
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(2, 4, 2)), PATHSHM_START_BLOCKED);
    ASSERT_STATUS(status_between(AT(4, 0, 2), AT(2, 4, 2)), PATHSHM_OK);
    options.flags = PATHSHM_LEAVE_BLOCKED_START;
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(2, 4, 2)), PATHSHM_OK);
    edit_node(cache, PATHSHM_COVER, 0, DOOR);
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(2, 4, 2)), PATHSHM_UNREACHABLE);
    options.flags = PATHSHM_LEAVE_BLOCKED_AREA;
    ASSERT_STATUS(status_between(AT(2, 0, 2), AT(2, 4, 2)), PATHSHM_OK);
    pathshm_place first;
    pathshm_result result;
    ASSERT_STATUS(pathshm_mesh_path(cache, AT(3, 4, 1), AT(23, 0, 1), NULL, &first, 1, &result),
                  PATHSHM_SHORT_BUFFER);
    ck_assert_uint_eq(result.length, 4);
    ASSERT_AT(first.at, 3, 4, 1);
}

END_TEST

START_TEST(a_partial_path_gets_as_near_as_it_can) {
    options.flags = PATHSHM_ALLOW_PARTIAL;
    const found_path *found = path_between(cache, AT(23, 0, 3), AT(2, 0, 2), &options);
    ASSERT_STATUS(found->status, PATHSHM_PARTIAL);
    ASSERT_AT(found->corners[1].at, 20, 0, 2);
    ASSERT_AT(path_between(cache, AT(2, 0, 2), AT(10, 0, 50), &options)->corners[1].at, 10, 0, 4);
    edit_node(cache, PATHSHM_BLOCK, 0, DOOR);
    ASSERT_AT(path_between(cache, AT(2, 0, 2), AT(10, 0, 1), &options)->corners[1].at, 4, 0, 1);
}

END_TEST

START_TEST(the_nearest_target_is_the_cheapest_to_walk_to) {
    const double targets[] = {2, 4, 2, 99, 0, 0, 11, 0, 2, 11, 0, 2, 23, 0, 1};
    pathshm_place corners[8];
    pathshm_result result;
    ASSERT_STATUS(pathshm_mesh_nearest(cache, AT(2, 0, 2), targets, 5, NULL, corners, 8, &result),
                  PATHSHM_OK);
    ck_assert_uint_eq(result.target, 2);
    ASSERT_NEAR(result.cost, 9);
    ASSERT_AT(corners[result.length - 1].at, 11, 0, 2);
    ASSERT_STATUS(
        pathshm_mesh_nearest(cache, AT(2, 0, 2), targets + 3, 1, NULL, corners, 8, &result),
        PATHSHM_GOAL_BLOCKED);
    ASSERT_STATUS(pathshm_mesh_nearest(cache, AT(23, 0, 2), targets, 4, NULL, corners, 8, &result),
                  PATHSHM_UNREACHABLE);
}

END_TEST

START_TEST(random_points_are_even_near_and_reachable) {
    unsigned counts[LOOSE] = {0};
    pathshm_place place, again;
    edit_node(cache, PATHSHM_BLOCK, 0, DOOR);
    for (uint64_t i = 0; i < 2000; i++) {
        ASSERT_STATUS(pathshm_mesh_random_point(cache, AT(9, 0, 2), 2, i, NULL, &place),
                      PATHSHM_OK);
        ck_assert_double_le(hypot(place.at[0] - 9, place.at[2] - 2), 2);
        ASSERT_NEAR(place.at[1], fmax(8 - place.at[0], 0));
        pathshm_mesh_random_point(cache, AT(9, 0, 2), PATHSHM_NO_LIMIT, i, NULL, &place);
        counts[place.node]++;
    }
    pathshm_mesh_random_point(cache, AT(9, 0, 2), PATHSHM_NO_LIMIT, 1999, NULL, &again);
    ck_assert_mem_eq(&place, &again, sizeof place);
    for (unsigned node = 0; node < LOOSE; node++)
        ck_assert_double_eq_tol(counts[node], node >= YARD && node <= ISLE ? 500 : 0, 80);
}

END_TEST

/* A bit for each node. */
static unsigned selected(unsigned what, const double at[3], const double extent[3]) {
    pathshm_node nodes[8];
    size_t count;
    unsigned bits = 0;
    ASSERT_STATUS(pathshm_mesh_select(cache, what, at, extent, nodes, 8, &count), PATHSHM_OK);
    while (count)
        bits |= 1u << nodes[--count];
    return bits;
}

START_TEST(shapes_select_what_they_touch) {
    ck_assert_uint_eq(selected(PATHSHM_SELECT_UNDER, AT(2, 3, 2), NULL), 1 << LOFT);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_UNDER, AT(16, 0, 2), NULL), 0);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_BOX, AT(4, 0, 2), AT(1, 1, 1)),
                      1 << HALL | 1 << DOOR);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_BOX, AT(7, 0, 2), AT(0.5, 1, 1)),
                      1 << DOOR | 1 << RAMP);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_BOX, AT(13, 0, 5), AT(1.2, 1, 1.2)), 1 << YARD);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_CIRCLE, AT(13, 0, 5), AT(1.2, 1, 0)), 0);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_CIRCLE, AT(16, 0, 2), AT(4.1, 1, 0)),
                      1 << YARD | 1 << ISLE);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_LINK, AT(22, 0, 2), NULL), 1 << JUMP);
    ck_assert_uint_eq(selected(PATHSHM_SELECT_LINK, AT(10, 0, 2), NULL), 0);
}

END_TEST

START_TEST(it_reads_back_and_survives_saving) {
    edit_node(cache, PATHSHM_SET_COST, 9, DOOR);
    ASSERT_STATUS(pathshm_save(cache, test_path("house")), PATHSHM_OK);
    pathshm_detach(cache);
    cache = load_valid(test_path("house"));
    ASSERT_NEAR(path_between(cache, AT(2, 0, 2), AT(10, 0, 2), NULL)->result.cost, 2 + 36 + 2);
    pathshm_info info;
    pathshm_mesh_info mesh;
    pathshm_polygon link;
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_get_info(cache, &info), PATHSHM_OK);
    ASSERT_STATUS(pathshm_mesh_get_info(cache, &mesh), PATHSHM_OK);
    ck_assert(info.node_limit == 8 && info.islands == 1 && info.flags & PATHSHM_MAP_DIRECTED);
    ck_assert(mesh.polygons == 6 && mesh.links == 2 && mesh.loose_links == 1 && mesh.portals == 4);
    ASSERT_AT(mesh.high, 24, 4, 4);
    ASSERT_STATUS(pathshm_mesh_get_polygon(cache, JUMP, &link), PATHSHM_OK);
    ck_assert(link.flags == (PATHSHM_POLYGON_LINK | PATHSHM_POLYGON_ONE_WAY) && link.user_id == 77);
    ASSERT_STATUS(pathshm_get_node(cache, NULL, RAMP, &state), PATHSHM_OK);
    ASSERT_AT(AT(state.x, state.y, state.z), 6, 2, 2);
}

END_TEST

START_TEST(bad_calls_are_refused) {
    double cost;
    pathshm_polygon polygon;
    ASSERT_STATUS(pathshm_distance(cache, HALL, YARD, NULL, &cost), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_mesh_distance(cache, AT(NAN, 0, 0), AT(2, 0, 2), NULL, &cost),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_mesh_distance(cache, AT(2, 0, 2), NULL, NULL, &cost),
                  PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_mesh_get_polygon(cache, LOOSE + 1, &polygon), PATHSHM_BAD_NODE);
    ASSERT_STATUS(pathshm_apply(cache, &(pathshm_edit){PATHSHM_BLOCK, 0, LOOSE + 1, 0, 0}, 1, NULL),
                  PATHSHM_BAD_NODE);
    options.reach[1] = -1;
    ASSERT_STATUS(pathshm_mesh_distance(cache, AT(2, 0, 2), AT(2, 0, 2), &options, &cost),
                  PATHSHM_BAD_ARGUMENT);
    const double dart[] = {0, 0, 0, 4, 0, 0, 1, 0, 1, 0, 0, 4};
    pathshm_mesh_arrays arrays = {
        sizeof arrays, 0,    dart, 4, (uint32_t[]){0, 1, 2, 3}, 4, (uint32_t[]){4}, 1,
        NULL,          NULL, 0,    0};
    pathshm_map *map;
    pathshm_error error;
    ASSERT_STATUS(pathshm_map_mesh(&arrays, &map, &error), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(error.message, "polygon 0: the polygon is not convex");
    arrays.vertex_count = 3;
    ASSERT_STATUS(pathshm_map_mesh(&arrays, &map, &error), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(error.message, "vertex 3");
}

END_TEST

START_TEST(one_polygon_is_a_mesh) {
    static quads one;
    add_quad(&one, 0, 0, 4, 4, 0, 0);
    pathshm *alone = cache_of(map_of_quads(&one), NULL);
    edit_node(alone, PATHSHM_SET_COST, 2, 0);
    ASSERT_STATUS(pathshm_repair(alone), PATHSHM_OK);
    ASSERT_NEAR(path_between(alone, AT(0, 0, 0), AT(3, 0, 4), NULL)->result.cost, 10);
    ck_assert_uint_eq(path_between(alone, AT(1, 0, 1), AT(1, 0, 1), NULL)->result.length, 1);
    ASSERT_STATUS(pathshm_save(alone, test_path("one")), PATHSHM_OK);
    pathshm_detach(alone);
    pathshm_detach(load_valid(test_path("one")));
}

END_TEST

/* Snell's law puts the crossing where the sines are as 3 to 1. */
START_TEST(a_path_bends_where_the_cost_changes) {
    static quads shore;
    add_quad(&shore, 0, 0, 10, 20, 0, 0);
    add_quad(&shore, 10, 0, 20, 20, 0, 0);
    pathshm *beach = cache_of(map_of_quads(&shore), NULL);
    edit_node(beach, PATHSHM_SET_COST, 3, 1);
    double best = INFINITY;
    for (int step = 0; step < 20000; step++)
        best = fmin(best, hypot(8, step / 1000.0 - 1) + 3 * hypot(8, 19 - step / 1000.0));
    ASSERT_NEAR(path_between(beach, AT(2, 0, 1), AT(18, 0, 19), NULL)->result.cost, best);
    pathshm_detach(beach);
}

END_TEST

START_TEST(a_profile_multiplies_costs_by_area) {
    static quads row = {.areas = {0, 9, 0, 4}};
    for (int i = 0; i < 4; i++)
        add_quad(&row, 4 * i, 0, 4 * i + 4, 4, 0, 0);
    pathshm *shore = cache_of(map_of_quads(&row), "wader: area0=1, area4=wall, AREA *=100");
    ASSERT_STATUS(pathshm_save(shore, test_path("shore")), PATHSHM_OK);
    pathshm_detach(shore);
    shore = load_valid(test_path("shore"));
    ASSERT_NEAR(path_between(shore, AT(2, 0, 2), AT(14, 0, 2), NULL)->result.cost, 12);
    options.profile = "wader";
    ASSERT_STATUS(path_between(shore, AT(2, 0, 2), AT(14, 0, 2), &options)->status,
                  PATHSHM_GOAL_BLOCKED);
    for (uint16_t value = 1; value <= 3; value++) {
        edit_node(shore, PATHSHM_SET_COST, value, 1);
        ASSERT_NEAR(path_between(shore, AT(2, 0, 2), AT(10, 0, 2), &options)->result.cost,
                    4 + 4 * fmin(100 * value, 255));
        ASSERT_STATUS(pathshm_repair(shore), PATHSHM_OK);
        ASSERT_DONE(pathshm_check(shore, 0, NULL), pathshm_last_error(shore));
    }
    pathshm_detach(shore);
}

END_TEST

START_TEST(bad_rules_for_areas_are_refused) {
    static const char *const texts[][2] = {{"a:area1=2,5=wall", "all be for areas"},
                                           {"a:*=2,area1=3", "all be for areas"},
                                           {"a:area256=2", "area0 to area255"},
                                           {"a:area=2", "area0 to area255"},
                                           {"a:0=2", "area0 to area255"},
                                           {"a:area0=0", "a cost is 1 to 255"}};
    pathshm_profile profile;
    pathshm_error error;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        ASSERT_STATUS(pathshm_profile_parse(texts[i][0], &profile, &error), PATHSHM_BAD_ARGUMENT);
        ASSERT_CONTAINS(error.message, texts[i][1]);
    }
    pathshm_map *grid;
    pathshm_build_options build = PATHSHM_BUILD_OPTIONS_INIT;
    build.profiles = &profile;
    build.profile_count = 1;
    ASSERT_STATUS(pathshm_profile_parse("a:area1=2", &profile, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_map_grid(1, 1, (uint8_t[]){1}, &grid, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_build(test_cache_name(), grid, &build, &error), PATHSHM_BAD_ARGUMENT);
    ASSERT_CONTAINS(error.message, "only a navigation mesh");
    pathshm_map_destroy(grid);
}

END_TEST

START_TEST(a_held_path_may_touch_a_polygon_that_it_cannot_enter) {
    static quads pair;
    pair.count = 0;
    for (int i = 0; i < 2; i++)
        add_quad(&pair, 4 * i, 4 * i, 4 * i + 4, 4 * i + 4, 0, 0);
    pathshm *pinched = cache_of(map_of_quads(&pair), NULL);
    double near = 2 + 4 * _i;
    pathshm_place held[] = {{{near, 0, near}, PATHSHM_NO_NODE, 0},
                            {{4, 0, 4}, PATHSHM_NO_NODE, 0},
                            {{near, 0, near + 1}, PATHSHM_NO_NODE, 0}};
    size_t cut;
    ASSERT_STATUS(pathshm_mesh_check_path(pinched, held, 3, NULL, NULL, &cut), PATHSHM_OK);
    held[2].at[0] = held[2].at[2] = 8 - near;
    ASSERT_STATUS(pathshm_mesh_check_path(pinched, held, 3, NULL, NULL, &cut), PATHSHM_CUT);
    ck_assert_uint_eq(cut, 2);
    pathshm_detach(pinched);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, build_house, leave_house);
    tcase_add_test(tests, floors_are_told_apart);
    tcase_add_test(tests, a_link_is_marked_goes_one_way_and_can_be_shut);
    tcase_add_test(tests, the_options_hold);
    tcase_add_test(tests, a_partial_path_gets_as_near_as_it_can);
    tcase_add_test(tests, the_nearest_target_is_the_cheapest_to_walk_to);
    tcase_add_test(tests, random_points_are_even_near_and_reachable);
    tcase_add_test(tests, shapes_select_what_they_touch);
    tcase_add_test(tests, it_reads_back_and_survives_saving);
    tcase_add_test(tests, bad_calls_are_refused);
    tcase_add_test(tests, one_polygon_is_a_mesh);
    tcase_add_test(tests, a_profile_multiplies_costs_by_area);
    tcase_add_test(tests, bad_rules_for_areas_are_refused);
    tcase_add_loop_test(tests, a_held_path_may_touch_a_polygon_that_it_cannot_enter, 0, 2);
    tcase_add_test(tests, a_path_bends_where_the_cost_changes);
}
