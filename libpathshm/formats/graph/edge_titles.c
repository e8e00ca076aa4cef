#include "formats/graph/edge_titles.h"

#include "formats/graph/other_columns.h"

static bool is_end_below(const table *rows, const table_row *row, span name) {
    for (const table_row *below = row + 1; below < table_end(rows); below++)
        if ((span_equal(name, table_field(rows, below, 0)) ||
             span_equal(name, table_field(rows, below, 1))) &&
            is_data_row(rows, row, below))
            return true;
    return false;
}

bool is_node_below(const table *rows, const table_row *row, size_t fields) {
    for (size_t i = 0; i < fields; i++)
        if (is_end_below(rows, row, table_field(rows, row, i)))
            return true;
    return false;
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

static bool has_heading(const edge_list *list, const table_row *row, size_t column,
                        edge_role role) {
    return heading_fits(table_field(&list->rows, row, column), edge_roles[role].names);
}

/* Under headings that we don't know, the columns must leave no doubt by themselves. */
static bool is_in_usual_order(const edge_list *list, const table_row *header,
                              const table_row *last) {
    for (edge_role role = FROM_X; role < EDGE_ROLES; role++)
        if (role != TO && has_heading(list, header, 1, role))
            return false;
    if (has_heading(list, header, 2, WEIGHT))
        return header->count == 3 || has_heading(list, header, 3, ONE_WAY);
    return last->count == 2 || (last->count == 3 && list->columns[WEIGHT] != NO_COLUMN &&
                                !is_number(table_field(&list->rows, last, 0)));
}

/* A bit for each kind of character in it, and one if it is very short. */
static unsigned shape_of(span field) {
    unsigned shape = field.length <= 2;
    for (const char *c = field.text; c < field.text + field.length; c++)
        shape |= is_digit(*c) ? 2 : *c != lower(*c) ? 4 : is_letter(*c) ? 8 : 16;
    return shape;
}

/* Two fields that are written like the ends of the last edge, which has a weight too. */
static bool lacks_only_weight(const table *rows, const table_row *row, const table_row *last) {
    for (size_t i = 0; i < 2; i++)
        if (shape_of(table_field(rows, row, i)) != shape_of(table_field(rows, last, i)))
            return false;
    return row->count == 2 && last->count > 2;
}

/* "gate well,3" and "1;2,3". */
static bool has_wrong_separator(const table *rows, const table_row *row) {
    span first = table_field(rows, row, 0), end = table_field(rows, row, row->count - 1);
    span word = {first.text, 0};
    bool letters = false;
    while (word.length < first.length && !strchr(" \t,;.|", first.text[word.length]))
        word.length++;
    for (size_t i = 0; i < first.length; i++)
        letters |= is_letter(first.text[i]);
    return word.length && word.length < first.length && end.length &&
           is_digit(end.text[end.length - 1]) &&
           ((!letters && row->count > 1) || is_end_below(rows, row, word));
}

/* Whether a row that would be passed over is rather the first edge, with something wrong in it. */
static bool is_faulty_edge(const edge_list *list, const table_row *row, const table_row *last) {
    const table *rows = &list->rows;
    span weight = edge_field(list, row, WEIGHT);
    if (rows->separator == ' ')
        return row->count == last->count && weight.length && !is_number(weight) && is_slip(weight);
    if (lacks_only_weight(rows, row, last) ||
        (row->count < last->count && has_wrong_separator(rows, row)))
        return true;
    /* With fewer fields it is a title, such as "Roads,2024". */
    if (row->count < 2 || row->written < last->count || !table_field(rows, row, 0).length)
        return false;
    for (size_t i = 0; i < MIN(last->count, 3); i++)
        if (is_number(table_field(rows, last, i)) && is_slip(table_field(rows, row, i)))
            return true;
    return false;
}

pathshm_status skip_titles(edge_list *list, const table_row *last, const table_row **title) {
    const table *rows = &list->rows;
    const table_row *row = NULL;
    for (list->first = rows->rows.items; list->first < last && is_title(list, list->first, last) &&
                                         list->first - rows->rows.items < HEADER_LINES;
         list->first++)
        row = is_remark(rows, list->first) ? row : list->first;
    *title = row;
    if (!row)
        return PATHSHM_OK;
    if (is_faulty_edge(list, row, last))
        return BAD_FILE(rows->in, row->line,
                        "this may be a header, or an edge with a slip in it; correct it, or head "
                        "the columns from, to and weight");
    bool is_header = row->count >= last->count;
    if (is_header && rows->separator != ' ' && !is_in_usual_order(list, row, last))
        return BAD_FILE(rows->in, row->line, "the header has no columns named \"from\" and \"to\"");
    const char *kind = is_header ? "header" : "title";
    if (row->count < 2 || has_heading(list, row, 2, WEIGHT))
        summarise(rows->in, "line %u taken for a %s", row->line, kind);
    else
        warn_at(rows->in, row->line,
                "this was taken for a %s, not an edge; head the columns from, to and weight to "
                "leave no doubt",
                kind);
    return PATHSHM_OK;
}
