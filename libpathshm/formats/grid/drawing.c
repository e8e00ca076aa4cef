/* A grid drawn with one character for each cell. */
#include "formats/grid/legend.h"
#include "formats/grid/readers.h"

#include <stdlib.h>

typedef struct drawn_row {
    span text;
    size_t line;
} drawn_row;

typedef struct drawing {
    ARRAY(drawn_row) rows; /* from the first line that is not blank to the last */
    size_t first;          /* the first that is not a title */
    dictionary lower_half; /* the characters there, which no title reaches */
    /* The rest describes the rows below the titles. */
    size_t indent, width; /* the least indent, and the most characters after it */
    bool uneven_indent, gaps, neighbours, odd_columns, marked_floor;
    bool stripped_rows; /* an empty line is a row of blanks */
} drawing;

static size_t count_characters(span text) {
    size_t count = 0;
    for (; text.length; count++)
        take_character(&text);
    return count;
}

static bool has_gap(span text) {
    text = trim(text);
    return memchr(text.text, ' ', text.length) || memchr(text.text, '\t', text.length);
}

static bool is_spaced_out(span line) {
    for (size_t i = 1; i < line.length; i++)
        if (!is_blank(line.text[i]) && !is_blank(line.text[i - 1]))
            return false;
    return true;
}

/* Words with gaps between them, or numbers with commas. */
static bool is_writing(span line) {
    size_t letters = 0;
    for (size_t i = 0; i < line.length; i++) {
        letters += lower(line.text[i]) >= 'a' && lower(line.text[i]) <= 'z';
        if (i && line.text[i] == ',' && is_digit(line.text[i - 1]))
            return true;
    }
    return 2 * letters > line.length && has_gap(line);
}

bool looks_like_drawing(const source *in, const pathshm_read_options *options) {
    (void)options;
    size_t drawn = 0, written = 0;
    for (line_reader lines = lines_of(in); lines.number < SAMPLE_ROWS && next_line(&lines);) {
        span line = trim(lines.line);
        bool writing = is_writing(line) && !is_spaced_out(line);
        written += writing;
        drawn += line.length && !writing;
    }
    return drawn >= written;
}

static pathshm_status collect_rows(drawing *picture, const source *in) {
    size_t filled = 0;
    for (line_reader lines = lines_of(in); next_line(&lines);) {
        bool blank = !trim(lines.line).length;
        if ((!blank || filled) && !ARRAY_PUSH(picture->rows, (drawn_row){lines.line, lines.number}))
            return NO_MEMORY(in);
        filled = blank ? filled : picture->rows.count;
    }
    picture->rows.count = filled;
    size_t count = 0, index = 0; /* of the lines that are not empty */
    for (size_t i = 0; i < filled; i++)
        count += picture->rows.items[i].text.length != 0;
    for (size_t i = 0; i < filled && index < count / 2 + SAMPLE_ROWS; i++) {
        span rest = picture->rows.items[i].text;
        if (!rest.length || index++ < MAX(count / 2, MIN(count - 1, 3)))
            continue;
        for (rest = trim(rest); rest.length;)
            if (dictionary_add(&picture->lower_half, take_character(&rest), 0) == NO_TERM)
                return NO_MEMORY(in);
    }
    return PATHSHM_OK;
}

/* "40 30" above a drawing of that size. */
static bool is_size_line(span text, size_t width) {
    word_list words = split_words(text);
    uint64_t a, b;
    return words.count == 2 && parse_whole(words.items[0], &a) && parse_whole(words.items[1], &b) &&
           (a == width || b == width);
}

/* A title is mostly letters that the drawing does not use, and is not shaped like its rows. */
static bool is_title(const drawing *picture, span text) {
    span last = trim(picture->rows.items[picture->rows.count - 1].text), first_foreign = {0};
    size_t shared = 0, foreign = 0, width = count_characters(last);
    bool varied = false;
    for (span rest = text; rest.length;) {
        span c = take_character(&rest);
        if (dictionary_find(&picture->lower_half, c) != NO_TERM) {
            shared += !is_blank(*c.text);
        } else if (is_letter(*c.text) && !is_one_of(c, USUAL_WALLS " " USUAL_FLOOR)) {
            first_foreign = foreign++ ? first_foreign : c;
            varied |= !span_equal(c, first_foreign);
        }
    }
    if (!has_gap(last) && is_size_line(text, width))
        return true;
    bool spaced_alike =
        !has_gap(text) || dictionary_find(&picture->lower_half, span_of(" ")) != NO_TERM;
    bool row_like = shared && spaced_alike && count_characters(text) == width;
    return varied && 2 * foreign >= shared && !row_like;
}

static void skip_titles(drawing *picture) {
    for (size_t i = 0; i + 1 < picture->rows.count && i < HEADER_LINES; i++) {
        span text = trim(picture->rows.items[i].text);
        if (text.length && !is_title(picture, text))
            break;
        picture->first = i + 1;
    }
}

static void measure_indent(drawing *picture) {
    picture->indent = SIZE_MAX;
    for (size_t i = picture->first; i < picture->rows.count; i++) {
        span text = picture->rows.items[i].text;
        size_t indent = (size_t)(trim(text).text - text.text);
        if (indent == text.length)
            continue;
        picture->uneven_indent |= picture->indent != SIZE_MAX && indent != picture->indent;
        picture->indent = MIN(picture->indent, indent);
    }
}

static span unindented(const drawing *picture, size_t row) {
    span text = picture->rows.items[row].text;
    return span_from(text, MIN(picture->indent, text.length));
}

static void measure_row(drawing *picture, span text) {
    size_t column = 0;
    picture->gaps |= has_gap(text);
    for (bool after_mark = false; text.length; column++) {
        span c = take_character(&text);
        bool mark = !is_blank(*c.text);
        picture->neighbours |= mark && after_mark;
        picture->odd_columns |= mark && column % 2;
        picture->marked_floor |= *c.text == '.' || is_digit(*c.text) ||
                                 (c.length == 2 && span_equal(c, span_of("\u00b7")));
        after_mark = mark;
    }
    picture->width = MAX(picture->width, column);
}

/* Otherwise they are only spacing. */
static bool blanks_are_cells(const drawing *picture, const char *walls) {
    if (walls && (has_word(span_of(walls), "blank") || has_word(span_of(walls), "space")))
        return true;
    if (picture->marked_floor)
        return picture->gaps && picture->neighbours;
    return picture->gaps || picture->uneven_indent;
}

static pathshm_status add_marks(sheet *grid, span text, size_t line) {
    if (!trim(text).length)
        return PATHSHM_OK;
    while (text.length) {
        span c = take_character(&text);
        if (!is_blank(*c.text))
            TRY(sheet_add(grid, c, line));
    }
    return sheet_end_row(grid, line);
}

/* Editors strip trailing blanks, so short rows are filled up. */
static pathshm_status add_columns(const drawing *picture, sheet *grid, span text, size_t line) {
    if (!trim(text).length && text.length < picture->width && !picture->stripped_rows)
        return PATHSHM_OK;
    text = trim_end(text);
    for (size_t column = 0; column < picture->width; column++) {
        span c = text.length ? take_character(&text) : span_of(" ");
        if (*c.text == '\t')
            return BAD_FILE(grid->in, line, "a tab may stand for any number of cells; use spaces");
        if (picture->odd_columns || column % 2 == 0)
            TRY(sheet_add(grid, trim(c), line));
    }
    return sheet_end_row(grid, line);
}

/* An editor that strips blanks from the ends of lines leaves a row of them empty. But an empty line
 * is only spacing if other lines have kept such blanks, or if it would breach an unbroken frame. */
static pathshm_status judge_empty_lines(drawing *picture, const source *in) {
    const drawn_row *rows = picture->rows.items;
    size_t first_empty = 0, run = 0, shortest = SIZE_MAX, longest = 0, drawn = 0;
    bool kept_blanks = false;
    bool framed =
        !has_gap(rows[picture->first].text) && !has_gap(rows[picture->rows.count - 1].text);
    for (size_t i = picture->first; i < picture->rows.count; i++) {
        span text = unindented(picture, i);
        if (!trim(text).length && text.length < picture->width) {
            first_empty = first_empty ? first_empty : rows[i].line;
            run++;
            continue;
        }
        kept_blanks |= trim_end(text).length < text.length;
        framed &= count_characters(trim(text)) == picture->width;
        shortest = drawn++ ? MIN(shortest, run) : shortest;
        longest = MAX(longest, run);
        run = 0;
    }
    if (first_empty && !kept_blanks && framed && shortest != longest)
        warn_at(in, first_empty,
                "an empty line inside the frame was read as spacing; if it is a row of blank "
                "cells, give --bare");
    if (!first_empty || kept_blanks || framed)
        return PATHSHM_OK;
    if (shortest == longest && drawn > 2)
        return BAD_FILE(in, first_empty,
                        "the empty lines may be spacing, or rows of blank cells; remove them, or "
                        "give --bare to keep them");
    picture->stripped_rows = true;
    warn_at(in, first_empty,
            "an empty line was read as a row of blank cells; remove it if it is none");
    return PATHSHM_OK;
}

static pathshm_status check_filling(const source *in, size_t width, size_t rows) {
    if (width * rows / 16 > in->bytes + 65536)
        return BAD_FILE(in, 0, "the rows differ too much in length to be a grid");
    return PATHSHM_OK;
}

static pathshm_status fill_sheet(drawing *picture, const char *walls, sheet *grid) {
    TRY(collect_rows(picture, grid->in));
    skip_titles(picture);
    measure_indent(picture);
    for (size_t i = picture->first; i < picture->rows.count; i++)
        measure_row(picture, trim_end(unindented(picture, i)));
    bool blanks = blanks_are_cells(picture, walls);
    TRY(check_filling(grid->in, blanks ? picture->width : 0, picture->rows.count));
    if (blanks && picture->rows.count)
        TRY(judge_empty_lines(picture, grid->in));
    for (size_t i = picture->first; i < picture->rows.count; i++) {
        span text = unindented(picture, i);
        size_t line = picture->rows.items[i].line;
        TRY(blanks ? add_columns(picture, grid, text, line) : add_marks(grid, text, line));
    }
    return PATHSHM_OK;
}

/* Where the floor is blank, short and empty rows are filled up. */
static pathshm_status fill_bare_sheet(sheet *grid) {
    drawing picture = {0};
    size_t rows = 0;
    for (line_reader lines = lines_of(grid->in); next_line(&lines); rows++)
        measure_row(&picture, lines.line);
    size_t width = strchr(grid->in->data, ' ') && !picture.marked_floor ? picture.width : 0;
    TRY(check_filling(grid->in, width, rows));
    for (line_reader lines = lines_of(grid->in); next_line(&lines);) {
        span rest = lines.line;
        for (size_t column = 0; rest.length || column < width; column++)
            TRY(sheet_add(grid, rest.length ? trim(take_character(&rest)) : rest, lines.number));
        TRY(sheet_end_row(grid, lines.number));
    }
    return PATHSHM_OK;
}

pathshm_status read_drawing(const source *in, const pathshm_read_options *options,
                            pathshm_map **map) {
    drawing picture = {0};
    sheet grid = {.in = in, .usual = {USUAL_WALLS, USUAL_FLOOR, true}};
    pathshm_status status = options->flags & PATHSHM_READ_BARE
                                ? fill_bare_sheet(&grid)
                                : fill_sheet(&picture, options->walls, &grid);
    if (status == PATHSHM_OK)
        status = sheet_to_map(&grid, options, map);
    free(picture.rows.items);
    dictionary_free(&picture.lower_half);
    sheet_free(&grid);
    return status;
}
