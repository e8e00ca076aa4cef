/* Saved files that are cut off, altered, foreign or forged. */
#include "saved/exercise.h"
#include "saved/forge.h"
#include "saved/unzip.h"

enum {
    GRID_1,
    GRAPH_1,
    GRID_2,
    GRAPH_2,
    MESH_2,
    FIXTURE_COUNT
};

static const char *const FIXTURES[] = {
    "tests/saved/fixtures/grid-v1.pathshm", "tests/saved/fixtures/graph-v1.pathshm",
    "tests/saved/fixtures/grid-v2.pathshm", "tests/saved/fixtures/graph-v2.pathshm",
    "tests/saved/fixtures/mesh-v2.pathshm"};

static void assert_load_refused(const char *data, size_t bytes, const char *cause) {
    const char *name = test_cache_name(), *file = test_file("damaged", data, bytes);
    pathshm_error error = {""};
    ASSERT_STATUS(pathshm_load(name, file, NULL, &error), PATHSHM_DAMAGED);
    ASSERT_CONTAINS(error.message, file);
    ASSERT_CONTAINS(error.message, cause);
    assert_no_cache(name);
}

START_TEST(a_file_of_the_wrong_length_is_refused) {
    contents file = read_whole(FIXTURES[_i]);
    for (size_t bytes = 0; bytes < file.bytes; bytes += bytes < 130 ? 1 : 61)
        assert_load_refused(file.data, bytes, bytes < 8 ? "not a saved" : "cut off");
    assert_load_refused(file.data, file.bytes - 1, "cut off");
    file.data[file.bytes] = 0;
    assert_load_refused(file.data, file.bytes + 1, "too long");
    free(file.data);
}

END_TEST

START_TEST(any_altered_byte_is_noticed) {
    contents file = read_whole(FIXTURES[_i]);
    for (size_t at = 0; at < file.bytes; at += at < sizeof(v1_header) ? 1 : 7) {
        file.data[at] ^= (char)(1 << at % 8);
        assert_load_refused(file.data, file.bytes,
                            at < 8    ? "not a saved"
                            : at < 12 ? "format version"
                                      : "checksum");
        file.data[at] ^= (char)(1 << at % 8);
    }
    free(file.data);
}

END_TEST

START_TEST(chunks_that_changed_places_are_noticed) {
    contents file = read_unzipped("tests/saved/fixtures/wide-v1.pathshm.gz");
    uint64_t offsets[V1_SECTIONS + 1];
    v1_offsets((v1_header *)file.data, offsets);
    ck_assert_uint_ge(file.bytes - offsets[V1_ENTRIES], 2 * (size_t)V1_CHUNK);
    for (char *at = file.data + offsets[V1_ENTRIES], *end = at + V1_CHUNK; at < end; at++) {
        char held = *at;
        *at = at[V1_CHUNK];
        at[V1_CHUNK] = held;
    }
    assert_load_refused(file.data, file.bytes, "checksum");
    free(file.data);
}

END_TEST

START_TEST(a_segment_is_not_a_saved_file) {
    world model = world_grid(4, 4, 8);
    contents file = read_whole(cache_path(world_build(&model, NULL)));
    assert_load_refused(file.data, file.bytes, "not a saved");
    free(file.data);
    world_free(&model);
}

END_TEST

/* An attempt to allocate it would give PATHSHM_NO_MEMORY. */
START_TEST(a_huge_header_over_a_tiny_file_allocates_nothing) {
    contents file = read_whole(FIXTURES[_i ? GRID_2 : GRID_1]);
    uint64_t *count = _i ? &table_of(file.data)->bytes : &((v1_header *)file.data)->entries;
    *count = UINT64_C(1) << 45;
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, "cut off");
    *count = UINT64_C(1) << 62;
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, "impossible");
    free(file.data);
}

END_TEST

START_TEST(an_unknown_section_is_passed_over_only_if_it_is_optional) {
    contents file = read_whole(FIXTURES[GRID_2]);
    saved_entry *entry;
    find_section(file.data, SAVED_FRAME, &entry);
    memcpy(entry->tag, "NEXT", 4);
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, "does not know");
    entry->flags = SAVED_OPTIONAL;
    forge_checksums(file.data, file.bytes);
    pathshm_detach(load_valid(test_file("later", file.data, file.bytes)));
    free(file.data);
}

END_TEST

enum {
    HEADER = -1
};

static const struct {
    unsigned fixture;
    int section;
    size_t at;
    uint32_t word;
    const char *cause;
} FORGERIES[] = {
    {GRID_1, V1_RANKS, 0, 0, "walls"},
    {GRID_1, V1_FIRST_ARC_OUT, 4, 1000, "arcs"},
    {GRID_1, V1_ARCS_OUT, 0, 4, "ends in a wall"},
    {GRAPH_1, V1_ARCS_OUT, 0, 1000, "off the map"},
    {GRAPH_1, V1_ARCS_OUT, 0, 11, "do not separate"},
    {GRAPH_1, V1_COORDINATES, 4, 0x7ff80000, "coordinate"},
    {GRAPH_1, V1_NAMES, 4, 0x41414141, "names"},
    {GRID_1, V1_HOME_REGIONS, 0, 1000, "nodes"},
    {GRAPH_1, V1_HOME_SLOTS, 0, UINT32_MAX, "nodes"},
    {GRID_1, V1_REGIONS, 20, 0, "tree"},
    {GRID_1, V1_STATES, 0, 0, "no cost"},
    {GRAPH_1, HEADER, offsetof(v1_header, queue_size), 0, "queue"},
    {GRID_1, HEADER, offsetof(v1_header, moves), 6, "dimensions"},
    {GRID_1, HEADER, offsetof(v1_header, width), 11, "dimensions"},
    {GRID_1, HEADER, offsetof(v1_header, flags), 0x101, "flags"},
    {GRID_1, HEADER, offsetof(v1_header, unit) + 4, 0x40000000, "units"},
    {GRID_2, SAVED_MAP, offsetof(saved_map, height), 7, "dimensions"},
    {GRAPH_2, SAVED_MAP, offsetof(saved_map, node_limit), 1 << 26, "COST"},
    {GRAPH_2, SAVED_MAP, offsetof(saved_map, flags), 4, "flags"},
    {GRAPH_2, SAVED_MAP, offsetof(saved_map, weight_scale) + 4, 0, "units"},
    {GRID_2, SAVED_RULES, 0, 5, "moves"},
    {GRID_2, SAVED_CELLS, 0, 0, "COST"},
    {GRID_2, SAVED_COSTS, 0, 0, "COST"},
    {GRID_2, SAVED_DOORS, 0, 1000, "off the map"},
    {GRAPH_2, SAVED_ARCS, offsetof(saved_arc, weight) + 4, 0x7fffffff, "weight"},
    {GRID_2, SAVED_FENCES, 4, 58, "not neighbours"},
    {GRAPH_2, SAVED_POSITIONS, 4, 0x7ff80000, "coordinate"},
    {GRAPH_2, SAVED_NAMES, 4, 0x41414141, "names"},
    {GRID_2, SAVED_PROFILES, offsetof(saved_profile, unit_size), 33, "size"},
    {GRID_2, SAVED_SETTINGS, 0, UINT32_MAX, "queue"},
    {GRID_2, SAVED_REGIONS, offsetof(saved_region, children), 0, "tree"},
    {GRID_2, SAVED_OWN_NODES, 0, 4, "nodes"},
    {GRID_2, SAVED_VIEWS, 0, 0x2f2f2f2f, "damaged"},
    {GRID_2, SAVED_EDITS, offsetof(saved_edit, node), 1000, "damaged"},
    {MESH_2, SAVED_MESH, 0, UINT32_MAX, "its mesh has"},
    {GRAPH_2, SAVED_EDITS, 0, 99, "damaged"},
};

START_TEST(a_forged_file_is_refused_with_its_cause) {
    contents file = read_whole(FIXTURES[FORGERIES[_i].fixture]);
    int section = FORGERIES[_i].section;
    size_t at = FORGERIES[_i].at;
    if (FORGERIES[_i].fixture >= GRID_2) {
        at += find_section(file.data, (saved_section)section, &(saved_entry *){NULL});
    } else if (section != HEADER) {
        uint64_t offsets[V1_SECTIONS + 1];
        v1_offsets((v1_header *)file.data, offsets);
        at += offsets[section];
    }
    memcpy(file.data + at, &FORGERIES[_i].word, sizeof(uint32_t));
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, FORGERIES[_i].cause);
    free(file.data);
}

END_TEST

/* Exchanges two nearby words, or flips a low bit of one. */
static void scramble(contents file, rng *random) {
    char *at = file.data + 4 * (size_t)(8 + rng_below(random, (uint32_t)file.bytes / 4 - 24));
    char *other = at + 4 * (size_t)rng_below(random, 16), held[4];
    memcpy(held, at, 4);
    memmove(at, other, 4);
    memcpy(other, held, 4);
    *at ^= (char)(rng_below(random, 4) == 0);
}

/* Nothing derived is taken from the file, so even a forged one gives true matrices. */
START_TEST(whatever_loads_is_a_sound_cache) {
    rng random = rng_seeded((uint64_t)_i);
    unsigned loads = 0;
    for (int i = 0; i < 60; i++) {
        contents file = read_whole(FIXTURES[_i]);
        scramble(file, &random);
        forge_checksums(file.data, file.bytes);
        const char *name = test_cache_name();
        pathshm_error error;
        pathshm_status status =
            pathshm_load(name, test_file("forged", file.data, file.bytes), NULL, &error);
        free(file.data);
        if (status == PATHSHM_DAMAGED)
            continue;
        ASSERT_DONE(status, error.message);
        loads++;
        pathshm *cache = test_attach(name, PATHSHM_WRITE);
        ASSERT_DONE(exercise(cache, rng_below(&random, UINT32_MAX)), pathshm_last_error(cache));
        pathshm_detach(cache);
        ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_OK);
    }
    ck_assert_uint_gt(loads, 0);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_file_of_the_wrong_length_is_refused, 0, FIXTURE_COUNT);
    tcase_add_loop_test(tests, any_altered_byte_is_noticed, 0, FIXTURE_COUNT);
    tcase_add_test(tests, chunks_that_changed_places_are_noticed);
    tcase_add_test(tests, a_segment_is_not_a_saved_file);
    tcase_add_loop_test(tests, a_huge_header_over_a_tiny_file_allocates_nothing, 0, 2);
    tcase_add_test(tests, an_unknown_section_is_passed_over_only_if_it_is_optional);
    tcase_add_loop_test(tests, a_forged_file_is_refused_with_its_cause, 0, COUNT_OF(FORGERIES));
    tcase_add_loop_test(tests, whatever_loads_is_a_sound_cache, 0, FIXTURE_COUNT);
}
