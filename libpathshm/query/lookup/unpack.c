#include "query/lookup/unpack.h"

#include "matrix/steps.h"
#include "query/lookup/variants.h"

bool unpacker_allocate(unpacker *work, const region_tree *tree) {
    size_t line = MIN(tree->facts.chain_width, padded(MAX_OWN)) + TILE;
    *work = (unpacker){.capacity = tree->facts.chain_width + 4 * (size_t)(MAX_DEPTH + 1)};
    work->stack = malloc(work->capacity * sizeof *work->stack);
    work->link_capacity = work->capacity + tree->map->facts.node_count;
    work->links = malloc(work->link_capacity * sizeof *work->links);
    work->legs = malloc((work->link_capacity + 2 * MOST_LEGS) * sizeof *work->legs);
    work->notes = malloc(MOST_SPLIT_NOTES * sizeof *work->notes);
    work->waiting = malloc(work->link_capacity * sizeof *work->waiting);
    work->order = malloc(line * sizeof *work->order);
    work->lines[0] = aligned_alloc(CACHE_LINE, COUNT_OF(work->lines) * line * sizeof(uint32_t));
    for (size_t i = 1; i < COUNT_OF(work->lines) && work->lines[0]; i++)
        work->lines[i] = work->lines[i - 1] + line;
    return memo_allocate(&work->memo, tree->map->facts.node_count) && work->stack && work->links &&
           work->legs && work->notes && work->waiting && work->order && work->lines[0];
}

void unpacker_free(unpacker *work) {
    free(work->stack);
    free(work->links);
    free(work->legs);
    free(work->notes);
    memo_free(&work->memo);
    free(work->waiting);
    free(work->order);
    free(work->lines[0]);
    *work = (unpacker){0};
}

/* An own node that the search has reached, the cost that is left from there, and where the one
 * before it is in the queue. */
static uint64_t queued(uint32_t own, uint32_t left, size_t previous) {
    return (uint64_t)left << 32 | previous << 16 | own;
}

/* Breadth first, over the steps that account exactly for what is left of the cost. */
bool split_past_free_steps(unpacker *work, const region_tree *tree, const map_terrain *terrain,
                           const cost_matrix *costs, piece entry) {
    uint32_t *rest = work->lines[0], *step = work->lines[1], own_count = costs->region->own;
    uint64_t *queue = work->order;
    size_t count = 1, last = 0;
    region_steps steps;
    steps_begin(&steps, tree, terrain, entry.region);
    tree->kernel->read_to_own(costs, BACKWARD, entry.to, rest);
    rest[entry.from] = UNREACHED;
    queue[0] = queued(entry.from, entry.cost, 0);
    for (; last < count && (uint16_t)queue[last] != entry.to; last++) {
        uint32_t here = (uint16_t)queue[last], left = (uint32_t)(queue[last] >> 32);
        fill_unreached(step, own_count);
        add_child_steps(&steps, here, FORWARD, step, work->lines[2]);
        add_arc_steps(&steps, here, FORWARD, step, 1, own_count);
        for (uint32_t own = 0; own < own_count; own++)
            if (rest[own] <= left && step[own] == left - rest[own]) {
                queue[count++] = queued(own, rest[own], last);
                rest[own] = UNREACHED;
            }
    }
    if (last == count || (uint16_t)(queue[last] >> 16) == 0)
        return false;
    for (size_t previous; last; last = previous) {
        previous = (uint16_t)(queue[last] >> 16);
        uint16_t from = (uint16_t)queue[previous], to = (uint16_t)queue[last];
        uint32_t cost = (uint32_t)((queue[previous] >> 32) - (queue[last] >> 32));
        if (!unpacker_add(work, (piece){entry.region, from, to, cost, costs->places[to]}))
            return false;
    }
    return true;
}

static bool unpack_with(unpacker *work, entry_memo *memo, const region_tree *tree,
                        const map_terrain *terrain, route *path) {
    bool unpacked = variant_for(tree)->unpack(work, memo, tree, terrain, path);
    work->count = 0;
    return unpacked;
}

bool unpack(unpacker *work, const region_tree *tree, const map_terrain *terrain, route *path) {
    return unpack_with(work, NULL, tree, terrain, path);
}

/* If an edit begins after the check, no later query is undisturbed at this version. */
bool unpack_exact(unpacker *work, const query_context *query) {
    if (query->overlay || !query_is_undisturbed(query))
        return unpack(work, &query->layer->tree, &query->terrain, query->route);
    memo_begin(&work->memo, query->layer, query->version);
    return unpack_with(work, &work->memo, &query->layer->tree, &query->terrain, query->route);
}
