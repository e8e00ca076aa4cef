/* Mending is an edit. It gives the wrong nodes, and one node of each wrong region, the states that
 * they have, marked as cheaper. The usual protocol then derives their ground and lanes again and
 * makes their regions invalid, and `refill_until` has the repairer fill those afresh rather than
 * trust what they hold. So only the repairer ever writes a matrix, and a kill does no harm. */
#include "base/bits.h"
#include "base/clock.h"
#include "cache/editors.h"
#include "check/damage.h"
#include "map/grid/lanes.h"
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

/* Under the editors' lock. */
static uint64_t commit_restatement(const segment *shared, damage *found) {
    const graph *map = &shared->map;
    FOR_EACH_BIT(id, found->regions, bit_words(shared->tree.facts.regions)) {
        bit_set(found->nodes, node_within(&shared->tree, (uint32_t)id));
        /* Lowering it is safe whatever the repairer does. */
        if (shared->stamps[id].built_at > shared->control->committed)
            SHARED_STORE(&shared->stamps[id].built_at, 0, memory_order_relaxed);
    }
    size_t count = 0;
    FOR_EACH_BIT(at, found->nodes, bit_words(map->facts.node_limit)) {
        pathshm_node node = (pathshm_node)at;
        if (graph_has(map, node)) {
            uint32_t state = made_possible(shared->states[graph_index(map, node)]);
            editing_stage(shared, count++,
                          change_from(node, state, state) | CHANGE_ALTERS_GROUND |
                              CHANGE_DROPS_COST);
        } else {
            SHARED_STORE(&shared->ground[node], 0, memory_order_relaxed);
            lanes_update(shared->lanes, &shared->live, node);
        }
    }
    /* The commit releases it, to repair_pass(). */
    SHARED_STORE(&shared->control->refill_until, shared->control->applied + count,
                 memory_order_relaxed);
    return editing_commit(shared, count);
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
    uint64_t generation = cache->shared->header.generation;
    int lock;
    TRY(editors_enter(cache, cache->timeout, &lock));
    bool same_map = cache->shared->header.generation == generation;
    uint64_t version = same_map ? commit_restatement(cache->shared, found) : 0;
    unlock_editors(lock);
    signal_raise(&cache->shared->control->edit_signal);
    if (!same_map)
        return FAIL(&cache->error, PATHSHM_GONE, "the cache \"%s\" was replaced during the check",
                    cache->name.text);
    return see_repaired(cache, version);
}
