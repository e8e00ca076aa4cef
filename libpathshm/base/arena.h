/* Scratch memory that is carved up afresh for each job. All zero is an empty arena.
 *
 *     do { a = arena_take(scratch, ...); b = arena_take(scratch, ...); } while
 * (arena_grew(scratch));
 *
 * The first round only measures if the arena is too small. Afterwards, `failed` says whether memory
 * ran out. */
#ifndef PATHSHM_BASE_ARENA_H
#define PATHSHM_BASE_ARENA_H

#include "base/array.h"

#include <stdlib.h>

typedef struct arena {
    char *block;
    size_t size, used;
    bool failed;
} arena;

enum {
    ARENA_ALIGNMENT = 64
};

/* Uninitialised, and followed by slack for a vector that reads past the end. */
static inline void *arena_take(arena *scratch, size_t count, size_t item_size) {
    size_t at = scratch->used;
    scratch->used += round_up(count * item_size + ARENA_ALIGNMENT / 2, ARENA_ALIGNMENT);
    return scratch->used <= scratch->size ? scratch->block + at : NULL;
}

#define ARENA_TAKE(scratch, pointer, count) \
    ((pointer) = arena_take(scratch, count, sizeof *(pointer)))

static inline void arena_free(arena *scratch) {
    free(scratch->block);
    *scratch = (arena){0};
}

static inline bool arena_grew(arena *scratch) {
    size_t wanted = scratch->used;
    scratch->used = 0;
    scratch->failed = false;
    if (wanted <= scratch->size)
        return false;
    arena_free(scratch);
    scratch->block = aligned_alloc(ARENA_ALIGNMENT, wanted);
    scratch->failed = !scratch->block;
    scratch->size = scratch->block ? wanted : 0;
    return !scratch->failed;
}

#endif
