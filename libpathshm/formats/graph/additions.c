/* Edge lists that add to a map that was read from another file: a grid's links, and the arcs or
 * steps that start closed. */
#include "formats/graph/edge_columns.h"
#include "formats/graph/readers.h"
#include "formats/text/encoding.h"

#include <math.h>

/* "3,4", "3 4", "3:4" or "(3, 4)". */
static void split_cell(span text, span *x, span *y) {
    if (text.length > 1 && strchr("([", *text.text) && strchr(")]", text.text[text.length - 1]))
        text = trim((span){text.text + 1, text.length - 2});
    *x = (span){text.text, 0};
    while (x->length < text.length && !strchr(",;: ", text.text[x->length]))
        x->length++;
    *y = trim(span_from(text, x->length));
    if (y->length && strchr(",;:", *y->text))
        *y = trim(span_from(*y, 1));
}

static pathshm_status read_cell_end(void *context, const edge_list *list, const table_row *row,
                                    edge_role end, pathshm_node *node) {
    const pathshm_map *map = context;
    const source *in = list->rows.in;
    span x_text = edge_field(list, row, end + 1), y_text = edge_field(list, row, end + 2);
    if (list->columns[end + 1] == NO_COLUMN)
        split_cell(edge_field(list, row, end), &x_text, &y_text);
    double x, y;
    if (!parse_number(x_text, NULL, &x) || !parse_number(y_text, NULL, &y) || x != floor(x) ||
        y != floor(y))
        return BAD_FILE(in, row->line,
                        "\"%.*s%s%.*s\" is not a cell; write \"x,y\" in quotes, or use columns "
                        "from_x, from_y, to_x and to_y",
                        SHOWN(x_text), y_text.length ? "," : "", SHOWN(y_text));
    if (x < 0 || y < 0 || x >= map->width || y >= map->height)
        return BAD_FILE(in, row->line, "the cell %.*s,%.*s is off the %ux%u grid", SHOWN(x_text),
                        SHOWN(y_text), map->width, map->height);
    *node = (uint32_t)y * map->width + (uint32_t)x;
    if (!map->costs[*node])
        return BAD_FILE(in, row->line, "the cell %.*s,%.*s is a wall", SHOWN(x_text),
                        SHOWN(y_text));
    return PATHSHM_OK;
}

static pathshm_node find_name(const pathshm_map *map, const char *name) {
    for (size_t low = 0, high = map->node_limit; low < high;) {
        pathshm_node middle = map->name_order[(low + high) / 2];
        int order = strcmp(name, map->names + map->name_offsets[middle]);
        if (order == 0)
            return middle;
        if (order < 0)
            high = (low + high) / 2;
        else
            low = (low + high) / 2 + 1;
    }
    for (pathshm_node node = 0; node < map->node_limit; node++)
        if (pathshm_same_name(name, map->names + map->name_offsets[node]))
            return node;
    return PATHSHM_NO_NODE;
}

static pathshm_status read_node_end(void *context, const edge_list *list, const table_row *row,
                                    edge_role end, pathshm_node *node) {
    const pathshm_map *map = context;
    span text = edge_field(list, row, end);
    char name[PATHSHM_NAME_MAX] = "";
    uint64_t id;
    *node = PATHSHM_NO_NODE;
    if (map->names && text.length < sizeof name)
        *node = find_name(map, memcpy(name, text.text, text.length));
    else if (!map->names && parse_whole(text, &id) && id - map->first_id < map->node_limit)
        *node = (pathshm_node)(id - map->first_id);
    if (*node == PATHSHM_NO_NODE)
        return BAD_FILE(list->rows.in, row->line, "there is no node \"%.*s\"", SHOWN(text));
    return PATHSHM_OK;
}

typedef pathshm_status arc_user(edge_list *list, pathshm_map *map, pathshm_error *error);

static pathshm_status add_links(edge_list *list, pathshm_map *map, pathshm_error *error) {
    for (size_t i = 0; i < list->arcs.count; i++)
        if (isnan(list->arcs.items[i].weight))
            list->arcs.items[i].weight = 1;
    return pathshm_map_add_arcs(map, list->arcs.items, list->arcs.count, error);
}

static pathshm_status close_arcs(edge_list *list, pathshm_map *map, pathshm_error *error) {
    for (size_t i = 0; i < list->arcs.count; i++)
        TRY(pathshm_map_close_step(map, list->arcs.items[i].from, list->arcs.items[i].to, error));
    return PATHSHM_OK;
}

static pathshm_status read_arcs(source *in, edge_list *list, const char *weights,
                                pathshm_map *map) {
    TRY(source_decode(in));
    TRY(edge_list_open(list, in, weights, map->width));
    return edge_list_read(list, map->width ? read_cell_end : read_node_end, map);
}

static pathshm_status use_file(const source *level, const char *file, const char *weights,
                               arc_user *use, pathshm_map *map) {
    if (!file || !*file)
        return PATHSHM_OK;
    source in;
    edge_list list = {0};
    pathshm_status status = source_open(&in, file, level->error);
    in.notes = level->notes;
    if (status == PATHSHM_OK)
        status = read_arcs(&in, &list, weights, map);
    if (status == PATHSHM_OK)
        status = placed(&in, 0, use(&list, map, in.error));
    edge_list_free(&list);
    source_close(&in);
    return status;
}

pathshm_status read_additions(const source *level, const pathshm_read_options *options,
                              pathshm_map *map) {
    TRY(use_file(level, options->links, options->weight_column, add_links, map));
    return use_file(level, options->closed, "", close_arcs, map);
}
