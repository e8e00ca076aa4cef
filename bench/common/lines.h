/* Reads a text file line by line, and fails with the place. */
#ifndef PATHSHM_BENCH_LINES_H
#define PATHSHM_BENCH_LINES_H

#include "grid.h"

#include <stdio.h>

#define MOST_WORDS 32

typedef struct lines {
    const char *file;
    FILE *stream;
    char *text;
    size_t room, number;
    char *words[MOST_WORDS];
    size_t count;
} lines;

lines lines_open(const char *file);
void lines_close(lines *reader);

/* Splits the next line that is not blank into words. Returns false at the end. */
bool lines_next(lines *reader);

bool lines_starts(const lines *reader, const char *word);
double lines_number(const lines *reader, size_t word);
int lines_whole(const lines *reader, size_t word, int low, int high);

/* The cell whose x is at `word` and whose y follows. */
pathshm_node lines_cell(const lines *reader, size_t word, const grid *map);

_Noreturn void lines_fail(const lines *reader, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
