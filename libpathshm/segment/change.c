#include "segment/change.h"

#include "base/bits.h"
#include "base/status.h"
#include "map/profile.h"

#include <string.h>

/* The first word has the node, `other`, the kind and the flags. The second has the value, and over
 * a patch its position. */
enum {
    NUMBER_BITS = 28,
    NUMBER_MASK = (1 << NUMBER_BITS) - 1,
    KIND_SHIFT = 2 * NUMBER_BITS,
    ENDS_BATCH_SHIFT = KIND_SHIFT + 4,
    FORCED_SHIFT
};

enum {
    SUMMARY_TRIES = 1000
};

void change_store(shared_change *to, change given) {
    /* Both release, with the fence in follow_stage(): whoever reads them sees that the last batch
     * was applied. */
    SHARED_STORE(
        &to->item,
        given.node | (uint64_t)given.other << NUMBER_BITS | (uint64_t)given.kind << KIND_SHIFT |
            (uint64_t)given.ends_batch << ENDS_BATCH_SHIFT | (uint64_t)given.forced << FORCED_SHIFT,
        memory_order_release);
    SHARED_STORE(&to->value, given.value | (uint64_t)given.position << 32, memory_order_release);
}

static bool leaves_node(const graph *map, pathshm_node node, uint32_t id) {
    arc_span span = graph_arcs(map, node, FORWARD);
    return span.next != span.end && id >= span.next->id && id <= span.end[-1].id;
}

bool change_is_possible(const segment *shared, change given) {
    const graph *map = &shared->map;
    if (given.node >= map->facts.node_limit ||
        (given.kind != ITEM_VIEW && !graph_has(map, given.node)))
        return false;
    switch (given.kind) {
    case ITEM_STATE:
        return given.value <= UINT32_MAX && state_is_possible((uint32_t)given.value);
    case ITEM_FENCES:
        return is_grid(map) && given.value <= UINT8_MAX;
    case ITEM_WEIGHT:
        return leaves_node(map, given.node, given.other) &&
               (given.value == ARC_CLOSED || given.value <= heaviest_weight(map) ||
                given.value == built_weight(map, given.other));
    case ITEM_VIEW:
    case ITEM_PATCH:
        return given.other < PATHSHM_MAX_NAMED_VIEWS &&
               given.position < shared->plan.bytes[SECTION_PATCHES] / sizeof(uint64_t);
    default:
        return false;
    }
}

change change_load(const segment *shared, const shared_change *from) {
    uint64_t item = atomic_load_explicit(&from->item, memory_order_relaxed);
    change loaded = {.value = atomic_load_explicit(&from->value, memory_order_relaxed),
                     .node = item & NUMBER_MASK,
                     .other = item >> NUMBER_BITS & NUMBER_MASK,
                     .kind = item >> KIND_SHIFT & 15,
                     .ends_batch = item >> ENDS_BATCH_SHIFT & 1,
                     .forced = item >> FORCED_SHIFT & 1};
    if (loaded.kind == ITEM_PATCH) {
        loaded.position = (uint32_t)(loaded.value >> 32);
        loaded.value &= UINT32_MAX;
    }
    return change_is_possible(shared, loaded)
               ? loaded
               : (change){.kind = ITEM_NONE, .ends_batch = loaded.ends_batch};
}

static change queued_change(const segment *shared, uint64_t before) {
    return change_load(shared, &shared->queue[before % shared->header.queue_size]);
}

/* Call after reading. An editor commits before it writes to the queue. */
static bool queue_was_intact(const segment *shared, uint64_t from, uint64_t to) {
    return from == to || committed_by_now(shared) - from <= shared->header.queue_size;
}

bool changes_copy(const segment *shared, uint64_t from, uint64_t to, change_array *changes) {
    if (to - from > shared->header.queue_size ||
        !ARRAY_RESERVE(*changes, changes->count + to - from))
        return false;
    for (uint64_t at = from; at != to; at++)
        changes->items[changes->count++] = queued_change(shared, at);
    return queue_was_intact(shared, from, to);
}

bool visit_changed_nodes(const segment *shared, const layer *seen, uint64_t from, uint64_t to,
                         void (*visit)(void *context, pathshm_node node), void *context) {
    if (to - from > shared->header.queue_size)
        return false;
    for (uint64_t at = from; at != to; at++) {
        change next = queued_change(shared, at);
        if (next.kind != ITEM_STATE && next.kind != ITEM_FENCES)
            continue;
        node_box positions = positions_over(&shared->map, seen->profile, next.node);
        FOR_EACH_IN_BOX(node, &shared->map, positions) {
            if (graph_has(&shared->map, node))
                visit(context, node);
        }
    }
    return queue_was_intact(shared, from, to);
}

uint64_t item_as_built(const segment *shared, change item) {
    const graph *map = &shared->map;
    switch (item.kind) {
    case ITEM_STATE:
        return state_as_built(
            state_built_cost((uint32_t)item_now(shared, item)),
            bit_test(segment_section(shared, SECTION_DOORS), graph_index(map, item.node)));
    case ITEM_FENCES:
        return map->built_fences ? map->built_fences[item.node] : 0;
    case ITEM_WEIGHT:
        return map->built_weights[item.other] & ARC_STARTS_CLOSED ? ARC_CLOSED
                                                                  : map->built_weights[item.other];
    default:
        return 0;
    }
}

uint64_t item_now(const segment *shared, change item) {
    if (item.kind == ITEM_STATE)
        return atomic_load_explicit(&shared->states[graph_index(&shared->map, item.node)],
                                    memory_order_relaxed);
    if (item.kind == ITEM_WEIGHT)
        return atomic_load_explicit(&shared->weights[item.other], memory_order_relaxed);
    return item.node < segment_allocated(shared, SECTION_FENCES)
               ? atomic_load_explicit(&shared->layers->fences[item.node], memory_order_relaxed)
               : 0;
}

void words_store(_Atomic uint64_t *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *to; i++) {
        uint64_t word;
        memcpy(&word, (const char *)from + i * sizeof word, sizeof word);
        /* Release, with words_load(): whatever was stored to warn readers off comes first. */
        if (atomic_load_explicit(&to[i], memory_order_relaxed) != word)
            SHARED_STORE(&to[i], word, memory_order_release);
    }
}

void words_load(void *to, const _Atomic uint64_t *from, size_t bytes) {
    for (size_t i = 0; i < bytes / sizeof *from; i++) {
        uint64_t word = atomic_load_explicit(&from[i], memory_order_acquire);
        memcpy((char *)to + i * sizeof word, &word, sizeof word);
    }
}

bool summary_load(const segment *shared, uint64_t version, summary *loaded) {
    const shared_summary *slot = shared->control->summaries;
    slot += atomic_load_explicit(&slot->version, memory_order_acquire) != version;
    if (atomic_load_explicit(&slot->version, memory_order_acquire) != version)
        return false;
    words_load(loaded, slot->words, sizeof *loaded);
    return atomic_load_explicit(&slot->version, memory_order_relaxed) == version;
}

pathshm_status latest_summary(const segment *shared, uint64_t *version, summary *loaded,
                              pathshm_error *error) {
    for (int tries = 0; tries < SUMMARY_TRIES; tries++) {
        if (summary_load(shared, *version = applied_version(shared), loaded))
            return PATHSHM_OK;
        if (applied_version(shared) == *version)
            return refuse_versions(shared, error);
    }
    return FAIL(error, PATHSHM_BUSY, "the cache \"%s\" is edited too fast to be read",
                shared->name.text);
}

pathshm_status refuse_versions(const segment *shared, pathshm_error *error) {
    return FAIL(error, PATHSHM_DAMAGED, "the cache \"%s\" is damaged: its versions disagree",
                shared->name.text);
}

void summary_store(const segment *shared, uint64_t last, uint64_t version, const summary *given) {
    shared_summary *slot = shared->control->summaries;
    slot += atomic_load_explicit(&slot->version, memory_order_relaxed) == last;
    SHARED_STORE(&slot->version, NO_VERSION, memory_order_relaxed);
    words_store(slot->words, given, sizeof *given);
    SHARED_STORE(&slot->version, version, memory_order_release);
}
