/* Reporting errors, and reading option structs that may have grown. */
#ifndef PATHSHM_BASE_STATUS_H
#define PATHSHM_BASE_STATUS_H

#include <pathshm.h>
#include <stdbool.h>

void describe_error(pathshm_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Describes the error and yields `status`. A macro, so that analysers see which status it is. */
#define FAIL(error, status, ...) (describe_error(error, __VA_ARGS__), (status))

#define FAIL_MEMORY(error) FAIL(error, PATHSHM_NO_MEMORY, "out of memory")

/* Describes a failed system call as "<what>: <cause>", and returns the status that fits `cause`. */
pathshm_status fail_system(pathshm_error *error, int cause, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Returns from the caller unless `call` gives PATHSHM_OK. */
#define TRY(call)                       \
    do {                                \
        pathshm_status tried_ = (call); \
        if (tried_ != PATHSHM_OK)       \
            return tried_;              \
    } while (0)

/* Copies the caller's options over `defaults`. `first_size` is the struct's size in its first
 * release; a struct from a later release is accepted while its unknown part is all zero. */
pathshm_status adopt_options(void *defaults, size_t size, size_t first_size, const void *given,
                             pathshm_error *error);

/* Gives a caller's struct of `size` bytes the defaults, and that size. */
void init_options(void *options, size_t size, const void *defaults, size_t defaults_size);

typedef struct byte_text {
    char text[24];
} byte_text;

/* "106 MB", "12 kB". */
byte_text describe_bytes(uint64_t bytes);

#endif
