#include "formats/text/headings.h"

#include <stdio.h>

#define NO_FIT 1000

static span normalise(span heading, char *buffer, size_t capacity) {
    size_t length = 0;
    for (size_t i = 0; i < heading.length && length < capacity; i++) {
        char c = heading.text[i];
        if (length && (c == '(' || c == '['))
            break;
        if (is_letter(c) || is_digit(c))
            buffer[length++] = lower(c);
    }
    return (span){buffer, length};
}

/* "fromnodeid" becomes "from". */
static span without_fillers(span name) {
    static const char *const fillers[] = {"id",    "name", "index",  "waypoint", "point",
                                          "coord", "node", "vertex", "cell",     "wp"};
    for (size_t i = 0; i < COUNT_OF(fillers); i++) {
        span filler = span_of(fillers[i]);
        if (name.length > filler.length &&
            span_equal(span_from(name, name.length - filler.length), filler))
            name.length -= filler.length;
    }
    return name;
}

static bool has_part(span name, char *parts) {
    char *rest;
    for (char *part = strtok_r(parts, " ", &rest); part; part = strtok_r(NULL, " ", &rest))
        if (has_word(name, part))
            return true;
    return false;
}

/* Lower is better. */
static unsigned rank_heading(span heading, const char *names) {
    char buffer[64], tier[256];
    span name = normalise(heading, buffer, sizeof buffer);
    for (unsigned rank = 0; name.length && *names; rank += 2) {
        size_t length = strcspn(names, "|");
        snprintf(tier, sizeof tier, "%.*s", (int)length, names);
        names += length + (names[length] == '|');
        if (*tier == '*' ? has_part(name, tier + 1) : is_one_of(name, tier))
            return rank;
        if (*tier != '*' && is_one_of(without_fillers(name), tier))
            return rank + 1;
    }
    return NO_FIT;
}

bool heading_fits(span heading, const char *names) {
    return rank_heading(heading, names) != NO_FIT;
}

const table_row *find_header(const table *rows, const column_role *one, const column_role *other) {
    const table_row *last = table_last_row(rows);
    for (size_t i = 0; i < MIN(rows->rows.count, HEADER_LINES); i++) {
        const table_row *row = &rows->rows.items[i];
        bool has_one = false, has_other = false, has_number = false;
        for (size_t column = 0; column < row->count && !has_number; column++) {
            span field = table_field(rows, row, column);
            has_one |= heading_fits(field, one->names);
            has_other |= heading_fits(field, other->names);
            has_number |= is_number(field);
        }
        /* A title such as "Roads from gate to well" has more words than the rows have fields. */
        bool prose = rows->separator == ' ' && last && row->count != last->count;
        if (has_one && has_other && !has_number && !prose)
            return row;
    }
    return NULL;
}

static bool is_taken(const size_t *columns, size_t count, size_t column) {
    for (size_t i = 0; i < count; i++)
        if (columns[i] == column)
            return true;
    return false;
}

pathshm_status assign_columns(const table *rows, const table_row *header, const column_role *roles,
                              size_t count, size_t *columns) {
    for (size_t role = 0; role < count; role++) {
        unsigned best = NO_FIT;
        size_t rival = columns[role] = NO_COLUMN;
        for (size_t column = 0; column < header->count; column++) {
            unsigned rank = rank_heading(table_field(rows, header, column), roles[role].names);
            if (rank == NO_FIT || rank > best || is_taken(columns, role, column))
                continue;
            rival = rank == best ? columns[role] : NO_COLUMN;
            columns[role] = column;
            best = rank;
        }
        if (rival != NO_COLUMN)
            return BAD_FILE(rows->in, header->line,
                            "both \"%.*s\" and \"%.*s\" could be the column \"%s\"; give that "
                            "name to just one",
                            SHOWN(table_field(rows, header, rival)),
                            SHOWN(table_field(rows, header, columns[role])),
                            roles[role].description);
    }
    return PATHSHM_OK;
}

bool is_data_row(const table *rows, const table_row *header, const table_row *row) {
    if (is_remark(rows, row))
        return false;
    if (!header || header->count != row->count)
        return true;
    for (size_t column = 0; column < row->count; column++)
        if (!same_word(table_field(rows, header, column), table_field(rows, row, column)))
            return true;
    return false;
}

pathshm_status check_row_width(const table *rows, const table_row *row, size_t columns) {
    span extra = table_field(rows, row, columns);
    if (row->count <= columns || (extra.length && *extra.text == '#'))
        return PATHSHM_OK;
    return BAD_FILE(rows->in, row->line,
                    "%u fields, but there are %zu columns; a field with a %s in it needs quotes",
                    row->count, columns, rows->separator == ',' ? "comma" : "separator");
}
