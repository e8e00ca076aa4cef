/* The answers of the query commands on a mesh. */
#include "mesh.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

mesh_path find_mesh_path(request *asked, const double from[3], const double *targets, size_t count,
                         bool many) {
    pathshm *cache = asked->tool.cache;
    mesh_path found = {.status = PATHSHM_SHORT_BUFFER, .result.length = 128};
    for (size_t room = 0; found.status == PATHSHM_SHORT_BUFFER;) {
        found.corners = make_room(found.corners, &room, found.result.length, sizeof *found.corners);
        found.status = many ? pathshm_mesh_nearest(cache, from, targets, count, &asked->options,
                                                   found.corners, room, &found.result)
                            : pathshm_mesh_path(cache, from, targets, &asked->options,
                                                found.corners, room, &found.result);
    }
    session_accept(&asked->tool, found.status);
    return found;
}

/* The indices of the corners from which a link leads to the next, if there are any. */
static void print_links(session *tool, const mesh_path *found) {
    size_t printed = 0;
    for (size_t i = 0; i < found->result.length; i++) {
        if (!(found->corners[i].flags & PATHSHM_LINK_START))
            continue;
        if (!printed)
            begin_field(tool, "links");
        fprintf(tool->out, "%s%zu", printed++ ? tool->json ? "," : " " : tool->json ? "[" : "", i);
    }
    fputs(printed && tool->json ? "]" : "", tool->out);
}

static void print_path(request *asked, const mesh_path *found) {
    session *tool = &asked->tool;
    begin_field(tool, "cost");
    print_cost(tool, found->result.cost);
    begin_field(tool, "source");
    fprintf(tool->out, tool->json ? "\"%s\"" : "%s", pathshm_source_name(found->result.source));
    if (asked->options.budget) {
        begin_field(tool, "expanded");
        fprintf(tool->out, "%" PRIu64, found->result.expanded);
    }
    print_links(tool, found);
    fputs(tool->json ? ",\"path\":[" : "\n", tool->out);
    for (size_t i = 0; i < found->result.length; i++) {
        fputs(!i ? "" : tool->json ? "," : " ", tool->out);
        print_position(tool, found->corners[i].at);
    }
    fputs(tool->json ? "]" : "", tool->out);
}

int answer_mesh_trip(request *asked, const char *from_text, const char *to_text) {
    session *tool = &asked->tool;
    double from[3], to[3];
    if (!parse_position(tool, from_text, from) || !parse_position(tool, to_text, to))
        return EXIT_ERROR;
    bool bare = option_given(tool->line, "reachable");
    mesh_path found = {0};
    if (bare)
        found.status = pathshm_mesh_reachable(tool->cache, from, to, &asked->options);
    else
        found = find_mesh_path(asked, from, to, 1, false);
    session_accept(tool, found.status);
    begin_answer(tool, outcome_name(found.status));
    if (bare || !is_found(found.status)) {
        /* The status says it all. */
    } else if (option_given(tool->line, "distance")) {
        begin_field(tool, "cost");
        print_cost(tool, found.result.cost);
    } else if (option_given(tool->line, "next")) {
        begin_field(tool, "next");
        print_position(tool, found.corners[found.result.length > 1].at);
    } else {
        print_path(asked, &found);
    }
    free(found.corners);
    return end_answer(tool, found.status);
}

typedef struct position_list {
    double *items; /* three for each */
    size_t count, capacity;
} position_list;

static void add_position(session *tool, void *context, const char *text) {
    position_list *list = context;
    list->items = make_room(list->items, &list->capacity, 3 * (list->count + 1), sizeof(double));
    list->count += parse_position(tool, text, list->items + 3 * list->count);
}

/* Every operand after the cache's name. The first is the start. */
static position_list operand_positions(session *tool) {
    position_list list = {0};
    for (size_t i = 1; i < tool->line->operand_count && !session_failed(tool); i++) {
        if (strcmp(tool->line->operands[i], "-") != 0) {
            add_position(tool, &list, tool->line->operands[i]);
            continue;
        }
        char *copy = copy_of_input(tool), *rest = trim_line(copy);
        for (const char *word; (word = strsep(&rest, " \t\r\n")) && !session_failed(tool);)
            if (*word)
                add_position(tool, &list, word);
        free(copy);
    }
    if (!list.count)
        session_refuse(tool, "no place was given");
    return list;
}

int answer_mesh_nearest(request *asked) {
    session *tool = &asked->tool;
    position_list places = operand_positions(tool);
    mesh_path found = {.status = PATHSHM_BAD_ARGUMENT};
    if (!session_failed(tool))
        found = find_mesh_path(asked, places.items, places.items + 3, places.count - 1, true);
    begin_answer(tool, outcome_name(found.status));
    if (is_found(found.status)) {
        begin_field(tool, "target");
        print_position(tool, places.items + 3 * (found.result.target + 1));
        print_path(asked, &found);
    }
    free(found.corners);
    free(places.items);
    return end_answer(tool, found.status);
}

int answer_mesh_distances(request *asked) {
    session *tool = &asked->tool;
    position_list places = operand_positions(tool);
    pathshm_status status = PATHSHM_BAD_ARGUMENT;
    if (!session_failed(tool))
        status = pathshm_mesh_reachable(tool->cache, places.items, places.items, &asked->options);
    bool starts = session_accept(tool, status) && status != PATHSHM_START_BLOCKED;
    if (!starts || tool->json)
        begin_answer(tool, outcome_name(starts ? PATHSHM_OK : status));
    fputs(starts && tool->json ? ",\"nodes\":[" : "", tool->out);
    for (size_t i = 1; starts && i < places.count; i++) {
        double cost;
        status = pathshm_mesh_distance(tool->cache, places.items, places.items + 3 * i,
                                       &asked->options, &cost);
        fputs(!tool->json ? "" : i > 1 ? ",{\"node\":" : "{\"node\":", tool->out);
        print_position(tool, places.items + 3 * i);
        fputs(tool->json ? ",\"cost\":" : " ", tool->out);
        if (session_accept(tool, status) && status == PATHSHM_OK)
            print_cost(tool, cost);
        else
            fputs(tool->json ? "null" : "none", tool->out);
        fputc(tool->json ? '}' : '\n', tool->out);
    }
    free(places.items);
    if (!starts)
        return end_answer(tool, status);
    fputs(tool->json ? "]}\n" : "", tool->out);
    return EXIT_DONE;
}

static void begin_mesh_verdict(session *tool, pathshm_status status) {
    session_accept(tool, status);
    begin_answer(tool, status == PATHSHM_OK ? "clear" : pathshm_status_name(status));
}

int answer_mesh_sight(request *asked) {
    session *tool = &asked->tool;
    double from[3], to[3];
    if (!parse_position(tool, tool->line->operands[1], from) ||
        !parse_position(tool, tool->line->operands[2], to))
        return EXIT_ERROR;
    pathshm_hit hit;
    pathshm_status status = pathshm_mesh_raycast(tool->cache, from, to, &asked->options, &hit);
    begin_mesh_verdict(tool, status);
    if (status == PATHSHM_OK || status == PATHSHM_CUT) {
        begin_field(tool, "at");
        print_position(tool, hit.place.at);
    }
    if (status == PATHSHM_CUT) {
        begin_field(tool, "fraction");
        print_number(tool->out, hit.fraction);
        begin_field(tool, "normal");
        print_position(tool, hit.normal);
    }
    return end_answer(tool, status);
}

/* Text has no marks for links, so two corners at the ends of one are taken for it. */
static void mark_link(session *tool, pathshm_place *corner) {
    const double near[3] = {0.01, 0.01, 0.01};
    pathshm_node links[2];
    for (unsigned end = 0; end < 2; end++) {
        size_t count = 0;
        session_accept(tool, pathshm_mesh_select(tool->cache, PATHSHM_SELECT_LINK, corner[end].at,
                                                 near, &links[end], 1, &count));
        if (!count)
            return;
    }
    if (links[0] == links[1])
        corner->node = links[0];
}

int answer_mesh_held_path(request *asked) {
    session *tool = &asked->tool;
    position_list places = operand_positions(tool);
    pathshm_place *corners = allocate(places.count, sizeof *corners);
    for (size_t i = 0; i < places.count; i++) {
        corners[i].node = PATHSHM_NO_NODE;
        memcpy(corners[i].at, places.items + 3 * i, sizeof corners[i].at);
        if (i)
            mark_link(tool, &corners[i - 1]);
    }
    size_t cut = 0;
    pathshm_status status =
        pathshm_mesh_check_path(tool->cache, corners, places.count, &asked->options, NULL, &cut);
    begin_mesh_verdict(tool, status);
    if (status == PATHSHM_CUT) {
        begin_field(tool, "index");
        fprintf(tool->out, "%zu", cut);
        begin_field(tool, "at");
        print_position(tool, corners[cut].at);
    }
    free(corners);
    free(places.items);
    return end_answer(tool, status);
}
