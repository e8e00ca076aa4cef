/* Saved files that are cut off, altered, foreign or forged. */
#include "saved/exercise.h"
#include "saved/forge.h"
#include "support/caches.h"

static const char *const FIXTURES[] = {"tests/saved/fixtures/grid-v1.pathshm",
                                       "tests/saved/fixtures/graph-v1.pathshm"};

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
    for (size_t at = 0; at < file.bytes; at += at < sizeof(saved_header) ? 1 : 7) {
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
    world model = world_grid(64, 64, 8);
    pathshm *cache = world_cache(&model, 0);
    contents file = saved_contents(cache);
    segment_header counts = saved_counts((saved_header *)file.data);
    layout plan = saved_plan(&counts);
    ck_assert_uint_ge(plan.bytes[SECTION_ENTRIES], 2 * (size_t)SAVED_CHUNK);
    for (char *at = file.data + plan.offset[SECTION_ENTRIES], *end = at + SAVED_CHUNK; at < end;
         at++) {
        char held = *at;
        *at = at[SAVED_CHUNK];
        at[SAVED_CHUNK] = held;
    }
    assert_load_refused(file.data, file.bytes, "checksum");
    free(file.data);
    pathshm_detach(cache);
    world_free(&model);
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

/* An attempt to allocate it would give PATHSHM_NO_SPACE. */
START_TEST(a_huge_header_over_a_tiny_file_allocates_nothing) {
    contents file = read_whole(FIXTURES[0]);
    saved_header *header = (saved_header *)file.data;
    header->graph.width = header->graph.height = 1 << 14;
    header->graph.node_limit = PATHSHM_MAX_CELLS;
    header->graph.node_count = PATHSHM_MAX_NODES;
    header->tree.entries = UINT64_C(1) << 50;
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, "cut off");
    header->tree.entries = UINT64_C(1) << 62;
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, "impossible");
    free(file.data);
}

END_TEST

static const struct {
    unsigned fixture;
    section part;
    size_t at;
    uint32_t word;
    const char *cause;
} FORGERIES[] = {
    {0, SECTION_RANKS, 0, 0, "walls"},
    {0, SECTION_FIRST_ARC_OUT, 4, 1000, "arcs"},
    {0, SECTION_ARCS_OUT, 0, 4, "arcs"}, /* a wall */
    {1, SECTION_ARCS_IN, 0, 1000, "arcs"},
    {1, SECTION_ARCS_IN, 4, 1, "arcs"},
    {1, SECTION_POSITIONS, 4, 0x7ff80000, "coordinate"},
    {1, SECTION_NAME_OFFSETS, 0, 1000, "names"},
    {1, SECTION_NAME_ORDER, 0, 1000, "names"},
    {0, SECTION_HOME_REGION, 0, 1000, "nodes"},
    {1, SECTION_HOME_SLOT, 0, UINT32_MAX, "nodes"},
    {0, SECTION_REGIONS, offsetof(tree_region, matrix_at), UINT32_MAX, "tree"},
    {0, SECTION_REGIONS, sizeof(tree_region) + offsetof(tree_region, parent), 1, "tree"},
    {0, SECTION_SHAPES, 0, UINT32_MAX, "nodes"},
    {0, SECTION_STATES, 0, 0, "no cost"},
    {1, SECTION_ENTRIES, 8, UNREACHED + 1, "entry"},
    {1, SECTION_HEADER, offsetof(saved_header, tree.chain_width), 8, "tree"},
    {1, SECTION_HEADER, offsetof(saved_header, queue_size), 0, "queue"},
    {0, SECTION_HEADER, offsetof(saved_header, graph.moves), 6, "dimensions"},
    {0, SECTION_HEADER, offsetof(saved_header, graph.flags), 0x101, "flags"},
    {0, SECTION_HEADER, offsetof(saved_header, graph.unit) + 4, 0x40000000, "units"},
};

START_TEST(a_forged_file_is_refused_with_its_cause) {
    contents file = read_whole(FIXTURES[FORGERIES[_i].fixture]);
    segment_header counts = saved_counts((saved_header *)file.data);
    section part = FORGERIES[_i].part;
    size_t at = (part == SECTION_HEADER ? 0 : saved_plan(&counts).offset[part]) + FORGERIES[_i].at;
    memcpy(file.data + at, &FORGERIES[_i].word, sizeof(uint32_t));
    forge_checksums(file.data, file.bytes);
    assert_load_refused(file.data, file.bytes, FORGERIES[_i].cause);
    free(file.data);
}

END_TEST

static void scramble(contents file, const layout *plan, rng *random) {
    section part = rng_below(random, SECTION_COUNT);
    part = plan->bytes[part] >= 4 ? part : SECTION_ENTRIES;
    uint32_t words = (uint32_t)(plan->bytes[part] / 4);
    for (uint32_t count = 1 + rng_below(random, part == SECTION_ENTRIES ? words : 2); count;
         count--) {
        char *at = file.data + plan->offset[part] + 4 * (size_t)rng_below(random, words);
        const char *other = file.data + plan->offset[part] + 4 * (size_t)rng_below(random, words);
        memmove(at, other, 4);
        *at ^= (char)(rng_below(random, 8) == 0);
    }
}

START_TEST(whatever_loads_is_safe_to_use) {
    rng random = rng_seeded((uint64_t)_i);
    world model = world_random(&random, (unsigned)_i);
    pathshm *original = world_cache(&model, 6), *cache;
    unsigned loads = 0;
    ASSERT_STATUS(pathshm_save(original, test_path("original")), PATHSHM_OK);
    for (int i = 0; i < 25; i++) {
        contents file = read_whole(test_path("original"));
        segment_header counts = saved_counts((saved_header *)file.data);
        layout plan = saved_plan(&counts);
        scramble(file, &plan, &random);
        forge_checksums(file.data, file.bytes);
        const char *name = test_cache_name();
        pathshm_status status =
            pathshm_load(name, test_file("forged", file.data, file.bytes), NULL, NULL);
        free(file.data);
        if (status == PATHSHM_DAMAGED)
            continue;
        loads++;
        cache = test_attach(name, PATHSHM_WRITE);
        ASSERT_DONE(exercise(cache, rng_below(&random, UINT32_MAX)), pathshm_last_error(cache));
        pathshm_detach(cache);
        ASSERT_STATUS(pathshm_destroy(name, NULL), PATHSHM_OK);
    }
    ck_assert_uint_gt(loads, 0);
    pathshm_detach(original);
    world_free(&model);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_file_of_the_wrong_length_is_refused, 0, 2);
    tcase_add_loop_test(tests, any_altered_byte_is_noticed, 0, 2);
    tcase_add_test(tests, chunks_that_changed_places_are_noticed);
    tcase_add_test(tests, a_segment_is_not_a_saved_file);
    tcase_add_test(tests, a_huge_header_over_a_tiny_file_allocates_nothing);
    tcase_add_loop_test(tests, a_forged_file_is_refused_with_its_cause, 0, COUNT_OF(FORGERIES));
    tcase_add_loop_test(tests, whatever_loads_is_safe_to_use, 0, WORLD_KINDS);
}
