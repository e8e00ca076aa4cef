#include "cache/restate.h"

#include "cache/arc_edits.h"
#include "cache/editors.h"
#include "segment/edit_list.h"

#include <string.h>

enum {
    FIRST_RESTATEMENT_SIZE = offsetof(pathshm_restatement, mark) + 2 * sizeof(uint64_t),
    KNOWN_FLAGS = PATHSHM_RESTATE_ALL | PATHSHM_RESTATE_TO_HASH | PATHSHM_RESTATE_FOLLOWING |
                  PATHSHM_RESTATE_ONCE
};

pathshm_change public_change(const graph *map, change item, const view_name *name) {
    pathshm_change out = {.kind = PATHSHM_CHANGE_NODE, .node = item.node};
    uint32_t state = (uint32_t)item.value;
    if (item.kind == ITEM_VIEW || item.kind == ITEM_PATCH)
        memcpy(out.named_view, name->text, sizeof out.named_view);
    if (item.kind == ITEM_VIEW) {
        out.kind = item.value ? PATHSHM_CHANGE_VIEW : PATHSHM_CHANGE_NO_VIEW;
    } else if (item.kind == ITEM_FENCES) {
        out.kind = PATHSHM_CHANGE_STEPS;
        out.fences = (uint8_t)item.value;
    } else if (item.kind == ITEM_WEIGHT) {
        out.kind = PATHSHM_CHANGE_ARC;
        out.to = map->arcs[FORWARD][item.other].node;
        out.weight = weight_in_map_units(map, item.value);
    } else {
        out.cost = (uint8_t)state;
        out.covers = (uint16_t)state_covers(state);
        out.blocked = (state & STATE_BLOCKED) != 0;
        out.sets_block = item.kind == ITEM_STATE || state & PATCH_SETS_BLOCK;
    }
    return out;
}

static pathshm_status refuse(const batch *gathered, const pathshm_change *given,
                             const char *fault) {
    return FAIL(gathered->error, PATHSHM_BAD_ARGUMENT, "the change of %s %s",
                graph_node_text(&gathered->shared->map, given->node).text, fault);
}

static pathshm_status restate_node(batch *gathered, const pathshm_change *given,
                                   const view_name *name) {
    uint32_t state =
        given->cost | given->covers * STATE_COVER | (given->blocked ? STATE_BLOCKED : 0);
    change *item;
    if (given->covers > state_covers(STATE_COVERS))
        return refuse(gathered, given, "has more than 32,767 covers");
    if (!name) {
        if (!given->cost)
            return refuse(gathered, given, "has the cost 0");
        TRY(batch_item_of(gathered, (change){.kind = ITEM_STATE, .node = given->node}, &item));
        item->value = state | (uint32_t)state_built_cost((uint32_t)item->value) << 8;
        return PATHSHM_OK;
    }
    uint32_t view;
    TRY(batch_view_of(gathered, name, &view, &item));
    if (!item->value)
        return refuse_view(gathered->shared, name, gathered->error);
    TRY(batch_patch_of(gathered, view, given->node, &item));
    item->value = given->sets_block ? state | PATCH_SETS_BLOCK : state & ~STATE_BLOCKED;
    return PATHSHM_OK;
}

static pathshm_status restate_steps(batch *gathered, const pathshm_change *given) {
    const graph *map = &gathered->shared->map;
    change *item;
    if (!is_grid(map) || given->fences & ~map->rules.headings)
        return refuse(gathered, given, "closes a step that the map does not have");
    TRY(batch_item_of(gathered, (change){.kind = ITEM_FENCES, .node = given->node}, &item));
    item->value = given->fences;
    return PATHSHM_OK;
}

static pathshm_status restate_arc(batch *gathered, const pathshm_change *given) {
    const graph *map = &gathered->shared->map;
    uint32_t id = graph_find_arc(map, given->node, given->to);
    change *item;
    if (id == NO_INDEX)
        return refuse(gathered, given, "is of an arc that the map does not have");
    TRY(batch_item_of(gathered, (change){.kind = ITEM_WEIGHT, .node = given->node, .other = id},
                      &item));
    return fixed_weight(map, id, given->weight, &item->value, gathered->error);
}

static pathshm_status restate_view(batch *gathered, const view_name *name, bool exists) {
    uint32_t view;
    change *item;
    TRY(batch_view_of(gathered, name, &view, &item));
    item->value = exists;
    if (!exists)
        batch_drop_view(gathered, view);
    return PATHSHM_OK;
}

static pathshm_status restate_one(batch *gathered, const pathshm_change *given) {
    const graph *map = &gathered->shared->map;
    bool of_view = given->kind == PATHSHM_CHANGE_VIEW || given->kind == PATHSHM_CHANGE_NO_VIEW;
    view_name name;
    if (given->kind < PATHSHM_CHANGE_NODE || given->kind > PATHSHM_CHANGE_NO_VIEW)
        return FAIL(gathered->error, PATHSHM_BAD_ARGUMENT, "there is no kind of change %u",
                    given->kind);
    if (of_view || *given->named_view) {
        char text[PATHSHM_LABEL_MAX + 1] = "";
        TRY(view_name_from(memcpy(text, given->named_view, PATHSHM_LABEL_MAX), &name,
                           gathered->error));
    }
    if (of_view)
        return restate_view(gathered, &name, given->kind == PATHSHM_CHANGE_VIEW);
    TRY(graph_check_node(map, given->node, gathered->error));
    if (!graph_has(map, given->node))
        return FAIL(gathered->error, PATHSHM_BAD_NODE, "%s is a wall, which can't be changed",
                    graph_node_text(map, given->node).text);
    if (given->kind == PATHSHM_CHANGE_NODE)
        return restate_node(gathered, given, *given->named_view ? &name : NULL);
    if (*given->named_view)
        return refuse(gathered, given, "is of an arc or a step in a view, which holds only nodes");
    return (given->kind == PATHSHM_CHANGE_ARC ? restate_arc : restate_steps)(gathered, given);
}

static pathshm_status undo_listed(batch *gathered, const edit_list *edits) {
    for (size_t i = 0; i < edits->changes.count; i++) {
        change edit = edits->changes.items[i], *item;
        if (edit.kind == ITEM_VIEW)
            TRY(restate_view(gathered, &edits->names[edit.other], false));
        if (edit.kind > ITEM_WEIGHT)
            continue;
        TRY(batch_item_of(
            gathered, (change){.kind = edit.kind, .node = edit.node, .other = edit.other}, &item));
        item->value = item_as_built(gathered->shared, edit);
    }
    return PATHSHM_OK;
}

/* The item for the way back of a fence's heading, or of an arc, and whether the two agree. */
static pathshm_status agrees_with_way_back(batch *gathered, change item, unsigned heading,
                                           bool *agrees) {
    const graph *map = &gathered->shared->map;
    bool is_arc = item.kind == ITEM_WEIGHT;
    change *back, wanted = {.kind = item.kind};
    wanted.node = is_arc ? map->arcs[FORWARD][item.other].node
                         : grid_neighbour(map, grid_point(map, item.node), heading);
    if (wanted.node == PATHSHM_NO_NODE || !graph_has(map, wanted.node))
        return PATHSHM_OK;
    wanted.other = is_arc ? graph_find_arc(map, wanted.node, item.node) : 0;
    TRY(batch_item_of(gathered, wanted, &back));
    *agrees &= is_arc ? back->value == item.value
                      : (back->value >> opposite(heading) & 1) == (item.value >> heading & 1);
    return PATHSHM_OK;
}

/* Its matrices hold one way for both. */
static pathshm_status check_symmetry(batch *gathered) {
    for (size_t i = 0, count = gathered->items.count; i < count; i++) {
        change item = gathered->items.items[i].now;
        unsigned ways = item.kind == ITEM_FENCES ? HEADINGS : item.kind == ITEM_WEIGHT;
        bool agrees = true;
        for (unsigned heading = 0; heading < ways; heading++)
            TRY(agrees_with_way_back(gathered, item, heading, &agrees));
        if (!agrees)
            return refuse(gathered, &(pathshm_change){.node = item.node},
                          "holds one way only; that needs a cache built with --one-way");
    }
    return PATHSHM_OK;
}

static pathshm_status gather_changes(batch *gathered, const void *context) {
    const pathshm_restatement *given = context;
    if (given->flags & PATHSHM_RESTATE_ALL) {
        edit_list edits = {0};
        pathshm_status status = edit_list_take(gathered->shared, 0, &edits, gathered->error);
        if (status == PATHSHM_OK)
            status = undo_listed(gathered, &edits);
        edit_list_free(&edits);
        TRY(status);
    }
    for (size_t i = 0; i < given->count; i++)
        TRY(restate_one(gathered, &given->changes[i]));
    gathered->checks_hash = given->flags & PATHSHM_RESTATE_TO_HASH;
    gathered->hash = given->hash;
    return is_directed(&gathered->shared->map) ? PATHSHM_OK : check_symmetry(gathered);
}

pathshm_status restate_segment(const segment *shared, const pathshm_change *changes, size_t count,
                               pathshm_error *error) {
    batch gathered = {.shared = shared, .error = error};
    uint64_t version;
    pathshm_status status =
        gather_changes(&gathered, &(pathshm_restatement){.changes = changes, .count = count});
    if (status == PATHSHM_OK)
        status = batch_commit(&gathered, &version);
    batch_free(&gathered);
    return status;
}

void pathshm_restatement_init(pathshm_restatement *restatement, size_t size) {
    init_options(restatement, size, &(pathshm_restatement)PATHSHM_RESTATEMENT_INIT,
                 sizeof *restatement);
}

pathshm_status pathshm_restate(pathshm *cache, const pathshm_restatement *restatement,
                               uint64_t *version) {
    pathshm_restatement ours = PATHSHM_RESTATEMENT_INIT;
    TRY(handle_enter(cache, restatement != NULL));
    TRY(adopt_options(&ours, sizeof ours, FIRST_RESTATEMENT_SIZE, restatement, &cache->error));
    if (ours.flags & ~(uint32_t)KNOWN_FLAGS || (ours.count && !ours.changes))
        return FAIL(&cache->error, PATHSHM_BAD_ARGUMENT,
                    "the restatement has an unknown flag, or its changes are NULL");
    conditions required = {ours.generation,
                           ours.version,
                           {ours.mark[0], ours.mark[1]},
                           ours.flags & PATHSHM_RESTATE_ONCE,
                           ours.flags & PATHSHM_RESTATE_FOLLOWING};
    return edit_cache(cache, required, gather_changes, &ours, version);
}
