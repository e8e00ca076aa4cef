/* An edge list as a graph, or as the links of a grid. */
#include "formats/graph/edge_columns.h"
#include "formats/graph/places.h"
#include "formats/graph/readers.h"
#include "formats/text/encoding.h"

#include <math.h>

static pathshm_status read_named_end(void *context, const edge_list *list, const table_row *row,
                                     edge_role end, pathshm_node *node) {
    const source *in = list->rows.in;
    TRY(node_set_find(context, in, row->line, edge_field(list, row, end), node));
    span numbers[3];
    for (unsigned axis = 0; axis < 3; axis++)
        numbers[axis] = edge_field(list, row, end + 1 + axis);
    if (!numbers[0].length && !numbers[1].length)
        return PATHSHM_OK;
    return node_set_place(context, in, row->line, *node, numbers, &list->style);
}

static bool has_whole_ids(const edge_list *list) {
    for (const table_row *row = list->first; row < table_end(&list->rows); row++)
        if (is_data_row(&list->rows, list->header, row) &&
            !(is_whole_id(edge_field(list, row, FROM)) && is_whole_id(edge_field(list, row, TO))))
            return false;
    return true;
}

static void warn_of_padding(const edge_list *list) {
    for (const table_row *row = list->first; row < table_end(&list->rows); row++)
        for (edge_role end = FROM; end <= TO && row->padded; end += TO - FROM)
            if (list->columns[end] < 8 && row->padded >> list->columns[end] & 1) {
                warn_at(list->rows.in, row->line,
                        "\"%.*s\" has blanks inside its quotes, which are no part of a name",
                        SHOWN(edge_field(list, row, end)));
                return;
            }
}

static double default_weight(const node_set *nodes, const pathshm_arc *arc) {
    if (!nodes || !nodes->places.count)
        return 1;
    const double *a = nodes->places.items[arc->from].axis, *b = nodes->places.items[arc->to].axis;
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void fill_weights(edge_list *list, const node_set *nodes) {
    for (size_t i = 0; i < list->arcs.count; i++)
        if (isnan(list->arcs.items[i].weight))
            list->arcs.items[i].weight = default_weight(nodes, &list->arcs.items[i]);
}

static pathshm_status read_graph(edge_list *list, node_set *nodes,
                                 const pathshm_read_options *options, pathshm_map **map) {
    const source *in = list->rows.in;
    if (list->columns[FROM] == NO_COLUMN || list->columns[TO] == NO_COLUMN)
        return BAD_FILE(in, list->header->line,
                        "a graph needs columns \"from\" and \"to\"; if these are a grid's links, "
                        "build the grid with --links");
    nodes->whole_ids = has_whole_ids(list);
    TRY(edge_list_read(list, read_named_end, nodes));
    warn_of_padding(list);
    if (!list->edges)
        return BAD_FILE(in, 0, "there is a header, but no edges");
    if (!options->format)
        TRY(node_set_check_case(nodes, in));
    if (options->coordinates && *options->coordinates) {
        TRY(source_open(&nodes->places_file, options->coordinates, in->error));
        TRY(node_set_read_places(nodes));
    }
    TRY(node_set_check_places(nodes, in));
    fill_weights(list, nodes);
    return node_set_to_map(nodes, in, list->arcs.items, list->arcs.count, map);
}

pathshm_status read_edges(const source *in, const pathshm_read_options *options,
                          pathshm_map **map) {
    edge_list list;
    node_set nodes = {0};
    pathshm_status status = edge_list_open(&list, in, options->weight_column, false);
    if (status == PATHSHM_OK)
        status = read_graph(&list, &nodes, options, map);
    node_set_free(&nodes);
    edge_list_free(&list);
    return status;
}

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

static pathshm_status add_links(source *in, edge_list *list, const char *weight_column,
                                pathshm_map *map) {
    TRY(source_decode(in));
    TRY(edge_list_open(list, in, weight_column, true));
    TRY(edge_list_read(list, read_cell_end, map));
    fill_weights(list, NULL);
    return placed(in, 0, pathshm_map_add_arcs(map, list->arcs.items, list->arcs.count, in->error));
}

pathshm_status read_links(const source *grid, const pathshm_read_options *options,
                          pathshm_map *map) {
    source in;
    edge_list list = {0};
    pathshm_status status = source_open(&in, options->links, grid->error);
    in.notes = grid->notes;
    if (status == PATHSHM_OK)
        status = add_links(&in, &list, options->weight_column, map);
    edge_list_free(&list);
    source_close(&in);
    return status;
}
