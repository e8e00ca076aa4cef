/* pathshm nearest, distances, flood and random: from one node to many. */
#include "mesh.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>

static int answer_nearest(request *asked) {
    session *tool = &asked->tool;
    if (is_mesh(&tool->info))
        return answer_mesh_nearest(asked);
    pathshm_node from = parse_node(tool, tool->line->operands[1]);
    node_list targets = operand_nodes(tool, 2);
    pathshm_result result = {0};
    pathshm_status status =
        pathshm_nearest(tool->cache, from, targets.items, targets.count, &asked->options,
                        asked->path, tool->info.nodes, &result);
    free(targets.items);
    return print_path_answer(asked, status, &result, true);
}

/* A table is a JSON array of objects within the answer, or as text a line for each row. */
static void print_row(session *tool, size_t index, pathshm_node node, double cost,
                      const pathshm_node *next) {
    if (tool->json)
        fputs(index ? ",{\"node\":" : "{\"node\":", tool->out);
    print_node(tool, node);
    fputs(tool->json ? ",\"cost\":" : " ", tool->out);
    if (cost == PATHSHM_NO_COST)
        fputs(tool->json ? "null" : "none", tool->out);
    else
        print_cost(tool, cost);
    if (next) {
        fputs(tool->json ? ",\"next\":" : " ", tool->out);
        print_node(tool, *next);
    }
    fputc(tool->json ? '}' : '\n', tool->out);
}

/* Returns whether rows follow. */
static bool begin_table(session *tool, pathshm_status status) {
    if (!session_accept(tool, status))
        return false;
    if (tool->json || status != PATHSHM_OK)
        begin_answer(tool, outcome_name(status));
    if (tool->json && status == PATHSHM_OK)
        fputs(",\"nodes\":[", tool->out);
    return status == PATHSHM_OK;
}

static int end_table(session *tool, pathshm_status status) {
    if (status != PATHSHM_OK)
        return end_answer(tool, status);
    fputs(tool->json ? "]}\n" : "", tool->out);
    return EXIT_DONE;
}

static int answer_distances(request *asked) {
    session *tool = &asked->tool;
    if (is_mesh(&tool->info))
        return answer_mesh_distances(asked);
    pathshm_node from = parse_node(tool, tool->line->operands[1]);
    node_list targets = operand_nodes(tool, 2);
    double *costs = allocate(targets.count, sizeof *costs);
    pathshm_status status =
        pathshm_distances(tool->cache, from, targets.items, targets.count, &asked->options, costs);
    if (begin_table(tool, status))
        for (size_t i = 0; i < targets.count; i++)
            print_row(tool, i, targets.items[i], costs[i], NULL);
    free(costs);
    free(targets.items);
    return end_table(tool, status);
}

static int answer_flood(request *asked) {
    session *tool = &asked->tool;
    node_list sources = operand_nodes(tool, 1);
    pathshm_reached *reached = allocate(tool->info.nodes, sizeof *reached);
    size_t count = 0;
    pathshm_status status = pathshm_flood_many(tool->cache, sources.items, sources.count,
                                               &asked->options, reached, tool->info.nodes, &count);
    if (begin_table(tool, status))
        for (size_t i = 0; i < count; i++)
            print_row(tool, i, reached[i].node, reached[i].cost, &reached[i].next);
    free(reached);
    free(sources.items);
    return end_table(tool, status);
}

static int answer_random(request *asked) {
    session *tool = &asked->tool;
    if (is_mesh(&tool->info))
        return answer_mesh_random(asked, *(uint64_t *)asked->context);
    if (option_given(tool->line, "radius"))
        return session_refuse(tool, "--radius is for a mesh; here, give --max-cost");
    pathshm_node from = parse_node(tool, tool->line->operands[1]), node = from;
    double cost = 0;
    pathshm_status status = pathshm_random_reachable(tool->cache, from, &asked->options,
                                                     *(uint64_t *)asked->context, &node, &cost);
    session_accept(tool, status);
    begin_answer(tool, outcome_name(status));
    if (status == PATHSHM_OK) {
        begin_field(tool, "node");
        print_node(tool, node);
        begin_field(tool, "cost");
        print_cost(tool, cost);
    }
    return end_answer(tool, status);
}

static int run_random(const call *line) {
    uint64_t seed;
    if (getrandom(&seed, sizeof seed, 0) != sizeof seed)
        seed = (uint64_t)getpid();
    seed = option_whole(line, "seed", 0, UINT64_MAX, seed);
    return run_request(line, answer_random, &seed);
}

static int run_nearest(const call *line) {
    return run_request(line, answer_nearest, NULL);
}

static int run_distances(const call *line) {
    return run_request(line, answer_distances, NULL);
}

static int run_flood(const call *line) {
    return run_request(line, answer_flood, NULL);
}

const command nearest_command = {.name = "nearest",
                                 .operands = "NAME FROM AREA...",
                                 .fewest = 3,
                                 .most = ANY_NUMBER,
                                 .summary = "Find the path to the cheapest of several targets",
                                 .details = AREA_HELP,
                                 .options = {json_option, shape_option, limit_options, reach_option,
                                             layer_options, obstacle_options},
                                 .run = run_nearest};

const command distances_command = {
    .name = "distances",
    .operands = "NAME FROM AREA...",
    .fewest = 3,
    .most = ANY_NUMBER,
    .summary = "Give the cost from one node to each of several",
    .details = "Each line is a node and its cost, or \"none\".\n" AREA_HELP,
    .options = {json_option, limit_options, reach_option, layer_options, obstacle_options},
    .run = run_distances};

static const option_spec flood_options[] = {
    {"toward", NULL, "count the cost of walking to the source, not from it"}, {0}};

const command flood_command = {
    .name = "flood",
    .operands = "NAME SOURCE...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "List every node within a cost: a movement range or a flow field",
    .details = "Each line is a node, its cost, and its neighbour on the side of the cheapest\n"
               "source. A SOURCE is an AREA.\n" AREA_HELP,
    .options = {json_option, flood_options, limit_options, layer_options, obstacle_options},
    .run = run_flood};

static const option_spec random_options[] = {
    {"seed", "N", "one seed gives one node (any by default)"},
    {"radius", "DISTANCE", "on a mesh, stay this near as seen from above"},
    {0}};

const command random_command = {.name = "random",
                                .operands = "NAME FROM",
                                .fewest = 2,
                                .most = 2,
                                .summary = "Draw a node that can be reached, perhaps within a cost",
                                .options = {json_option, random_options, limit_options,
                                            reach_option, layer_options, obstacle_options},
                                .run = run_random};
