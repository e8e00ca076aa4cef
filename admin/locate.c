/* pathshm locate, and random on a mesh: from a position to a place. */
#include "mesh.h"

#include <math.h>

static void print_place(session *tool, const pathshm_place *place) {
    begin_field(tool, "node");
    print_node(tool, place->node);
    if (!is_grid(&tool->info)) {
        begin_field(tool, "at");
        print_position(tool, place->at);
    }
}

static int answer_locate(request *asked) {
    session *tool = &asked->tool;
    const char *text = tool->line->operands[1];
    double at[3] = {0};
    if (is_mesh(&tool->info)
            ? !parse_position(tool, text, at)
            : !parse_numbers(tool, text, 2, 3, "a position; write X,Y or X,Y,Z", at))
        return EXIT_ERROR;
    pathshm_place place;
    pathshm_status status = pathshm_locate(tool->cache, at, &asked->options, &place);
    session_accept(tool, status);
    begin_answer(tool, outcome_name(status));
    if (status == PATHSHM_OK) {
        double rise = tool->info.flags & PATHSHM_MAP_HEIGHTS ? place.at[2] - at[2] : 0;
        print_place(tool, &place);
        begin_field(tool, "distance");
        print_number(tool->out, hypot(hypot(place.at[0] - at[0], place.at[1] - at[1]), rise));
    }
    return end_answer(tool, status);
}

int answer_mesh_random(request *asked, uint64_t seed) {
    session *tool = &asked->tool;
    double from[3], radius = option_amount(tool->line, "radius", PATHSHM_NO_LIMIT);
    if (option_given(tool->line, "max-cost"))
        return session_refuse(tool, "on a mesh, give --radius and not --max-cost");
    if (!parse_position(tool, tool->line->operands[1], from))
        return EXIT_ERROR;
    pathshm_place place;
    pathshm_status status =
        pathshm_mesh_random_point(tool->cache, from, radius, seed, &asked->options, &place);
    session_accept(tool, status);
    begin_answer(tool, outcome_name(status));
    if (status == PATHSHM_OK)
        print_place(tool, &place);
    return end_answer(tool, status);
}

static int run_locate(const call *line) {
    return run_request(line, answer_locate, NULL);
}

const command locate_command = {
    .name = "locate",
    .operands = "NAME X,Y[,Z]",
    .fewest = 2,
    .most = 2,
    .summary = "Find the open node, or the point on a mesh, nearest to a position",
    .details = "It looks anywhere unless --reach is given, and exits with 1 if it finds none.",
    .options = {json_option, reach_option, layer_options, obstacle_options},
    .run = run_locate};
