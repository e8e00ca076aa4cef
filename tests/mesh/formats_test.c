/* The readers of meshes. town.bin is bake_town() of 3 lots, as Detour wrote it. The other forms of
 * Detour's tiles are made from it here, by the layouts in their servers' sources. */
#include "build/map.h"
#include "build/mesh/validate.h"
#include "map/mesh/mesh.h"
#include "mesh/meshes.h"
#include "support/caches.h"

#include <stdio.h>

#define SEEDS "tests/fuzz/seeds/mesh/"

enum {
    SET_HEADER = 40,
    TILE_HEADER = 100
};

static contents town;
static char made[1 << 16];
static size_t made_bytes;
static pathshm_error error;

static void read_town(void) {
    town = read_whole(SEEDS "town.bin");
    made_bytes = 0;
}

static void free_town(void) {
    free(town.data);
}

static uint32_t word(const char *at) {
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return value;
}

/* Zeros if `data` is NULL. */
static void add(const void *data, size_t bytes) {
    memset(made + made_bytes, 0, bytes);
    if (data)
        memcpy(made + made_bytes, data, bytes);
    made_bytes += bytes;
}

/* The bytes that 64-bit references add to a tile. */
static uint32_t widening(const char *tile) {
    return 4 * word(tile + 32);
}

static void add_tile(const char *tile, uint32_t bytes, bool wide) {
    uint32_t before_links = TILE_HEADER + 12 * word(tile + 28) + 32 * word(tile + 24);
    add(tile, before_links);
    add(NULL, wide ? widening(tile) : 0);
    add(tile + before_links, bytes - before_links);
}

static void assert_is_the_town(const char *file, const char *format) {
    pathshm_map *maps[2];
    ASSERT_DONE(pathshm_map_read(SEEDS "town.bin", NULL, &maps[0], &error), error.message);
    ASSERT_DONE(pathshm_map_read(file, NULL, &maps[1], &error), error.message);
    ck_assert_str_eq(pathshm_map_format(maps[1]), format);
    ck_assert_uint_eq(maps[0]->mesh_bytes, maps[1]->mesh_bytes);
    ck_assert_mem_eq(maps[0]->mesh, maps[1]->mesh, maps[0]->mesh_bytes);
    pathshm_map_destroy(maps[0]);
    pathshm_map_destroy(maps[1]);
}

static void assert_file_refused(const void *data, size_t bytes, const char *cause) {
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_parse(data, bytes, "level", NULL, &map, &error), PATHSHM_BAD_FILE);
    ASSERT_CONTAINS(error.message, cause);
}

static void assert_text_refused(const char *text, const char *cause) {
    assert_file_refused(text, strlen(text), cause);
}

/* With the magic or not, and with references of 32 bits, 64, or 64 without padding. */
START_TEST(every_form_of_a_set_is_one_mesh) {
    size_t skipped = _i % 2 ? 4 : 0;
    bool wide = _i >= 2;
    add(town.data + skipped, SET_HEADER - skipped);
    for (char *label = town.data + SET_HEADER; label < town.data + town.bytes;
         label += 8 + word(label + 4)) {
        uint32_t bytes = word(label + 4) + (wide ? widening(label + 8) : 0);
        add(label, 4);
        add(NULL, wide ? 4 : 0);
        add(&bytes, 4);
        add("junk", _i / 2 == 1 ? 4 : 0);
        add_tile(label + 8, word(label + 4), wide);
    }
    assert_is_the_town(test_file("zone.navmesh", made, made_bytes), "detour");
}

END_TEST

START_TEST(a_movement_map_finds_its_tiles) {
    static const struct {
        const char *map, *mark;
        size_t header;
    } kinds[] = {{"001", "", 20}, {"571", "", 56}, {"0530", "_", 20}};

    char name[32];
    add(_i == 2 ? "PAMM\20\0\0" : NULL, _i == 2 ? 8 : 0);
    add(town.data + 12, 28);
    add(NULL, _i == 2 ? 4 : 0);
    snprintf(name, sizeof name, "%s.mmap", kinds[_i].map);
    const char *file = test_file(name, made, made_bytes);
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_read(file, NULL, &map, &error), PATHSHM_BAD_FILE);
    ASSERT_CONTAINS(error.message, "no tile such as");
    for (char *label = town.data + SET_HEADER; label < town.data + town.bytes;
         label += 8 + word(label + 4)) {
        made_bytes = 0;
        add("PAMM", 4);
        add((uint32_t[]){7, 15, word(label + 4) + widening(label + 8)}, 12);
        add(NULL, kinds[_i].header - 16);
        add_tile(label + 8, word(label + 4), true);
        snprintf(name, sizeof name, "%s%s%02u%s%02u.mmtile", kinds[_i].map, kinds[_i].mark,
                 31 + word(label + 20) % 2, kinds[_i].mark, word(label + 16) % 2);
        test_file(name, made, made_bytes);
    }
    assert_is_the_town(file, "mmap");
    test_file(name, made, made_bytes - 1);
    ASSERT_STATUS(pathshm_map_read(file, NULL, &map, &error), PATHSHM_BAD_FILE);
    ASSERT_CONTAINS(error.message, ".mmtile: the file is cut off");
}

END_TEST

START_TEST(broken_sets_are_refused) {
    for (size_t bytes = 8; bytes < town.bytes; bytes += bytes < 200 ? 1 : 97)
        assert_file_refused(town.data, bytes, "cut off");
    add(town.data, town.bytes);
    made[8]++;
    assert_file_refused(made, made_bytes, "in tile 5 of 5");
    made[8] -= 2;
    assert_file_refused(made, made_bytes, "there are more");
    made[8]++;
    made[SET_HEADER + 8 + 27] = 0x7f;
    assert_file_refused(made, made_bytes, "the tile at byte 48: it has");
    made_bytes = 0;
    add("OURS", 4);
    add(NULL, 20);
    add(town.data + 4, town.bytes - 4);
    assert_file_refused(made, made_bytes, "start at byte 68, after a header of an unknown form");
    made_bytes = 0;
    add("TEST", 4);
    add(town.data + 4, town.bytes - 4);
    assert_file_refused(made, made_bytes, "tile cache");
}

END_TEST

START_TEST(a_spike_in_the_detail_is_levelled) {
    add(town.data, town.bytes);
    char *tile = made + SET_HEADER + 8;
    ck_assert_uint_gt(word(tile + 40), 0);
    size_t before_detail = TILE_HEADER + 32 * word(tile + 24) +
                           12 * (word(tile + 28) + word(tile + 32) + word(tile + 36));
    memcpy(tile + before_detail + sizeof(float), &(float){0xffff * 0.2f}, sizeof(float));
    pathshm_map *map;
    ASSERT_DONE(pathshm_map_parse(made, made_bytes, "level", NULL, &map, &error), error.message);
    ck_assert_double_lt(((const navmesh *)map->mesh)->detail_step, 0.002);
    pathshm_map_destroy(map);
}

END_TEST

START_TEST(a_saved_mesh_is_checked) {
    pathshm_map *map;
    ASSERT_DONE(pathshm_map_read(SEEDS "town.bin", NULL, &map, &error), error.message);
    ck_assert_ptr_null(mesh_fault(map->mesh, map->mesh_bytes, map->first_vertex, map->node_limit));
    ck_assert_ptr_nonnull(
        mesh_fault(map->mesh, map->mesh_bytes - 16, map->first_vertex, map->node_limit));
    size_t refused = 0, words = map->mesh_bytes / 4;
    for (uint32_t *at = map->mesh; at < (uint32_t *)map->mesh + words; at++) {
        uint32_t sound = *at;
        *at = 0x7fffffff;
        refused +=
            mesh_fault(map->mesh, map->mesh_bytes, map->first_vertex, map->node_limit) != NULL;
        *at = sound;
    }
    /* Any value will do for the detail's vertices, the areas and the padding. */
    ck_assert_uint_gt(refused, words * 3 / 4);
    pathshm_map_destroy(map);
}

END_TEST

static double length_in(const char *file, const double from[3], const double to[3]) {
    pathshm *cache = cache_of_file(file);
    double length = path_between(cache, from, to, NULL)->result.cost;
    pathshm_detach(cache);
    return length;
}

START_TEST(an_obj_may_be_concave_and_have_risers) {
    ASSERT_NEAR(length_in(SEEDS "steps.obj", AT(2, 0, 7), AT(10, 0, 2)), 5 + hypot(8, 0.25));
    assert_text_refused("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 4\n",
                        "level, line 4: \"4\" is none of the 3");
    assert_text_refused("v 0 0 0\nv 1 0\nf 1 2 1\n", "line 2: a vertex needs x, y and z");
    assert_text_refused("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "with y up");
    assert_text_refused("v 0 0 0\nv 4 0 0\nv 0 0 1\nv 1 0 1\nf 1 2 3 4\n",
                        "line 5: the polygon crosses itself");
}

END_TEST

START_TEST(an_obj_is_joined_over_a_seam_but_not_a_ledge) {
    char text[128];
    snprintf(text, sizeof text,
             "v 0 0 0\nv 4 0 0\nv 4 0 4\nf 1 2 3\nv 4 %g 1\nv 8 0 1\nv 4 0 3\nf 4 5 6\n",
             _i ? 1.0 : 0.4);
    pathshm *cache = cache_of_file(test_file("seam.obj", text, strlen(text)));
    ASSERT_STATUS(path_between(cache, AT(3, 0, 2), AT(5, 0, 2), NULL)->status,
                  _i ? PATHSHM_UNREACHABLE : PATHSHM_OK);
    pathshm_detach(cache);
}

END_TEST

START_TEST(godot_repeats_vertices) {
    const char old[] =
        "[gd_resource type=\"NavigationMesh\" format=2]\r\n\r\n[resource]\r\n"
        "vertices = PoolVector3Array( 0, 0, 0, 4, 0, 0, 0, 0, 4, 0, 0, 4, 4, 0, 0, 4, 0, 4 )\r\n"
        "polygons = [ PoolIntArray( 0, 1, 2 ), PoolIntArray( 3, 4, 5 ) ]\r\n";
    ASSERT_NEAR(length_in(SEEDS "corner.tres", AT(2, 0, 7), AT(7, 0, 2)), 10);
    ASSERT_NEAR(length_in(test_file("old.tres", old, strlen(old)), AT(0, 0, 0), AT(4, 0, 3)), 5);
    assert_file_refused(old, strlen(old) - 9, "cut off");
    assert_text_refused("[gd_resource type=\"NavigationMesh\"]\n[resource]\n", "bake it");
    assert_text_refused("[gd_scene format=3]\n", "as a .tres file");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_checked_fixture(tests, read_town, free_town);
    tcase_add_loop_test(tests, every_form_of_a_set_is_one_mesh, 0, 6);
    tcase_add_loop_test(tests, a_movement_map_finds_its_tiles, 0, 3);
    tcase_add_test(tests, broken_sets_are_refused);
    tcase_add_test(tests, a_spike_in_the_detail_is_levelled);
    tcase_add_test(tests, a_saved_mesh_is_checked);
    tcase_add_test(tests, an_obj_may_be_concave_and_have_risers);
    tcase_add_loop_test(tests, an_obj_is_joined_over_a_seam_but_not_a_ledge, 0, 2);
    tcase_add_test(tests, godot_repeats_vertices);
}
