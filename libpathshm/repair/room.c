#include "repair/room.h"

#include "segment/stamps.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINE_WORDS = CACHE_LINE / sizeof(uint32_t)
};

bool room_holds(const segment *shared, matrix_ref ref, size_t bytes) {
    return !bytes ||
           (ref_offset(ref) >= heap_floor(&shared->tree.facts) &&
            ref_offset(ref) + bytes + HEAP_SLACK <= segment_allocated(shared, SECTION_HEAP));
}

bool room_survey(heap_room *room, const segment *shared) {
    room->shared = shared;
    room->gaps.count = 0;
    for (const layer *seen = shared->layers; seen < shared->layers + shared->layer_count; seen++)
        for (uint32_t id = 0; id < shared->tree.facts.regions; id++) {
            matrix_ref ref = store_ref(&seen->tree.store, id);
            size_t bytes = stored_matrix(&seen->tree, id, ref).bytes;
            extent used = {ref_offset(ref), ref_offset(ref) + round_up(bytes, HEAP_ALIGNMENT)};
            if (bytes && room_holds(shared, ref, bytes) && !ARRAY_PUSH(room->gaps, used))
                return false;
        }
    /* The list of what is used becomes, in place, that of the gaps between. */
    extent *extents = room->gaps.items;
    size_t count = room->gaps.count;
    if (count)
        qsort(extents, count, sizeof *extents, compare_u64);
    room->gaps.count = 0;
    room->top = heap_floor(&shared->tree.facts);
    for (size_t i = 0; i < count; i++) {
        extent used = extents[i];
        if (used.begin > room->top)
            extents[room->gaps.count++] = (extent){room->top, used.begin};
        room->top = MAX(room->top, used.end);
    }
    return true;
}

void room_free(heap_room *room) {
    free(room->gaps.items);
    *room = (heap_room){0};
}

static void remove_gap(heap_room *room, extent *gap) {
    memmove(gap, gap + 1, (size_t)(room->gaps.items + --room->gaps.count - gap) * sizeof *gap);
}

/* The best fit, which keeps the large gaps for the few large matrices. */
bool room_take(heap_room *room, size_t bytes, uint64_t *offset) {
    uint64_t wanted = round_up(bytes, HEAP_ALIGNMENT), spare = UINT64_MAX;
    extent *best = NULL;
    *offset = 0;
    if (!bytes)
        return true;
    for (size_t i = 0; i < room->gaps.count && spare; i++) {
        extent *gap = &room->gaps.items[i];
        if (gap->end - gap->begin >= wanted && gap->end - gap->begin - wanted < spare) {
            spare = gap->end - gap->begin - wanted;
            best = gap;
        }
    }
    if (!best && segment_grow(room->shared, SECTION_HEAP, room->top + wanted + HEAP_SLACK) != 0)
        return false;
    uint64_t *from = best ? &best->begin : &room->top;
    *offset = *from;
    *from += wanted;
    if (best && !spare)
        remove_gap(room, best);
    return true;
}

/* If private memory runs out, the room is only forgotten, until the next survey. */
void room_give_back(heap_room *room, uint64_t offset, size_t bytes, size_t kept) {
    extent freed = {offset + round_up(kept, HEAP_ALIGNMENT),
                    offset + round_up(bytes, HEAP_ALIGNMENT)};
    if (freed.begin >= freed.end || !ARRAY_RESERVE(room->gaps, room->gaps.count + 1))
        return;
    extent *gaps = room->gaps.items;
    size_t at = 0;
    for (size_t end = room->gaps.count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (gaps[middle].begin < freed.begin)
            at = middle + 1;
        else
            end = middle;
    }
    if (at && gaps[at - 1].end == freed.begin) {
        gaps[--at].end = freed.end;
    } else {
        memmove(gaps + at + 1, gaps + at, (room->gaps.count++ - at) * sizeof *gaps);
        gaps[at] = freed;
    }
    if (at + 1 < room->gaps.count && gaps[at + 1].begin == freed.end) {
        gaps[at].end = gaps[at + 1].end;
        remove_gap(room, gaps + at + 1);
    } else if (freed.end == room->top) {
        room->top = gaps[at].begin;
        remove_gap(room, gaps + at);
    }
}

void room_restore_closed(const segment *shared) {
    uint32_t *words = (void *)shared->layers->tree.store.heap;
    for (size_t i = 0; i < shared->tree.facts.closed_bytes / sizeof *words; i++)
        if (entry_load(words + i) != UINT32_MAX)
            entry_store(words + i, UINT32_MAX);
}

void room_write(const segment *shared, uint64_t offset, packed_matrix matrix) {
    uint32_t *words = (void *)(shared->layers->tree.store.heap + offset);
    for (size_t at = 0, count = matrix.bytes / sizeof *words; at < count; at += LINE_WORDS) {
        size_t end = MIN(count, at + LINE_WORDS);
        if (end - at == LINE_WORDS && memcmp(words + at, matrix.words + at, CACHE_LINE) == 0)
            continue;
        for (size_t i = at; i < end; i++)
            entry_store(words + i, matrix.words[i]);
    }
}
