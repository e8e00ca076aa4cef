/* Mending is an edit. It gives the wrong nodes, and one node of each wrong region, the states that
 * they have, marked as cheaper. The usual protocol then derives their ground and lanes again and
 * makes their regions invalid, and `refill_until` has the repairer fill those afresh rather than
 * trust what they hold. So only the repairer ever writes a matrix, and a kill does no harm. */
#include "base/bits.h"
#include "base/clock.h"
#include "cache/editors.h"
#include "check/damage.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "map/state.h"
#include "segment/editing.h"
#include "segment/lock.h"

#define GIVE_UP_SECONDS 60.0
#define TAKE_OVER_SECONDS 0.25

/* A region between islands has no node of its own; stamps reach it from below. */
static pathshm_node node_within(const region_tree *tree, uint32_t id) {
    while (tree->regions[id].own == 0)
        id = tree->regions[id].first_child;
    return region_node(tree, &tree->regions[id], 0);
}

static uint32_t made_possible(uint32_t state) {
    uint8_t cost = (uint8_t)state, built = state_built_cost(state);
    uint32_t spare = state_as_built(MAX(MAX(cost, built), 1), false);
    return state | (cost ? 0 : spare & STATE_COST) | (built ? 0 : spare & ~STATE_COST);
}

static void clear_wall(const segment *shared, pathshm_node wall) {
    for (const layer *seen = shared->layers; seen < shared->layers + shared->layer_count; seen++) {
        map_terrain terrain = layer_terrain(shared, seen);
        SHARED_STORE(&seen->ground[wall], 0, memory_order_relaxed);
        lanes_update(seen->lanes, &terrain, wall);
    }
}

static pathshm_status restate_node(batch *gathered, pathshm_node node) {
    const segment *shared = gathered->shared;
    change *item;
    TRY(batch_item_of(gathered, (change){.kind = ITEM_STATE, .node = node}, &item));
    item->value = made_possible((uint32_t)item->value);
    item->forced = true;
    if (!layer_terrain(shared, shared->layers).fences)
        return PATHSHM_OK;
    TRY(batch_item_of(gathered, (change){.kind = ITEM_FENCES, .node = node}, &item));
    item->forced = true;
    return PATHSHM_OK;
}

static pathshm_status gather_restatement(batch *gathered, const void *context) {
    const damage *found = context;
    const segment *shared = gathered->shared;
    FOR_EACH_BIT(id, found->regions, bit_words(shared->tree.facts.regions)) {
        bit_set(found->nodes, node_within(&shared->tree, (uint32_t)id));
        /* Lowering it is safe whatever the repairer does. */
        for (uint32_t index = 0; index < shared->layer_count; index++)
            if (shared->layers[index].stamps[id].built_at > shared->control->committed)
                SHARED_STORE(&shared->layers[index].stamps[id].built_at, 0, memory_order_relaxed);
    }
    FOR_EACH_BIT(node, found->nodes, bit_words(shared->map.facts.node_limit)) {
        if (graph_has(&shared->map, (pathshm_node)node))
            TRY(restate_node(gathered, (pathshm_node)node));
        else
            clear_wall(shared, (pathshm_node)node);
    }
    /* The commit releases it, to repair_pass(). */
    SHARED_STORE(&shared->control->refill_until, shared->control->applied + gathered->items.count,
                 memory_order_relaxed);
    return PATHSHM_OK;
}

/* Repairs here whenever the role is free, and gives it back unless the handle had it. */
static pathshm_status see_repaired(pathshm *cache, uint64_t version) {
    bool had_role = cache->repairer != NULL;
    double deadline = clock_seconds() + GIVE_UP_SECONDS;
    pathshm_status status;
    do {
        status = pathshm_repair(cache);
        if (status == PATHSHM_BUSY)
            status = pathshm_sync(cache, version, TAKE_OVER_SECONDS);
    } while (status == PATHSHM_TIMEOUT && clock_seconds() < deadline);
    if (!had_role)
        pathshm_repair_resign(cache);
    if (status != PATHSHM_TIMEOUT)
        return status;
    return FAIL(&cache->error, status,
                "the damage to \"%s\" is out of use, but its repairer has not mended it in %g s",
                cache->name.text, GIVE_UP_SECONDS);
}

pathshm_status damage_mend(pathshm *cache, damage *found) {
    conditions required = {cache->shared->header.generation, PATHSHM_LATEST,
                           .following = cache->shared->control->following};
    uint64_t version;
    TRY(edit_cache(cache, required, gather_restatement, found, &version));
    return see_repaired(cache, version);
}
