#include "query/query.h"

#include "cache/handle.h"
#include "query/stamp.h"
#include "query/workspace.h"

enum {
    FIRST_OPTIONS_SIZE = offsetof(pathshm_options, memory) + sizeof(pathshm_memory *),
    KNOWN_FLAGS = PATHSHM_ALLOW_PARTIAL | PATHSHM_LEAVE_BLOCKED_START | PATHSHM_TOWARD_SOURCE
};

static pathshm_status check_options(const pathshm_options *options, pathshm_error *error) {
    if (options->flags & ~(uint32_t)KNOWN_FLAGS || options->mode > PATHSHM_BSTAR ||
        options->shape > PATHSHM_ANY_ANGLE)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the options have an unknown flag, mode or shape");
    if (!(options->max_cost >= 0))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the greatest cost is %g; it can't be below 0",
                    options->max_cost);
    if (!(options->range >= 0))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the range is %g; it can't be below 0",
                    options->range);
    if (options->avoid_count && !options->avoid)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the nodes to avoid are NULL");
    return PATHSHM_OK;
}

/* The slack lets a caller pass a cost that was reported, or one worked out with the true root of 2.
 */
static uint64_t fixed_limit(const graph *map, double max_cost) {
    double limit = max_cost * map->facts.unit * (is_grid(map) ? 1 + 2e-6 : 1 + 1e-14);
    return limit < 0x1p63 ? (uint64_t)limit : NO_PATH;
}

static pathshm_status note_avoided(query_context *query, pathshm_node from) {
    const graph *map = &query->shared->map;
    table *avoided = &query->work->avoided;
    table_clear(avoided);
    for (size_t i = 0; i < query->options.avoid_count; i++) {
        pathshm_node node = query->options.avoid[i];
        TRY(graph_check_node(map, node, query->error));
        if (node != from && graph_has(map, node) && !table_put(avoided, node, 1))
            return FAIL_MEMORY(query->error);
    }
    query->private.avoided = avoided->count ? avoided : NULL;
    return PATHSHM_OK;
}

static pathshm_status lay_overlay(query_context *query, pathshm_node from) {
    overlay *seen = &query->private;
    TRY(view_for_map(query->options.view, query->shared, &query->options.view, query->error));
    seen->patches = query->options.view ? &query->options.view->patches : NULL;
    TRY(note_avoided(query, from));
    query->terrain.private = seen;
    if (query->options.flags & PATHSHM_LEAVE_BLOCKED_START && graph_has(query->terrain.map, from) &&
        !ground_at(&query->terrain, from))
        seen->opened = from;
    if (!seen->patches && !seen->avoided && seen->opened == PATHSHM_NO_NODE)
        query->terrain.private = NULL;
    return PATHSHM_OK;
}

/* The stamp tells, where the ground would miss a block that was undone again. */
bool query_reopens_start(query_context *query, pathshm_node from) {
    const segment *shared = query->shared;
    if (!(query->options.flags & PATHSHM_LEAVE_BLOCKED_START) ||
        query->private.opened != PATHSHM_NO_NODE || !graph_has(&shared->map, from) ||
        query_is_undisturbed(query))
        return false;
    const stamps *home =
        &shared->layers[query->layer->profile_index].stamps[home_region(&shared->tree, from)];
    if (atomic_load_explicit(&home->changed_at, memory_order_relaxed) <= query->version)
        return false;
    query->private.opened = from;
    query->terrain.private = &query->private;
    return true;
}

pathshm_status query_set_up(query_context *query, pathshm *cache, pathshm_node from,
                            const pathshm_options *options) {
    const segment *shared = cache->shared;
    *query = (query_context){
        .shared = shared,
        .work = cache->work,
        .error = &cache->error,
        .options = PATHSHM_OPTIONS_INIT,
        .private = {.states = shared->states, .opened = PATHSHM_NO_NODE},
        .layer = shared->layers,
        .limit = NO_PATH,
        /* Acquire, with finish_batch(): all that an acknowledged batch wrote is visible. */
        .version = atomic_load_explicit(&shared->control->applied, memory_order_acquire),
    };
    query->terrain = layer_terrain(shared, query->layer);
    TRY(graph_check_node(&shared->map, from, query->error));
    if (!options)
        return PATHSHM_OK;
    TRY(adopt_options(&query->options, sizeof *options, FIRST_OPTIONS_SIZE, options, query->error));
    TRY(check_options(&query->options, query->error));
    TRY(choose_layer(shared, query->options.profile, query->options.named_view, query->version,
                     true, &query->choice, query->error));
    query->layer = query->choice.layer;
    query->terrain = layer_terrain(shared, query->layer);
    query->limit = fixed_limit(&shared->map, query->options.max_cost);
    return lay_overlay(query, from);
}
