/* How every query begins and ends:
 *
 *     TRY(query_begin(&query, ...));
 *     do
 *         status = answer(&query);
 *     while (query_runs_again(&query, &status)); */
#ifndef PATHSHM_QUERY_QUERY_H
#define PATHSHM_QUERY_QUERY_H

#include "cache/handle.h"
#include "query/context.h"

/* Follows a replaced map, checks the options and chooses the layer. `complete` is false if a
 * pointer that the call needs is NULL. Private edits are not in the terrain until query_lay(). */
pathshm_status query_open(query_context *query, pathshm *cache, bool complete,
                          const pathshm_options *options);

/* Lays the private edits, for a query from `starts`, which must outlast it and may be empty. It may
 * be called again with others. */
pathshm_status query_lay(query_context *query, node_set starts);

/* Both, for a query between nodes, which a mesh refuses. They check the starts. */
pathshm_status query_start(query_context *query, pathshm *cache, pathshm_node from,
                           const pathshm_options *options);
pathshm_status query_start_many(query_context *query, pathshm *cache, node_set starts,
                                const pathshm_options *options);

/* The same with `complete`, inline so that an analyser sees which pointers are not NULL. */
static inline pathshm_status query_begin(query_context *query, pathshm *cache, bool complete,
                                         pathshm_node from, const pathshm_options *options) {
    return complete ? query_start(query, cache, from, options) : handle_enter(cache, false);
}

static inline pathshm_status query_begin_many(query_context *query, pathshm *cache, bool complete,
                                              node_set starts, const pathshm_options *options) {
    return complete ? query_start_many(query, cache, starts, options) : handle_enter(cache, false);
}

/* Whether the handle's own terrain is worth making only for its bit planes. */
bool query_may_have_planes(const query_context *query);

/* Moves the query to the handle's own terrain, which no edit can change under it. */
pathshm_status query_use_mirror(query_context *query);

/* The overlay of a profile, by its index, laid as the query's options and starts ask. */
pathshm_status query_overlay(const query_context *query, uint32_t profile, struct overlay **laid);

bool query_settle(query_context *query, pathshm_status *status);

/* True, twice at most, if an edit has voided the answer: it may have closed a start that was to be
 * treated as open, or reached a named view's own layer. The query is then on terrain that such an
 * edit can't spoil. May turn `*status` into an error. */
static inline bool query_runs_again(query_context *query, pathshm_status *status) {
    return (query->expanded || query->options.flags || query->options.named_view) &&
           query_settle(query, status);
}

#endif
