/* pathshm block, unblock, cost, cover, uncover and arc; and sync, which waits for their repair. */
#include "batch.h"
#include "mesh.h"

#include <stdlib.h>

#define SYNC_SECONDS 60

static void fill_with_areas(session *tool, pathshm_batch *batch, void *edits) {
    area_list *areas = edits;
    areas->count = 0;
    add_operands(tool, areas, areas->action == PATHSHM_SET_COST ? 2 : 1);
    batch->edits = areas->items;
    batch->edit_count = areas->count;
}

static int run_edit(const call *line, uint16_t action) {
    area_list areas = {.action = action};
    if (action == PATHSHM_SET_COST)
        areas.value = parse_whole(line->operands[1], "a cost", 1, 255);
    int status = apply_operands(line, fill_with_areas, &areas);
    free(areas.items);
    return status;
}

#define EDIT_COMMAND(verb, action, value_operand, what)                     \
    static int run_##verb(const call *line) {                               \
        return run_edit(line, action);                                      \
    }                                                                       \
    const command verb##_command = {                                        \
        .name = #verb,                                                      \
        .operands = "NAME " value_operand "AREA...",                        \
        .fewest = (action) == PATHSHM_SET_COST ? 3 : 2,                     \
        .most = ANY_NUMBER,                                                 \
        .summary = (what),                                                  \
        .details = "They form one batch, applied whole or not at "          \
                   "all; its version is printed.\n" AREA_HELP,              \
        .options = {json_option, view_option, reach_option, batch_options}, \
        .run = run_##verb}

EDIT_COMMAND(block, PATHSHM_BLOCK, "", "Block nodes, or shut doors");
EDIT_COMMAND(unblock, PATHSHM_UNBLOCK, "", "Unblock nodes, or open doors");
EDIT_COMMAND(cost, PATHSHM_SET_COST, "COST ", "Set the cost of nodes, from 1 to 255");
EDIT_COMMAND(cover, PATHSHM_COVER, "", "Put a counted cover, such as a building, on nodes");
EDIT_COMMAND(uncover, PATHSHM_UNCOVER, "", "Take one cover off nodes");

static void fill_with_arc(session *tool, pathshm_batch *batch, void *edits) {
    pathshm_arc_edit *arc = edits;
    arc->from = parse_node(tool, tool->line->operands[1]);
    arc->to = parse_node(tool, tool->line->operands[2]);
    batch->arc_edits = arc;
    batch->arc_edit_count = 1;
}

static int run_arc(const call *line) {
    pathshm_arc_edit arc = {.flags = option_given(line, "one-way") ? PATHSHM_ONE_WAY : 0};
    if (!parse_arc_state(line->operands[3], &arc))
        fail(BAD_ARC_STATE, line->operands[3]);
    return apply_operands(line, fill_with_arc, &arc);
}

static const option_spec arc_options[] = {{"one-way", NULL, "leave the way back as it is"}, {0}};

const command arc_command = {
    .name = "arc",
    .operands = "NAME FROM TO closed|built|open|WEIGHT",
    .fewest = 4,
    .most = 4,
    .summary = "Close, restore or reweigh an arc, a link or a step",
    .details = "Between neighbouring cells, \"closed\" is a fence. \"built\" undoes any edit, and\n"
               "\"open\" also lifts a fence that the map came with.",
    .options = {json_option, arc_options, batch_options},
    .run = run_arc};

static int run_sync(const call *line) {
    uint64_t version = PATHSHM_LATEST;
    if (line->operand_count > 1)
        version = parse_whole(line->operands[1], "a version", 0, INT64_MAX);
    double seconds = option_amount(line, "timeout", SYNC_SECONDS);
    session tool;
    session_open(&tool, line, PATHSHM_READ);
    session_require(&tool, pathshm_sync(tool.cache, version, seconds));
    session_close(&tool);
    return EXIT_DONE;
}

static const option_spec sync_options[] = {{"timeout", "SECONDS", "give up after this long (60)"},
                                           {0}};

const command sync_command = {
    .name = "sync",
    .operands = "NAME [VERSION]",
    .fewest = 1,
    .most = 2,
    .summary = "Wait until repair has caught up",
    .details = "With a VERSION from an edit, wait only for that batch. Fails if work is left\n"
               "and no repairer appears within 2 seconds. Queries are exact without waiting.",
    .options = {sync_options},
    .run = run_sync};
