/* pathshm sight and check-path: is a given way clear? */
#include "request.h"

#include <stdlib.h>

static void begin_verdict(session *tool, pathshm_status status) {
    begin_answer(tool, status == PATHSHM_OK ? "clear" : pathshm_status_name(status));
}

static int answer_sight(request *asked) {
    session *tool = &asked->tool;
    pathshm_node from = parse_node(tool, tool->line->operands[1]);
    pathshm_node to = parse_node(tool, tool->line->operands[2]);
    pathshm_status status = pathshm_line_of_sight(tool->cache, from, to, &asked->options);
    session_accept(tool, status);
    begin_verdict(tool, status);
    return end_answer(tool, status);
}

static int answer_held_path(request *asked) {
    session *tool = &asked->tool;
    node_list path = operand_nodes(tool, 1);
    if (path.count == 0)
        return session_refuse(tool, "the path has no nodes");
    size_t cut = 0;
    pathshm_status status =
        pathshm_check_path(tool->cache, path.items, path.count, &asked->options, NULL, &cut);
    session_accept(tool, status);
    begin_verdict(tool, status);
    if (status == PATHSHM_CUT) {
        begin_field(tool, "index");
        fprintf(tool->out, "%zu", cut);
        begin_field(tool, "node");
        print_node(tool, path.items[cut]);
    }
    free(path.items);
    return end_answer(tool, status);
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
    .summary = "Tell whether the straight line between two cells is clear",
    .details = "The exit status is 1 if it is cut.",
    .options = {json_option, sight_options, layer_options, obstacle_options},
    .run = run_sight};

const command check_path_command = {
    .name = "check-path",
    .operands = "NAME NODE...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "Tell whether a held path can still be walked",
    .details = "If not, name the first node that can't be entered, and exit with 1.\n"
               "\"-\" reads the nodes from standard input.",
    .options = {json_option, shape_option, layer_options, obstacle_options},
    .run = run_check_path};
