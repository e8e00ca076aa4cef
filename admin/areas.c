#include "areas.h"

#include "mesh.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
