#include "build/keep.h"

#include "base/status.h"
#include "build/keep_nodes.h"
#include "map/state.h"
#include "segment/edit_list.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LIST_SECONDS 2 /* nobody can overtake it, since the replacer has the lock */

typedef struct keeper {
    const segment *old;
    batch *into;
    dropped_edits *dropped;
    edit_list edits;
    heirs heirs;
} keeper;

__attribute__((format(printf, 2, 3))) static pathshm_status drop(keeper *keep, const char *format,
                                                                 ...) {
    enum {
        LONGEST = 3 * PATHSHM_NAME_MAX + 256
    };

    dropped_edits *lines = keep->dropped;
    if (!ARRAY_RESERVE(*lines, lines->count + LONGEST))
        return FAIL_MEMORY(keep->into->error);
    va_list values;
    va_start(values, format);
    vsnprintf(lines->items + lines->count, LONGEST, format, values);
    va_end(values);
    lines->count += strlen(lines->items + lines->count) + 1;
    return PATHSHM_OK;
}

static pathshm_status seek_heirs(keeper *keep, pathshm_node node) {
    return find_heirs(&keep->old->map, node, &keep->into->shared->map, &keep->heirs)
               ? PATHSHM_OK
               : FAIL_MEMORY(keep->into->error);
}

/* ---- Nodes. The edits of a state are put in the form of a patch, which sets only some fields. */

static uint32_t patch_between(uint32_t built, uint32_t state) {
    uint32_t differing = built ^ state;
    return (state & STATE_COVERS) | (differing & STATE_COST ? state & STATE_COST : 0) |
           (differing & STATE_BLOCKED ? PATCH_SETS_BLOCK | (state & STATE_BLOCKED) : 0);
}

/* Covers don't add up: polygons that have merged were most likely under the same building. */
static uint32_t merged(uint32_t value, uint32_t patch) {
    return state_patched(value & ~STATE_COVERS, patch & ~STATE_COVERS) |
           MAX(value & STATE_COVERS, patch & STATE_COVERS);
}

static pathshm_status drop_node(keeper *keep, pathshm_node node, uint32_t patch, const char *view) {
    char covers[24] = "", cost[24] = "", fields[64];
    if (state_covers(patch))
        snprintf(covers, sizeof covers, ", %u cover%s", state_covers(patch),
                 state_covers(patch) == 1 ? "" : "s");
    if (patch & STATE_COST)
        snprintf(cost, sizeof cost, ", cost %u", patch & STATE_COST);
    const char *block = patch & STATE_BLOCKED ? ", blocked" : ", unblocked";
    snprintf(fields, sizeof fields, "%s%s%s", patch & PATCH_SETS_BLOCK ? block : "", covers, cost);
    return drop(keep, "%s (%s%s%s) %s", graph_node_text(&keep->old->map, node).text,
                fields + (*fields ? 2 : 0), view ? " in the view " : "", view ? view : "",
                keep->heirs.lack);
}

static pathshm_status keep_node(keeper *keep, change edit) {
    const view_name *name = edit.kind == ITEM_PATCH ? &keep->edits.names[edit.other] : NULL;
    uint32_t patch = (uint32_t)edit.value, view = 0;
    change *item;
    if (name)
        TRY(batch_view_of(keep->into, name, &view, &item));
    else
        patch = patch_between((uint32_t)item_as_built(keep->old, edit), patch);
    TRY(seek_heirs(keep, edit.node));
    if (keep->heirs.nodes.count == 0)
        return drop_node(keep, edit.node, patch, name ? name->text : NULL);
    for (size_t i = 0; i < keep->heirs.nodes.count; i++) {
        pathshm_node heir = keep->heirs.nodes.items[i];
        TRY(name ? batch_patch_of(keep->into, view, heir, &item)
                 : batch_item_of(keep->into, (change){.kind = ITEM_STATE, .node = heir}, &item));
        item->value = merged((uint32_t)item->value, patch) | (name ? patch & PATCH_SETS_BLOCK : 0);
    }
    return PATHSHM_OK;
}

/* ---- Steps and arcs */

typedef struct passage {
    const char *what; /* such as "the closed step" */
    pathshm_node old_ends[2];
    bool one_way;         /* the way back is there, and is otherwise */
    pathshm_node ends[2]; /* on the new map */
} passage;

/* Of two ways that are alike, one line speaks for both. */
static pathshm_status drop_passage(keeper *keep, const passage *way, const char *node,
                                   const char *reason) {
    const graph *old = &keep->old->map;
    if (!is_directed(old) && way->old_ends[0] > way->old_ends[1])
        return PATHSHM_OK;
    return drop(keep, "%s %s %s %s %s: %s %s", way->what, is_directed(old) ? "from" : "between",
                graph_node_text(old, way->old_ends[0]).text, is_directed(old) ? "to" : "and",
                graph_node_text(old, way->old_ends[1]).text, node, reason);
}

/* Finds its ends on the new map, or drops it. */
static pathshm_status place_passage(keeper *keep, passage *way, bool *placed) {
    *placed = false;
    for (unsigned end = 0; end < 2; end++) {
        TRY(seek_heirs(keep, way->old_ends[end]));
        if (keep->heirs.nodes.count == 0)
            return drop_passage(keep, way,
                                graph_node_text(&keep->old->map, way->old_ends[end]).text,
                                keep->heirs.lack);
        way->ends[end] = keep->heirs.nodes.items[0];
    }
    if (way->one_way && !is_directed(&keep->into->shared->map))
        return drop_passage(keep, way, "it",
                            "is one way, and the new map was built without --one-way");
    *placed = true;
    return PATHSHM_OK;
}

/* Where the new map has no one-way edits, the way back changes too. */
static unsigned ways_to_set(const keeper *keep) {
    return is_directed(&keep->into->shared->map) ? 1 : 2;
}

static pathshm_status keep_step(keeper *keep, pathshm_node from, unsigned heading, bool closed) {
    const graph *old = &keep->old->map, *map = &keep->into->shared->map;
    pathshm_node to = grid_neighbour(old, grid_point(old, from), heading);
    if (to == PATHSHM_NO_NODE)
        return PATHSHM_OK;
    uint64_t back = item_now(keep->old, (change){.kind = ITEM_FENCES, .node = to});
    passage way = {.what = closed ? "the closed step" : "the opened step",
                   .old_ends = {from, to},
                   .one_way = (back >> opposite(heading) & 1) != closed};
    bool placed;
    TRY(place_passage(keep, &way, &placed));
    for (unsigned end = 0; placed && end < ways_to_set(keep); end++) {
        unsigned moved = heading_between(map, way.ends[end], way.ends[!end]);
        if (moved == HEADINGS)
            return drop_passage(keep, &way, "it", "is no step on the new map");
        change *item;
        TRY(batch_item_of(keep->into, (change){.kind = ITEM_FENCES, .node = way.ends[end]}, &item));
        uint64_t bit = UINT64_C(1) << moved;
        item->value = closed ? item->value | bit : item->value & ~bit;
    }
    return PATHSHM_OK;
}

static pathshm_status keep_fences(keeper *keep, change edit) {
    uint64_t differing = edit.value ^ item_as_built(keep->old, edit);
    for (unsigned heading = 0; heading < HEADINGS; heading++)
        if (differing >> heading & 1)
            TRY(keep_step(keep, edit.node, heading, edit.value >> heading & 1));
    return PATHSHM_OK;
}

static pathshm_status keep_arc(keeper *keep, change edit) {
    const graph *old = &keep->old->map, *map = &keep->into->shared->map;
    pathshm_node to = old->arcs[FORWARD][edit.other].node;
    change back = {.kind = ITEM_WEIGHT, .node = to, .other = graph_find_arc(old, to, edit.node)};
    bool closed = edit.value == ARC_CLOSED, opened = edit.value == built_weight(old, edit.other);
    passage way = {.what = closed   ? "the closed arc"
                           : opened ? "the opened arc"
                                    : "the reweighed arc",
                   .old_ends = {edit.node, to},
                   .one_way = back.other != NO_INDEX && item_now(keep->old, back) != edit.value};
    double weight = round((double)edit.value * (weight_unit(map) / weight_unit(old)));
    bool placed;
    TRY(place_passage(keep, &way, &placed));
    for (unsigned end = 0; placed && end < ways_to_set(keep); end++) {
        change arc = {.kind = ITEM_WEIGHT, .node = way.ends[end]}, *item;
        arc.other = graph_find_arc(map, way.ends[end], way.ends[!end]);
        if (arc.other == NO_INDEX)
            return drop_passage(keep, &way, "it", "is no arc on the new map");
        if (!closed && !opened && weight >= (double)heaviest_weight(map))
            return drop_passage(keep, &way, "it", "is too heavy for the new map");
        TRY(batch_item_of(keep->into, arc, &item));
        item->value = closed   ? ARC_CLOSED
                      : opened ? built_weight(map, arc.other)
                               : (uint64_t)weight;
    }
    return PATHSHM_OK;
}

static pathshm_status keep_view(keeper *keep, change edit) {
    uint32_t view;
    change *existence;
    TRY(batch_view_of(keep->into, &keep->edits.names[edit.other], &view, &existence));
    existence->value = 1;
    return PATHSHM_OK;
}

pathshm_status keep_edits(const segment *old, batch *into, dropped_edits *dropped) {
    static pathshm_status (*const by_kind[])(keeper *, change) = {[ITEM_STATE] = keep_node,
                                                                  [ITEM_FENCES] = keep_fences,
                                                                  [ITEM_WEIGHT] = keep_arc,
                                                                  [ITEM_VIEW] = keep_view,
                                                                  [ITEM_PATCH] = keep_node};
    keeper keep = {.old = old, .into = into, .dropped = dropped};
    dropped->count = 0;
    pathshm_status status = edit_list_take(old, LIST_SECONDS, &keep.edits, into->error);
    for (size_t i = 0; status == PATHSHM_OK && i < keep.edits.changes.count; i++)
        status = by_kind[keep.edits.changes.items[i].kind](&keep, keep.edits.changes.items[i]);
    edit_list_free(&keep.edits);
    free(keep.heirs.nodes.items);
    return status;
}

void report_dropped(const dropped_edits *dropped, const pathshm_build_options *options) {
    for (size_t at = 0; options->dropped && at < dropped->count;
         at += strlen(dropped->items + at) + 1)
        options->dropped(dropped->items + at, options->context);
}
