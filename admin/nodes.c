#include "nodes.h"

#include "mesh.h"

#include <errno.h>
#include <math.h>
#include <pathshm_read.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool has_names(const session *tool) {
    return tool->info.flags & PATHSHM_MAP_NAMES;
}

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

static void parse_rectangle(session *tool, const char *text, pathshm_edit *area) {
    size_t split = strcspn(text, ":");
    char *first = memcpy(allocate(split + 1, 1), text, split);
    pathshm_node one = parse_node(tool, first), other = parse_node(tool, text + split + 1);
    free(first);
    uint32_t width = tool->info.width;
    uint32_t left = MIN(one % width, other % width), top = MIN(one, other) / width;
    area->node = top * width + left;
    area->width = MAX(one % width, other % width) - left + 1;
    area->height = MAX(one, other) / width - top + 1;
}

void add_area(session *tool, area_list *areas, const char *text) {
    if (is_mesh(&tool->info)) {
        add_mesh_area(tool, areas, text);
        return;
    }
    pathshm_edit area = {.action = areas->action, .value = areas->value};
    if (is_grid(&tool->info) && strchr(text, ':'))
        parse_rectangle(tool, text, &area);
    else
        area.node = parse_node(tool, text);
    if (session_failed(tool))
        return;
    areas->items = make_room(areas->items, &areas->capacity, areas->count + 1, sizeof area);
    areas->items[areas->count++] = area;
}

word_reader read_words(const session *tool, char *line) {
    return (word_reader){.rest = line, .tabbed = has_names(tool) && strchr(line, '\t')};
}

static void add_line(session *tool, char *line, void *areas) {
    pathshm_node node;
    if (has_names(tool) && pathshm_node_parse(tool->cache, line, &node) == PATHSHM_OK) {
        add_area(tool, areas, line); /* A name alone on its line needs no quotes. */
        return;
    }
    word_reader reader = read_words(tool, line);
    for (const char *word; (word = next_word(&reader));)
        add_area(tool, areas, word);
    if (reader.broken)
        session_refuse(tool, BROKEN_QUOTES);
}

static char *read_all_input(void) {
    char *input = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&input, &capacity, '\0', stdin);
    if (ferror(stdin) || (length < 0 && !feof(stdin)))
        fail("can't read standard input: %s", strerror(errno));
    if (length > 0 && input[length - 1] == '\0')
        fail("standard input is not text: it holds a NUL byte");
    if (length > 0)
        return input;
    free(input);
    return allocate(1, 1);
}

char *copy_of_input(session *tool) {
    if (!tool->input)
        tool->input = read_all_input();
    size_t bytes = strlen(tool->input) + 1;
    return memcpy(allocate(bytes, 1), tool->input, bytes);
}

void visit_input_lines(session *tool, line_visitor *visit, void *context) {
    size_t number = 0;
    char *copy = copy_of_input(tool), *rest = copy;
    for (; rest && !session_failed(tool); number++)
        visit(tool, trim_line(strsep(&rest, "\n")), context);
    free(copy);
    if (session_failed(tool)) {
        char cause[sizeof tool->problem];
        memcpy(cause, tool->problem, sizeof cause);
        tool->problem[0] = '\0';
        session_refuse(tool, "standard input, line %zu: %s", number, cause);
    }
}

void add_operands(session *tool, area_list *areas, size_t first) {
    for (size_t i = first; i < tool->line->operand_count && !session_failed(tool); i++) {
        const char *operand = tool->line->operands[i];
        if (strcmp(operand, "-") == 0)
            visit_input_lines(tool, add_line, areas);
        else
            add_area(tool, areas, operand);
    }
}

node_list expand_areas(const session *tool, area_list *areas) {
    node_list nodes = {0};
    for (size_t i = 0; i < areas->count; i++) {
        const pathshm_edit *area = &areas->items[i];
        size_t width = MAX(area->width, 1), cells = width * MAX(area->height, 1);
        nodes.items =
            make_room(nodes.items, &nodes.capacity, nodes.count + cells, sizeof *nodes.items);
        for (size_t cell = 0; cell < cells; cell++)
            nodes.items[nodes.count++] =
                area->node + cell / width * tool->info.width + cell % width;
    }
    free(areas->items);
    return nodes;
}

node_list operand_nodes(session *tool, size_t first) {
    area_list areas = {0};
    add_operands(tool, &areas, first);
    return expand_areas(tool, &areas);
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
