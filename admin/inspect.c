/* pathshm node and blocks: reading nodes back. */
#include "mesh.h"

#include <pathshm_live.h>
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
    if (!state->open && !state->blocked && !state->covers) {
        fputs(" closed to the profile", tool->out);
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

static void print_weight(session *tool, double weight) {
    if (weight == PATHSHM_CLOSED && !tool->json) {
        fputs(", closed", tool->out);
        return;
    }
    begin_field(tool, "weight");
    if (weight == PATHSHM_CLOSED)
        fputs("null", tool->out);
    else
        print_cost(tool, weight);
}

static void print_fences(session *tool, pathshm_node node, bool even_if_none) {
    pathshm_node fenced[8];
    size_t count = 0;
    if (!session_accept(tool, pathshm_get_fences(tool->cache, node, fenced, &count)) ||
        !(count || even_if_none))
        return;
    fputs(tool->json ? ",\"fenced\":" : count ? ", no step to " : ", no fences", tool->out);
    print_nodes(tool, fenced, count);
}

static void print_arcs(session *tool, pathshm_node node) {
    size_t count = 0;
    pathshm_arc *arcs = node_arcs(tool, node, &count);
    fputs(tool->json ? ",\"arcs\":[" : "", tool->out);
    for (size_t i = 0; i < count; i++) {
        fputs(!tool->json ? "\n  to " : i ? ",{\"to\":" : "{\"to\":", tool->out);
        print_node(tool, arcs[i].to);
        print_weight(tool, arcs[i].weight);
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
    if (tool->info.flags & PATHSHM_MAP_HEIGHTS) {
        begin_field(tool, "z");
        print_number(tool->out, state->z);
    }
    if (is_grid(&tool->info))
        print_fences(tool, node, false);
    if (is_mesh(&tool->info))
        print_polygon(tool, node);
    if (tool->info.arcs > 0)
        print_arcs(tool, node);
}

/* Describes the nodes in full or, with `brief`, those that are blocked, covered or changed in cost.
 */
static void print_states(request *asked, node_list nodes, bool brief) {
    session *tool = &asked->tool;
    fputs(tool->json ? "[" : "", tool->out);
    for (size_t i = 0, printed = 0; i < nodes.count; i++) {
        pathshm_node node = nodes.items[i];
        pathshm_node_state state;
        if (!session_accept(tool, pathshm_get_node_as(tool->cache, &asked->options, node, &state)))
            break;
        if (brief && !state.blocked && !state.covers && state.cost == state.built_cost)
            continue;
        fputs(tool->json && printed++ ? "," : "", tool->out);
        (tool->json ? print_state_json : print_state_text)(tool, node, &state);
        if (!brief && !state.wall)
            print_details(tool, node, &state);
        fputc(tool->json ? '}' : '\n', tool->out);
    }
    fputs(tool->json ? "]\n" : "", tool->out);
    free(nodes.items);
}

static int answer_node(request *asked) {
    print_states(asked, operand_nodes(&asked->tool, 1), false);
    return EXIT_DONE;
}

/* For the caller to free. */
static pathshm_change *list_edits(session *tool, size_t *count) {
    pathshm_change *changes = NULL;
    pathshm_state state;
    pathshm_status status = PATHSHM_SHORT_BUFFER;
    *count = 0;
    for (size_t capacity = 0; status == PATHSHM_SHORT_BUFFER;) {
        changes = make_room(changes, &capacity, *count, sizeof *changes);
        status = pathshm_list_edits(tool->cache, changes, capacity, count, &state);
    }
    if (!session_accept(tool, status))
        *count = 0;
    return changes;
}

/* In order. A door that is still shut is no edit, so a map with doors has to be gone through. */
static node_list nodes_of_note(session *tool, const pathshm_change *changes, size_t count) {
    bool doors = tool->info.nodes > tool->info.open_nodes;
    node_list nodes = {allocate(doors ? tool->info.node_limit : count, sizeof(pathshm_node)), 0, 0};
    for (; doors && nodes.count < tool->info.node_limit; nodes.count++)
        nodes.items[nodes.count] = nodes.count;
    for (size_t i = 0; !doors && i < count; i++)
        if (changes[i].kind == PATHSHM_CHANGE_NODE)
            nodes.items[nodes.count++] = changes[i].node;
    if (!doors)
        sort_nodes(&nodes);
    return nodes;
}

static void print_edited_arcs(session *tool, const pathshm_change *changes, size_t count) {
    fputs(tool->json ? "[" : "", tool->out);
    for (size_t i = 0, printed = 0; i < count; i++) {
        if (changes[i].kind != PATHSHM_CHANGE_ARC && changes[i].kind != PATHSHM_CHANGE_STEPS)
            continue;
        fputs(!tool->json ? "" : printed++ ? ",{\"from\":" : "{\"from\":", tool->out);
        print_node(tool, changes[i].node);
        if (changes[i].kind == PATHSHM_CHANGE_ARC) {
            fputs(tool->json ? ",\"to\":" : " to ", tool->out);
            print_node(tool, changes[i].to);
            print_weight(tool, changes[i].weight);
        } else {
            print_fences(tool, changes[i].node, true);
        }
        fputc(tool->json ? '}' : '\n', tool->out);
    }
    fputs(tool->json ? "]\n" : "", tool->out);
}

static int answer_blocks(request *asked) {
    session *tool = &asked->tool;
    size_t count;
    pathshm_change *changes = list_edits(tool, &count);
    if (option_given(tool->line, "arcs"))
        print_edited_arcs(tool, changes, count);
    else
        print_states(asked, nodes_of_note(tool, changes, count), true);
    free(changes);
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
                              .options = {json_option, layer_options},
                              .run = run_node};

static const option_spec blocks_options[] = {
    {"view", "VIEW", "as this named view has the map"},
    {"arcs", NULL, "list the edited arcs, links and fences instead"},
    {0}};

const command blocks_command = {.name = "blocks",
                                .operands = "NAME",
                                .fewest = 1,
                                .most = 1,
                                .summary =
                                    "List the nodes that are blocked, covered or changed in cost",
                                .options = {json_option, blocks_options},
                                .run = run_blocks};
