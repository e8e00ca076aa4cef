/* The room that pathshm_pair_paths() needs. */
#ifndef PATHSHM_BINDINGS_PAIRS_H
#define PATHSHM_BINDINGS_PAIRS_H

#include <pathshm_pairs.h>
#include <stdbool.h>

#define FIRST_ROOM_FOR_A_PAIR 256

static inline bool is_found(pathshm_status status) {
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

/* The room to ask again with, or 0 if every path did fit. */
static inline size_t room_for_paths(const pathshm_result *results, const pathshm_status *statuses,
                                    size_t count) {
    size_t room = 0;
    bool all_fit = true;
    for (size_t i = 0; i < count; i++) {
        all_fit &= statuses[i] != PATHSHM_SHORT_BUFFER;
        if (statuses[i] == PATHSHM_SHORT_BUFFER || is_found(statuses[i]))
            room += results[i].length;
    }
    return all_fit ? 0 : room + room / 8;
}

#endif
