#include "cache/arc_edits.h"

#include "base/status.h"

#define WORST_ROUNDING 1e-4

pathshm_status fixed_weight(const graph *map, uint32_t id, double weight, uint64_t *fixed,
                            pathshm_error *error) {
    uint64_t built = built_weight(map, id);
    *fixed = weight == PATHSHM_CLOSED ? ARC_CLOSED : built;
    if (weight == weight_in_map_units(map, *fixed))
        return PATHSHM_OK;
    double scaled = weight * weight_unit(map),
           most = weight_in_map_units(map, heaviest_weight(map));
    if (!(weight >= 0 && weight <= most))
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the weight %g is not between 0 and %.6g", weight,
                    most);
    *fixed = MIN((uint64_t)(scaled + 0.5), heaviest_weight(map));
    if (!is_grid(map) && __builtin_fabs((double)*fixed - scaled) > scaled * WORST_ROUNDING)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "the weight %.15g is too fine for this map, which keeps multiples of %g",
                    weight, 1 / weight_unit(map));
    return PATHSHM_OK;
}

static pathshm_status edit_step(batch *gathered, const pathshm_arc_edit *edit, pathshm_node from,
                                unsigned heading) {
    change *fences;
    TRY(batch_item_of(gathered, (change){.kind = ITEM_FENCES, .node = from}, &fences));
    uint64_t closed = edit->action == PATHSHM_ARC_CLOSE ? UINT8_MAX
                      : edit->action == PATHSHM_ARC_RESTORE
                          ? item_as_built(gathered->shared, *fences)
                          : 0;
    fences->value ^= (fences->value ^ closed) & 1u << heading;
    return PATHSHM_OK;
}

static pathshm_status edit_arc(batch *gathered, const pathshm_arc_edit *edit, pathshm_node from,
                               uint32_t id) {
    const graph *map = &gathered->shared->map;
    change *weight;
    TRY(batch_item_of(gathered, (change){.kind = ITEM_WEIGHT, .node = from, .other = id}, &weight));
    if (edit->action == PATHSHM_ARC_WEIGH)
        return fixed_weight(map, id, edit->weight, &weight->value, gathered->error);
    weight->value = edit->action == PATHSHM_ARC_CLOSE     ? ARC_CLOSED
                    : edit->action == PATHSHM_ARC_RESTORE ? item_as_built(gathered->shared, *weight)
                                                          : built_weight(map, id);
    return PATHSHM_OK;
}

/* Like other edits, one of a step that ends in a wall is ignored. */
static pathshm_status edit_one_way(batch *gathered, const pathshm_arc_edit *edit, pathshm_node from,
                                   pathshm_node to, bool *found) {
    const graph *map = &gathered->shared->map;
    bool walls = !graph_has(map, from) || !graph_has(map, to);
    unsigned heading =
        edit->action == PATHSHM_ARC_WEIGH ? HEADINGS : heading_between(map, from, to);
    uint32_t id = walls ? NO_INDEX : graph_find_arc(map, from, to);
    *found |= heading != HEADINGS || id != NO_INDEX;
    if (heading != HEADINGS && !walls)
        TRY(edit_step(gathered, edit, from, heading));
    return id != NO_INDEX ? edit_arc(gathered, edit, from, id) : PATHSHM_OK;
}

static pathshm_status check_arc_edit(const segment *shared, const pathshm_arc_edit *edit,
                                     pathshm_error *error) {
    if (edit->action < PATHSHM_ARC_CLOSE || edit->action > PATHSHM_ARC_OPEN ||
        edit->flags & ~PATHSHM_ONE_WAY || edit->reserved)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "an arc edit has an unknown action or flag");
    if (edit->action == PATHSHM_ARC_WEIGH && edit->weight < 0)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the weight %g is below 0", edit->weight);
    TRY(graph_check_node(&shared->map, edit->from, error));
    TRY(graph_check_node(&shared->map, edit->to, error));
    if (edit->flags & PATHSHM_ONE_WAY && !is_directed(&shared->map))
        return FAIL(
            error, PATHSHM_BAD_ARGUMENT,
            "the cache \"%s\" was built to be the same both ways; to edit one way, build it "
            "with --one-way (PATHSHM_BUILD_ONE_WAY)",
            shared->name.text);
    return PATHSHM_OK;
}

static pathshm_status refuse_missing(const graph *map, const pathshm_arc_edit *edit,
                                     pathshm_error *error) {
    return FAIL(error, PATHSHM_BAD_NODE, "there is no %s from %s to %s%s",
                !is_grid(map)                       ? "arc"
                : edit->action == PATHSHM_ARC_WEIGH ? "link"
                                                    : "step or link",
                graph_node_text(map, edit->from).text, graph_node_text(map, edit->to).text,
                heading_between(map, edit->from, edit->to) == HEADINGS
                    ? ""
                    : ", and a step has no weight of its own; set its cells' costs");
}

pathshm_status gather_arc_edits(batch *gathered, const pathshm_arc_edit *edits, size_t count) {
    if (count && !edits)
        return FAIL(gathered->error, PATHSHM_BAD_ARGUMENT, "the arc edits are NULL");
    for (size_t i = 0; i < count; i++) {
        const pathshm_arc_edit *edit = &edits[i];
        bool found = false;
        TRY(check_arc_edit(gathered->shared, edit, gathered->error));
        TRY(edit_one_way(gathered, edit, edit->from, edit->to, &found));
        if (!(edit->flags & PATHSHM_ONE_WAY))
            TRY(edit_one_way(gathered, edit, edit->to, edit->from, &found));
        if (!found)
            return refuse_missing(&gathered->shared->map, edit, gathered->error);
    }
    return PATHSHM_OK;
}
