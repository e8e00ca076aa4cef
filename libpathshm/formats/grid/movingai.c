/* Moving AI maps: "type octile", "height H", "width W", "map", then H rows of W characters. */
#include "formats/grid/legend.h"
#include "formats/grid/readers.h"

typedef struct header {
    uint64_t width, height;
} header;

static bool is_size_line(const word_list *words, const char *keyword) {
    return words->count == 2 && is_one_of(words->items[0], keyword);
}

static bool is_type_line(const word_list *words) {
    return is_size_line(words, "type") && is_letter(*words->items[1].text);
}

static bool is_map_line(const word_list *words) {
    return words->count == 1 && is_one_of(words->items[0], "map");
}

bool looks_like_movingai(const source *in, const pathshm_read_options *options) {
    (void)options;
    bool width = false, height = false;
    for (line_reader lines = lines_of(in); lines.number < HEADER_LINES && next_line(&lines);) {
        word_list words = split_words(lines.line);
        width |= is_size_line(&words, "width") && is_number(words.items[1]);
        height |= is_size_line(&words, "height") && is_number(words.items[1]);
        if ((width && height) || (is_type_line(&words) && is_one_of(words.items[1], "octile")))
            return true;
    }
    return false;
}

static pathshm_status read_size(const source *in, size_t line, const word_list *words,
                                uint64_t *size) {
    span keyword = words->items[0], text = words->items[1];
    if (*size)
        return BAD_FILE(in, line, "the %.*s is given twice", SHOWN(keyword));
    if (!parse_whole(text, size) || *size == 0)
        return BAD_FILE(in, line, "the %.*s \"%.*s\" is not a whole number above 0", SHOWN(keyword),
                        SHOWN(text));
    return PATHSHM_OK;
}

/* Leaves `rows` after the last header line. Other lines among those are titles or comments. */
static pathshm_status read_header(const source *in, header *size, line_reader *rows) {
    bool complete = false, has_type = false, has_map = false;
    for (line_reader lines = *rows;
         !complete && lines.number < HEADER_LINES && next_line(&lines);) {
        word_list words = split_words(lines.line);
        if (is_size_line(&words, "width"))
            TRY(read_size(in, lines.number, &words, &size->width));
        else if (is_size_line(&words, "height"))
            TRY(read_size(in, lines.number, &words, &size->height));
        else if (is_type_line(&words) && has_word(words.items[1], "hex"))
            return BAD_FILE(in, lines.number,
                            "a hexagonal map does not say which rows are shifted; "
                            "change its type to octile, and give --hex");
        else if (is_type_line(&words) && is_one_of(words.items[1], "octile-corner raw"))
            return BAD_FILE(in, lines.number,
                            "a Moving AI map of type %.*s has heights, which are not read; if the "
                            "ground is flat, "
                            "make a map of type octile from its rows of terrain (in octile-corner, "
                            "the second block without its last row and column)",
                            SHOWN(words.items[1]));
        else if (is_type_line(&words))
            has_type = true;
        else if (is_map_line(&words))
            has_map = true;
        else
            continue;
        *rows = lines;
        complete = size->width && size->height && has_type && has_map;
    }
    if (!size->width || !size->height)
        return BAD_FILE(in, 0, "the header has no \"%s\" line", size->width ? "height" : "width");
    return PATHSHM_OK;
}

static pathshm_status read_rows(sheet *grid, const header *size, line_reader *lines) {
    const source *in = grid->in;
    while (next_line(lines)) {
        size_t before = grid->cells.count;
        for (span rest = lines->line; rest.length;) {
            span cell = take_character(&rest);
            if (!is_blank(*cell.text) && *cell.text != ',' && *cell.text != ';' &&
                *cell.text != '"')
                TRY(sheet_add(grid, cell, lines->number));
        }
        size_t count = grid->cells.count - before;
        if (count == 0)
            continue;
        if (grid->height == size->height)
            return BAD_FILE(in, lines->number, "a row too many: the header's height is %zu",
                            grid->height);
        if (count != size->width)
            return BAD_FILE(in, lines->number, "%zu cell%s, but the header's width is %llu", count,
                            count == 1 ? "" : "s", (unsigned long long)size->width);
        TRY(sheet_end_row(grid, lines->number));
    }
    if (grid->height != size->height)
        return BAD_FILE(
            in, lines->number, "the file ends after %zu row%s, but the header's height is %llu",
            grid->height, grid->height == 1 ? "" : "s", (unsigned long long)size->height);
    return PATHSHM_OK;
}

pathshm_status read_movingai(const source *in, const pathshm_read_options *options,
                             pathshm_map **map) {
    header size = {0};
    line_reader lines = lines_of(in);
    TRY(read_header(in, &size, &lines));
    /* Water can't be entered from land, so for a walker it is a wall. */
    sheet grid = {.in = in, .usual = {.walls = "@ O T W #", .floor = ". G S", .drawn = true}};
    pathshm_status status = read_rows(&grid, &size, &lines);
    if (status == PATHSHM_OK)
        status = sheet_to_map(&grid, options, map);
    sheet_free(&grid);
    return status;
}
