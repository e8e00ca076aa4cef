/* A stamp says on which ground, and in which shape, a path was last seen to be legal.
 *
 * Its top bits tell the map. The rest is 0, which vouches for nothing, if an edit overlapped the
 * query. Otherwise it is odd, and holds the version plus a hash of all that is private. The
 * generation is in that too, since two maps may agree in the top bits and the version. */
#ifndef PATHSHM_QUERY_STAMP_H
#define PATHSHM_QUERY_STAMP_H

#include "query/context.h"

#define STAMP_GROUND ((UINT64_C(1) << 44) - 1)

/* Never 0. */
static inline uint64_t stamp_of_map(const segment *shared) {
    uint64_t bits = shared->header.generation * UINT64_C(0x9e3779b97f4a7c15);
    return (bits | UINT64_C(1) << 63) & ~STAMP_GROUND;
}

/* Of the profile, the views, the nodes avoided, the opened starts and the shape; 0 without any. */
uint64_t private_hash(const query_context *query);

/* For what the query has read so far. */
static inline uint64_t query_stamp(const query_context *query) {
    const pathshm_options *options = &query->options;
    bool is_plain = !query->overlay && !options->shape && !options->profile && !options->named_view;
    uint64_t hash = is_plain ? 0 : private_hash(query);
    hash += query->shared->header.generation;
    uint64_t ground = query_is_undisturbed(query) ? (query->version + hash) << 1 | 1 : 0;
    return stamp_of_map(query->shared) | (ground & STAMP_GROUND);
}

#endif
