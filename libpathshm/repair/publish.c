#include "repair/publish.h"

#include "base/bits.h"
#include "matrix/alike.h"
#include "segment/stamps.h"

#include <string.h>

typedef struct publishing {
    repair_state *state;
    uint32_t id;
    matrix_ref ref;
    const layer *group[MAX_LAYERS]; /* the reviser's layer first; all have the ref */
    size_t count;
    size_t owned; /* the bytes behind the ref, if no layer outside the group has them */
} publishing;

static const layer *layers_end(const segment *shared) {
    return shared->layers + shared->layer_count;
}

static matrix_ref ref_in(const layer *seen, uint32_t id) {
    return store_ref(&seen->tree.store, id);
}

static layer_work *work_in(const publishing *job, const layer *seen) {
    return &job->state->work[seen->profile_index];
}

static bool is_pending(const publishing *job, const layer *seen) {
    return bit_test(work_in(job, seen)->pending, job->id);
}

static bool is_due(const publishing *job, const layer *seen) {
    const tree_region *region = &seen->tree.regions[job->id];
    for (uint32_t c = 0; c < region->children; c++)
        if (bit_test(work_in(job, seen)->pending, region->first_child + c))
            return false;
    return is_pending(job, seen);
}

static bool is_alike(const publishing *job, const layer *other) {
    const reviser *ours = &job->state->reviser;
    map_terrain theirs = terrain_at(&job->state->terrains, other->profile_index, NEW);
    return region_is_alike((const region_tree *[]){ours->tree, &other->tree},
                           (const map_terrain *[]){&ours->after, &theirs}, job->id);
}

/* ---- The group */

/* A layer that distrusts its matrix may have an odd count, which only a refill is sure to end. */
static bool can_join(const publishing *job, const layer *other) {
    return is_due(job, other) &&
           work_in(job, other)->tasks[job->id].refill ==
               work_in(job, job->group[0])->tasks[job->id].refill &&
           is_alike(job, other);
}

static void gather_group(publishing *job) {
    const segment *shared = job->state->shared;
    size_t bytes = stored_matrix(&job->group[0]->tree, job->id, job->ref).bytes;
    job->owned = job->state->damaged || !room_holds(shared, job->ref, bytes) ? 0 : bytes;
    for (const layer *other = shared->layers; other < layers_end(shared); other++) {
        if (other == job->group[0] || ref_in(other, job->id) != job->ref)
            continue;
        if (can_join(job, other))
            job->group[job->count++] = other;
        else
            job->owned = 0;
    }
}

static void begin_writes(const publishing *job) {
    for (size_t i = 0; i < job->count; i++)
        matrix_begin_write(job->group[i], job->id);
}

static void end_writes(const publishing *job) {
    for (size_t i = 0; i < job->count; i++)
        matrix_end_write(job->group[i], job->id);
}

/* The parents may not be alike, so each layer gets the list of the block's changes. */
static void finish_group(const publishing *job) {
    const region_task done = job->state->reviser.tasks[job->id];
    const uint64_t version = job->state->terrains.version;
    const bool block_changed = done.block_changed_widely || done.change_count ||
                               ref_form(ref_in(job->group[0], job->id)) != ref_form(job->ref);
    for (size_t i = 0; i < job->count; i++) {
        layer_work *work = work_in(job, job->group[i]);
        view_store_note(&job->state->views.store, job->group[i], job->id, version,
                        done.refill || work->tasks[job->id].arcs_touched, block_changed);
        work->tasks[job->id] = done;
        bit_clear(work->pending, job->id);
        matrix_stamp(job->group[i], job->id, version);
    }
}

/* ---- The new matrix */

/* With `in_place`, the ref has the old offset, and those are its new words. */
static void point_at(const publishing *job, matrix_ref ref, const packed_matrix *in_place) {
    begin_writes(job);
    if (in_place)
        room_write(job->state->shared, ref_offset(ref), *in_place);
    for (size_t i = 0; i < job->count; i++)
        SHARED_STORE(&job->group[i]->tree.store.refs[job->id], ref, memory_order_relaxed);
    end_writes(job);
    room_give_back(&job->state->room, ref_offset(job->ref), job->owned,
                   in_place ? in_place->bytes : 0);
}

static bool take_from_alike_layer(const publishing *job) {
    const segment *shared = job->state->shared;
    for (const layer *other = shared->layers; other < layers_end(shared); other++) {
        if (is_pending(job, other) || !is_alike(job, other))
            continue;
        matrix_ref ref = ref_in(other, job->id);
        revise_to(&job->state->reviser, job->id, stored_matrix(&other->tree, job->id, ref));
        point_at(job, ref, NULL);
        return true;
    }
    return false;
}

/* A kill between two layers' refs must not leave one place under two forms. */
static bool fits_in_place(const publishing *job, packed_matrix fresh) {
    return fresh.bytes && fresh.bytes <= job->owned &&
           (job->count == 1 || fresh.form == ref_form(job->ref));
}

static pathshm_status publish_whole(const publishing *job, packed_matrix fresh) {
    repair_state *state = job->state;
    for (const layer *other = state->shared->layers; other < layers_end(state->shared); other++) {
        matrix_ref ref = ref_in(other, job->id);
        if (!is_pending(job, other) &&
            matrices_are_equal(fresh, stored_matrix(&other->tree, job->id, ref))) {
            point_at(job, ref, NULL);
            return PATHSHM_OK;
        }
    }
    if (!job->owned && !state->damaged &&
        matrices_are_equal(fresh, stored_matrix(state->reviser.tree, job->id, job->ref))) {
        point_at(job, job->ref, NULL);
        return PATHSHM_OK;
    }
    if (fits_in_place(job, fresh)) {
        point_at(job, ref_of(fresh.form, ref_offset(job->ref)), &fresh);
        return PATHSHM_OK;
    }
    uint64_t offset;
    if (!room_take(&state->room, fresh.bytes, &offset))
        return PATHSHM_NO_SPACE;
    room_write(state->shared, offset, fresh);
    point_at(job, ref_of(fresh.form, offset), NULL);
    return PATHSHM_OK;
}

static pathshm_status publish_writes(const publishing *job, const revision *revised) {
    packed_matrix matrix = stored_matrix(job->state->reviser.tree, job->id, job->ref);
    u32_array *copy = &job->state->copy;
    if (!job->owned) {
        if (!ARRAY_RESERVE(*copy, matrix.bytes / sizeof *copy->items))
            return PATHSHM_NO_MEMORY;
        matrix.words = memcpy(copy->items, matrix.words, matrix.bytes);
        for (size_t i = 0; i < revised->write_count; i++)
            copy->items[revised->writes[i].at] = revised->writes[i].cost;
        return publish_whole(job, matrix);
    }
    begin_writes(job);
    for (size_t i = 0; i < revised->write_count; i++)
        entry_store((uint32_t *)matrix.words + revised->writes[i].at, revised->writes[i].cost);
    end_writes(job);
    return PATHSHM_OK;
}

static pathshm_status revise_and_publish(const publishing *job) {
    control *counts = job->state->shared->control;
    revision revised;
    if (!revise_matrix(&job->state->reviser, job->id, &revised))
        return PATHSHM_NO_MEMORY;
    if (revised.searched)
        SHARED_COUNT(&counts->entries_searched, revised.searched);
    else if (revised.is_whole)
        SHARED_COUNT(&counts->regions_refilled, 1);
    return revised.is_whole      ? publish_whole(job, revised.whole)
           : revised.write_count ? publish_writes(job, &revised)
                                 : PATHSHM_OK;
}

bool repair_region(repair_state *state, const layer *seen, uint32_t id) {
    publishing job = {state, id, ref_in(seen, id), {seen}, 1, 0};
    if (!is_due(&job, seen))
        return true;
    gather_group(&job);
    pathshm_status status = take_from_alike_layer(&job) ? PATHSHM_OK : revise_and_publish(&job);
    if (status == PATHSHM_OK)
        finish_group(&job);
    return status != PATHSHM_NO_MEMORY;
}
