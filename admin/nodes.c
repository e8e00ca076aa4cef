#include "nodes.h"

#include <math.h>
#include <pathshm_read.h>
#include <stdlib.h>
#include <string.h>

/* A name may be typed with other spaces or accents than its file had, and look the same. */
static bool find_lookalike(session *tool, const char *text, pathshm_node *node) {
    char name[PATHSHM_NAME_MAX];
    for (*node = 0; has_names(tool) && *node < tool->info.node_limit; ++*node)
        if (pathshm_node_name(tool->cache, *node, name, sizeof name) == PATHSHM_OK &&
            pathshm_same_name(name, text))
            return true;
    return false;
}

pathshm_node parse_node(session *tool, const char *text) {
    pathshm_node node;
    pathshm_status status = pathshm_node_parse(tool->cache, text, &node);
    if (status == PATHSHM_BAD_NODE && !session_failed(tool))
        status = find_lookalike(tool, text, &node) ? PATHSHM_OK
                                                   : pathshm_node_parse(tool->cache, text, &node);
    return session_accept(tool, status) ? node : PATHSHM_NO_NODE;
}

static int compare_nodes(const void *one, const void *other) {
    pathshm_node a = *(const pathshm_node *)one, b = *(const pathshm_node *)other;
    return (a > b) - (a < b);
}

void sort_nodes(node_list *nodes) {
    size_t kept = 0;
    if (nodes->count > 0)
        qsort(nodes->items, nodes->count, sizeof *nodes->items, compare_nodes);
    for (size_t i = 0; i < nodes->count; i++)
        if (!kept || nodes->items[i] != nodes->items[kept - 1])
            nodes->items[kept++] = nodes->items[i];
    nodes->count = kept;
}

bool has_node(const node_list *nodes, pathshm_node node) {
    return nodes->count && bsearch(&node, nodes->items, nodes->count, sizeof node, compare_nodes);
}

pathshm_arc *node_arcs(session *tool, pathshm_node node, size_t *count) {
    pathshm_arc *arcs = NULL;
    pathshm_status status = PATHSHM_SHORT_BUFFER;
    *count = 0;
    for (size_t capacity = 0; status == PATHSHM_SHORT_BUFFER;) {
        arcs = make_room(arcs, &capacity, *count, sizeof *arcs);
        status = pathshm_get_arcs(tool->cache, node, arcs, capacity, count);
    }
    if (!session_accept(tool, status))
        *count = 0;
    return arcs;
}

/* Whether any JSON reader would give this name back unchanged from a number. */
static bool is_plain_number(const char *name) {
    const char *digits = name + (*name == '-');
    size_t length = strspn(digits, "0123456789");
    return length > 0 && length <= 15 && !digits[length] && (*digits != '0' || !name[1]);
}

/* All of a map's nodes get the same JSON type, so that a path is never of mixed types. */
static bool ids_are_numbers(session *tool) {
    if (tool->ids == IDS_UNKNOWN) {
        bool numbers = true;
        char name[PATHSHM_NAME_MAX];
        for (uint32_t node = 0; has_names(tool) && numbers && node < tool->info.node_limit; node++)
            numbers = pathshm_node_name(tool->cache, node, name, sizeof name) == PATHSHM_OK &&
                      is_plain_number(name);
        tool->ids = numbers ? IDS_NUMBERS : IDS_NAMES;
    }
    return tool->ids == IDS_NUMBERS;
}

void print_node(session *tool, pathshm_node node) {
    char name[PATHSHM_NAME_MAX];
    if (!session_accept(tool, pathshm_node_name(tool->cache, node, name, sizeof name)))
        return;
    if (!tool->json)
        print_word(tool->out, name);
    else if (is_grid(&tool->info))
        fprintf(tool->out, "[%s]", name);
    else if (ids_are_numbers(tool))
        fputs(name, tool->out);
    else
        print_json_string(tool->out, name);
}

void print_nodes(session *tool, const pathshm_node *nodes, size_t count) {
    fputs(tool->json ? "[" : "", tool->out);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            fputc(tool->json ? ',' : ' ', tool->out);
        print_node(tool, nodes[i]);
    }
    fputs(tool->json ? "]" : "", tool->out);
}

void print_cost(session *tool, double cost) {
    /* A grid's diagonal is held to five decimals; more would be noise. */
    print_number(tool->out, is_grid(&tool->info) ? round(cost * 1e5) / 1e5 : cost);
}
