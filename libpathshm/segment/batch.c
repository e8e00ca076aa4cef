#include "segment/batch.h"

#include "base/assert.h"
#include "base/checksum.h"
#include "base/status.h"
#include "segment/editing.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define NO_POSITION UINT32_MAX

void batch_free(batch *gathered) {
    for (size_t i = 0; i < gathered->views.count; i++)
        table_release(&gathered->views.items[i].patches);
    free(gathered->views.items);
    free(gathered->items.items);
    table_release(&gathered->index);
    table_release(&gathered->view_index);
}

/* Finds the item under `key`, or adds `absent`, whose value is the live one. */
static pathshm_status find_or_add(batch *gathered, table *index, uint32_t key, change absent,
                                  uint32_t view, change **found) {
    uint32_t at = table_get(index, key, (uint32_t)gathered->items.count);
    if (at == gathered->items.count &&
        !(ARRAY_PUSH(gathered->items, (batch_item){absent, absent.value, view}) &&
          table_put(index, key, at)))
        return FAIL_MEMORY(gathered->error);
    *found = &gathered->items.items[at].now;
    return PATHSHM_OK;
}

pathshm_status batch_item_of(batch *gathered, change item, change **found) {
    ASSERT(item.kind <= ITEM_WEIGHT);
    uint32_t key = (uint32_t)item.kind << 28 | (item.kind == ITEM_WEIGHT ? item.other : item.node);
    item.value = item_now(gathered->shared, item);
    return find_or_add(gathered, &gathered->index, key, item, 0, found);
}

static pathshm_status add_view(batch *gathered, const view_name *name, uint64_t hash) {
    view_id live = view_find(gathered->shared, name);
    uint32_t view = (uint32_t)gathered->views.count, existence = (uint32_t)gathered->items.count;
    change item = {.kind = ITEM_VIEW, .other = live.slot, .value = live.born != 0}, *found;
    if (!ARRAY_PUSH(gathered->views,
                    (batch_view){.name = *name, .name_hash = hash, .existence = existence}) ||
        !ARRAY_PUSH(gathered->items, (batch_item){item, item.value, view}))
        return FAIL_MEMORY(gathered->error);
    for (patch_walk walk = patches_of(gathered->shared, live.slot); live.born && next_patch(&walk);)
        TRY(find_or_add(gathered, &gathered->views.items[view].patches, walk.patch.node, walk.patch,
                        view, &found));
    return PATHSHM_OK;
}

pathshm_status batch_view_of(batch *gathered, const view_name *name, uint32_t *view,
                             change **found) {
    uint64_t hash = view_name_hash(name);
    uint32_t key = (uint32_t)hash >> 1, count = (uint32_t)gathered->views.count;
    while ((*view = table_get(&gathered->view_index, key, count)) != count &&
           strcmp(gathered->views.items[*view].name.text, name->text) != 0)
        key++;
    if (*view == count) {
        TRY(add_view(gathered, name, hash));
        if (!table_put(&gathered->view_index, key, count))
            return FAIL_MEMORY(gathered->error);
    }
    *found = &gathered->items.items[gathered->views.items[*view].existence].now;
    return PATHSHM_OK;
}

pathshm_status batch_patch_of(batch *gathered, uint32_t view, pathshm_node node, change **found) {
    change absent = {.kind = ITEM_PATCH, .node = node, .position = NO_POSITION};
    return find_or_add(gathered, &gathered->views.items[view].patches, node, absent, view, found);
}

void batch_drop_view(batch *gathered, uint32_t view) {
    const batch_view *dropped = &gathered->views.items[view];
    gathered->items.items[dropped->existence].now.value = 0;
    for (uint32_t i = 0; i < dropped->patches.capacity; i++)
        if (dropped->patches.slots[i].key != TABLE_FREE)
            gathered->items.items[dropped->patches.slots[i].value].now.value = 0;
}

/* ---- The commit */

static bool differs(const batch_item *item) {
    return item->now.value != item->before || item->now.forced;
}

/* Adds what one value of an item stands for to the summary if `sign` is 1, or takes it away if that
 * is -1. The hash is a sum over the items that are not as built, so the order does not matter. */
static void tally(const batch *gathered, const batch_item *item, uint64_t value, uint64_t sign,
                  summary *total) {
    const segment *shared = gathered->shared;
    change what = item->now;
    if (what.kind == ITEM_FENCES)
        total->fenced_cells += sign * (value != 0);
    if (what.kind == ITEM_WEIGHT)
        total->undercut_arcs += sign * (value < built_weight(&shared->map, what.other));
    uint64_t words[] = {what.kind, what.node, value,
                        what.kind > ITEM_WEIGHT ? gathered->views.items[item->view].name_hash
                                                : what.other};
    if (value != item_as_built(shared, what))
        total->hash += sign * checksum(0, words, sizeof words);
}

static pathshm_status refuse_room(const batch *gathered, int cause) {
    const segment *shared = gathered->shared;
    if (cause == ERANGE)
        return FAIL(gathered->error, PATHSHM_TOO_LARGE,
                    "the named views of \"%s\" have room for %llu nodes in all, which is used up",
                    shared->name.text,
                    (unsigned long long)(shared->plan.bytes[SECTION_PATCHES] / sizeof(uint64_t)));
    return fail_system(gathered->error, cause, "the batch needs more shared memory for \"%s\"",
                       shared->name.text);
}

/* The first round takes a slot that the feed no longer needs the name of, or a new one. The second
 * takes any other. */
static bool slot_serves(const segment *shared, uint32_t tried, uint32_t used) {
    uint32_t slot = tried % PATHSHM_MAX_NAMED_VIEWS;
    bool first_round = slot == tried;
    if (slot >= used)
        return first_round;
    const named_view *view = view_in(shared, slot);
    return !view->born &&
           first_round == (applied_version(shared) - view->changed_at >= shared->header.queue_size);
}

static pathshm_status place_views(batch *gathered) {
    const segment *shared = gathered->shared;
    uint32_t used = view_slots(shared), tried = 0;
    for (size_t i = 0; i < gathered->views.count; i++) {
        batch_view *view = &gathered->views.items[i];
        batch_item *item = &gathered->items.items[view->existence];
        for (bool placed = item->before || !item->now.value; !placed;) {
            if (tried == 2 * PATHSHM_MAX_NAMED_VIEWS)
                return FAIL(gathered->error, PATHSHM_TOO_LARGE,
                            "the cache \"%s\" has %d named views, which is the limit",
                            shared->name.text, PATHSHM_MAX_NAMED_VIEWS);
            uint32_t slot = item->now.other = tried % PATHSHM_MAX_NAMED_VIEWS;
            placed = slot_serves(shared, tried++, used);
            int cause = placed ? view_prepare(shared, slot, &view->name) : 0;
            if (cause)
                return refuse_room(gathered, cause);
        }
        view->free_words = patches_of(shared, item->now.other);
    }
    return PATHSHM_OK;
}

/* Returns 0 or the cause. */
static int make_room_for(const batch *gathered, batch_item *item) {
    const segment *shared = gathered->shared;
    if (item->now.kind == ITEM_FENCES)
        return segment_grow(shared, SECTION_FENCES, shared->plan.bytes[SECTION_FENCES]);
    if (item->now.kind != ITEM_PATCH)
        return 0;
    patch_walk *words = &gathered->views.items[item->view].free_words;
    item->now.other = words->patch.other;
    if (item->now.position != NO_POSITION)
        return 0;
    int cause = next_free_patch(words);
    item->now.position = words->patch.position;
    return cause;
}

static pathshm_status make_room(batch *gathered, size_t count) {
    TRY(place_views(gathered));
    int cause = segment_grow(gathered->shared, SECTION_STAGE, count * sizeof(shared_change));
    uint64_t new_patches = 0;
    for (size_t i = 0; gathered->views.count && i < gathered->items.count; i++)
        new_patches += gathered->items.items[i].now.position == NO_POSITION &&
                       differs(&gathered->items.items[i]);
    if (!cause && new_patches)
        cause = patches_reserve(gathered->shared, new_patches);
    for (size_t i = 0; i < gathered->items.count && !cause; i++)
        if (differs(&gathered->items.items[i]))
            cause = make_room_for(gathered, &gathered->items.items[i]);
    return cause ? refuse_room(gathered, cause) : PATHSHM_OK;
}

/* A view comes before its patches already. One that is destroyed goes after them. */
static void stage(const batch *gathered, size_t count) {
    size_t staged = 0;
    for (unsigned last = 0; last < 2; last++)
        for (size_t i = 0; i < gathered->items.count; i++) {
            change next = gathered->items.items[i].now;
            if (!differs(&gathered->items.items[i]) ||
                last != (next.kind == ITEM_VIEW && !next.value))
                continue;
            next.ends_batch = staged + 1 == count;
            change_store(&gathered->shared->stage[staged++], next);
        }
    if (staged < count)
        change_store(gathered->shared->stage, (change){.kind = ITEM_NONE, .ends_batch = true});
}

pathshm_status batch_commit(batch *gathered, uint64_t *version) {
    const segment *shared = gathered->shared;
    summary after;
    size_t count = 0;
    *version = applied_version(shared);
    if (!summary_load(shared, *version, &after))
        return refuse_versions(shared, gathered->error);
    for (size_t i = 0; i < gathered->items.count; i++) {
        const batch_item *item = &gathered->items.items[i];
        if (!differs(item))
            continue;
        tally(gathered, item, item->before, UINT64_MAX, &after);
        tally(gathered, item, item->now.value, 1, &after);
        count++;
    }
    if (gathered->checks_hash && after.hash != gathered->hash)
        return FAIL(gathered->error, PATHSHM_CONFLICT,
                    "the changes would give \"%s\" the state hash %016llx, and not %016llx",
                    shared->name.text, (unsigned long long)after.hash,
                    (unsigned long long)gathered->hash);
    if (gathered->mark[0] || gathered->mark[1]) {
        memcpy(after.mark, gathered->mark, sizeof after.mark);
        count = MAX(count, 1);
    }
    if (!count)
        return PATHSHM_OK;
    TRY(make_room(gathered, count));
    stage(gathered, count);
    *version = editing_commit(shared, count, &after);
    return PATHSHM_OK;
}
