/* Stray writes to the part of a segment that changes: check finds them, and mends them. */
#include "cache/handle.h"
#include "map/grid/lanes.h"
#include "support/caches.h"

#include <signal.h>
#include <unistd.h>

typedef enum harm {
    AN_ENTRY,
    WILD_ENTRIES,
    THE_GROUND,
    A_COST,
    A_STAMP,
    A_REF,
    A_LANE, /* this and the next need a grid */
    A_WALL,
    HARMS
} harm;

typedef enum repaired_by {
    NOBODY,
    THE_HANDLE,
    ANOTHER_PROCESS,
    REPAIRERS
} repaired_by;

/* False if the region's matrix needs no room. */
static bool alter_entry(const segment *shared, rng *random, uint32_t id, uint32_t bits) {
    const region_tree *tree = &shared->layers->tree;
    packed_matrix matrix = stored_matrix(tree, id, store_ref(&tree->store, id));
    if (matrix.bytes)
        ((uint32_t *)matrix.words)[rng_below(random, (uint32_t)(matrix.bytes / 4))] ^= bits;
    return matrix.bytes;
}

static pathshm_node find_cell(const world *model, rng *random, bool wall) {
    for (;;) {
        pathshm_node node = rng_below(random, model->count);
        if (wall ? model->spots[node].wall
                 : !model->spots[node].wall && model->spots[node].cost == 1)
            return node;
    }
}

/* Returns a word that the report should have. */
static const char *inflict(harm kind, const segment *shared, world *model, rng *random) {
    uint32_t id = rng_below(random, shared->tree.facts.regions);
    pathshm_node node = find_cell(model, random, kind == A_WALL);
    switch (kind) {
    case AN_ENTRY:
        while (!alter_entry(shared, random, id, 1))
            id = rng_below(random, shared->tree.facts.regions);
        return "entry";
    case WILD_ENTRIES:
        for (id = 0; id < shared->tree.facts.regions; id++)
            alter_entry(shared, random, id, (UNREACHED + 1) | rng_below(random, UINT32_MAX));
        return "entry";
    case A_COST: {
        _Atomic uint32_t *state = &shared->states[graph_index(&shared->map, node)];
        model->spots[node].cost = state_built_cost(*state);
        *state &= ~STATE_COST;
        return "no cost";
    }
    case A_STAMP: {
        stamps *marks = &shared->layers->stamps[id];
        *(id % 3 == 0   ? &marks->built_at
          : id % 3 == 1 ? &marks->changed_at
                        : &marks->dropped_at) = UINT64_C(1) << 40;
        return "stamped";
    }
    case A_REF:
        shared->layers->tree.store.refs[id] ^= (uint64_t)1
                                               << (REF_OFFSET_BITS + rng_below(random, 4));
        return "region";
    case A_LANE: {
        point at = {1 + (int32_t)rng_below(random, model->width - 2),
                    (int32_t)rng_below(random, model->height - 1)};
        size_t bit = lane_bit(&shared->map, at,
                              rng_below(random, LANE_PLANES) & (model->moves == 8 ? 3 : 2));
        shared->layers->lanes[bit / 64] ^= UINT64_C(1) << bit % 64;
        return "lane";
    }
    default:
        shared->layers->ground[node] ^= 1;
        return "ground";
    }
}

START_TEST(damage_is_found_and_mended) {
    harm kind = _i % HARMS;
    repaired_by repairer = _i / HARMS % REPAIRERS;
    rng random = rng_seeded((uint64_t)_i);
    world model = kind >= A_LANE
                      ? world_random_grid(&random, 1 + rng_below(&random, GRID_KINDS - 1))
                      : world_random(&random, rng_below(&random, 100));
    pathshm *cache = world_cache(&model, 8);
    edit_randomly(&model, cache, &random, 5);
    repair_and_check(cache);
    if (repairer == NOBODY)
        pathshm_repair_resign(cache);
    pid_t child = repairer == ANOTHER_PROCESS ? start_repairer(cache) : 0;

    const char *word = inflict(kind, cache->shared, &model, &random);
    pathshm_check_report report;
    ASSERT_STATUS(pathshm_check(cache, 0, &report), PATHSHM_DAMAGED);
    ASSERT_CONTAINS(pathshm_last_error(cache), word);
    ck_assert(report.regions_wrong > 0 && report.regions_fixed == 0);
    if (kind == A_COST)
        ASSERT_STATUS(pathshm_save(cache, test_path("unloadable")), PATHSHM_DAMAGED);
    ASSERT_DONE(pathshm_check(cache, PATHSHM_CHECK_FIX, &report), pathshm_last_error(cache));
    ck_assert(report.regions_wrong > 0 && report.regions_fixed == report.regions_wrong);
    ASSERT_DONE(pathshm_check(cache, 0, &report), pathshm_last_error(cache));
    ck_assert_uint_eq(report.regions_skipped, 0);
    assert_cache_matches(&model, cache, &random);

    pathshm_stats stats = stats_of(cache);
    ck_assert_uint_eq(stats.repairer_alive, repairer != NOBODY);
    edit_randomly(&model, cache, &random, 5);
    ASSERT_STATUS(child ? pathshm_sync(cache, PATHSHM_LATEST, 60) : pathshm_repair(cache),
                  PATHSHM_OK);
    ASSERT_DONE(pathshm_check(cache, 0, NULL), pathshm_last_error(cache));
    if (child)
        end_child(child);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_region_between_islands_is_mended) {
    world model = world_drawn("...#.../...#.../...#...", 8, NULL, NULL);
    pathshm *cache = world_cache(&model, 9);
    ck_assert_uint_eq(cache->shared->tree.regions[0].own, 0);
    cache->shared->layers->stamps->built_at = 99;
    ASSERT_STATUS(pathshm_check(cache, 0, NULL), PATHSHM_DAMAGED);
    ASSERT_STATUS(pathshm_check(cache, PATHSHM_CHECK_FIX, NULL), PATHSHM_OK);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_map_that_was_altered_after_attaching_is_neither_passed_nor_saved) {
    world model = world_grid(20, 20, 8);
    pathshm *cache = world_cache(&model, 0);
    memset(segment_section(cache->shared, SECTION_REGIONS), 0x7f, sizeof(tree_region));
    ASSERT_STATUS(pathshm_check(cache, PATHSHM_CHECK_FIX, NULL), PATHSHM_DAMAGED);
    ASSERT_CONTAINS(pathshm_last_error(cache), "checksum");
    ASSERT_STATUS(pathshm_save(cache, test_path("altered")), PATHSHM_DAMAGED);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(a_sound_cache_is_left_alone) {
    world model = world_grid(20, 20, 8);
    const char *name = world_build(&model, NULL);
    pathshm *cache = test_attach(name, PATHSHM_WRITE), *reader = test_attach(name, PATHSHM_READ);
    pathshm_check_report report;
    pathshm_stats stats;
    ASSERT_STATUS(pathshm_check(reader, PATHSHM_CHECK_FIX, NULL), PATHSHM_DENIED);
    ASSERT_STATUS(pathshm_check(cache, 2, NULL), PATHSHM_BAD_ARGUMENT);
    ASSERT_STATUS(pathshm_check(cache, PATHSHM_CHECK_FIX, &report), PATHSHM_OK);
    ASSERT_STATUS(pathshm_get_stats(cache, &stats), PATHSHM_OK);
    ck_assert_uint_eq(report.regions_checked, cache->shared->tree.facts.regions);
    ck_assert_uint_eq(report.regions_wrong + report.regions_fixed + stats.version, 0);
    pathshm_detach(reader);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

START_TEST(edits_and_repair_are_never_taken_for_damage) {
    rng random = rng_seeded((uint64_t)_i);
    world model = world_random(&random, 3 * (unsigned)_i + 2);
    pathshm *cache = world_cache(&model, 8);
    pid_t repairer = start_repairer(cache), editor = test_fork();
    while (editor == 0) {
        pathshm_edit edit = world_random_edit(&model, &random, PATHSHM_NO_NODE);
        if (pathshm_apply(cache, &edit, 1, NULL) != PATHSHM_OK)
            _exit(1);
        world_apply(&model, &edit, 1);
    }
    for (int i = 0; i < 200; i++) {
        kill(editor, i % 4 ? SIGCONT : SIGSTOP);
        ASSERT_DONE(pathshm_check(cache, 0, NULL), pathshm_last_error(cache));
    }
    end_child(editor);
    end_child(repairer);
    pathshm_detach(cache);
    world_free(&model);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, damage_is_found_and_mended, 0, 3 * HARMS * REPAIRERS);
    tcase_add_test(tests, a_region_between_islands_is_mended);
    tcase_add_test(tests, a_map_that_was_altered_after_attaching_is_neither_passed_nor_saved);
    tcase_add_test(tests, a_sound_cache_is_left_alone);
    tcase_add_loop_test(tests, edits_and_repair_are_never_taken_for_damage, 0, 3);
}
