/* pathshm sight, check-path and would-cut: is a given way clear? */
#include "edit_lines.h"
#include "mesh.h"

#include <stdlib.h>
#include <string.h>

static void begin_verdict(session *tool, pathshm_status status) {
    begin_answer(tool, status == PATHSHM_OK ? "clear" : pathshm_status_name(status));
}

static int answer_sight(request *asked) {
    session *tool = &asked->tool;
    if (is_mesh(&tool->info))
        return answer_mesh_sight(asked);
    pathshm_node from = parse_node(tool, tool->line->operands[1]);
    pathshm_node to = parse_node(tool, tool->line->operands[2]);
    pathshm_status status = pathshm_line_of_sight(tool->cache, from, to, &asked->options);
    session_accept(tool, status);
    begin_verdict(tool, status);
    return end_answer(tool, status);
}

/* Names the node at the index `cut`, if there is a cut, and frees the nodes. */
static int print_cut(session *tool, pathshm_status status, node_list nodes, size_t cut) {
    session_accept(tool, status);
    begin_verdict(tool, status);
    if (status == PATHSHM_CUT) {
        begin_field(tool, "index");
        fprintf(tool->out, "%zu", cut);
        begin_field(tool, "node");
        print_node(tool, nodes.items[cut]);
    }
    free(nodes.items);
    return end_answer(tool, status);
}

static int answer_held_path(request *asked) {
    session *tool = &asked->tool;
    if (is_mesh(&tool->info))
        return answer_mesh_held_path(asked);
    node_list path = operand_nodes(tool, 1);
    if (path.count == 0)
        return session_refuse(tool, "the path has no nodes");
    size_t cut = 0;
    pathshm_status status =
        pathshm_check_path(tool->cache, path.items, path.count, &asked->options, NULL, &cut);
    return print_cut(tool, status, path, cut);
}

static int answer_would_cut(request *asked) {
    session *tool = &asked->tool;
    node_list places = operand_nodes(tool, 1);
    mixed_edits edits = {0};
    for (size_t i = 0; i < tool->line->option_count; i++) {
        given_option given = tool->line->options[i];
        edits.areas.action = PATHSHM_BLOCK;
        if (strcmp(given.name, "block") == 0)
            add_area(tool, &edits.areas, given.value);
        if (strcmp(given.name, "edit") == 0)
            add_edit_line(tool, &edits, given.value);
    }
    pathshm_batch batch = PATHSHM_BATCH_INIT;
    put_in_batch(&edits, &batch);
    size_t cut = 0;
    pathshm_status status = pathshm_batch_would_cut(tool->cache, &batch, places.items, places.count,
                                                    &asked->options, &cut);
    mixed_edits_free(&edits);
    return print_cut(tool, status, places, cut);
}

static int run_would_cut(const call *line) {
    if (!option_given(line, "block") && !option_given(line, "edit"))
        fail("would-cut needs --block AREA or --edit EDIT");
    return run_request(line, answer_would_cut, NULL);
}

static int run_sight(const call *line) {
    return run_request(line, answer_sight, NULL);
}

static int run_check_path(const call *line) {
    return run_request(line, answer_held_path, NULL);
}

static const option_spec sight_options[] = {
    {"see-blocked-goal", NULL, "a blocked goal, or its building, does not hide it"}, {0}};

const command sight_command = {
    .name = "sight",
    .operands = "NAME FROM TO",
    .fewest = 3,
    .most = 3,
    .summary = "Tell whether the straight line between two places is clear",
    .details = "The exit status is 1 if it is cut.",
    .options = {json_option, sight_options, reach_option, layer_options, obstacle_options},
    .run = run_sight};

const command check_path_command = {
    .name = "check-path",
    .operands = "NAME NODE...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "Tell whether a held path can still be walked",
    .details = "If not, name the first node that can't be entered, and exit with 1.\n"
               "\"-\" reads the nodes from standard input.",
    .options = {json_option, shape_option, reach_option, layer_options, obstacle_options},
    .run = run_check_path};

static const option_spec cut_options[] = {
    {"block", "AREA", "what would be blocked; may be repeated"},
    {"edit", "EDIT", "any edit, as the command edit takes it; likewise"},
    {"toward", NULL, "count only the ways to the base, not those back"},
    {0}};

const command would_cut_command = {
    .name = "would-cut",
    .operands = "NAME BASE PLACE... --block AREA|--edit EDIT",
    .fewest = 3,
    .most = ANY_NUMBER,
    .summary = "Tell whether an edit would cut places off from a base",
    .details = "If so, name the first of them, and exit with 1. Nothing is changed.",
    .options = {json_option, cut_options, range_options, limit_options, reach_option, layer_options,
                obstacle_options},
    .run = run_would_cut};
