/* A random map with profiles, a named view and some private ones, which last from query to query;
 * and the world that the oracle finds under any choice of them. */
#ifndef PATHSHM_TESTS_QUERY_STAGE_H
#define PATHSHM_TESTS_QUERY_STAGE_H

#include "support/world.h"

#include <stdlib.h>

enum {
    EVEN_KINDS = 4,
    STAGE_KINDS = WORLD_KINDS + RULE_KINDS + EVEN_KINDS,
    VIEWS = 3, /* the first is the named one */
    VIEW_EDITS = 24,
    UNITS = 12,
    PROFILES = 3
};

typedef struct stage_view {
    pathshm_view *view;
    pathshm_edit edits[VIEW_EDITS];
    size_t edit_count;
    pathshm_node units[UNITS];
    size_t unit_count;
} stage_view;

typedef struct stage {
    rng random;
    world shared;
    bool is_even; /* no edit sets a cost or a fence */
    pathshm *cache;
    pathshm_profile profiles[PROFILES];
    stage_view views[VIEWS];

    /* Drawn by stage_choose(). */
    pathshm_node from, to, avoid[UNITS];
    pathshm_options options;
    const pathshm_profile *profile;
    const stage_view *private_view;
} stage;

/* Rooms and rubble on ground of one cost, wider than a scan or a pocket's window. */
static inline world even_world(rng *random, unsigned kind) {
    static const double diagonals[EVEN_KINDS] = {0, 0, 1.25, 1.875};
    world model = world_grid(60 + rng_below(random, 70), 20 + rng_below(random, 50), 8);
    model.diagonal = diagonals[kind];
    for (pathshm_node node = 1; node < model.count; node++) {
        bool is_wall_line =
            kind % 2 && (node % model.width % 17 == 9 || node / model.width % 13 == 7);
        model.spots[node].wall = rng_below(random, 100) < (is_wall_line ? 85 : 1 + 2 * kind);
        model.spots[node].blocked = !model.spots[node].wall && is_wall_line && rng_below(random, 2);
    }
    return model;
}

static inline pathshm *stage_build(const stage *at, uint32_t region_size, uint32_t queue_size) {
    pathshm_build_options options = world_options(&at->shared);
    options.region_size = region_size;
    options.queue_size = queue_size;
    options.profiles = at->profiles;
    options.profile_count = PROFILES;
    pathshm *cache = test_attach(world_build(&at->shared, &options), PATHSHM_WRITE);
    ASSERT_STATUS(pathshm_named_view_create(cache, "team"), PATHSHM_OK);
    return cache;
}

static inline void stage_open(stage *at, unsigned number) {
    unsigned kind = number % STAGE_KINDS;
    *at = (stage){.random = rng_seeded(number), .is_even = kind < EVEN_KINDS};
    at->shared = at->is_even ? even_world(&at->random, kind)
                 : kind < EVEN_KINDS + RULE_KINDS
                     ? world_random_rules(&at->random, kind - EVEN_KINDS)
                     : world_random(&at->random, kind - EVEN_KINDS - RULE_KINDS);
    bool has_squares = at->shared.width && !at->shared.hex;
    const char *texts[PROFILES] = {"slow:1=2,3=wall", has_squares ? "big:size=2" : "big:2=7",
                                   has_squares ? "huge:size=3,*=1" : "huge:*=1"};
    for (int i = 0; i < PROFILES; i++)
        ASSERT_STATUS(pathshm_profile_parse(texts[i], &at->profiles[i], NULL), PATHSHM_OK);
    at->cache = stage_build(at, number % 3 ? 0 : 6, number % 2 ? 0 : 16);
    for (int i = 1; i < VIEWS; i++)
        ASSERT_STATUS(pathshm_view_create(at->cache, &at->views[i].view), PATHSHM_OK);
}

static inline void stage_close(stage *at) {
    for (int i = 1; i < VIEWS; i++)
        pathshm_view_destroy(at->views[i].view);
    pathshm_detach(at->cache);
    world_free(&at->shared);
}

/* Usually within a few cells of `near`. */
static inline pathshm_node stage_node(stage *at, pathshm_node near) {
    pathshm_node node = near + rng_below(&at->random, 7) - 3;
    node += (rng_below(&at->random, 7) - 3) * at->shared.width;
    bool fits = node < at->shared.count && !at->shared.spots[node].wall;
    return fits && rng_below(&at->random, 4) ? node : world_random_node(&at->shared, &at->random);
}

/* Often of a node that some view has edited too. */
static inline pathshm_edit stage_edit(stage *at, bool in_view) {
    const stage_view *other = &at->views[rng_below(&at->random, VIEWS)];
    pathshm_node near = other->edit_count && rng_below(&at->random, 2)
                            ? other->edits[rng_below(&at->random, other->edit_count)].node
                            : stage_node(at, rng_below(&at->random, 2) ? at->from : at->to);
    pathshm_edit edit = world_random_edit(&at->shared, &at->random, near);
    if ((in_view && edit.action == PATHSHM_UNCOVER) ||
        (at->is_even && edit.action == PATHSHM_SET_COST))
        edit.action = PATHSHM_UNBLOCK;
    return edit;
}

static inline void edit_named_view(pathshm *cache, const pathshm_edit *edit) {
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    batch.edits = edit;
    batch.edit_count = 1;
    batch.named_view = "team";
    ASSERT_DONE(pathshm_apply_batch(cache, &batch, NULL), pathshm_last_error(cache));
}

/* Edits one of the views, or sets its units. A full one starts afresh. */
static inline void stage_edit_view(stage *at) {
    stage_view *chosen = &at->views[rng_below(&at->random, VIEWS)];
    if (chosen->edit_count == VIEW_EDITS) {
        chosen->edit_count = chosen->unit_count = 0;
        pathshm_view_clear(chosen->view);
        if (!chosen->view) {
            ASSERT_STATUS(pathshm_named_view_destroy(at->cache, "team"), PATHSHM_OK);
            ASSERT_STATUS(pathshm_named_view_create(at->cache, "team"), PATHSHM_OK);
        }
    } else if (chosen->view && rng_below(&at->random, 5) == 0) {
        chosen->unit_count = rng_below(&at->random, UNITS + 1);
        for (size_t i = 0; i < chosen->unit_count; i++)
            chosen->units[i] = stage_node(at, at->from);
        ASSERT_STATUS(
            pathshm_view_avoid(at->cache, chosen->view, chosen->units, chosen->unit_count),
            PATHSHM_OK);
    } else {
        pathshm_edit edit = stage_edit(at, true);
        chosen->edits[chosen->edit_count++] = edit;
        if (chosen->view)
            ASSERT_STATUS(pathshm_view_apply(at->cache, chosen->view, &edit, 1), PATHSHM_OK);
        else
            edit_named_view(at->cache, &edit);
    }
}

/* Some shared edits, now and then more than the queue holds, and perhaps a repair. */
static inline void stage_edit_shared(stage *at) {
    for (uint32_t edits = rng_below(&at->random, 12) ? rng_below(&at->random, 3) : 24; edits--;) {
        pathshm_edit edit = stage_edit(at, false);
        world_edit(&at->shared, at->cache, &edit, 1);
    }
    if (!at->is_even && rng_below(&at->random, 6) == 0)
        world_edit_random_arc(&at->shared, at->cache, &at->random);
    if (rng_below(&at->random, 2))
        ASSERT_STATUS(pathshm_repair(at->cache), PATHSHM_OK);
}

/* Draws two ends and options. The list to avoid is often the last one. */
static inline void stage_choose(stage *at) {
    rng *random = &at->random;
    size_t avoid_count = at->options.avoid_count;
    at->from = stage_node(at, at->from);
    at->to = world_random_node(&at->shared, random);
    if (rng_below(random, 2)) {
        avoid_count = rng_below(random, 2) * rng_below(random, UNITS + 1);
        for (size_t i = 0; i < avoid_count; i++)
            at->avoid[i] = stage_node(at, i % 2 ? at->to : at->from);
    }
    uint32_t view = rng_below(random, VIEWS), profile = rng_below(random, 2 * PROFILES);
    at->private_view = view ? &at->views[view] : NULL;
    at->profile = profile < PROFILES ? &at->profiles[profile] : NULL;
    pathshm_options_init(&at->options, sizeof at->options);
    at->options.view = at->views[view].view;
    at->options.profile = at->profile ? at->profile->name : NULL;
    at->options.named_view = rng_below(random, 2) ? "team" : NULL;
    at->options.avoid = at->avoid;
    at->options.avoid_count = avoid_count;
}

static inline void stage_next(stage *at) {
    if (rng_below(&at->random, 3))
        stage_edit_view(at);
    if (rng_below(&at->random, 3))
        stage_edit_shared(at);
    stage_choose(at);
}

/* The cells under the chosen views. */
static inline world stage_cells(const stage *at) {
    world cells = world_copy(&at->shared);
    if (at->options.named_view)
        world_apply(&cells, at->views[0].edits, at->views[0].edit_count);
    if (at->private_view)
        world_apply(&cells, at->private_view->edits, at->private_view->edit_count);
    return cells;
}

static inline bool is_under(const stage *at, pathshm_node position, pathshm_node cell) {
    uint32_t size = at->profile ? at->profile->unit_size : 1;
    uint32_t width = at->shared.width ? at->shared.width : at->shared.count;
    return cell % width - position % width < size && cell / width - position / width < size;
}

/* The world of a unit at any of `starts`. With `unblocked`, as if only avoided nodes were closed.
 */
static inline world stage_world(const stage *at, const pathshm_node *starts, size_t start_count,
                                bool unblocked) {
    world cells = stage_cells(at);
    for (pathshm_node node = 0; unblocked && node < cells.count; node++)
        cells.spots[node] = (spot){.wall = cells.spots[node].wall, .cost = cells.spots[node].cost};
    size_t listed = at->options.avoid_count;
    for (size_t i = 0; i < listed + (at->private_view ? at->private_view->unit_count : 0); i++) {
        pathshm_node unit = i < listed ? at->avoid[i] : at->private_view->units[i - listed];
        bool is_own = false;
        for (size_t s = 0; s < start_count; s++)
            is_own |= is_under(at, starts[s], unit);
        cells.spots[unit].blocked |= !is_own;
    }
    if (!at->profile)
        return cells;
    world seen = world_seen_by(&cells, at->profile);
    world_free(&cells);
    return seen;
}

static inline world stage_seen(const stage *at) {
    return stage_world(at, &at->from, 1, false);
}

typedef struct reply {
    pathshm_status status;
    pathshm_result result;
    pathshm_node *path;
} reply;

static inline reply reply_of(const stage *at, pathshm *cache) {
    reply got = {.path = calloc(at->shared.count, sizeof *got.path)};
    got.status = pathshm_path(cache, at->from, at->to, &at->options, got.path, at->shared.count,
                              &got.result);
    ck_assert_msg(got.status >= 0, "%s", pathshm_last_error(cache));
    return got;
}

static inline void assert_same_reply(const stage *at, pathshm *one, pathshm *other) {
    reply a = reply_of(at, one), b = reply_of(at, other);
    ASSERT_STATUS(a.status, b.status);
    ck_assert(a.result.cost == b.result.cost && a.result.length == b.result.length);
    ck_assert_uint_eq(a.result.expanded, b.result.expanded);
    ck_assert(!memcmp(a.path, b.path, a.result.length * sizeof *a.path));
    free(a.path);
    free(b.path);
}

#endif
