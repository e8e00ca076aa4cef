/* The library's structs as scripts see them. A struct is described once, as a list of fields, and
 * each binding written in C converts a `field_value` to and from its language. */
#ifndef PATHSHM_BINDINGS_FIELD_H
#define PATHSHM_BINDINGS_FIELD_H

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

typedef enum field_kind {
    FIELD_COUNT,  /* unsigned, and small enough for a double */
    FIELD_SIGNED, /* an int32_t */
    FIELD_ID,     /* a uint64_t of which every bit matters */
    FIELD_HASH,   /* the same, shown as the tool shows it */
    FIELD_FLAG,   /* true if any bit of `mask` is set */
    FIELD_REAL,
    FIELD_POINT, /* three doubles */
    FIELD_TEXT,  /* a pointer to a string */
    FIELD_LABEL, /* an array that holds a string */
    FIELD_WORD,  /* an index into `words` */
    /* Only in a recipe: */
    FIELD_BYTES,
    FIELD_NUMBERS,
    FIELD_PROFILE
} field_kind;

/* A list of fields ends with a NULL name. */
typedef struct field {
    const char *name;
    field_kind kind;
    size_t offset, size;
    uint32_t mask;
    const char *const *words; /* ends with NULL; "" stands for no word */
} field;

#define FIELD_AS(name, kind, type, member, mask, words) \
    { name, FIELD_##kind, offsetof(type, member), sizeof(((type *)0)->member), mask, words }
#define FIELD(kind, type, member) FIELD_AS(#member, kind, type, member, UINT32_MAX, NULL)
#define FIELD_BIT(name, type, member, mask) FIELD_AS(name, FLAG, type, member, mask, NULL)
#define FIELD_OF_WORDS(type, member, words) FIELD_AS(#member, WORD, type, member, 0, words)

typedef struct field_value {
    enum {
        VALUE_NONE,
        VALUE_INTEGER,
        VALUE_ID,
        VALUE_TRUTH,
        VALUE_REAL,
        VALUE_POINT,
        VALUE_TEXT
    } type;

    int64_t integer; /* also an id's bits, and a truth */
    double reals[3];
    const char *text;
} field_value;

#define HASH_TEXT_SIZE 17

static inline uint64_t load_unsigned(const void *at, size_t size) {
    return size == 1   ? *(const uint8_t *)at
           : size == 2 ? *(const uint16_t *)at
           : size == 4 ? *(const uint32_t *)at
                       : *(const uint64_t *)at;
}

static inline field_value text_value(const char *text) {
    return (field_value){.type = text && *text ? VALUE_TEXT : VALUE_NONE, .text = text};
}

/* The value may point into `record` or `hash`. */
static inline field_value field_get(const field *which, const void *record,
                                    char hash[HASH_TEXT_SIZE]) {
    const void *at = (const char *)record + which->offset;
    field_value value = {.type = which->kind == FIELD_POINT ? VALUE_POINT : VALUE_REAL};
    switch (which->kind) {
    case FIELD_COUNT:
    case FIELD_ID:
        return (field_value){.type = which->kind == FIELD_ID ? VALUE_ID : VALUE_INTEGER,
                             .integer = (int64_t)load_unsigned(at, which->size)};
    case FIELD_SIGNED:
        return (field_value){.type = VALUE_INTEGER, .integer = *(const int32_t *)at};
    case FIELD_FLAG:
        return (field_value){.type = VALUE_TRUTH,
                             .integer = (load_unsigned(at, which->size) & which->mask) != 0};
    case FIELD_HASH:
        snprintf(hash, HASH_TEXT_SIZE, "%016" PRIx64, *(const uint64_t *)at);
        return text_value(hash);
    case FIELD_TEXT:
        return text_value(*(const char *const *)at);
    case FIELD_LABEL:
        return text_value(at);
    case FIELD_WORD: {
        /* A later library may know more words. */
        const char *const *word = which->words;
        for (uint64_t left = load_unsigned(at, which->size); left && *word; left--)
            word++;
        return text_value(*word);
    }
    default:
        memcpy(value.reals, at, which->size);
        return value;
    }
}

/* The index of `word` among `words`, or -1. */
static inline int word_index(const char *const *words, const char *word) {
    for (int i = 0; word && words[i]; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

#endif
