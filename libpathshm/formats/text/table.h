/* Rows of fields, separated by commas, semicolons, tabs, bars or spaces, and quoted as in CSV. */
#ifndef PATHSHM_FORMATS_TEXT_TABLE_H
#define PATHSHM_FORMATS_TEXT_TABLE_H

#include "formats/text/dictionary.h"
#include "formats/text/number.h"

typedef struct table_row {
    uint32_t line;
    uint32_t first;   /* its first field */
    uint32_t count;   /* up to the last that is not empty; 0 in a row of separators */
    uint32_t written; /* empty ones too */
    uint8_t padded;   /* a bit for each of the first fields that had blanks inside its quotes */
    bool quoted;      /* its first field */
} table_row;

typedef struct table {
    const source *in;
    char separator;        /* ' ' stands for any run of blanks */
    char *text;            /* the fields, unquoted and trimmed, one after another */
    u32_array ends;        /* where each starts in `text`, and where the last ends */
    ARRAY(table_row) rows; /* blank lines left out */
} table;

#define ALL_ROWS SIZE_MAX

/* table_free() is due whatever the result. */
pathshm_status table_read(table *out, const source *in, size_t max_rows);
void table_free(table *rows);

#define NO_COLUMN SIZE_MAX

/* Empty if the row has no such column. */
static inline span table_field(const table *rows, const table_row *row, size_t column) {
    if (column >= row->count)
        return span_of("");
    const uint32_t *start = &rows->ends.items[row->first + column];
    return (span){rows->text + start[0], start[1] - start[0]};
}

static inline const table_row *table_end(const table *rows) {
    return rows->rows.count ? rows->rows.items + rows->rows.count : rows->rows.items;
}

/* The last row that is neither empty nor a remark, or NULL. It shows what the data looks like. */
const table_row *table_last_row(const table *rows);

/* An empty row, a comment or a rule. Grids have none, since "#" is a cell there. */
bool is_remark(const table *rows, const table_row *row);

/* Adds to `style` what a column shows, from `first` down. */
void learn_column_style(const table *rows, const table_row *first, size_t column,
                        number_style *style);

#endif
