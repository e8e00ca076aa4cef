/* Whether an edit would cut places apart: each way is asked in a trial of it. */
#include "cache/apply.h"
#include "query/goals/trial.h"
#include "query/query.h"

typedef struct comparing {
    pathshm *cache;
    pathshm_options before, after;
} comparing;

/* PATHSHM_CUT if there is a path only before. */
static pathshm_status try_way(const comparing *job, pathshm_node from, pathshm_node to) {
    pathshm_status status = pathshm_reachable(job->cache, from, to, &job->after);
    if (status > PATHSHM_OK && status != PATHSHM_OVER_BUDGET) {
        status = pathshm_reachable(job->cache, from, to, &job->before);
        if (status == PATHSHM_OK)
            return PATHSHM_CUT;
    }
    return status < 0 || status == PATHSHM_OVER_BUDGET ? status : PATHSHM_OK;
}

static pathshm_status try_places(const comparing *job, node_set places, bool both_ways,
                                 size_t *at) {
    for (*at = 0; *at < places.count; ++*at) {
        TRY(try_way(job, places.nodes[*at], places.nodes[0]));
        if (both_ways)
            TRY(try_way(job, places.nodes[0], places.nodes[*at]));
    }
    return PATHSHM_OK;
}

static pathshm_status check_question(const query_context *query, const pathshm_batch *edits,
                                     node_set places) {
    if (query->options.mode != PATHSHM_EXACT || query->options.flags & PATHSHM_ALLOW_PARTIAL)
        return FAIL(query->error, PATHSHM_BAD_ARGUMENT, "%s can't tell whether places are joined",
                    query->options.mode != PATHSHM_EXACT ? "B*" : "a partial path");
    if (edits->generation && edits->generation != query->shared->header.generation)
        return FAIL(query->error, PATHSHM_GONE, "the batch is for a map that has been replaced");
    for (size_t i = 0; i < places.count; i++)
        TRY(graph_check_node(query->terrain.map, places.nodes[i], query->error));
    return PATHSHM_OK;
}

pathshm_status pathshm_batch_would_cut(pathshm *cache, const pathshm_batch *given,
                                       const pathshm_node *places, size_t place_count,
                                       const pathshm_options *options, size_t *cut) {
    query_context query;
    pathshm_batch edits;
    const node_set asked = {places, place_count};
    TRY(query_begin_many(&query, cache, given && (places || !place_count), (node_set){NULL, 0},
                         options));
    TRY(adopt_batch(&edits, given, query.error));
    TRY(check_question(&query, &edits, asked));
    trial tried = {0};
    comparing job = {cache, query.options, query.options};
    job.before.size = job.after.size = sizeof query.options;
    job.after.view = &tried.view;
    bool both_ways = is_directed(query.terrain.map) && !(query.options.range > 0) &&
                     !(query.options.flags & PATHSHM_TOWARD_SOURCE);
    size_t at = 0;
    pathshm_status status = trial_make(&tried, &query, &edits);
    if (status == PATHSHM_OK)
        status = try_places(&job, asked, both_ways, &at);
    trial_free(&tried);
    if (cut && (status == PATHSHM_OK || status == PATHSHM_CUT))
        *cut = at;
    return status;
}

pathshm_status pathshm_would_cut(pathshm *cache, const pathshm_edit *edits, size_t edit_count,
                                 const pathshm_node *places, size_t place_count,
                                 const pathshm_options *options, size_t *cut) {
    pathshm_batch given = PATHSHM_BATCH_INIT;
    given.edits = edits;
    given.edit_count = edit_count;
    return pathshm_batch_would_cut(cache, &given, places, place_count, options, cut);
}
