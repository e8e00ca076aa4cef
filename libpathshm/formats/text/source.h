/* A file in memory, and errors that name a place in it. */
#ifndef PATHSHM_FORMATS_TEXT_SOURCE_H
#define PATHSHM_FORMATS_TEXT_SOURCE_H

#include "base/status.h"

/* What a reader has to say of a map that it read: see pathshm_map_summary(). */
typedef struct read_notes {
    char summary[512], warnings[2048];
} read_notes;

typedef struct source {
    char *name;
    char *data; /* followed by a NUL */
    size_t bytes;
    pathshm_error *error;
    read_notes *notes; /* or NULL */
} source;

#define SAVED_CACHE_MAGIC "PATHSHMF"

/* After each of these three, source_close() is due whatever the result. */

/* A file that the user named, which may be a pipe. */
pathshm_status source_open(source *in, const char *file, pathshm_error *error);

/* A file that `referrer` names, relative to itself. Only a regular file will do, so that no map can
 * make its reader wait. */
pathshm_status source_open_beside(source *in, const source *referrer, const char *file);

pathshm_status source_copy(source *in, const void *data, size_t bytes, const char *label,
                           pathshm_error *error);

void source_close(source *in);

/* "<file>, line <line>: <message>", or "<file>: <message>" if `line` is 0. */
void describe_place(const source *in, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define BAD_FILE(in, line, ...) (describe_place(in, line, __VA_ARGS__), PATHSHM_BAD_FILE)
#define TOO_LARGE(in, line, ...) (describe_place(in, line, __VA_ARGS__), PATHSHM_TOO_LARGE)
#define BAD_OPTION(in, ...) (describe_place(in, 0, __VA_ARGS__), PATHSHM_BAD_ARGUMENT)
#define NO_MEMORY(in) (describe_place(in, 0, "out of memory"), PATHSHM_NO_MEMORY)

/* These add a clause to the summary, and a line with its place to the warnings, if there is room.
 */
void summarise(const source *in, const char *format, ...) __attribute__((format(printf, 2, 3)));
void warn_at(const source *in, size_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the place before the message that another call has left. */
void prefix_place(const source *in, size_t line);

static inline pathshm_status placed(const source *in, size_t line, pathshm_status status) {
    if (status != PATHSHM_OK)
        prefix_place(in, line);
    return status;
}

#endif
