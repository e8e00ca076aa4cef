/* A table of coordinates: a node, x, y and perhaps z in each row. */
#include "formats/graph/places.h"
#include "formats/graph/dimacs_lines.h"
#include "formats/text/encoding.h"
#include "formats/text/headings.h"

enum {
    X,
    Y,
    Z,
    ID,
    NAME,
    ROLES
};

static const column_role roles[ROLES] = {
    {"x", "x|posx xpos positionx coordx|lon lng long longitude easting"},
    {"y", "y|posy ypos positiony coordy|lat latitude northing"},
    {"z", "z|posz zpos positionz coordz"},
    {"id", "id|nodeid waypointid vertexid pointid|node waypoint vertex point wp|index osmid"},
    {"name", "name|nodename waypointname|label"},
};

static size_t count_known(const node_set *nodes, const table_row *header, size_t column) {
    const table *rows = &nodes->places_table;
    size_t known = 0;
    for (const table_row *row = header + 1; row < table_end(rows); row++)
        known += dictionary_find(&nodes->names, table_field(rows, row, column)) != NO_TERM ||
                 dictionary_find(&nodes->spellings, table_field(rows, row, column)) != NO_TERM;
    return known;
}

/* Of an id and a name, the key is the one that the arcs use. */
static pathshm_status choose_key(const node_set *nodes, const table_row *header, size_t *columns) {
    if (columns[ID] == NO_COLUMN ||
        count_known(nodes, header, columns[NAME]) > count_known(nodes, header, columns[ID]))
        columns[ID] = columns[NAME];
    if (columns[ID] == NO_COLUMN && columns[X] && columns[Y] && columns[Z])
        columns[ID] = 0;
    if (columns[ID] == NO_COLUMN)
        return BAD_FILE(&nodes->places_file, header->line, "no column is named \"id\" or \"name\"");
    return PATHSHM_OK;
}

/* A row that was meant as data and is skipped here leaves its node without a place, an error. */
static const table_row *skip_titles(const table *rows) {
    const table_row *row = rows->rows.items;
    while (row + 1 < table_end(rows) && !(is_number(table_field(rows, row, 1)) && row->count > 2))
        row++;
    return row;
}

/* A spreadsheet's sums would otherwise become a node without arcs. */
static bool is_total(const node_set *nodes, span name) {
    return is_one_of(name, "total totals sum") && dictionary_find(&nodes->names, name) == NO_TERM;
}

static pathshm_status read_rows(node_set *nodes, const table_row *header, const size_t *columns) {
    const table *rows = &nodes->places_table;
    const table_row *first = header ? header + 1 : skip_titles(rows);
    number_style style = {0};
    for (size_t axis = X; axis <= Z; axis++)
        learn_column_style(rows, first, columns[axis], &style);
    for (const table_row *row = first; row < table_end(rows); row++) {
        if (!is_data_row(rows, header, row) || is_total(nodes, table_field(rows, row, columns[ID])))
            continue;
        pathshm_node node;
        span numbers[3];
        for (size_t axis = X; axis <= Z; axis++)
            numbers[axis] = table_field(rows, row, columns[axis]);
        TRY(check_row_width(rows, row, header ? header->count : MIN(MAX(first->count, 3), 4)));
        TRY(node_set_find(nodes, rows->in, row->line, table_field(rows, row, columns[ID]), &node));
        TRY(node_set_place(nodes, rows->in, row->line, node, numbers, &style));
    }
    return PATHSHM_OK;
}

static pathshm_status read_dimacs_places(node_set *nodes) {
    dimacs_file file = {.in = &nodes->places_file, .keyword = "v", .form = "v NODE X Y"};
    const span *words = file.words.items;
    dimacs_survey(&file);
    TRY(dimacs_next(&file));
    while (file.words.count) {
        pathshm_node node;
        size_t line = file.lines.number;
        span numbers[3] = {words[2], words[3], span_of("")};
        TRY(node_set_find(nodes, file.in, line, words[1], &node));
        TRY(node_set_place(nodes, file.in, line, node, numbers, &file.style));
        TRY(dimacs_next(&file));
    }
    return PATHSHM_OK;
}

pathshm_status node_set_read_places(node_set *nodes) {
    source *in = &nodes->places_file;
    table *rows = &nodes->places_table;
    TRY(source_decode(in));
    if (is_dimacs(in))
        return read_dimacs_places(nodes);
    TRY(table_read(rows, in, ALL_ROWS));
    if (!table_last_row(rows))
        return BAD_FILE(in, 0, "there are no coordinates");
    size_t columns[ROLES] = {[ID] = 0, [X] = 1, [Y] = 2, [Z] = 3};
    const table_row *header = find_header(rows, &roles[X], &roles[Y]);
    if (header) {
        TRY(assign_columns(rows, header, roles, ROLES, columns));
        TRY(choose_key(nodes, header, columns));
    }
    return read_rows(nodes, header, columns);
}
