/* pathshm block, unblock, cost, cover, uncover and arc; and sync, which waits for their repair. */
#include "mesh.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define SYNC_SECONDS 60

/* Turns the operands into edits of the session's present map, and notes any problem there. */
typedef void batch_filler(session *tool, pathshm_batch *batch, void *edits);

/* Nodes mean other places on another map, so the batch names the one that they were read for. If
 * that has gone, nothing is applied, and the operands are read again. */
static int apply_operands(const call *line, batch_filler *fill, void *edits) {
    session tool;
    session_open(&tool, line, PATHSHM_WRITE);
    if (option_given(line, "patience"))
        pathshm_set_patience(tool.cache, option_amount(line, "patience", 0));
    uint64_t version = 0;
    do {
        pathshm_batch batch = PATHSHM_BATCH_INIT;
        batch.generation = tool.info.generation;
        batch.named_view = option_text(line, "view");
        batch.version = option_whole(line, "if-version", 0, INT64_MAX, PATHSHM_LATEST);
        fill(&tool, &batch, edits);
        if (!session_failed(&tool))
            session_accept(&tool, pathshm_apply_batch(tool.cache, &batch, &version));
    } while (session_failed(&tool) && session_moved(&tool));
    session_require(&tool, PATHSHM_OK);
    printf(tool.json ? "{\"version\":%" PRIu64 "}\n" : "version %" PRIu64 "\n", version);
    session_close(&tool);
    return EXIT_DONE;
}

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

static const option_spec batch_options[] = {
    {"patience", "SECONDS", "how long to wait for another editor (2)"},
    {"if-version", "VERSION", "fail if another batch has come since this one"},
    {0}};

static const option_spec view_option[] = {
    {"view", "VIEW", "edit this named view, not the shared map"}, {0}};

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
    const char *state = line->operands[3];
    pathshm_arc_edit arc = {.action = !strcmp(state, "closed")  ? PATHSHM_ARC_CLOSE
                                      : !strcmp(state, "built") ? PATHSHM_ARC_RESTORE
                                      : !strcmp(state, "open")  ? PATHSHM_ARC_OPEN
                                                                : PATHSHM_ARC_WEIGH,
                            .flags = option_given(line, "one-way") ? PATHSHM_ONE_WAY : 0};
    if (arc.action == PATHSHM_ARC_WEIGH && !parse_amount(state, &arc.weight))
        fail("an arc is closed, built, open or a weight of 0 or more, not \"%s\"", state);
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
