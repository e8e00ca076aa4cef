/* The words of a line of input. A word in double quotes is a JSON string, and one in single quotes
 * is taken as it stands. Spaces separate words, unless `tabbed`: then only tabs do. */
#ifndef PATHSHM_ADMIN_WORDS_H
#define PATHSHM_ADMIN_WORDS_H

#include <stdbool.h>
#include <stdio.h>

typedef struct word_reader {
    char *rest;
    bool tabbed;
    bool broken; /* a quoted word was malformed */
} word_reader;

#define BROKEN_QUOTES "a quoted name is not closed, or has a bad escape"

/* Cuts off white space, the line's end and a byte order mark, in place. */
char *trim_line(char *line);

/* The next word, made in place, or NULL at the end or if it is broken. */
char *next_word(word_reader *reader);

/* Writes `word` so that next_word() reads it back. */
void print_word(FILE *out, const char *word);

#endif
