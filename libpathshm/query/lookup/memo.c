#include "query/lookup/memo.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEAST_SLOT_BITS = 6,
    MOST_SLOT_BITS = 14,
    NODES_PER_SLOT = 4,
    LEGS_PER_SLOT = 4,
    SHARES = 32,        /* of the ring */
    FIRST_POSITION = 1, /* so that a slot of zeros is out of date */
    LAST_POSITION = INT32_MAX
};

_Static_assert((LEGS_PER_SLOT << MOST_SLOT_BITS) / SHARES <= 1 << 11, "too many legs for a slot");
_Static_assert(MAX_LAYERS *(UINT16_MAX + 1) <= 1 << 21, "too many layers for a slot");

bool memo_allocate(entry_memo *memo, uint32_t nodes) {
    uint32_t bits = LEAST_SLOT_BITS;
    while (bits < MOST_SLOT_BITS && (uint32_t)NODES_PER_SLOT << bits < nodes)
        bits++;
    *memo = (entry_memo){.slots = calloc((size_t)1 << bits, sizeof *memo->slots),
                         .ring = malloc((LEGS_PER_SLOT * sizeof *memo->ring) << bits),
                         .slot_shift = 64 - bits,
                         .ring_size = (uint32_t)LEGS_PER_SLOT << bits,
                         .oldest = FIRST_POSITION,
                         .head = FIRST_POSITION};
    return memo->slots && memo->ring;
}

void memo_free(entry_memo *memo) {
    free(memo->slots);
    free(memo->ring);
}

void memo_begin(entry_memo *memo, const layer *seen, uint64_t version) {
    const uint32_t size = memo->ring_size, share = size / SHARES - 1;
    if (memo->head > LAST_POSITION) {
        memset(memo->slots, 0, size / LEGS_PER_SLOT * sizeof *memo->slots);
        memo->oldest = memo->head = FIRST_POSITION;
    }
    /* What a path writes is adjacent. An empty memo starts again where its lines may be cached. */
    if (version != memo->version || (memo->head & (size - 1)) + share >= size)
        memo->head = (uint32_t)round_up(memo->head, size);
    if (version != memo->version)
        memo->oldest = memo->head;
    memo->limit = memo->head + share;
    memo->oldest = MAX(memo->oldest, memo->limit - MIN(memo->limit, size));
    memo->version = version;
    memo->layer = seen->identity;
    memo->layer_writes = (uint32_t)seen->writes;
}
