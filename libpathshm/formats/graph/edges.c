/* An edge list as a graph. */
#include "formats/graph/edge_columns.h"
#include "formats/graph/lookalikes.h"
#include "formats/graph/places.h"
#include "formats/graph/readers.h"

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
    if (!nodes->places.count)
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
    list->directed = options->flags & PATHSHM_READ_DIRECTED;
    if (list->directed && list->columns[WEIGHT_BACK] != NO_COLUMN)
        return BAD_OPTION(in,
                          "the column \"%.*s\" gives the ways back, so --directed does not apply",
                          SHOWN(edge_field(list, list->header, WEIGHT_BACK)));
    TRY(edge_list_read(list, read_named_end, nodes));
    warn_of_padding(list);
    if (!list->edges)
        return BAD_FILE(in, 0, "there is a header, but no edges");
    if (!options->format)
        TRY(check_lookalikes(&nodes->names, in));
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
