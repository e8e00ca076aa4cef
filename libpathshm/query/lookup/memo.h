/* The legs of the entries that a handle unpacked lately. Paths overlap, and shortest ones turn at
 * the same corners, so most entries come again.
 *
 * An entry's legs follow from the entry and the map alone, never from the path round it. So a path
 * is the same with or without the memo. It holds legs of one version of the map, which were live
 * then, and any edit empties it.
 *
 * Legs go round a ring. Their positions only grow, so a slot is known to be out of date by its own.
 * One path may write a share of the ring, and reads nothing from the share that comes next. */
#ifndef PATHSHM_QUERY_LOOKUP_MEMO_H
#define PATHSHM_QUERY_LOOKUP_MEMO_H

#include "query/lookup/piece.h"
#include "query/route/legs.h"
#include "segment/segment.h"

typedef struct memo_slot {
    uint64_t entry; /* its region and its two slots */
    uint32_t cost;
    uint32_t first; /* a position */
    uint32_t layer_writes;
    uint32_t layer : 21, count : 11;
} memo_slot;

typedef struct entry_memo {
    memo_slot *slots;
    leg *ring;
    uint32_t slot_shift, ring_size;
    uint32_t oldest, head, limit; /* positions: legs lie up to the head, and may up to the limit */
    uint64_t version;
    uint32_t layer, layer_writes; /* that the present path is in */
} entry_memo;

bool memo_allocate(entry_memo *memo, uint32_t nodes);
void memo_free(entry_memo *memo);

/* Before each path. The matrices on its way are exact at that version. */
void memo_begin(entry_memo *memo, const layer *seen, uint64_t version);

static inline uint64_t memo_key(piece entry) {
    return (uint64_t)entry.to << 48 | (uint64_t)entry.from << 32 | entry.region;
}

static inline memo_slot *memo_slot_for(const entry_memo *memo, uint64_t key) {
    return &memo->slots[(key + (memo->layer << 24)) * 0x9e3779b97f4a7c15u >> memo->slot_shift];
}

static inline leg *memo_legs_at(const entry_memo *memo, uint32_t position) {
    return memo->ring + (position & (memo->ring_size - 1));
}

/* NULL if it has none. */
static inline const memo_slot *memo_find(const entry_memo *memo, piece entry) {
    const memo_slot *slot = memo_slot_for(memo, memo_key(entry));
    bool found = (slot->entry == memo_key(entry)) & (slot->cost == entry.cost) &
                 (slot->first >= memo->oldest) & (slot->layer == memo->layer) &
                 (slot->layer_writes == memo->layer_writes);
    return found ? slot : NULL;
}

/* Once legs don't fit, the head is past the limit, and no more are written for this path. */
static inline void memo_write(entry_memo *memo, const leg *legs, size_t count) {
    if (memo->head + count > memo->limit) {
        memo->head = memo->limit + 1;
        return;
    }
    leg *to = memo_legs_at(memo, memo->head);
    for (size_t i = 0; i < count; i++)
        to[i] = legs[i];
    memo->head += (uint32_t)count;
}

/* The entry's legs were written between those two positions. */
static inline void memo_keep(entry_memo *memo, piece entry, uint32_t first, uint32_t end) {
    if (end <= memo->limit)
        *memo_slot_for(memo, memo_key(entry)) = (memo_slot){
            memo_key(entry), entry.cost, first, memo->layer_writes, memo->layer, end - first};
}

#endif
