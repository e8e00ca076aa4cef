/* Room that is taken, shared, given back and used again, by a repairer that stops or dies at its
 * writes, under a reader that still holds the old place, and when there is none left. */
#include "base/checksum.h"
#include "cache/handle.h"
#include "repair/repairer.h"
#include "segment/layer.h"
#include "support/board.h"
#include "support/rounds.h"
#include "support/victim.h"

#include <limits.h>

enum {
    MOST_REGIONS = 64
};

/* ---- Repairers */

/* What a reader would find under one seqlock. */
typedef struct sighting {
    uint64_t writes, digest;
} sighting;

typedef struct sightings {
    sighting matrices[PROFILES + 1][MOST_REGIONS], views[VIEWS * (PROFILES + 1)];
} sightings;

static uint64_t matrix_digest(const layer *seen, uint32_t id) {
    matrix_ref ref = store_ref(&seen->tree.store, id);
    packed_matrix matrix = stored_matrix(&seen->tree, id, ref);
    return checksum(ref, matrix.words, matrix.bytes);
}

static void compare_sighting(sighting *last, sighting now) {
    if (now.writes % 2 == 0 && last->digest && last->writes == now.writes &&
        last->digest != now.digest)
        ck_abort_msg("what a reader may hold was written, and its count did not move");
    *last = now;
}

/* A successor tells who shares a matrix by the whole ref. */
static void assert_one_form_a_place(const segment *shared, uint32_t id) {
    for (uint32_t one = 0; one < shared->layer_count; one++)
        for (uint32_t other = 0; other < one; other++) {
            matrix_ref ours = store_ref(&shared->layers[one].tree.store, id),
                       theirs = store_ref(&shared->layers[other].tree.store, id);
            if (ours != theirs && ref_offset(ours) && ref_offset(ours) == ref_offset(theirs))
                ck_abort_msg("two layers have one place under two forms");
        }
}

/* This is all that lets room be shared and reused under a reader, however long that is held up. */
static void assert_counts_tell(const segment *shared, sightings *last) {
    uint32_t regions = shared->tree.facts.regions;
    ck_assert_uint_le(regions, MOST_REGIONS);
    for (const layer *seen = shared->layers; seen < shared->layers + shared->layer_count; seen++)
        for (uint32_t id = 0; id < regions; id++)
            compare_sighting(&last->matrices[seen->profile_index][id],
                             (sighting){seen->stamps[id].writes, matrix_digest(seen, id)});
    for (uint32_t at = 0; at < view_slots(shared) * shared->layer_count; at++) {
        uint32_t slot = at / shared->layer_count;
        view_id view = {slot, view_in(shared, slot)->born};
        layer seen;
        if (!view.born || !take_view_layer(shared, view, at % shared->layer_count,
                                           applied_version(shared), &seen))
            continue;
        uint64_t digest = checksum(0, (const void *)seen.ground, shared->map.facts.node_limit);
        for (uint32_t id = 0; id < regions; id++)
            digest += matrix_digest(&seen, id);
        compare_sighting(&last->views[seen.identity / MAX_LAYERS - 1],
                         (sighting){seen.writes, digest});
    }
}

static pathshm_status take_role_then_edit(void *play) {
    TRY(board_repair(play));
    return board_edit(play);
}

/* The last two are a new repairer's first pass, over views that are in use. */
START_TEST(a_repairer_may_stop_at_any_write) {
    board *play = board_create(_i % (BOARD_KINDS));
    bool edits = _i < BOARD_KINDS;
    sightings last = {0};
    /* Otherwise the successor would put each matrix just where it is. */
    for (unsigned step = 0; !edits && step < STATES + 1; step++)
        ASSERT_STATUS(board_edit_and_repair(play), PATHSHM_OK);
    pathshm_repair_resign(play->repairer);
    pid_t victim = victim_start(edits ? take_role_then_edit : NULL, board_repair, play, 0);
    play->now = edits ? board_next(play) : play->now;
    do {
        assert_counts_tell(play->reader->shared, &last);
        for (uint32_t id = 0; id < play->reader->shared->tree.facts.regions; id++)
            assert_one_form_a_place(play->reader->shared, id);
        board_probe(play, 1u << play->now, 1);
    } while (victim_step(victim));
    board_probe(play, 1u << play->now, 4 * LENSES);
    board_assert_settles(play);
    board_destroy(play);
}

/* Most of its writes are of one entry after another, so it dies at a sample. Sometimes the map has
 * moved on when its successor comes. */
START_TEST(a_repairer_may_die_in_a_pass) {
    board *play = board_create(_i);
    unsigned before = play->now, deaths = 0;
    pathshm_repair_resign(play->repairer);
    for (unsigned write = 0;; write += 1 + rng_below(&play->random, 40 + write / 8), deaths++) {
        pid_t victim = victim_start(take_role_then_edit, board_repair, play, write);
        if (!victim)
            break;
        end_child(victim);
        ASSERT_STATUS(board_go_to(play, rng_below(&play->random, 2) ? board_next(play) : before),
                      PATHSHM_OK);
        board_probe(play, 1u << play->now, LENSES / 2);
        board_assert_settles(play);
        ASSERT_STATUS(board_go_to(play, before), PATHSHM_OK);
        pathshm_repair_resign(play->repairer);
    }
    ck_assert_uint_gt(deaths, 10);
    board_destroy(play);
}

START_TEST(a_pass_loses_no_edit_wherever_it_lands) {
    board *play = board_create(_i);
    unsigned calls = 1;
    for (unsigned round = 0; round < 90; round++) {
        ASSERT_STATUS(board_edit(play), PATHSHM_OK);
        unsigned made = interrupt(board_repair, rng_below(&play->random, calls), board_edit, play);
        calls = MAX(calls, made);
        board_probe(play, 1u << play->now, LENSES / 2);
        if (rng_below(&play->random, 4))
            board_assert_settles(play);
    }
    board_destroy(play);
}

/* ---- Queries */

/* The room that the first pass leaves is taken by the second. */
static pathshm_status edit_and_repair_twice(void *play) {
    TRY(board_edit_and_repair(play));
    return board_edit_and_repair(play);
}

static pathshm_status replace_repairer(void *context) {
    board *play = context;
    pathshm_repair_resign(play->repairer);
    return board_repair(play);
}

START_TEST(room_may_be_reused_inside_a_query) {
    job *const intrusions[] = {board_repair, board_edit_and_repair, edit_and_repair_twice,
                               replace_repairer};
    board *play = board_create(_i);
    for (unsigned round = 0; round < 300; round++) {
        job *intrude = intrusions[rng_below(&play->random, COUNT_OF(intrusions))];
        if (intrude == board_repair)
            ASSERT_STATUS(board_edit(play), PATHSHM_OK);
        board_draw(play, rng_below(&play->random, LENSES));
        unsigned calls = interrupt(board_query, UINT_MAX, NULL, play);
        board_interrupt_query(play, rng_below(&play->random, calls), intrude);
    }
    board_destroy(play);
}

/* ---- Room */

static uint64_t room_in_use(const board *play) {
    const heap_room *room = &play->repairer->repairer->state.room;
    uint64_t bytes = room->top;
    for (size_t i = 0; i < room->gaps.count; i++)
        bytes -= room->gaps.items[i].end - room->gaps.items[i].begin;
    return bytes;
}

static coding coding_of(const layer *seen, uint32_t id) {
    return rows_coding(ref_form(store_ref(&seen->tree.store, id)));
}

/* In the first state the twin, which is the second layer, finds the map as the first does. */
START_TEST(going_round_leaks_no_room_and_shares_as_before) {
    board *play = board_create(_i);
    const layer *plain = play->reader->shared->layers;
    uint64_t bytes = room_in_use(play), top = play->repairer->repairer->state.room.top;
    bool got_rows = false, got_wide = false;
    for (unsigned step = 0; step < 12 * STATES; step++) {
        coding before[MOST_REGIONS] = {0};
        for (uint32_t id = 0; id < plain->tree.facts.regions; id++)
            before[id] = coding_of(plain, id);
        ASSERT_STATUS(board_edit(play), PATHSHM_OK);
        board_assert_settles(play);
        for (uint32_t id = 0; id < plain->tree.facts.regions; id++) {
            got_rows |= before[id] == CODING_FORMULA && coding_of(plain, id) != CODING_FORMULA;
            got_wide |= coding_bytes(before[id]) == 2 && coding_of(plain, id) == CODING_WIDE;
        }
    }
    for (uint32_t id = 0; id < plain->tree.facts.regions; id++)
        ck_assert_uint_eq(store_ref(&plain[1].tree.store, id), store_ref(&plain->tree.store, id));
    ck_assert(got_rows && got_wide);
    ck_assert_uint_eq(room_in_use(play), bytes);
    ck_assert_uint_le(play->repairer->repairer->state.room.top, 4 * top);
    board_destroy(play);
}

/* The two profiles differ only over the values 3 and 4, and the view hides the edits of the first
 * rows. Each batch undoes the last, so that few cells keep the layers apart. */
START_TEST(layers_may_part_and_join_anywhere) {
    rng random = rng_seeded(_i);
    world model = world_grid(20, 18, 8);
    for (pathshm_node pillar = 0; pillar < model.count; pillar += 11)
        model.spots[pillar].blocked = true;
    pathshm_profile profiles[2];
    ASSERT_STATUS(pathshm_profile_parse("one:1=2,3=2", &profiles[0], NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_profile_parse("other:1=2,4=2", &profiles[1], NULL), PATHSHM_OK);
    pathshm_build_options options = world_options(&model);
    options.region_size = 16;
    options.profiles = profiles;
    options.profile_count = COUNT_OF(profiles);
    pathshm *cache = test_attach(world_build(&model, &options), PATHSHM_WRITE);
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.named_view = "paved";
    batch.edits = (pathshm_edit[]){{PATHSHM_SET_COST, 1, 0, model.width, 4},
                                   {PATHSHM_BLOCK, 0, 9 * model.width + 1, 3, 1}};
    batch.edit_count = 2;
    ASSERT_STATUS(pathshm_named_view_create(cache, batch.named_view), PATHSHM_OK);
    ASSERT_STATUS(pathshm_apply_batch(cache, &batch, NULL), PATHSHM_OK);
    repair_and_check(cache);
    cache->repairer->state.reviser.method = _i ? REPAIR_QUICKEST : REPAIR_BY_SEARCH;
    for (unsigned round = 0; round < 180; round++) {
        pathshm_edit edits[] = {
            {PATHSHM_SET_COST, 1, 0, model.width, model.height},
            {PATHSHM_SET_COST, 3 + round / 3 % 2, rng_below(&random, model.count), 0, 0},
            {PATHSHM_SET_COST, 5, rng_below(&random, model.count), 0, 0}};
        ASSERT_STATUS(pathshm_apply(cache, edits, round % 3 ? 3 : 1, NULL), PATHSHM_OK);
        repair_and_check(cache);
        const layer *layers = cache->shared->layers;
        for (uint32_t id = 0; round % 3 == 0 && id < layers->tree.facts.regions; id++)
            ck_assert_uint_eq(store_ref(&layers[1].tree.store, id),
                              store_ref(&layers[2].tree.store, id));
    }
    pathshm_detach(cache);
    world_free(&model);
}

static void edit_view_and_repair(pathshm *cache, uint16_t action, pathshm_node node) {
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.named_view = "team";
    batch.edits = &(pathshm_edit){action, 0, node, 0, 0};
    batch.edit_count = 1;
    ASSERT_STATUS(pathshm_apply_batch(cache, &batch, NULL), PATHSHM_OK);
    ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
}

/* A single open boundary node changes no child's block, but the region is no longer closed. */
START_TEST(a_region_that_a_view_has_closed_opens_with_any_boundary_node) {
    world model = world_grid(20, 18, 8);
    pathshm *cache = world_cache(&model, 16);
    const region_tree *tree = &cache->shared->tree;
    const tree_region *region = &tree->regions[tree->facts.regions - 1];
    region = &tree->regions[region->parent];
    ASSERT_STATUS(pathshm_named_view_create(cache, "team"), PATHSHM_OK);
    for (uint32_t slot = 0; slot < region_width(region); slot++)
        edit_view_and_repair(cache, PATHSHM_BLOCK, region_node(tree, region, slot));
    ck_assert_uint_gt(region->boundary, 0);
    for (uint32_t slot = region->own; slot < region_width(region); slot++)
        for (uint16_t action = PATHSHM_UNBLOCK; action >= PATHSHM_BLOCK; action--) {
            edit_view_and_repair(cache, action, region_node(tree, region, slot));
            ASSERT_STATUS(pathshm_check(cache, 0, NULL), PATHSHM_OK);
        }
    pathshm_detach(cache);
    world_free(&model);
}

/* The view keeps doors open, and blocks a corner, which changes no cost between other cells. */
START_TEST(a_view_gives_back_the_matrices_that_the_map_comes_to_equal) {
    world model = world_grid(40, 40, 8);
    for (pathshm_node pillar = 7; pillar < model.count; pillar += 37)
        model.spots[pillar].wall = true;
    pathshm *cache = world_cache(&model, 16);
    ASSERT_STATUS(pathshm_named_view_create(cache, "team"), PATHSHM_OK);
    edit_view_and_repair(cache, PATHSHM_BLOCK, 0);
    const uint64_t bytes = stats_of(cache).view_bytes;
    for (uint32_t cell = 1; cell < 10 * 10; cell++) {
        pathshm_node door = cell / 10 * model.width + cell % 10;
        if (model.spots[door].wall)
            continue;
        edit_view_and_repair(cache, PATHSHM_UNBLOCK, door);
        for (int action = PATHSHM_BLOCK; action <= PATHSHM_UNBLOCK; action++) {
            world_edit_node(&model, cache, action, 0, door);
            ASSERT_STATUS(pathshm_repair(cache), PATHSHM_OK);
        }
        ck_assert_uint_eq(stats_of(cache).view_bytes, bytes);
    }
    repair_and_check(cache);
    pathshm_detach(cache);
    world_free(&model);
}

/* The repairer is told that the heap ends where its last matrix does, as if nothing were left. */
START_TEST(repair_catches_up_once_there_is_room_again) {
    board *play = board_create(_i);
    for (unsigned view = 0; view < 2; view++)
        ASSERT_STATUS(pathshm_named_view_destroy(play->editor, view ? "red" : "blue"), PATHSHM_OK);
    ASSERT_STATUS(board_repair(play), PATHSHM_OK);
    heap_room *room = &play->repairer->repairer->state.room;
    uint64_t *heap_bytes = &play->repairer->shared->plan.bytes[SECTION_HEAP], mapped = *heap_bytes;
    *heap_bytes = room->top + HEAP_SLACK;
    room->gaps.count = 0;
    for (unsigned step = 0; step < 2; step++) {
        ASSERT_STATUS(board_edit_and_repair(play), PATHSHM_OK);
        ck_assert_uint_gt(stats_of(play->reader).regions_without_room, 0);
        ASSERT_STATUS(pathshm_check(play->reader, 0, NULL), PATHSHM_OK);
        board_probe(play, 1u << play->now, 8 * LENSES);
    }
    *heap_bytes = mapped;
    board_assert_settles(play);
    board_destroy(play);
}

/* The victim's mapping is a copy, so its successor has all the room again. */
static pathshm_status run_out_of_room_then_edit(void *context) {
    board *play = context;
    TRY(board_repair(play));
    heap_room *room = &play->repairer->repairer->state.room;
    play->repairer->shared->plan.bytes[SECTION_HEAP] = room->top + HEAP_SLACK;
    room->gaps.count = 0;
    return board_edit(play);
}

/* The views' matrices make way for the map's. */
START_TEST(a_repairer_may_die_while_room_runs_out) {
    board *play = board_create(_i);
    const segment *shared = play->reader->shared;
    sightings last = {0};
    bool ran_out = false;
    unsigned writes = 0;
    pathshm_repair_resign(play->repairer);
    pid_t victim = victim_start(run_out_of_room_then_edit, board_repair, play, 0);
    play->now = board_next(play);
    for (; victim_step(victim); writes++) {
        ran_out |= shared->control->regions_without_room != 0;
        assert_counts_tell(shared, &last);
        board_probe(play, 1u << play->now, 1);
    }
    ck_assert(ran_out);
    for (unsigned write = 0; write < writes; write += 1 + rng_below(&play->random, writes / 8)) {
        board_assert_settles(play);
        ASSERT_STATUS(board_go_to(play, 0), PATHSHM_OK);
        pathshm_repair_resign(play->repairer);
        victim = victim_start(run_out_of_room_then_edit, board_repair, play, write);
        if (victim)
            end_child(victim);
        play->now = board_next(play);
        board_probe(play, 1u << play->now, LENSES / 2);
    }
    board_destroy(play);
}

void add_tests(TCase *tests) {
    add_rounds(tests, a_repairer_may_stop_at_any_write, BOARD_KINDS + 2);
    add_rounds(tests, a_repairer_may_die_in_a_pass, BOARD_KINDS);
    add_rounds(tests, a_pass_loses_no_edit_wherever_it_lands, 2);
    add_rounds(tests, room_may_be_reused_inside_a_query, 2);
    add_rounds(tests, going_round_leaks_no_room_and_shares_as_before, 2);
    add_rounds(tests, layers_may_part_and_join_anywhere, 2);
    add_rounds(tests, a_region_that_a_view_has_closed_opens_with_any_boundary_node, 1);
    add_rounds(tests, a_view_gives_back_the_matrices_that_the_map_comes_to_equal, 1);
    add_rounds(tests, repair_catches_up_once_there_is_room_again, 2);
    add_rounds(tests, a_repairer_may_die_while_room_runs_out, 2);
}
