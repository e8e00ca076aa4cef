#include "query/bstar/memory.h"

#include <stdlib.h>

#define MAX_TRIPS (UINT32_MAX - 1)

/* Slot 0 holds no trip. It ends every bucket's chain, and closes the ring by age. */
typedef struct slot {
    uint32_t bucket; /* the first slot whose ends hash to this slot's number */
    uint32_t next;   /* in its own bucket */
    uint32_t older, newer;
    trip held;
} slot;

struct pathshm_memory {
    uint32_t used, capacity;
    slot slots[];
};

pathshm_memory *pathshm_memory_create(size_t trips) {
    if (trips == 0 || trips > MIN(MAX_TRIPS, SIZE_MAX / sizeof(slot) - 2))
        return NULL;
    pathshm_memory *memory = calloc(1, sizeof *memory + (trips + 1) * sizeof(slot));
    if (memory)
        memory->capacity = (uint32_t)trips;
    return memory;
}

void pathshm_memory_destroy(pathshm_memory *memory) {
    free(memory);
}

/* The link that leads to the trip's slot, or the 0 at the end of its bucket. */
static uint32_t *link_to(pathshm_memory *memory, uint64_t generation, pathshm_node from,
                         pathshm_node to) {
    uint64_t hash = ((uint64_t)from << 32 | to) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
    uint32_t *link = &memory->slots[hash * memory->capacity >> 32].bucket;
    for (; *link; link = &memory->slots[*link].next) {
        const trip *held = &memory->slots[*link].held;
        if (held->from == from && held->to == to && held->generation == generation)
            break;
    }
    return link;
}

static void leave_ring(slot *slots, uint32_t at) {
    slots[slots[at].older].newer = slots[at].newer;
    slots[slots[at].newer].older = slots[at].older;
}

static uint32_t vacate_slot(pathshm_memory *memory) {
    if (memory->used < memory->capacity)
        return ++memory->used;
    uint32_t oldest = memory->slots[0].newer;
    const trip *held = &memory->slots[oldest].held;
    *link_to(memory, held->generation, held->from, held->to) = memory->slots[oldest].next;
    leave_ring(memory->slots, oldest);
    return oldest;
}

trip *memory_recall(pathshm_memory *memory, uint64_t generation, pathshm_node from,
                    pathshm_node to) {
    slot *slots = memory->slots;
    uint32_t at = *link_to(memory, generation, from, to);
    if (at) {
        leave_ring(slots, at);
    } else {
        at = vacate_slot(memory);
        *link_to(memory, generation, from, to) = at;
        slots[at].next = 0;
        slots[at].held = (trip){.generation = generation, .from = from, .to = to};
    }
    slots[at].older = slots[0].older;
    slots[at].newer = 0;
    slots[slots[0].older].newer = at;
    slots[0].older = at;
    return &slots[at].held;
}
