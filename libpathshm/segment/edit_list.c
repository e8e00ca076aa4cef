#include "segment/edit_list.h"

#include "base/bits.h"
#include "base/clock.h"
#include "base/status.h"
#include "segment/editing.h"
#include "segment/incumbent.h"
#include "segment/lock.h"

#include <stdlib.h>

enum {
    TRIES_BEFORE_LOCKING = 8
};

#define LOCK_SECONDS 0.05

typedef struct listing {
    const segment *shared;
    edit_list *list;
    bool out_of_memory;
} listing;

void edit_list_free(edit_list *list) {
    free(list->changes.items);
    free(list->replayed.items);
    free(list->names);
    *list = (edit_list){0};
}

static bool reserve(listing *job, change_array *changes, size_t more) {
    job->out_of_memory |= !ARRAY_RESERVE(*changes, changes->count + more);
    return !job->out_of_memory;
}

static void add(listing *job, change found) {
    change_array *changes = &job->list->changes;
    if (reserve(job, changes, 1))
        changes->items[changes->count++] = found;
}

/* Notes the changes up to `applied`. False if the queue was lapped. */
static bool follow_queue(listing *job) {
    edit_list *list = job->list;
    uint64_t from = list->version, to = list->version = applied_version(job->shared);
    return to - from <= job->shared->header.queue_size &&
           reserve(job, &list->replayed, to - from) &&
           changes_copy(job->shared, from, to, &list->replayed);
}

/* The stage is not written again until its batch is applied; if that happens, the queue has it. */
static bool follow_stage(listing *job, uint64_t committed) {
    const segment *shared = job->shared;
    edit_list *list = job->list;
    uint64_t count = staged_count(shared, list->version, committed);
    if (count == UINT64_MAX || !reserve(job, &list->replayed, count))
        return false;
    for (uint64_t i = 0; i < count; i++)
        list->replayed.items[list->replayed.count++] = change_load(shared, &shared->stage[i]);
    /* Acquire, with change_store(). */
    atomic_thread_fence(memory_order_acquire);
    if (applied_version(shared) != list->version)
        return false;
    list->version = committed;
    return true;
}

static void scan_word(listing *job, size_t word) {
    const graph *map = &job->shared->map;
    uint64_t bits =
        atomic_load_explicit(&edited_bits(job->shared, false)[word], memory_order_relaxed);
    FOR_EACH_BIT(bit, &bits, 1) {
        uint64_t node = word * 64 + bit;
        if (node >= map->facts.node_limit || !graph_has(map, (pathshm_node)node))
            continue;
        for (change item = {.node = (pathshm_node)node}; item.kind != ITEM_NONE;
             item = next_item(map, item))
            if ((item.value = item_now(job->shared, item)) != item_as_built(job->shared, item))
                add(job, item);
    }
}

/* Looks at the queue every microsecond or so. */
static bool scan(listing *job) {
    const segment *shared = job->shared;
    size_t words = bit_words(shared->map.facts.node_limit);
    for (size_t group = 0; group < bit_words(words); group++) {
        uint64_t bits =
            atomic_load_explicit(&edited_bits(shared, true)[group], memory_order_relaxed);
        FOR_EACH_BIT(bit, &bits, 1) {
            if (group * 64 + bit < words)
                scan_word(job, group * 64 + bit);
            if (!follow_queue(job))
                return false;
        }
    }
    for (uint32_t slot = 0; slot < view_slots(shared); slot++) {
        if (!atomic_load_explicit(&view_in(shared, slot)->born, memory_order_relaxed))
            continue;
        add(job, (change){.kind = ITEM_VIEW, .other = slot, .value = 1});
        for (patch_walk walk = patches_of(shared, slot); next_patch(&walk);)
            add(job, walk.patch);
        if (!follow_queue(job))
            return false;
    }
    return true;
}

static int compare_items(const change *a, const change *b) {
    return a->kind != b->kind     ? a->kind - b->kind
           : a->other != b->other ? compare_u32(&a->other, &b->other)
                                  : compare_u32(&a->node, &b->node);
}

static int compare_in_time(const void *a, const void *b) {
    int order = compare_items(a, b);
    return order ? order
                 : compare_u32(&((const change *)a)->position, &((const change *)b)->position);
}

/* Keeps each item's last value. */
static void merge(listing *job) {
    edit_list *list = job->list;
    for (size_t i = 0; i < list->replayed.count; i++)
        add(job, list->replayed.items[i]);
    change *changes = list->changes.items;
    size_t count = list->changes.count, kept = 0;
    for (size_t i = 0; i < count; i++)
        changes[i].position = (uint32_t)i;
    if (count)
        qsort(changes, count, sizeof *changes, compare_in_time);
    for (size_t i = 0; i < count; i++)
        if ((i + 1 == count || compare_items(&changes[i], &changes[i + 1])) &&
            changes[i].value != item_as_built(job->shared, changes[i]))
            changes[kept++] = changes[i];
    list->changes.count = kept;
}

static bool name_views(listing *job) {
    edit_list *list = job->list;
    for (size_t i = 0; i < list->changes.count; i++) {
        change next = list->changes.items[i];
        if (next.kind < ITEM_VIEW)
            continue;
        if (!list->names)
            list->names = calloc(PATHSHM_MAX_NAMED_VIEWS, sizeof *list->names);
        job->out_of_memory |= !list->names;
        if (!list->names ||
            (next.kind == ITEM_VIEW &&
             !view_name_at(job->shared, next.other, list->version, &list->names[next.other])))
            return false;
    }
    return true;
}

static bool try_listing(listing *job) {
    edit_list *list = job->list;
    list->changes.count = list->replayed.count = 0;
    list->version = applied_version(job->shared);
    if (!scan(job))
        return false;
    uint64_t committed = committed_by_now(job->shared);
    if (!follow_queue(job))
        return false;
    /* The scan may have taken another view's patches for those of one that was destroyed. */
    for (size_t i = 0; i < list->replayed.count; i++)
        if (list->replayed.items[i].kind == ITEM_VIEW && !list->replayed.items[i].value)
            return false;
    if ((list->version < committed && !follow_stage(job, committed)) ||
        !summary_load(job->shared, list->version, &list->summary))
        return false;
    merge(job);
    return !job->out_of_memory && name_views(job);
}

/* Fails for a user who may not write, and who so can never hold an editor up. */
static bool try_listing_locked(listing *job) {
    const segment *shared = job->shared;
    incumbent holder;
    if ((shared->writable
             ? lock_editors(shared, LOCK_SECONDS, NULL)
             : lock_incumbent(&shared->name, LOCK_SECONDS, &holder, NULL)) != PATHSHM_OK)
        return false;
    bool listed = try_listing(job);
    if (shared->writable)
        unlock_editors(shared);
    else
        release_incumbent(&holder);
    return listed;
}

pathshm_status edit_list_take(const segment *shared, double timeout, edit_list *list,
                              pathshm_error *error) {
    listing job = {shared, list, false};
    double deadline = clock_seconds() + timeout;
    for (unsigned tries = 1; !try_listing(&job); tries++) {
        if (job.out_of_memory)
            return FAIL_MEMORY(error);
        if (versions_disagree(shared))
            return refuse_versions(shared, error);
        if (tries % TRIES_BEFORE_LOCKING)
            continue;
        if (try_listing_locked(&job))
            break;
        if (clock_seconds() > deadline)
            return FAIL(error, PATHSHM_BUSY,
                        "the cache \"%s\" is edited too fast to be copied; try as a user who may "
                        "write it, or build it with a longer queue",
                        shared->name.text);
    }
    return PATHSHM_OK;
}
