/* Edits that survive a replacement. A cache that kept them must be in the state of a fresh one of
 * the new map that was given the same edits. */
#include "support/caches.h"
#include "support/program.h"

#include <pathshm_live.h>
#include <pathshm_mesh_build.h>
#include <sys/wait.h>
#include <unistd.h>

static uint64_t hash_of(const char *name) {
    pathshm *cache;
    pathshm_state state;
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_READ, &cache, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_get_state(cache, &state), PATHSHM_OK);
    pathshm_detach(cache);
    return state.hash;
}

/* In `edits`, `e VERB ...` edits $CACHE. */
static void edit(const char *edits) {
    outcome run = shell("set -e; e() { v=$1; shift; pathshm $v $CACHE \"$@\"; }; %s", edits);
    ck_assert_msg(run.status == 0, "%s: %s", edits, run.err);
}

typedef struct level {
    const char *text, *options, *edits;
} level;

/* `after.edits` are those that should survive, and `dropped` ends with NULL. */
static void assert_kept(level before, level after, const char *const *dropped) {
    char kept[64];
    snprintf(kept, sizeof kept, "%s", cache_from_text(before.text, before.options));
    edit(before.edits);
    const char *fresh = cache_from_text(after.text, after.options);
    edit(after.edits);
    outcome built =
        shell("pathshm build %s map %s --replace --keep-edits 2>&1", kept, after.options);
    ck_assert_msg(built.status == 0, "%s", built.out);
    for (; *dropped; dropped++)
        ASSERT_CONTAINS(built.out, *dropped);
    ck_assert_uint_eq(hash_of(kept), hash_of(fresh));
    ck_assert_int_eq(shell("pathshm check %s", kept).status, 0);
}

START_TEST(only_the_edited_fields_of_a_cell_carry_over) {
#define LASTING                                                                  \
    "e block 1,0; e cover 2,0; e cover 2,0; e cost 9 3,0; e arc 0,1 1,1 closed;" \
    "pathshm view create $CACHE red; pathshm view create $CACHE empty;"          \
    "e unblock 1,0 --view red; e cost 4 1,1 --view red; e cover 1,1 --view red;"
    assert_kept((level){"1,1,1,1\n1,1,1,1\n1,1,1,1\n", "--walls 0 --costs",
                        LASTING "e block 3,1 0,2; e cost 5 3,1; e block 0,2 --view red;"
                                "e arc 2,1 3,1 closed"},
                (level){"1,7,6,5,1\n1,1,1,0,1\n", "--walls 0 --costs", LASTING},
                (const char *[]){"3,1 (blocked, cost 5) is a wall on the new map",
                                 "0,2 (blocked) is not on the new map",
                                 "0,2 (blocked in the view red) is not on the new map",
                                 "the closed step between 2,1 and 3,1: 3,1 is a wall", NULL});
}

END_TEST

START_TEST(doors_stay_open_and_new_doors_stay_shut) {
    assert_kept((level){".#..\n....\n", "--open-walls", "e unblock 1,0; e cost 3 2,0"},
                (level){".##.\n....\n", "--open-walls", "e unblock 1,0; e cost 3 2,0"},
                (const char *[]){NULL});
}

END_TEST

START_TEST(steps_need_the_same_rules) {
    assert_kept(
        (level){"...\n...\n", "--one-way",
                "e arc 0,0 1,1 closed; e arc 1,0 2,0 closed --one-way; e arc 0,0 0,1 closed"},
        (level){"...\n...\n", "--moves 4", "e arc 0,0 0,1 closed"},
        (const char *[]){"from 0,0 to 1,1: it is no step", "from 1,0 to 2,0: it is one way", NULL});
}

END_TEST

START_TEST(a_graph_keeps_them_by_name_and_in_its_new_units) {
#define ON_ROADS "e block mill; e arc inn mill 12; e arc inn keep closed;"
    assert_kept(
        (level){"from,to,weight\ninn,mill,2\nmill,keep,3\ninn,keep,9\nkeep,ford,1\n", "",
                ON_ROADS "e cover ford; e arc mill keep 1"},
        (level){"from,to,weight\nzoo,keep,0.25\nkeep,inn,8\nmill,inn,2.5\n", "", ON_ROADS},
        (const char *[]){"ford (1 cover) is not on the new map", "is no arc on the new map", NULL});
}

END_TEST

static void count_line(const char *line, void *count) {
    ASSERT_CONTAINS(line, "is not on the new map");
    ++*(unsigned *)count;
}

/* Takes the map over. Returns how many edits were dropped. */
static unsigned build_keeping(const char *name, pathshm_map *map) {
    unsigned dropped = 0;
    pathshm_error error;
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE | PATHSHM_BUILD_KEEP_EDITS;
    options.dropped = count_line;
    options.context = &dropped;
    ASSERT_DONE(pathshm_build(name, map, &options, &error), error.message);
    pathshm_map_destroy(map);
    return dropped;
}

/* `covers` has a digit for each node. */
static void assert_covers(const char *covers) {
    pathshm *cache;
    ASSERT_STATUS(pathshm_attach(getenv("CACHE"), PATHSHM_READ, &cache, NULL), PATHSHM_OK);
    char found[64] = "";
    pathshm_node_state state;
    for (pathshm_node node = 0; covers[node]; node++) {
        ASSERT_STATUS(pathshm_get_node(cache, NULL, node, &state), PATHSHM_OK);
        found[node] = (char)('0' + state.covers);
    }
    ck_assert_str_eq(found, covers);
    pathshm_detach(cache);
}

/* A row of polygons from x = `left` to `right`, and perhaps another above it. The links lead from x
 * = 1 and 31 to 20 further on, and come in the other order if there are two floors. */
static pathshm_map *corridor(int left, int right, int side, int floors) {
    double vertices[64][3];
    uint32_t indices[64], sizes[16];
    size_t count = 0;
    for (int floor = 0; floor < floors; floor++)
        for (int x = left; x < right; x += side) {
            sizes[count / 4] = 4;
            for (int corner = 0; corner < 4; corner++, count++) {
                vertices[count][0] = x + (corner >= 2) * side;
                vertices[count][1] = 3 * floor;
                vertices[count][2] = corner == 1 || corner == 2 ? 10 : 0;
                indices[count] = count;
            }
        }
    pathshm_mesh_link links[2];
    for (int i = 0; i < 2; i++)
        links[(i + floors - 1) % 2] =
            (pathshm_mesh_link){.from = {1 + 30 * i, 0, 5}, .to = {21 + 30 * i, 0, 5}, .radius = 1};
    pathshm_mesh_arrays arrays = {sizeof arrays, 0,         *vertices, count, indices, count,
                                  sizes,         count / 4, NULL,      links, 2,       0};
    pathshm_map *map;
    pathshm_error error;
    ASSERT_DONE(pathshm_map_mesh(&arrays, &map, &error), error.message);
    return map;
}

START_TEST(a_mesh_keeps_them_by_place) {
    const char *name = new_cache();
    build_keeping(name, corridor(0, 80, 20, 1));
    edit("e cover 1 3 4");
    ck_assert_uint_eq(build_keeping(name, corridor(-10, 60, 10, 2)), 1);
    assert_covers("0001100000000001");
    edit("e cover 4");
    ck_assert_uint_eq(build_keeping(name, corridor(0, 80, 20, 1)), 0);
    assert_covers("020010");
    ck_assert_uint_eq(build_keeping(name, corridor(0, 150, 50, 1)), 0);
    assert_covers("20010");
}

END_TEST

START_TEST(a_cell_keeps_its_place_in_a_level_that_grows) {
    const char *name = new_cache();
    for (int grown = 0; grown < 2; grown++) {
        pathshm_map *map;
        ASSERT_STATUS(pathshm_map_grid(3 + grown, 2 + grown, NULL, &map, NULL), PATHSHM_OK);
        pathshm_frame frame = {.origin_x = -grown, .origin_y = -grown};
        ASSERT_STATUS(pathshm_map_set_frame(map, &frame, NULL), PATHSHM_OK);
        ck_assert_uint_eq(build_keeping(name, map), 0);
        edit("e cover 1,0");
    }
    assert_covers("010000100000");
}

END_TEST

START_TEST(no_edit_is_lost_and_no_query_goes_without_them) {
    enum {
        COVERS = 20000
    };

    pathshm *cache;
    const char *name = cache_from_rows("..../....", "");
    ASSERT_STATUS(pathshm_attach(name, PATHSHM_WRITE, &cache, NULL), PATHSHM_OK);
    edit("e block 1,0 1,1");
    companion builder = start_companion("sh -c 'for i in 1 2 3 4 5 6; do pathshm build $CACHE map "
                                        "--replace --keep-edits || exit; done'");
    unsigned covers = 0;
    int status;
    for (pathshm_edit cover = {.action = PATHSHM_COVER, .node = 7};
         waitpid(builder.pid, &status, WNOHANG) == 0; usleep(20)) {
        covers += covers < COVERS && pathshm_apply(cache, &cover, 1, NULL) == PATHSHM_OK;
        ASSERT_STATUS(pathshm_reachable(cache, 0, 2, NULL), PATHSHM_UNREACHABLE);
    }
    pathshm_node_state state;
    ASSERT_STATUS(pathshm_get_node(cache, NULL, 7, &state), PATHSHM_OK);
    ck_assert(status == 0 && covers > 0);
    ck_assert_uint_eq(state.covers, covers);
    assert_mentions("pathshm build $CACHE map --replace", "4x2");
    ASSERT_STATUS(pathshm_reachable(cache, 0, 7, NULL), PATHSHM_OK);
    pathshm_detach(cache);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, only_the_edited_fields_of_a_cell_carry_over);
    tcase_add_test(tests, doors_stay_open_and_new_doors_stay_shut);
    tcase_add_test(tests, steps_need_the_same_rules);
    tcase_add_test(tests, a_graph_keeps_them_by_name_and_in_its_new_units);
    tcase_add_test(tests, a_mesh_keeps_them_by_place);
    tcase_add_test(tests, a_cell_keeps_its_place_in_a_level_that_grows);
    tcase_add_test(tests, no_edit_is_lost_and_no_query_goes_without_them);
}
