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
    double limit = max_cost * map->is.unit * (is_grid(map) ? 1 + 2e-6 : 1 + 1e-14);
    return limit < 0x1p63 ? (uint64_t)limit : NO_PATH;
}

static pathshm_status note_avoided(query *asked, pathshm_node from) {
    const graph *map = &asked->shared->map;
    table *avoided = &asked->work->avoided;
    table_clear(avoided);
    for (size_t i = 0; i < asked->options.avoid_count; i++) {
        pathshm_node node = asked->options.avoid[i];
        TRY(graph_check_node(map, node, asked->error));
        if (node != from && graph_has(map, node) && !table_put(avoided, node, 1))
            return FAIL_MEMORY(asked->error);
    }
    asked->private.avoided = avoided->count ? avoided : NULL;
    return PATHSHM_OK;
}

static pathshm_status lay_overlay(query *asked, pathshm_node from) {
    overlay *seen = &asked->private;
    TRY(view_for_map(asked->options.view, asked->shared, &asked->options.view, asked->error));
    seen->patches = asked->options.view ? &asked->options.view->patches : NULL;
    TRY(note_avoided(asked, from));
    asked->land.private = seen;
    if (asked->options.flags & PATHSHM_LEAVE_BLOCKED_START && graph_has(asked->land.map, from) &&
        !ground_at(&asked->land, from))
        seen->opened = from;
    if (!seen->patches && !seen->avoided && seen->opened == PATHSHM_NO_NODE)
        asked->land.private = NULL;
    return PATHSHM_OK;
}

/* The stamp tells, where the ground would miss a block that was undone again. */
bool query_reopens_start(query *asked, pathshm_node from) {
    const segment *shared = asked->shared;
    if (!(asked->options.flags & PATHSHM_LEAVE_BLOCKED_START) ||
        asked->private.opened != PATHSHM_NO_NODE || !graph_has(&shared->map, from) ||
        query_is_undisturbed(asked))
        return false;
    const stamps *home = &shared->stamps[home_region(&shared->parts, from)];
    if (atomic_load_explicit(&home->changed_at, memory_order_relaxed) <= asked->version)
        return false;
    asked->private.opened = from;
    asked->land.private = &asked->private;
    return true;
}

pathshm_status query_set_up(query *asked, pathshm *cache, pathshm_node from,
                            const pathshm_options *options) {
    const segment *shared = cache->shared;
    *asked = (query){
        .shared = shared,
        .work = cache->work,
        .error = &cache->error,
        .options = PATHSHM_OPTIONS_INIT,
        .private = {.states = shared->states, .opened = PATHSHM_NO_NODE},
        .land = shared->live,
        .limit = NO_PATH,
        /* Acquire, with finish_batch(): all that an acknowledged batch wrote is visible. */
        .version = atomic_load_explicit(&shared->control->applied, memory_order_acquire),
    };
    TRY(graph_check_node(&shared->map, from, asked->error));
    if (!options)
        return PATHSHM_OK;
    TRY(adopt_options(&asked->options, sizeof *options, FIRST_OPTIONS_SIZE, options, asked->error));
    TRY(check_options(&asked->options, asked->error));
    asked->limit = fixed_limit(&shared->map, asked->options.max_cost);
    return lay_overlay(asked, from);
}
