#include "formats/grid/sheet.h"

#include <stdlib.h>

pathshm_status sheet_add(sheet *grid, span value, size_t line) {
    uint32_t unknown = 0, *index = &unknown;
    if (value.length == 1 && (unsigned char)*value.text < COUNT_OF(grid->ascii))
        index = &grid->ascii[(unsigned char)*value.text];
    if (!*index)
        *index = dictionary_add(&grid->values, value, line) + 1;
    if (grid->cells.count == PATHSHM_MAX_CELLS)
        return TOO_LARGE(grid->in, line, "the grid passes the limit of %u cells",
                         PATHSHM_MAX_CELLS);
    return *index && ARRAY_PUSH(grid->cells, *index - 1) ? PATHSHM_OK : NO_MEMORY(grid->in);
}

pathshm_status sheet_end_row(sheet *grid, size_t line) {
    size_t count = grid->cells.count - grid->width * grid->height;
    if (grid->height && count != grid->width)
        return BAD_FILE(grid->in, line, "%zu cell%s, but the %s %zu", count, count == 1 ? "" : "s",
                        grid->height == 1 ? "row above has" : "rows above have", grid->width);
    grid->width = count;
    grid->height++;
    return PATHSHM_OK;
}

void sheet_free(sheet *grid) {
    dictionary_free(&grid->values);
    free(grid->cells.items);
}
