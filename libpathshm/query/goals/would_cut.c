/* Whether an edit would cut places apart: it is tried in a view of its own. */
#include "cache/view.h"
#include "query/query.h"

/* `*lost` is whether the place has its path only `before`. */
static pathshm_status try_place(pathshm *cache, pathshm_node place, pathshm_node hub,
                                const pathshm_options *before, const pathshm_options *after,
                                bool *lost) {
    pathshm_status status = pathshm_reachable(cache, place, hub, after);
    *lost = false;
    if (status > PATHSHM_OK && status != PATHSHM_OVER_BUDGET) {
        status = pathshm_reachable(cache, place, hub, before);
        *lost = status == PATHSHM_OK;
    }
    return status < 0 || status == PATHSHM_OVER_BUDGET ? status : PATHSHM_OK;
}

pathshm_status pathshm_would_cut(pathshm *cache, const pathshm_edit *edits, size_t edit_count,
                                 const pathshm_node *places, size_t place_count,
                                 const pathshm_options *options, size_t *cut) {
    query_context query;
    bool complete = (edits || !edit_count) && (places || !place_count);
    TRY(query_begin_many(&query, cache, complete, (node_set){NULL, 0}, options));
    if (query.options.mode != PATHSHM_EXACT || query.options.flags & PATHSHM_ALLOW_PARTIAL)
        return FAIL(query.error, PATHSHM_BAD_ARGUMENT, "%s can't tell whether places are joined",
                    query.options.mode != PATHSHM_EXACT ? "B*" : "a partial path");
    for (size_t i = 0; i < place_count; i++)
        TRY(graph_check_node(query.terrain.map, places[i], query.error));
    pathshm_view trial = {0};
    pathshm_options before = query.options;
    before.size = sizeof before;
    pathshm_options after = before;
    after.view = &trial;
    pathshm_status status = before.view && !view_copy(&trial, before.view)
                                ? FAIL_MEMORY(query.error)
                                : pathshm_view_apply(cache, &trial, edits, edit_count);
    bool lost = false;
    size_t at = 0;
    for (; status == PATHSHM_OK && !lost && at < place_count; at += !lost)
        status = try_place(cache, places[at], places[0], &before, &after, &lost);
    pathshm_view_clear(&trial);
    TRY(status);
    if (cut)
        *cut = at;
    return lost ? PATHSHM_CUT : PATHSHM_OK;
}
