/* Recognises an edge list, and finds its columns with or without a header. */
#include "formats/graph/edge_columns.h"
#include "formats/graph/readers.h"

#include <stdlib.h>

static const column_role roles[EDGE_ROLES] = {
    [FROM] = {"from", "from|source src|start origin tail u node1 nodea id1 first parent"},
    [FROM_X] = {"from_x", "fromx xfrom|x1 sourcex srcx startx xstart ax sx"},
    [FROM_Y] = {"from_y", "fromy yfrom|y1 sourcey srcy starty ystart ay sy"},
    [FROM_Z] = {"from_z", "fromz zfrom|z1 sourcez srcz startz zstart az sz"},
    [TO] = {"to", "to|target destination dest dst tgt|end goal head v node2 nodeb id2 second "
                  "child neighbor neighbour"},
    [TO_X] = {"to_x", "tox xto|x2 targetx destx dstx endx xend goalx bx tx gx"},
    [TO_Y] = {"to_y", "toy yto|y2 targety desty dsty endy yend goaly by ty gy"},
    [TO_Z] = {"to_z", "toz zto|z2 targetz destz dstz endz zend goalz bz tz gz"},
    [ONE_WAY] = {"oneway", "oneway|directed isdirected unidirectional directional 1way|*oneway"},
    [TWO_WAY] = {"twoway", "twoway|undirected both symmetric reversible 2way|"
                           "*twoway bidi bothway bothdir"},
    [DIRECTION] = {"direction", "direction|dir|dirtravel traveldirection traveldir "
                                "trafficdirection trafficdir trafdir|type"},
    [WEIGHT_BACK] = {"reverse_cost", "reversecost reverseweight costback weightback backcost"},
    [WEIGHT] = {"weight", "weight|cost|length len distance dist time duration w|"
                          "*weight cost length dist time duration"},
};

/* Whether one of the row's first `fields` fields is an end of an edge further down. */
static bool is_node_below(const table *rows, const table_row *row, size_t fields) {
    for (const table_row *below = row + 1; below < table_end(rows); below++)
        for (size_t i = 0; i < 2 * fields && is_data_row(rows, row, below); i++)
            if (span_equal(table_field(rows, row, i / 2), table_field(rows, below, i % 2)))
                return true;
    return false;
}

/* "start,end" may be a header or the first edge. */
static const table_row *find_edge_header(const table *rows) {
    const table_row *header = find_header(rows, &roles[FROM], &roles[TO]);
    span third = header ? table_field(rows, header, 2) : span_of("");
    if (header && is_direction(third) && !names_direction(third) && is_node_below(rows, header, 2))
        return NULL;
    return header ? header : find_header(rows, &roles[FROM_X], &roles[TO_X]);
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
    bool grid = options->walls || options->doors || options->links || options->flags;
    table rows;
    bool fits = table_read(&rows, in, SAMPLE_ROWS) == PATHSHM_OK &&
                (find_edge_header(&rows) || (!grid && has_edge_rows(&rows)));
    table_free(&rows);
    return fits;
}

/* How many of the edges have a value in the column, and how many of those pass the test. */
typedef struct tally {
    size_t filled, passed;
} tally;

static tally count_values(const edge_list *list, size_t column, bool (*test)(span)) {
    tally found = {0, 0};
    for (const table_row *row = list->first; row < table_end(&list->rows); row++) {
        span value = table_field(&list->rows, row, column);
        if (value.length && is_data_row(&list->rows, list->header, row)) {
            found.filled++;
            found.passed += test(value);
        }
    }
    return found;
}

static bool has_role(const edge_list *list, size_t column) {
    for (size_t role = 0; role < EDGE_ROLES; role++)
        if (list->columns[role] == column)
            return true;
    return false;
}

/* "5", and also "5 km" and "1O". */
static bool starts_as_number(span text) {
    return is_number(text) || (text.length && is_digit(*text.text));
}

/* A column of numbers that is passed over may be the weights under a name that we don't know. */
static pathshm_status check_unused_numbers(const edge_list *list, const table_row *last) {
    for (size_t column = 0; column < list->header->count; column++) {
        span heading = table_field(&list->rows, list->header, column);
        if (!heading.length || has_role(list, column) ||
            heading_fits(heading, "edge link arc key row|*id index"))
            continue;
        tally numbers = count_values(list, column, is_number);
        if (is_number(table_field(&list->rows, last, column)) ||
            (numbers.passed && 2 * numbers.passed >= numbers.filled))
            return BAD_FILE(list->rows.in, list->header->line,
                            "no column is named \"weight\"; give --weight-column \"%.*s\" if that "
                            "holds the weights, and otherwise --weight-column \"\"",
                            SHOWN(heading));
        if (2 * count_values(list, column, starts_as_number).passed > numbers.filled)
            warn_at(list->rows.in, list->header->line,
                    "\"%.*s\" was not read as the weights; if it holds them, write plain numbers "
                    "there and give --weight-column",
                    SHOWN(heading));
    }
    return PATHSHM_OK;
}

static bool is_from_to_code(span text) {
    return is_one_of(text, "ft tf");
}

static bool is_gis_code(span text) {
    return is_gis_direction(text) || is_one_of(text, "f t n both");
}

/* Gephi's "Type" is a direction; another "type" or "direction" may be "road" or "north". GIS tools
 * have many headings, so their codes count under any. */
static void find_direction(edge_list *list) {
    size_t *columns = list->columns, named = columns[DIRECTION];
    span heading = edge_field(list, list->header, DIRECTION);
    bool is_type = heading_fits(heading, "type");
    tally words = count_values(list, named, is_type ? names_direction : is_direction);
    tally codes = count_values(list, named, is_gis_code);
    columns[DIRECTION] = NO_COLUMN;
    if (columns[ONE_WAY] != NO_COLUMN || columns[TWO_WAY] != NO_COLUMN)
        return;
    if (words.passed || (!is_type && codes.filled && codes.passed == codes.filled)) {
        columns[DIRECTION] = named;
        return;
    }
    for (size_t column = 0; column < list->header->count; column++) {
        if (has_role(list, column) || !count_values(list, column, is_from_to_code).passed)
            continue;
        codes = count_values(list, column, is_gis_code);
        if (codes.passed == codes.filled && count_values(list, column, is_gis_direction).passed &&
            !heading_fits(table_field(&list->rows, list->header, column), "*unit uom"))
            columns[DIRECTION] = column;
    }
    if (columns[DIRECTION] == NO_COLUMN && words.filled && !is_type)
        warn_at(
            list->rows.in, list->header->line,
            "\"%.*s\" was not understood, so every edge goes both ways; write oneway or both there",
            SHOWN(heading));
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
    TRY(assign_columns(&list->rows, list->header, roles, weights ? WEIGHT : EDGE_ROLES,
                       list->columns));
    list->first = list->header + 1;
    list->width = list->header->count;
    if (weights)
        TRY(name_weights(list, list->header, weights));
    find_direction(list);
    return list->columns[WEIGHT] == NO_COLUMN && !weights ? check_unused_numbers(list, last)
                                                          : PATHSHM_OK;
}

/* Whether the row is unlike the last, and has no node in common with those below. */
static bool is_title(const edge_list *list, const table_row *row, const table_row *last) {
    const table *rows = &list->rows;
    bool unlike = row->count < 2 || (rows->separator == ' ' && row->count > list->width);
    for (size_t i = 0; i < MIN(last->count, 3); i++)
        unlike |= is_number(table_field(rows, last, i)) && !is_number(table_field(rows, row, i));
    /* The 1 in "Level 1" is no node. */
    bool prose = rows->separator == ' ' && is_number(table_field(rows, last, 0));
    return is_remark(rows, row) || (unlike && !is_node_below(rows, row, prose ? 1 : 2));
}

/* Under headings that we don't know, the columns must leave no doubt by themselves. */
static bool is_in_usual_order(const edge_list *list, const table_row *header,
                              const table_row *last) {
    const table *rows = &list->rows;
    for (size_t role = FROM_X; role < EDGE_ROLES; role++)
        if (role != TO && heading_fits(table_field(rows, header, 1), roles[role].names))
            return false;
    if (heading_fits(table_field(rows, header, 2), roles[WEIGHT].names))
        return header->count == 3 ||
               heading_fits(table_field(rows, header, 3), roles[ONE_WAY].names);
    return last->count == 2 || (last->count == 3 && list->columns[WEIGHT] != NO_COLUMN &&
                                !is_number(table_field(rows, last, 0)));
}

/* A number that was mistyped or left out, rather than a heading. */
static bool is_slip(span field) {
    size_t digits = 0, letters = 0;
    for (size_t i = 0; i < field.length; i++) {
        digits += is_digit(field.text[i]);
        letters += is_letter(field.text[i]);
    }
    return !letters || starts_as_number(field) ||
           (digits >= letters && strchr("OolI", *field.text)) ||
           is_one_of(field, "n/a #n/a na nan null none nil inf tbd todo o l");
}

/* Whether a row that would be passed over is rather the first edge, with something wrong in it. */
static bool is_faulty_edge(const edge_list *list, const table_row *row, const table_row *last) {
    const table *rows = &list->rows;
    span weight = edge_field(list, row, WEIGHT);
    if (rows->separator == ' ')
        return row->count == last->count && weight.length && !is_number(weight) && is_slip(weight);
    /* With fewer fields it is a title, such as "Roads,2024". */
    if (row->count < 2 || row->written < last->count || !table_field(rows, row, 0).length)
        return false;
    for (size_t i = 0; i < MIN(last->count, 3); i++)
        if (is_number(table_field(rows, last, i)) && is_slip(table_field(rows, row, i)))
            return true;
    return false;
}

static pathshm_status skip_titles(edge_list *list, const table_row *last, const char *weights) {
    const table *rows = &list->rows;
    const table_row *title = NULL;
    for (list->first = rows->rows.items; list->first < last && is_title(list, list->first, last) &&
                                         list->first - rows->rows.items < HEADER_LINES;
         list->first++)
        title = is_remark(rows, list->first) ? title : list->first;
    if (title && is_faulty_edge(list, title, last))
        return BAD_FILE(
            rows->in, title->line,
            "this may be a header, or an edge with a slip in it; correct it, or head the "
            "columns from, to and weight");
    if (title && title->count >= last->count && rows->separator != ' ' &&
        !is_in_usual_order(list, title, last))
        return BAD_FILE(rows->in, title->line,
                        "the header has no columns named \"from\" and \"to\"");
    if (title)
        summarise(rows->in, "line %u taken for a %s", title->line,
                  title->count >= last->count ? "header" : "title");
    return weights ? name_weights(list, title, weights) : PATHSHM_OK;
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
    return skip_titles(list, last, weights);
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
    list->gis_codes =
        count_values(list, list->columns[direction_role(list)], is_gis_direction).passed;
    for (size_t role = 0; role < EDGE_ROLES; role++)
        if (role != FROM && role != TO)
            learn_column_style(&list->rows, list->first, list->columns[role], &list->style);
    return PATHSHM_OK;
}

void edge_list_free(edge_list *list) {
    table_free(&list->rows);
    free(list->arcs.items);
}
