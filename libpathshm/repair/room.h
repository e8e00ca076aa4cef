/* The free room in the heap, which only the repairer knows.
 *
 * Shared memory records nothing but the refs. A new repairer works the free room out from those,
 * so wherever its predecessor died, nothing is lost and nothing is handed out twice. Room may be
 * used again at once, because the seqlock of whatever pointed to it has moved on by then. */
#ifndef PATHSHM_REPAIR_ROOM_H
#define PATHSHM_REPAIR_ROOM_H

#include "segment/segment.h"

typedef struct extent {
    uint64_t begin, end;
} extent;

/* All zero to begin with. */
typedef struct heap_room {
    const segment *shared;
    ARRAY(extent) gaps; /* ascending, and apart */
    uint64_t top;       /* all from here on is free */
} heap_room;

/* Counts as used only what the profiles' layers point to. False if memory ran out. */
bool room_survey(heap_room *room, const segment *shared);
void room_free(heap_room *room);

/* False if shared memory is full. No bytes take no room, at the offset 0. */
bool room_take(heap_room *room, size_t bytes, uint64_t *offset);

/* Gives back the room of a matrix of `bytes`, but for the first `kept`. */
void room_give_back(heap_room *room, uint64_t offset, size_t bytes, size_t kept);

/* Whether a matrix there lies in memory that has been allocated, as it does short of damage. */
bool room_holds(const segment *shared, matrix_ref ref, size_t bytes);

/* Undoes any damage to what closed regions read. */
void room_restore_closed(const segment *shared);

/* Writes the words that differ, so that readers keep the other cache lines. */
void room_write(const segment *shared, uint64_t offset, packed_matrix matrix);

#endif
