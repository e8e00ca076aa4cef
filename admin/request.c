#include "request.h"

#include "mesh.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* The alternatives of --mode and --shape are in the order of the library's values. */
const option_spec trip_options[] = {
    {"mode", "exact|bstar", "the shortest path, or B*'s quick one (grids only)"},
    {"partial", NULL, "if the goal is blocked or cut off, get near it"},
    {0}};

const option_spec range_options[] = {
    {"range", "DISTANCE", "stop within this straight-line distance of the goal"},
    {"need-sight", NULL, "with --range, stop only where the goal can be seen"},
    {"range-from-edge", NULL, "count the range from a large unit's nearest cell"},
    {0}};

const option_spec shape_option[] = {{"shape", "nodes|turns|any-angle|crossings",
                                     "every node, turns, waypoints, or a mesh's edges too"},
                                    {0}};

const option_spec limit_options[] = {
    {"max-cost", "COST", "look no further than this cost"},
    {"budget", "N", "let a search expand at most N nodes"},
    {"repeatable", NULL, "give the same answer on any host, at any time"},
    {0}};

const option_spec obstacle_options[] = {
    {"leave-blocked-start", NULL, "treat a blocked start as open"},
    {"leave-blocked-area", NULL, "likewise, the blocked nodes around it"},
    {"avoid", "AREA", "keep off these nodes; may be repeated"},
    {"view-block", "AREA", "block in a private view; may be repeated"},
    {"view-unblock", "AREA", "likewise, unblock"},
    {"view-cover", "AREA", "likewise, cover"},
    {"view-cost", "COST@AREA", "likewise, set a cost"},
    {0}};

const option_spec layer_options[] = {{"profile", "PROFILE", "for this kind of unit"},
                                     {"view", "VIEW", "as this named view has the map"},
                                     {0}};

static pathshm_options read_options(const call *line) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;

    static const struct {
        const char *name;
        uint32_t flag;
    } flags[] = {{"partial", PATHSHM_ALLOW_PARTIAL},
                 {"leave-blocked-start", PATHSHM_LEAVE_BLOCKED_START},
                 {"leave-blocked-area", PATHSHM_LEAVE_BLOCKED_AREA},
                 {"toward", PATHSHM_TOWARD_SOURCE},
                 {"repeatable", PATHSHM_REPEATABLE},
                 {"need-sight", PATHSHM_NEED_SIGHT},
                 {"range-from-edge", PATHSHM_RANGE_FROM_EDGE},
                 {"see-blocked-goal", PATHSHM_SEE_BLOCKED_GOAL}};

    for (size_t i = 0; i < COUNT_OF(flags); i++)
        options.flags |= option_given(line, flags[i].name) ? flags[i].flag : 0;
    options.profile = option_text(line, "profile");
    options.named_view = option_text(line, "view");
    read_reach(line, options.reach);
    options.mode = option_choice(line, "mode");
    options.shape = option_choice(line, "shape");
    options.range = option_amount(line, "range", 0);
    if (option_given(line, "need-sight") && !option_given(line, "range"))
        fail("--need-sight needs --range");
    if (option_given(line, "range-from-edge") && !option_given(line, "range"))
        fail("--range-from-edge needs --range");
    options.max_cost = option_amount(line, "max-cost", PATHSHM_NO_LIMIT);
    options.budget = option_whole(line, "budget", 0, INT64_MAX, 0);
    size_t trips = option_whole(line, "learn", 1, 1 << 24, 0);
    if (trips && options.mode != PATHSHM_BSTAR)
        fail("--learn needs --mode bstar");
    if (trips && !(options.memory = pathshm_memory_create(trips)))
        fail("out of memory for --learn %zu", trips);
    return options;
}

/* Returns the area that follows the cost. */
static const char *split_view_cost(const char *text, uint16_t *cost) {
    char number[16];
    const char *at = strchr(text, '@');
    if (!at || at - text >= (int)sizeof number)
        fail("--view-cost must be COST@AREA, as in 9@3,4, not \"%s\"", text);
    snprintf(number, sizeof number, "%.*s", (int)(at - text), text);
    *cost = parse_whole(number, "the cost in --view-cost", 1, 255);
    return at + 1;
}

static void add_view_edit(session *tool, area_list *edits, given_option given) {
    static const char *const names[] = {[PATHSHM_BLOCK] = "view-block",
                                        [PATHSHM_UNBLOCK] = "view-unblock",
                                        [PATHSHM_SET_COST] = "view-cost",
                                        [PATHSHM_COVER] = "view-cover"};
    for (size_t action = PATHSHM_BLOCK; action < COUNT_OF(names); action++) {
        if (strcmp(given.name, names[action]) != 0)
            continue;
        edits->action = action;
        edits->value = 0;
        if (action == PATHSHM_SET_COST)
            given.value = split_view_cost(given.value, &edits->value);
        add_area(tool, edits, given.value);
    }
}

static void unbind(request *asked) {
    pathshm_view_destroy(asked->view);
    free(asked->avoid.items);
    free(asked->path);
    asked->view = NULL;
    asked->avoid = (node_list){0};
    asked->path = NULL;
}

/* Resolves the nodes in the options against the present map. */
static bool bind_to_map(request *asked) {
    session *tool = &asked->tool;
    if (asked->path && asked->generation == tool->info.generation)
        return true;
    unbind(asked);
    area_list edits = {0}, avoid = {0};
    for (size_t i = 0; i < tool->line->option_count; i++) {
        given_option given = tool->line->options[i];
        if (strcmp(given.name, "avoid") == 0)
            add_area(tool, &avoid, given.value);
        add_view_edit(tool, &edits, given);
    }
    if (edits.count > 0 && session_accept(tool, pathshm_view_create(tool->cache, &asked->view)))
        session_accept(tool,
                       pathshm_view_apply(tool->cache, asked->view, edits.items, edits.count));
    free(edits.items);
    asked->avoid = expand_areas(tool, &avoid);
    sort_nodes(&asked->avoid);
    /* An unknown profile or view is an error at once, even if no query follows. */
    pathshm_options layer = PATHSHM_OPTIONS_INIT;
    pathshm_node_state state;
    layer.profile = asked->options.profile;
    layer.named_view = asked->options.named_view;
    if (!session_accept(tool, pathshm_get_node_as(tool->cache, &layer, 0, &state)))
        return false;
    asked->options.view = asked->view;
    asked->options.avoid = asked->avoid.items;
    asked->options.avoid_count = asked->avoid.count;
    asked->path = allocate(tool->info.nodes, sizeof *asked->path);
    asked->generation = tool->info.generation;
    return true;
}

static int bind_and_answer(void *context) {
    request *asked = context;
    if (!bind_to_map(asked))
        return EXIT_ERROR;
    return asked->answer ? asked->answer(asked) : EXIT_DONE;
}

int request_answer(request *asked) {
    return session_answer(&asked->tool, bind_and_answer, asked);
}

void request_open(request *asked, const call *line, answerer *answer) {
    *asked = (request){.options = read_options(line)};
    session_open(&asked->tool, line, PATHSHM_READ);
    request_answer(asked); /* With no answerer yet, this only tries the options on the map. */
    session_require(&asked->tool, PATHSHM_OK);
    asked->answer = answer;
}

void request_close(request *asked) {
    unbind(asked);
    pathshm_memory_destroy(asked->options.memory);
    session_close(&asked->tool);
}

int run_request(const call *line, answerer *answer, void *context) {
    request asked;
    request_open(&asked, line, answer);
    asked.context = context;
    int status = request_answer(&asked);
    session_require(&asked.tool, PATHSHM_OK);
    request_close(&asked);
    return status;
}

bool is_found(pathshm_status status) {
    return status == PATHSHM_OK || status == PATHSHM_PARTIAL;
}

const char *outcome_name(pathshm_status status) {
    return status == PATHSHM_OK ? "found" : pathshm_status_name(status);
}

void begin_answer(session *tool, const char *status) {
    fprintf(tool->out, tool->json ? "{\"status\":\"%s\"" : "%s", status);
}

void begin_field(session *tool, const char *name) {
    fprintf(tool->out, tool->json ? ",\"%s\":" : ", %s ", name);
}

int end_answer(session *tool, pathshm_status status) {
    fputs(tool->json ? "}\n" : "\n", tool->out);
    return is_found(status) ? EXIT_DONE : EXIT_NO_PATH;
}

int print_path_answer(request *asked, pathshm_status status, const pathshm_result *result,
                      bool targeted) {
    session *tool = &asked->tool;
    if (!session_accept(tool, status))
        return EXIT_ERROR;
    begin_answer(tool, outcome_name(status));
    if (!is_found(status))
        return end_answer(tool, status);
    if (targeted) {
        begin_field(tool, "target");
        print_node(tool, result->end);
    }
    begin_field(tool, "cost");
    print_cost(tool, result->cost);
    begin_field(tool, "source");
    fprintf(tool->out, tool->json ? "\"%s\"" : "%s", pathshm_source_name(result->source));
    if (asked->options.budget) {
        begin_field(tool, "expanded");
        fprintf(tool->out, "%" PRIu64, result->expanded);
    }
    if (tool->json)
        begin_field(tool, "path");
    else
        fputc('\n', tool->out);
    print_nodes(tool, asked->path, result->length);
    return end_answer(tool, status);
}
