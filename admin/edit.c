/* pathshm block, unblock, cost, cover and uncover, and sync, which waits for their repair. */
#include "nodes.h"

#include <inttypes.h>
#include <stdlib.h>

#define SYNC_SECONDS 60

/* Whether nodes that were read for one map mean the same on the other. A graph of the same size
 * may still number its names differently. */
static bool numbered_alike(const pathshm_info *one, const pathshm_info *other) {
    return is_grid(one) && one->width == other->width;
}

/* Returns false if the map was replaced before anything was changed. */
static bool apply_operands(session *tool, area_list *edits, size_t first, uint64_t *version) {
    edits->count = 0;
    add_operands(tool, edits, first);
    if (session_moved(tool))
        return false;
    session_require(tool, PATHSHM_OK);
    pathshm_info before = tool->info;
    bool applied =
        session_accept(tool, pathshm_apply(tool->cache, edits->items, edits->count, version));
    if (session_moved(tool) && applied && !numbered_alike(&before, &tool->info))
        fail("the map was replaced during the edit; see what the new one has with pathshm blocks");
    session_require(tool, PATHSHM_OK);
    return applied;
}

static int run_edit(const call *line, uint16_t action) {
    area_list edits = {.action = action};
    size_t first = 1;
    if (action == PATHSHM_SET_COST)
        edits.value = parse_whole(line->operands[first++], "a cost", 1, 255);
    session tool;
    session_open(&tool, line, PATHSHM_WRITE);
    if (option_given(line, "patience"))
        pathshm_set_patience(tool.cache, option_amount(line, "patience", 0));
    uint64_t version = 0;
    while (!apply_operands(&tool, &edits, first, &version))
        continue;
    printf(tool.json ? "{\"version\":%" PRIu64 "}\n" : "version %" PRIu64 "\n", version);
    free(edits.items);
    session_close(&tool);
    return EXIT_DONE;
}

static const option_spec edit_options[] = {
    {"patience", "SECONDS", "how long to wait for another editor (2)"}, {0}};

#define EDIT_COMMAND(verb, action, value_operand, what)                                        \
    static int run_##verb(const call *line) {                                                  \
        return run_edit(line, action);                                                         \
    }                                                                                          \
    const command verb##_command = {.name = #verb,                                             \
                                    .operands = "NAME " value_operand "AREA...",               \
                                    .fewest = (action) == PATHSHM_SET_COST ? 3 : 2,            \
                                    .most = ANY_NUMBER,                                        \
                                    .summary = (what),                                         \
                                    .details = "They form one batch, applied whole or not at " \
                                               "all; its version is printed.\n" AREA_HELP,     \
                                    .options = {json_option, edit_options},                    \
                                    .run = run_##verb}

EDIT_COMMAND(block, PATHSHM_BLOCK, "", "Block nodes, or shut doors");
EDIT_COMMAND(unblock, PATHSHM_UNBLOCK, "", "Unblock nodes, or open doors");
EDIT_COMMAND(cost, PATHSHM_SET_COST, "COST ", "Set the cost of nodes, from 1 to 255");
EDIT_COMMAND(cover, PATHSHM_COVER, "", "Put a counted cover, such as a building, on nodes");
EDIT_COMMAND(uncover, PATHSHM_UNCOVER, "", "Take one cover off nodes");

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
