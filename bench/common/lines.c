#include "lines.h"

#include "run.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

lines lines_open(const char *file) {
    lines reader = {.file = file, .stream = fopen(file, "re")};
    if (!reader.stream)
        fail("%s: %s", file, strerror(errno));
    return reader;
}

void lines_close(lines *reader) {
    fclose(reader->stream);
    free(reader->text);
}

bool lines_next(lines *reader) {
    for (reader->count = 0; reader->count == 0;) {
        if (getline(&reader->text, &reader->room, reader->stream) < 0) {
            if (!feof(reader->stream))
                fail("%s: %s", reader->file, strerror(errno));
            return false;
        }
        char *rest = reader->text;
        if (++reader->number == 1 && strncmp(rest, BYTE_ORDER_MARK, 3) == 0)
            rest += 3;
        for (char *word = strtok_r(rest, SPACES, &rest); word;
             word = strtok_r(NULL, SPACES, &rest)) {
            if (reader->count == MOST_WORDS)
                lines_fail(reader, "more than %d fields", MOST_WORDS);
            reader->words[reader->count++] = word;
        }
    }
    return true;
}

bool lines_starts(const lines *reader, const char *word) {
    return reader->count > 0 && strcasecmp(reader->words[0], word) == 0;
}

double lines_number(const lines *reader, size_t word) {
    if (word >= reader->count)
        lines_fail(reader, "field %zu is missing", word + 1);
    char *end;
    double number = strtod(reader->words[word], &end);
    if (*end || !isfinite(number))
        lines_fail(reader, "\"%.40s\" is not a number", reader->words[word]);
    return number;
}

int lines_whole(const lines *reader, size_t word, int low, int high) {
    double number = lines_number(reader, word);
    if (number < low || number > high || number != floor(number))
        lines_fail(reader, "field %zu is %g, but must be a whole number from %d to %d", word + 1,
                   number, low, high);
    return (int)number;
}

pathshm_node lines_cell(const lines *reader, size_t word, const grid *map) {
    int x = lines_whole(reader, word, 0, INT32_MAX),
        y = lines_whole(reader, word + 1, 0, INT32_MAX);
    if (!grid_holds(map, x, y))
        lines_fail(reader, "%d,%d is off the %dx%d map", x, y, map->width, map->height);
    return grid_node(map, x, y);
}

void lines_fail(const lines *reader, const char *format, ...) {
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    fail("%s, line %zu: %s", reader->file, reader->number, cause);
}
