/* Pieces of UTF-8 text. Nothing here depends on the locale. */
#ifndef PATHSHM_FORMATS_TEXT_TEXT_H
#define PATHSHM_FORMATS_TEXT_TEXT_H

#include "formats/text/source.h"

#include <string.h>

typedef struct span {
    const char *text;
    size_t length;
} span;

static inline span span_of(const char *text) {
    return (span){text, strlen(text)};
}

static inline span span_from(span text, size_t start) {
    return (span){text.text + start, text.length - start};
}

static inline bool span_equal(span a, span b) {
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c + 32) : c;
}

/* Everything outside ASCII counts as a letter. */
static inline bool is_letter(char c) {
    return (lower(c) >= 'a' && lower(c) <= 'z') || (unsigned char)c >= 0x80;
}

/* The arguments for "%.*s", cut to a length that suits a message. */
#define SHOWN(piece) shown_length(piece), (piece).text
int shown_length(span text);

span trim(span text);
span trim_end(span text);

/* These three ignore the case of ASCII letters. `words` are separated by spaces. */
bool same_word(span a, span b);
bool is_one_of(span text, const char *words);
bool has_word(span text, const char *word);

/* Removes one character from `text`, which is not empty. A malformed one is a single byte. */
span take_character(span *text);

/* An option's list, which may be NULL. After "not:" it stands for every other value. */
span list_of(const char *values, bool *inverted);

/* Removes the next item from a list with commas. False after the last. */
bool take_item(span *list, span *item);

/* The line, from 1, on which `place` lies. */
size_t line_of(const char *start, const char *place);

/* How many lines at the top of a file may be titles and headers. */
#define HEADER_LINES 30

#define SAMPLE_ROWS 200 /* enough to recognise a format */

typedef struct line_reader {
    span rest;
    span line;
    size_t number;
} line_reader;

static inline line_reader lines_of(const source *in) {
    return (line_reader){.rest = {in->data, in->bytes}};
}

bool next_line(line_reader *lines);

#define MAX_WORDS 6

typedef struct word_list {
    span items[MAX_WORDS]; /* those that the line lacks are empty */
    size_t count;          /* may exceed MAX_WORDS */
} word_list;

/* Splits a line that starts with a keyword, as typed or as a spreadsheet saved it. */
word_list split_words(span line);

/* Items for a message, with commas between them and "..." for those that do not fit. */
typedef struct name_list {
    char text[400];
} name_list;

void list_name(name_list *list, span name);

#endif
