/* Recognises an edge list, and finds its columns with or without a header. */
#include "formats/graph/edge_columns.h"
#include "formats/graph/edge_titles.h"
#include "formats/graph/other_columns.h"
#include "formats/graph/readers.h"

#include <stdlib.h>

/* "start,end" may be a header or the first edge. */
static const table_row *find_edge_header(const table *rows) {
    const table_row *header = find_header(rows, &edge_roles[FROM], &edge_roles[TO]);
    span third = header ? table_field(rows, header, 2) : span_of("");
    if (header && is_direction(third) && !names_direction(third) && is_node_below(rows, header, 2))
        return NULL;
    return header ? header : find_header(rows, &edge_roles[FROM_X], &edge_roles[TO_X]);
}

static bool is_name(span field) {
    for (size_t i = 0; i < field.length; i++)
        if (is_letter(field.text[i]) || is_digit(field.text[i]))
            return true;
    return false;
}

static bool has_edge_shape(const table *rows, const table_row *row) {
    span third = table_field(rows, row, 2), fourth = table_field(rows, row, 3);
    return row->count <= 4 && is_name(table_field(rows, row, 0)) &&
           is_name(table_field(rows, row, 1)) &&
           (is_direction(fourth) || is_gis_direction(fourth)) &&
           (is_number(third) || (row->count < 4 && is_direction(third)));
}

static bool repeats_ends(const table *rows, const table_row *row) {
    span from = table_field(rows, row, 0), to = table_field(rows, row, 1);
    for (const table_row *above = rows->rows.items; above < row; above++)
        if (span_equal(from, table_field(rows, above, 0)) &&
            span_equal(to, table_field(rows, above, 1)))
            return true;
    return span_equal(from, to);
}

/* A narrow grid has the same shape, but few values, so its "edges" loop and repeat. */
static bool has_edge_rows(const table *rows) {
    size_t edges = 0, others = 0, repeats = 0;
    bool beyond_mask = false, ends_in_edge = false;
    for (const table_row *row = rows->rows.items; row < table_end(rows); row++) {
        if (!row->count)
            continue;
        ends_in_edge = has_edge_shape(rows, row);
        if (!ends_in_edge) {
            others += edges && !is_remark(rows, row);
            continue;
        }
        edges++;
        repeats += repeats_ends(rows, row);
        for (size_t i = 0; i < row->count; i++)
            beyond_mask |= !is_one_of(table_field(rows, row, i), "0 1 -1 wall floor");
    }
    /* "Level 1" above a drawing looks like one edge and many comments. */
    bool only_titles = rows->separator == ' ' && !ends_in_edge && edges < 4;
    return !only_titles && edges >= 2 * others && beyond_mask && 3 * repeats < edges;
}

bool looks_like_edges(const source *in, const pathshm_read_options *options) {
    bool grid = options->walls || options->doors || options->links ||
                options->flags & ~(uint32_t)PATHSHM_READ_DIRECTED;
    table rows;
    bool fits = table_read(&rows, in, SAMPLE_ROWS) == PATHSHM_OK &&
                (find_edge_header(&rows) || (!grid && has_edge_rows(&rows)));
    table_free(&rows);
    return fits;
}

static pathshm_status name_weights(edge_list *list, const table_row *header, const char *name) {
    name_list headings = {""};
    list->columns[WEIGHT] = NO_COLUMN;
    for (size_t column = 0; header && column < header->count; column++) {
        span heading = table_field(&list->rows, header, column);
        list_name(&headings, heading);
        if (*name && same_word(heading, trim(span_of(name))))
            list->columns[WEIGHT] = column;
    }
    if (*name && list->columns[WEIGHT] == NO_COLUMN)
        return BAD_OPTION(list->rows.in, "--weight-column: there is no column \"%.60s\"; %s%s",
                          name, header ? "the columns are " : "there is no header", headings.text);
    return PATHSHM_OK;
}

static pathshm_status use_header(edge_list *list, const table_row *last, const char *weights) {
    TRY(assign_columns(&list->rows, list->header, edge_roles, weights ? WEIGHT : EDGE_ROLES,
                       list->columns));
    list->first = list->header + 1;
    list->width = list->header->count;
    if (weights)
        TRY(name_weights(list, list->header, weights));
    find_direction(list);
    return weights ? PATHSHM_OK : check_other_weights(list, last);
}

/* The ends, then perhaps a weight, then perhaps whether the edge is one-way. */
static pathshm_status use_positions(edge_list *list, const table_row *last, const char *weights,
                                    bool of_cells) {
    size_t *columns = list->columns, next = 0;
    for (size_t role = 0; role < EDGE_ROLES; role++)
        columns[role] = NO_COLUMN;
    uint64_t unused;
    bool split = of_cells && parse_whole(table_field(&list->rows, last, 0), &unused);
    for (size_t end = FROM; end <= TO; end += TO - FROM) {
        columns[split ? end + 1 : end] = next++;
        columns[end + 2] = split ? next++ : NO_COLUMN;
    }
    bool weighted = false;
    for (const table_row *row = list->rows.rows.items; row <= last; row++)
        weighted |= !is_remark(&list->rows, row) && row->count <= next + 2 &&
                    is_number(table_field(&list->rows, row, next));
    columns[WEIGHT] = weighted ? next++ : NO_COLUMN;
    columns[ONE_WAY] = next++;
    list->width = next;
    const table_row *title;
    TRY(skip_titles(list, last, &title));
    return weights ? name_weights(list, title, weights) : PATHSHM_OK;
}

pathshm_status edge_list_open(edge_list *list, const source *in, const char *weight_column,
                              bool of_cells) {
    *list = (edge_list){0};
    TRY(table_read(&list->rows, in, ALL_ROWS));
    const table_row *last = table_last_row(&list->rows);
    if (!last)
        return BAD_FILE(in, 0, "there are no rows");
    list->header = find_edge_header(&list->rows);
    TRY(list->header ? use_header(list, last, weight_column)
                     : use_positions(list, last, weight_column, of_cells));
    learn_direction_codes(list);
    for (size_t role = 0; role < EDGE_ROLES; role++)
        if (role != FROM && role != TO)
            learn_column_style(&list->rows, list->first, list->columns[role], &list->style);
    return PATHSHM_OK;
}

void edge_list_free(edge_list *list) {
    table_free(&list->rows);
    free(list->arcs.items);
}
