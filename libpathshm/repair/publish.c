#include "repair/publish.h"

#include "base/bits.h"
#include "matrix/alike.h"
#include "segment/stamps.h"

#include <string.h>

typedef struct publishing {
    repair_state *state;
    const layer *layer;
    uint32_t id;
    matrix_ref ref;
    size_t owned; /* the bytes behind the ref, if no other layer has them */
} publishing;

static matrix_ref ref_in(const layer *seen, uint32_t id) {
    return store_ref(&seen->tree.store, id);
}

static size_t bytes_owned(const publishing *job) {
    const segment *shared = job->state->shared;
    size_t bytes = stored_matrix(&job->layer->tree, job->id, job->ref).bytes;
    for (const layer *other = shared->layers; other < shared->layers + shared->layer_count; other++)
        if (other != job->layer && ref_in(other, job->id) == job->ref)
            return 0;
    return job->state->damaged || !room_holds(shared, job->ref, bytes) ? 0 : bytes;
}

/* With `in_place`, the ref has the old offset, and those are its new words. */
static void point_at(const publishing *job, matrix_ref ref, const packed_matrix *in_place) {
    matrix_begin_write(job->layer, job->id);
    if (in_place)
        room_write(job->state->shared, ref_offset(ref), *in_place);
    SHARED_STORE(&job->layer->tree.store.refs[job->id], ref, memory_order_relaxed);
    matrix_end_write(job->layer, job->id);
    room_give_back(&job->state->room, ref_offset(job->ref), job->owned,
                   in_place ? in_place->bytes : 0);
}

static bool is_up_to_date(const publishing *job, const layer *earlier) {
    return !bit_test(job->state->lacking[earlier->profile_index], job->id);
}

static bool take_from_alike_layer(const publishing *job) {
    repair_state *state = job->state;
    for (const layer *earlier = state->shared->layers; earlier < job->layer; earlier++) {
        map_terrain theirs = terrain_at(&state->terrains, earlier->profile_index, NEW);
        if (!is_up_to_date(job, earlier) ||
            !region_is_alike((const region_tree *[]){&job->layer->tree, &earlier->tree},
                             (const map_terrain *[]){&state->reviser.after, &theirs}, job->id))
            continue;
        matrix_ref ref = ref_in(earlier, job->id);
        revise_to(&state->reviser, job->id, stored_matrix(&earlier->tree, job->id, ref));
        point_at(job, ref, NULL);
        return true;
    }
    return false;
}

static pathshm_status publish_whole(const publishing *job, packed_matrix fresh) {
    repair_state *state = job->state;
    for (const layer *earlier = state->shared->layers; earlier < job->layer; earlier++) {
        matrix_ref ref = ref_in(earlier, job->id);
        if (is_up_to_date(job, earlier) &&
            matrices_are_equal(fresh, stored_matrix(&earlier->tree, job->id, ref))) {
            point_at(job, ref, NULL);
            return PATHSHM_OK;
        }
    }
    if (!job->owned && !state->damaged &&
        matrices_are_equal(fresh, stored_matrix(&job->layer->tree, job->id, job->ref))) {
        point_at(job, job->ref, NULL);
        return PATHSHM_OK;
    }
    if (fresh.bytes && fresh.bytes <= job->owned) {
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
    packed_matrix matrix = stored_matrix(&job->layer->tree, job->id, job->ref);
    u32_array *copy = &job->state->copy;
    if (!job->owned) {
        if (!ARRAY_RESERVE(*copy, matrix.bytes / sizeof *copy->items))
            return PATHSHM_NO_MEMORY;
        matrix.words = memcpy(copy->items, matrix.words, matrix.bytes);
        for (size_t i = 0; i < revised->write_count; i++)
            copy->items[revised->writes[i].at] = revised->writes[i].cost;
        return publish_whole(job, matrix);
    }
    matrix_begin_write(job->layer, job->id);
    for (size_t i = 0; i < revised->write_count; i++)
        entry_store((uint32_t *)matrix.words + revised->writes[i].at, revised->writes[i].cost);
    matrix_end_write(job->layer, job->id);
    return PATHSHM_OK;
}

pathshm_status repair_region(repair_state *state, const layer *seen, uint32_t id) {
    control *counts = state->shared->control;
    publishing job = {state, seen, id, ref_in(seen, id), 0};
    job.owned = bytes_owned(&job);
    if (take_from_alike_layer(&job))
        return PATHSHM_OK;
    revision revised;
    if (!revise_matrix(&state->reviser, id, &revised))
        return PATHSHM_NO_MEMORY;
    if (revised.searched)
        SHARED_COUNT(&counts->entries_searched, revised.searched);
    else if (revised.is_whole)
        SHARED_COUNT(&counts->regions_refilled, 1);
    return revised.is_whole      ? publish_whole(&job, revised.whole)
           : revised.write_count ? publish_writes(&job, &revised)
                                 : PATHSHM_OK;
}
