#include "segment/editing.h"

#include "base/assert.h"
#include "base/status.h"
#include "map/grid/lanes.h"
#include "map/profile.h"
#include "segment/lock.h"
#include "segment/named_views.h"

typedef struct finishing {
    const segment *shared;
    uint64_t version;
    size_t count;
    uint32_t traits; /* of before and after together */
    bool again;      /* a dead editor may have stopped between an item and what follows from it */
} finishing;

static change staged(const finishing *job, size_t position) {
    return change_load(job->shared, &job->shared->stage[position]);
}

/* ---- Stamps */

typedef struct stamping {
    const layer *layer;
    uint64_t version;
    bool drop;
} stamping;

/* Ancestors go first, so wherever an editor dies, a stale region has only stale ancestors. */
static void stamp_chain(const stamping *job, uint32_t id) {
    stamps *marks = &job->layer->stamps[id];
    if (atomic_load_explicit(&marks->changed_at, memory_order_relaxed) == job->version &&
        (!job->drop ||
         atomic_load_explicit(&marks->dropped_at, memory_order_relaxed) == job->version))
        return;
    if (id != 0)
        stamp_chain(job, job->layer->tree.regions[id].parent);
    /* Both release, with matrix_validity(), and so stay behind the commit and the ancestors. */
    if (job->drop)
        SHARED_STORE(&marks->dropped_at, job->version, memory_order_release);
    SHARED_STORE(&marks->changed_at, job->version, memory_order_release);
}

static void stamp_home(void *context, pathshm_node node) {
    const stamping *job = context;
    stamp_chain(job, home_region(&job->layer->tree, node));
}

static void stamp_layer(const layer *seen, change next, uint64_t before, uint64_t version) {
    const graph *map = seen->tree.map;
    uint64_t after = next.value;
    if (next.kind == ITEM_STATE) {
        /* Less 1, so that closed is the costliest, as ARC_CLOSED is. */
        before =
            (uint8_t)(profile_cost(map, seen->profile, next.node, state_ground((uint32_t)before)) -
                      1);
        after =
            (uint8_t)(profile_cost(map, seen->profile, next.node, state_ground((uint32_t)after)) -
                      1);
    }
    if (before == after && !next.forced)
        return;
    stamping job = {seen, version,
                    next.forced || (next.kind == ITEM_FENCES ? before & ~after : after < before)};
    if (next.kind == ITEM_WEIGHT) {
        stamp_home(&job, next.node);
        stamp_home(&job, map->arcs[FORWARD][next.other].node);
        return;
    }
    node_box positions = positions_over(map, seen->profile, next.node);
    FOR_EACH_IN_BOX(node, map, positions) {
        if (graph_has(map, node))
            visit_neighbourhood(map, node, stamp_home, &job);
    }
}

static void stamp_batch(const finishing *job) {
    const segment *shared = job->shared;
    for (size_t i = 0; i < job->count; i++) {
        change next = staged(job, i);
        view_hide(shared, next);
        for (uint32_t index = 0; next.kind <= ITEM_WEIGHT && index < shared->layer_count; index++)
            stamp_layer(&shared->layers[index], next, item_now(shared, next), job->version);
    }
}

/* ---- Items, and what follows from them */

change next_item(const graph *map, change item) {
    if (item.kind == ITEM_STATE && is_grid(map))
        return (change){.kind = ITEM_FENCES, .node = item.node};
    arc_span span = graph_arcs(map, item.node, FORWARD);
    if (item.kind == ITEM_WEIGHT)
        span.next = map->arcs[FORWARD] + item.other + 1;
    return span.next == span.end
               ? (change){.kind = ITEM_NONE}
               : (change){.kind = ITEM_WEIGHT, .node = item.node, .other = span.next->id};
}

/* Returns the word. */
static uint64_t put_bit(_Atomic uint64_t *bits, size_t at, bool set) {
    uint64_t word = atomic_load_explicit(&bits[at / 64], memory_order_relaxed);
    if ((word >> at % 64 & 1) != set)
        SHARED_STORE(&bits[at / 64], word ^= UINT64_C(1) << at % 64, memory_order_relaxed);
    return word;
}

static void note_edited(const segment *shared, change next) {
    bool edited = next.value != item_as_built(shared, next);
    for (change item = {.node = next.node}; !edited && item.kind != ITEM_NONE;
         item = next_item(&shared->map, item))
        edited = item_now(shared, item) != item_as_built(shared, item);
    uint64_t word = put_bit(edited_bits(shared, false), next.node, edited);
    put_bit(edited_bits(shared, true), next.node / 64, word != 0);
}

static bool put_byte(_Atomic uint8_t *place, uint8_t value) {
    bool differs = atomic_load_explicit(place, memory_order_relaxed) != value;
    if (differs)
        SHARED_STORE(place, value, memory_order_relaxed);
    return differs;
}

static void put_cell(const finishing *job, const layer *seen, pathshm_node node, change next,
                     uint8_t value) {
    if (put_byte(next.kind == ITEM_STATE ? &seen->ground[node] : &seen->fences[node], value) ||
        job->again || next.forced) {
        map_terrain terrain = terrain_with(job->shared, seen, job->traits);
        lanes_update(seen->lanes, &terrain, node);
    }
}

static void make_live(const finishing *job, change next) {
    const segment *shared = job->shared;
    if (next.kind == ITEM_STATE) {
        uint32_t state = (uint32_t)next.value;
        SHARED_STORE(&shared->states[graph_index(&shared->map, next.node)], state,
                     memory_order_relaxed);
        put_cell(job, shared->layers, next.node, next, state_ground(state));
    } else if (next.kind == ITEM_FENCES) {
        put_cell(job, shared->layers, next.node, next, (uint8_t)next.value);
    } else if (next.kind == ITEM_WEIGHT) {
        SHARED_STORE(&shared->weights[next.other], next.value, memory_order_relaxed);
    }
    if (next.kind <= ITEM_WEIGHT)
        note_edited(shared, next);
    else
        view_apply(shared, next);
}

/* The first layer is wholly live by now. */
static void derive_layer(const finishing *job, const layer *seen) {
    const graph *map = &job->shared->map;
    const layer *plain = job->shared->layers;
    change last = {.kind = ITEM_NONE};
    for (size_t i = 0; i < job->count; i++) {
        change next = staged(job, i);
        if (next.kind > ITEM_FENCES)
            continue;
        node_box positions = positions_over(map, seen->profile, next.node);
        if (next.kind == last.kind && next.node == last.node + 1)
            positions = last_column(positions);
        last = next;
        FOR_EACH_IN_BOX(node, map, positions) {
            if (graph_has(map, node))
                put_cell(job, seen, node, next,
                         next.kind == ITEM_STATE
                             ? profile_ground_in(map, seen->profile, node, plain->ground)
                             : profile_fences_in(map, seen->profile, node, plain->fences));
        }
    }
}

static void put_traits(const segment *shared, uint32_t traits) {
    if (atomic_load_explicit(&shared->control->traits, memory_order_relaxed) != traits)
        SHARED_STORE(&shared->control->traits, traits, memory_order_relaxed);
}

static void finish_batch(const segment *shared, uint64_t applied, uint64_t version, bool again) {
    uint32_t before = atomic_load_explicit(&shared->control->traits, memory_order_relaxed);
    summary after;
    uint32_t traits = summary_load(shared, version, &after) ? traits_of(&after) : before;
    finishing job = {shared, version, version - applied, before | traits, again};
    stamp_batch(&job);
    put_traits(shared, job.traits);
    /* Release, with committed_by_now(): whoever reads a queue entry or a live value written below
     * also sees `committed` and the stamps. */
    atomic_thread_fence(memory_order_release);
    for (size_t i = 0; i < job.count; i++) {
        change next = staged(&job, i);
        change_store(&shared->queue[(applied + i) % shared->header.queue_size], next);
        make_live(&job, next);
    }
    for (uint32_t index = 1; index < shared->layer_count; index++)
        derive_layer(&job, &shared->layers[index]);
    for (size_t i = 0; view_slots(shared) && i < job.count; i++)
        view_show(shared, staged(&job, i), version);
    put_traits(shared, traits);
    /* Release, with applied_version(): the batch is then wholly visible. */
    SHARED_STORE(&shared->control->applied, version, memory_order_release);
}

uint64_t staged_count(const segment *shared, uint64_t applied, uint64_t committed) {
    uint64_t room = segment_allocated(shared, SECTION_STAGE) / sizeof *shared->stage;
    return committed - applied <= room ? committed - applied : UINT64_MAX;
}

bool versions_disagree(const segment *shared) {
    uint64_t applied = applied_version(shared), committed = committed_by_now(shared);
    summary unused;
    return (staged_count(shared, applied, committed) == UINT64_MAX ||
            !summary_load(shared, committed, &unused)) &&
           committed_by_now(shared) == committed && applied_version(shared) == applied;
}

pathshm_status editing_recover(const segment *shared, pathshm_error *error) {
    uint64_t committed = committed_by_now(shared), applied = applied_version(shared);
    if (staged_count(shared, applied, committed) == UINT64_MAX)
        return refuse_versions(shared, error);
    if (committed == applied)
        return PATHSHM_OK;
    finish_batch(shared, applied, committed, true);
    signal_raise(&shared->control->edit_signal);
    return PATHSHM_OK;
}

uint64_t editing_commit(const segment *shared, size_t count, const summary *after) {
    uint64_t applied = applied_version(shared);
    ASSERT(count > 0 && shared->control->committed == applied);
    summary_store(shared, applied, applied + count, after);
    /* Release, with committed_by_now(): the stage is complete. */
    SHARED_STORE(&shared->control->committed, applied + count, memory_order_release);
    finish_batch(shared, applied, applied + count, false);
    return applied + count;
}
