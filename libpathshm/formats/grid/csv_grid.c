/* A grid with separators between its cells, as a spreadsheet or a script saves it. */
#include "formats/grid/legend.h"
#include "formats/grid/readers.h"
#include "formats/text/headings.h"

typedef struct grid_layout {
    const table *rows;
    const table_row *first, *last;
    size_t first_column;
    dictionary lowest; /* each value, with the last line that has it */
} grid_layout;

static bool has_letter(span field) {
    while (field.length && !is_letter(*field.text))
        field = span_from(field, 1);
    return field.length;
}

static bool is_word(span field) {
    span rest = field;
    return field.length && take_character(&rest).length < field.length && !is_number(field);
}

/* "#..,,.#" is a row of a drawing with commas in it. */
static bool is_cell(span field) {
    return !is_word(field) || (is_letter(*field.text) && !memchr(field.text, '#', field.length));
}

static bool has_cells(const table *rows) {
    size_t good = 0, wide = 0, count = MIN(rows->rows.count, 8);
    for (const table_row *row = table_end(rows) - count; row < table_end(rows); row++) {
        bool cells = row->written > 1;
        for (size_t column = 0; column < row->count && cells; column++) {
            span field = table_field(rows, row, column);
            /* Single characters with spaces between them are a drawing. */
            cells = rows->separator == ' ' ? is_number(field) : is_cell(field);
        }
        good += cells;
        wide += row->written > 1;
    }
    return good && 2 * good >= wide && (rows->separator != ' ' || 2 * good >= count);
}

bool looks_like_csv_grid(const source *in, const pathshm_read_options *options) {
    (void)options;
    table rows;
    bool fits =
        table_read(&rows, in, SAMPLE_ROWS) == PATHSHM_OK && rows.rows.count && has_cells(&rows);
    table_free(&rows);
    return fits;
}

static bool occurs_below(const grid_layout *layout, const table_row *row, span field) {
    uint32_t index = dictionary_find(&layout->lowest, field);
    return index != NO_TERM && layout->lowest.terms.items[index].first_line > row->line;
}

/* "40,30" above a grid of that size. */
static bool is_size_row(const grid_layout *layout, const table_row *row) {
    uint64_t a, b, width = layout->last->count;
    return row->count == 2 && width != 2 && parse_whole(table_field(layout->rows, row, 0), &a) &&
           parse_whole(table_field(layout->rows, row, 1), &b) && (a == width || b == width);
}

/* A title is text that the grid does not use, in a row of another length. Column headings differ
 * from each other too. */
static bool is_heading(const grid_layout *layout, const table_row *row) {
    size_t filled = 0, foreign = 0, words = 0;
    span previous = span_of("");
    for (size_t column = 0; column < row->count; column++) {
        span field = table_field(layout->rows, row, column);
        if (!field.length)
            continue;
        if (!filled++ && is_number(field))
            return is_size_row(layout, row);
        if (!is_number(field) && !occurs_below(layout, row, field) &&
            !span_equal(field, previous)) {
            foreign++;
            words += is_word(field) && has_letter(field);
        }
        previous = field;
    }
    if (words && row->count != layout->last->count)
        return true;
    return foreign == filled && foreign >= (words ? 2 : 3);
}

static bool is_label(span field, size_t index, uint64_t *base) {
    uint64_t value;
    if (!parse_whole(field, &value))
        return false;
    *base = index ? *base : value;
    return *base <= 1 && value == *base + index;
}

/* Whether the row counts up from 0 or 1, and how many of those numbers the grid lacks. */
static bool numbers_columns(const grid_layout *layout, const table_row *row, size_t start,
                            size_t *foreign) {
    uint64_t base = 0;
    *foreign = 0;
    for (size_t column = start; column < row->count; column++) {
        span field = table_field(layout->rows, row, column);
        if (!is_label(field, column - start, &base))
            return false;
        *foreign += !occurs_below(layout, row, field);
    }
    return row->count > start + 1 && row < layout->last;
}

static bool numbers_rows(const grid_layout *layout, const table_row *first) {
    uint64_t base = 0;
    size_t index = 0;
    for (const table_row *row = first; row <= layout->last; row++)
        if (row->count && !is_label(table_field(layout->rows, row, 0), index++, &base))
            return false;
    return index > 1;
}

static bool is_corner(const grid_layout *layout, const table_row *row) {
    span field = table_field(layout->rows, row, 0);
    return !field.length || heading_fits(field, "y row yx xy id index");
}

/* Skips titles, and the row and column labels that data frames and spreadsheets add. */
static void skip_labels(grid_layout *layout, bool costs) {
    const table_row *heading = NULL;
    size_t foreign;
    const table_row *limit = layout->first + MIN(layout->last - layout->first, HEADER_LINES);
    for (const table_row *row = layout->first; row < limit; row++) {
        if (!row->count)
            continue;
        bool labels = is_corner(layout, row) && numbers_columns(layout, row, 1, &foreign) &&
                      numbers_rows(layout, row + 1);
        if (!labels && !is_heading(layout, row))
            break;
        heading = row;
        layout->first = row + 1;
    }
    if (heading && is_corner(layout, heading) && numbers_rows(layout, heading + 1))
        layout->first_column = 1;
    else if (!costs && numbers_columns(layout, layout->first, 0, &foreign) &&
             layout->first->count >= 5 && 2 * foreign > layout->first->count)
        layout->first++;
}

/* In a sheet where only the walls are filled in, empty fields and rows are floor. Otherwise they
 * are padding, and the columns that are empty throughout are skipped here. */
static bool blanks_are_cells(grid_layout *layout) {
    const table *rows = layout->rows;
    size_t indent = SIZE_MAX, last_indent = 0;
    bool holes = false, ragged = false, rectangle = true;
    for (const table_row *row = layout->first; row <= layout->last; row++) {
        size_t column = layout->first_column;
        if (!row->count)
            continue;
        while (column < row->count && !table_field(rows, row, column).length)
            column++;
        holes |= indent != SIZE_MAX && column != last_indent;
        indent = MIN(indent, last_indent = column);
        for (; column < row->count; column++)
            holes |= !table_field(rows, row, column).length;
        ragged |= row->count != layout->last->count;
        rectangle &= row->written == layout->last->written;
    }
    if (holes || (ragged && rectangle))
        return true;
    layout->first_column = indent;
    return false;
}

static pathshm_status fill_sheet(grid_layout *layout, uint32_t flags, sheet *grid) {
    const table *rows = layout->rows;
    for (size_t i = rows->rows.count; i--;) {
        const table_row *row = &rows->rows.items[i];
        layout->last = layout->last || !row->count ? layout->last : row;
        for (size_t column = 0; column < row->count; column++)
            if (dictionary_add(&layout->lowest, table_field(rows, row, column), row->line) ==
                NO_TERM)
                return NO_MEMORY(rows->in);
    }
    if (!layout->last)
        return BAD_FILE(rows->in, 0, "every row is empty");
    bool bare = flags & PATHSHM_READ_BARE;
    if (!bare)
        skip_labels(layout, flags & PATHSHM_READ_COSTS);
    bool blanks = bare || blanks_are_cells(layout);
    for (const table_row *row = layout->first; row < table_end(rows); row++) {
        if (!blanks && !row->count)
            continue;
        for (size_t i = layout->first_column; i < (blanks ? row->written : row->count); i++)
            TRY(sheet_add(grid, table_field(rows, row, i), row->line));
        TRY(sheet_end_row(grid, row->line));
    }
    grid->style.semicolons = rows->separator == ';';
    for (size_t i = 0; i < grid->values.terms.count; i++)
        learn_style(&grid->style, grid->values.terms.items[i].text);
    return PATHSHM_OK;
}

pathshm_status read_csv_grid(const source *in, const pathshm_read_options *options,
                             pathshm_map **map) {
    table rows;
    pathshm_status status = table_read(&rows, in, ALL_ROWS);
    sheet grid = {.in = in, .usual = {USUAL_WALLS " wall", USUAL_FLOOR " floor", false}};
    grid_layout layout = {.rows = &rows, .first = rows.rows.items};
    if (status == PATHSHM_OK)
        status = fill_sheet(&layout, options->flags, &grid);
    if (status == PATHSHM_OK)
        status = sheet_to_map(&grid, options, map);
    dictionary_free(&layout.lowest);
    sheet_free(&grid);
    table_free(&rows);
    return status;
}
