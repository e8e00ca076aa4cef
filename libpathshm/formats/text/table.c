#include "formats/text/table.h"

#include <stdlib.h>

/* In order of trust: a comma may be a decimal mark, or part of a cell's "x,y". */
static const char separators[] = "\t;|,";

enum {
    SEPARATORS = sizeof separators - 1
};

static span after_quote(span text) {
    const char *close = memchr(text.text + 1, '"', text.length - 1);
    return span_from(text, close ? (size_t)(close + 1 - text.text) : 1);
}

/* Sets a bit for each separator that the line seems to use. */
static unsigned separators_in(span line) {
    bool tabs = false, semicolons = false, bars = false, commas = false, digit_commas = false;
    size_t gaps = 0;
    char before = 0;
    for (span rest = trim(line); rest.length;) {
        char c = *rest.text;
        rest = c == '"' ? after_quote(rest) : span_from(rest, 1);
        char after = rest.length ? *rest.text : 0;
        bool padding = before == ',' || before == ';' || after == ',' || after == ';';
        bool in_number = is_digit(before) && is_digit(after);
        tabs |= c == '\t' && !padding;
        semicolons |= c == ';';
        bars |= c == '|' && *trim(line).text != '|';
        commas |= c == ',' && !in_number;
        digit_commas |= c == ',' && in_number;
        gaps += c == ' ' && after != ' ';
        before = c;
    }
    /* In "gate well 1,5" the blanks are the separators. */
    commas |= digit_commas && gaps < 2;
    return (unsigned)(tabs | semicolons << 1 | bars << 2 | commas << 3);
}

static char guess_separator(line_reader lines) {
    size_t votes[SEPARATORS] = {0}, voters = 0;
    unsigned last = 0;
    while (voters < SAMPLE_ROWS && next_line(&lines)) {
        if (!trim(lines.line).length)
            continue;
        voters++;
        last = separators_in(lines.line);
        for (size_t i = 0; i < SEPARATORS; i++)
            votes[i] += last >> i & 1;
    }
    for (size_t i = 0; i < SEPARATORS; i++)
        if (2 * votes[i] > voters)
            return separators[i];
    /* Titles may outnumber the rows, and the rows of a sheet may be mostly empty. */
    for (size_t i = 0; i < SEPARATORS; i++)
        if (last >> i & 1 || (!last && 3 * votes[i] >= voters && votes[i] > 1))
            return separators[i];
    return ' ';
}

typedef struct scanner {
    table *out;
    const char *at;
    uint32_t line, used;
} scanner;

static bool ends_field(const scanner *scan, char c) {
    char separator = scan->out->separator;
    return !c || c == '\n' || c == separator || (separator == ' ' && c == '\t');
}

static const char *skip_padding(const scanner *scan, const char *c) {
    while (is_blank(*c) && !(*c == '\t' && scan->out->separator == '\t'))
        c++;
    return c;
}

/* Where the field ends, if it is properly quoted. Otherwise its quotes are ordinary text. */
static const char *quoted_end(const scanner *scan) {
    if (*scan->at != '"')
        return NULL;
    const char *close = strchr(scan->at + 1, '"');
    while (close && close[1] == '"')
        close = strchr(close + 2, '"');
    if (!close)
        return NULL;
    return ends_field(scan, close[1]) || ends_field(scan, *skip_padding(scan, close + 1)) ? close
                                                                                          : NULL;
}

static span copy_field(scanner *scan) {
    char *start = scan->out->text + scan->used, *to = start;
    const char *close = quoted_end(scan);
    if (close) {
        for (const char *c = scan->at + 1; c < close; c += *c == '"' ? 2 : 1) {
            scan->line += *c == '\n';
            if (to > start || !is_blank(*c))
                *to++ = *c;
        }
        scan->at = close + 1;
    } else {
        while (!ends_field(scan, *scan->at))
            *to++ = *scan->at++;
    }
    scan->at = skip_padding(scan, scan->at);
    return trim_end((span){start, (size_t)(to - start)});
}

static pathshm_status scan_row(scanner *scan) {
    table *out = scan->out;
    table_row row = {.line = scan->line, .first = (uint32_t)out->ends.count - 1};
    for (bool more = true; more;) {
        scan->at = skip_padding(scan, scan->at);
        if (!row.written)
            row.quoted = quoted_end(scan) != NULL;
        const char *close = quoted_end(scan);
        if (close && row.written < 8 && (is_blank(scan->at[1]) || is_blank(close[-1])))
            row.padded |= 1u << row.written;
        span field = copy_field(scan);
        scan->used += (uint32_t)field.length;
        if (!ARRAY_PUSH(out->ends, scan->used))
            return NO_MEMORY(out->in);
        row.written++;
        row.count = field.length ? row.written : row.count;
        more = *scan->at && *scan->at != '\n';
        scan->at += *scan->at == out->separator || *scan->at == '\n';
    }
    scan->line++;
    bool blank = !row.count && row.written == 1;
    return blank || ARRAY_PUSH(out->rows, row) ? PATHSHM_OK : NO_MEMORY(out->in);
}

pathshm_status table_read(table *out, const source *in, size_t max_rows) {
    *out = (table){.in = in, .text = malloc(in->bytes + 1)};
    if (!out->text || !ARRAY_PUSH(out->ends, 0))
        return NO_MEMORY(in);
    scanner scan = {.out = out, .at = in->data, .line = 1};
    if (strncmp(in->data, "sep=", 4) == 0 && in->bytes > 5 && in->data[5] == '\n') {
        out->separator = in->data[4]; /* Excel's way to name it */
        scan.at += 6;
        scan.line++;
    } else {
        out->separator = guess_separator(lines_of(in));
    }
    while (*scan.at && out->rows.count < max_rows)
        TRY(scan_row(&scan));
    return PATHSHM_OK;
}

void table_free(table *rows) {
    free(rows->text);
    free(rows->ends.items);
    free(rows->rows.items);
    *rows = (table){0};
}

static bool is_rule(const table *rows, const table_row *row) {
    size_t marks = 0;
    for (size_t column = 0; column < row->count; column++) {
        span field = table_field(rows, row, column);
        for (size_t i = 0; i < field.length; i++, marks++)
            if (field.text[i] != '-' && field.text[i] != '=')
                return false;
    }
    return marks >= 3 || !row->count;
}

bool is_remark(const table *rows, const table_row *row) {
    /* Quotes make a name of it, unless it stands alone, as a spreadsheet saves a comment. */
    if (row->quoted && row->count > 1)
        return is_rule(rows, row);
    span first = table_field(rows, row, 0);
    if (first.length >= 2 && memcmp(first.text, "//", 2) == 0)
        return true;
    /* "#12" may be a node's name. */
    if (first.length && (*first.text == '#' || *first.text == '%'))
        return row->count == 1 || first.length == 1 || first.text[1] == ' ' || first.text[1] == '#';
    return is_rule(rows, row);
}

const table_row *table_last_row(const table *rows) {
    for (size_t i = rows->rows.count; i--;)
        if (!is_remark(rows, &rows->rows.items[i]))
            return &rows->rows.items[i];
    return NULL;
}

void learn_column_style(const table *rows, const table_row *first, size_t column,
                        number_style *style) {
    style->semicolons = rows->separator == ';';
    for (const table_row *row = first; column != NO_COLUMN && row < table_end(rows); row++)
        learn_style(style, table_field(rows, row, column));
}
