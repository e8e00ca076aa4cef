/* pathshm node and blocks: reading nodes back. */
#include "request.h"

#include <stdlib.h>

static void print_state_json(session *tool, pathshm_node node, const pathshm_node_state *state) {
    fputs("{\"node\":", tool->out);
    print_node(tool, node);
    fprintf(tool->out, ",\"open\":%s,\"wall\":%s", json_bool(state->open), json_bool(state->wall));
    if (!state->wall)
        fprintf(tool->out,
                ",\"blocked\":%s,\"covers\":%u,\"cost\":%u,\"built_cost\":%u,\"region\":%u,"
                "\"stale\":%s",
                json_bool(state->blocked), state->covers, state->cost, state->built_cost,
                state->region, json_bool(state->stale));
}

static void print_state_text(session *tool, pathshm_node node, const pathshm_node_state *state) {
    print_node(tool, node);
    if (state->wall) {
        fputs(" wall", tool->out);
        return;
    }
    fputs(state->open ? " open," : state->blocked ? " blocked," : "", tool->out);
    if (state->covers) {
        fputc(' ', tool->out);
        print_count(tool->out, state->covers, "cover");
        fputc(',', tool->out);
    }
    fprintf(tool->out, " cost %u", state->cost);
    if (state->cost != state->built_cost)
        fprintf(tool->out, " (built %u)", state->built_cost);
}

static void print_arcs(session *tool, pathshm_node node) {
    size_t count = 0;
    pathshm_arc *arcs = node_arcs(tool, node, &count);
    fputs(tool->json ? ",\"arcs\":[" : "", tool->out);
    for (size_t i = 0; i < count; i++) {
        fputs(!tool->json ? "\n  to " : i ? ",{\"to\":" : "{\"to\":", tool->out);
        print_node(tool, arcs[i].to);
        begin_field(tool, "weight");
        print_cost(tool, arcs[i].weight);
        fputs(tool->json ? "}" : "", tool->out);
    }
    fputs(tool->json ? "]" : "", tool->out);
    free(arcs);
}

static void print_details(session *tool, pathshm_node node, const pathshm_node_state *state) {
    if (!tool->json)
        fprintf(tool->out, ", region %u%s", state->region, state->stale ? " (stale)" : "");
    if (!is_grid(&tool->info) && tool->info.flags & PATHSHM_MAP_POSITIONS) {
        begin_field(tool, "x");
        print_number(tool->out, state->x);
        begin_field(tool, "y");
        print_number(tool->out, state->y);
    }
    if (tool->info.arcs > 0)
        print_arcs(tool, node);
}

/* Describes the `chosen` nodes in full or, if that is NULL, every edited node in brief. */
static void print_states(session *tool, const node_list *chosen) {
    size_t count = chosen ? chosen->count : tool->info.node_limit, printed = 0;
    fputs(tool->json ? "[" : "", tool->out);
    for (size_t i = 0; i < count; i++) {
        pathshm_node node = chosen ? chosen->items[i] : i;
        pathshm_node_state state;
        if (!session_accept(tool, pathshm_get_node(tool->cache, NULL, node, &state)))
            return;
        if (!chosen && !state.blocked && !state.covers && state.cost == state.built_cost)
            continue;
        fputs(tool->json && printed++ ? "," : "", tool->out);
        (tool->json ? print_state_json : print_state_text)(tool, node, &state);
        if (chosen && !state.wall)
            print_details(tool, node, &state);
        fputc(tool->json ? '}' : '\n', tool->out);
    }
    fputs(tool->json ? "]\n" : "", tool->out);
}

static int answer_node(request *asked) {
    node_list nodes = operand_nodes(&asked->tool, 1);
    print_states(&asked->tool, &nodes);
    free(nodes.items);
    return EXIT_DONE;
}

static int answer_blocks(request *asked) {
    print_states(&asked->tool, NULL);
    return EXIT_DONE;
}

static int run_node(const call *line) {
    return run_request(line, answer_node, NULL);
}

static int run_blocks(const call *line) {
    return run_request(line, answer_blocks, NULL);
}

const command node_command = {.name = "node",
                              .operands = "NAME AREA...",
                              .fewest = 2,
                              .most = ANY_NUMBER,
                              .summary = "Show the state of nodes, and their arcs or links",
                              .details = AREA_HELP,
                              .options = {json_option},
                              .run = run_node};

const command blocks_command = {.name = "blocks",
                                .operands = "NAME",
                                .fewest = 1,
                                .most = 1,
                                .summary =
                                    "List the nodes that are blocked, covered or changed in cost",
                                .options = {json_option},
                                .run = run_blocks};
