/* How the tool ends, complains and writes values. */
#ifndef PATHSHM_ADMIN_OUTPUT_H
#define PATHSHM_ADMIN_OUTPUT_H

#include "text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum {
    EXIT_DONE = 0,
    EXIT_NO_PATH = 1,
    EXIT_ERROR = 2
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

/* One line on standard error. fail() then exits with EXIT_ERROR. */
void complain(const char *format, ...) PRINTF_LIKE(1);
void fail(const char *format, ...) PRINTF_LIKE(1) __attribute__((noreturn));

/* These fail rather than return NULL. allocate() clears the memory. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *make_room(void *items, size_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

/* Fails if any write to standard output has. */
void flush_output(void);

/* Lets `fill` write `file`, which is replaced whole or not at all. "-" is standard output. */
void write_file(const char *file, bool (*fill)(FILE *out, const void *context),
                const void *context);

/* A number with all its whole digits, and without the noise of binary fractions. */
void print_number(FILE *out, double value);

/* Such as "84 KB". */
void print_bytes(FILE *out, uint64_t bytes);

/* Such as "1 island" or "3 islands". */
void print_count(FILE *out, uint64_t count, const char *noun);

const char *json_bool(bool value);

#endif
