/* The hot parts of a lookup, compiled once for each kernel's instruction set, so that no vector
 * crosses a call. Their one source is the headers that portable.c includes. */
#ifndef PATHSHM_QUERY_LOOKUP_VARIANTS_H
#define PATHSHM_QUERY_LOOKUP_VARIANTS_H

#include "query/lookup/ladder.h"
#include "query/trust.h"

struct entry_memo;
struct unpacker;

/* Up to four lines, after which the processor sees the pattern. A loop would be mispredicted. */
ALWAYS_INLINE void fetch_span(const void *from, size_t bytes) {
#pragma GCC unroll 4
    for (size_t line = 0; line < 4; line++)
        __builtin_prefetch((const char *)from + MIN(line * CACHE_LINE, bytes));
}

ALWAYS_INLINE void fetch_record(const layer *seen, uint32_t id) {
    __builtin_prefetch(&seen->tree.regions[id]);
    __builtin_prefetch(&seen->tree.store.refs[id]);
    if (seen->stamps)
        __builtin_prefetch(&seen->stamps[id]);
}

/* Bounds the cost between a place and one end of a query from below. */
typedef struct aim {
    metric ground; /* of no weight unless the map is planar */
    uint32_t place;
    uint32_t most; /* what a shortcut might cost; at most UNREACHED */
} aim;

/* One climb in progress. */
typedef struct climbing {
    const query_context *query;
    const region_tree *tree;
    ladder *ladders;
    aim other_end[2]; /* by the direction of the climb toward it */
    uint32_t bound;   /* only cheaper paths are of interest */
    validity trust;
} climbing;

typedef struct lookup_variant {
    /* Finds the cheapest path under job->bound, if there is one. Both ladders know their regions up
     * to `depth`, which is the ends' common ancestor's. */
    void (*sweep)(climbing *job, uint32_t depth, meeting *met);

    /* Takes one ladder up to `depth`, unless a matrix on the way is not exact. */
    void (*ascend)(climbing *job, ladder *rungs, uint32_t depth);

    /* Works out one more level, whose validity the caller has noted. Returns its least cost to the
     * boundary. */
    uint32_t (*rise)(climbing *job, ladder *rungs, uint32_t depth, uint64_t writes);

    /* Stacks the entries between the ladder's end and a slot of the level at `depth`, which cost
     * `cost`, ahead of those already there. `*chosen` is the end that they reach. */
    bool (*trace)(const query_context *query, const ladder *rungs, uint32_t depth, uint32_t slot,
                  uint32_t cost, struct unpacker *pieces, size_t *chosen);

    /* `memo` may be NULL. */
    bool (*unpack)(struct unpacker *work, struct entry_memo *memo, const region_tree *tree,
                   const map_terrain *terrain, route *path);
} lookup_variant;

extern const lookup_variant portable_lookup, neon_lookup, avx2_lookup, avx512_lookup;

static inline const lookup_variant *variant_for(const region_tree *tree) {
#ifdef X86_KERNELS
    if (tree->kernel->set != PORTABLE_SET)
        return tree->kernel->set == AVX2_SET ? &avx2_lookup : &avx512_lookup;
#elif defined(NEON_KERNEL)
    if (tree->kernel->set == NEON_SET)
        return &neon_lookup;
#endif
    (void)tree;
    return &portable_lookup;
}

#endif
