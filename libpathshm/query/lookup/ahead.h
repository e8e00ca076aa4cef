/* Fetching what the climbs of later queries will read, while an earlier one is answered.
 *
 * From a node to its first rows is a chain of loads, each found from the last, and the low regions
 * are too many to stay cached. An end that waits its turn goes one link further for each query
 * before it, so no link waits for memory. It only hints: nothing here can change an answer. */
#ifndef PATHSHM_QUERY_LOOKUP_AHEAD_H
#define PATHSHM_QUERY_LOOKUP_AHEAD_H

#include "segment/layer.h"

#include <pathshm_pairs.h>

/* Call before answering pairs[0] of the `count` that are left. Their nodes may be any numbers. */
void fetch_ahead(const layer *seen, const pathshm_pair *pairs, size_t count);

#endif
