#include "formats/text/source.h"

#include "base/array.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define MAX_FILE_BYTES 4000000000u /* so that offsets into a file fit in 32 bits */
#define FIRST_READ 65536

__attribute__((format(printf, 4, 0))) static void
describe(pathshm_error *out, const source *in, size_t line, const char *format, va_list arguments) {
    char what[768];
    vsnprintf(what, sizeof what, format, arguments);
    if (!in)
        describe_error(out, "%s", what);
    else if (line)
        describe_error(out, "%s, line %zu: %s", in->name, line, what);
    else
        describe_error(out, "%s: %s", in->name, what);
}

void describe_place(const source *in, size_t line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    describe(in->error, in, line, format, arguments);
    va_end(arguments);
}

static void append(char *text, size_t capacity, const char *before, const char *more,
                   const char *after) {
    size_t used = strlen(text);
    if ((size_t)snprintf(text + used, capacity - used, "%s%s%s", before, more, after) >=
        capacity - used)
        text[used] = 0;
}

void summarise(const source *in, const char *format, ...) {
    pathshm_error clause;
    va_list arguments;
    va_start(arguments, format);
    describe(&clause, NULL, 0, format, arguments);
    va_end(arguments);
    if (in->notes)
        append(in->notes->summary, sizeof in->notes->summary, *in->notes->summary ? "; " : "",
               clause.message, "");
}

void warn_at(const source *in, size_t line, const char *format, ...) {
    pathshm_error warning;
    va_list arguments;
    va_start(arguments, format);
    describe(&warning, in, line, format, arguments);
    va_end(arguments);
    if (in->notes)
        append(in->notes->warnings, sizeof in->notes->warnings, "", warning.message, "\n");
}

void prefix_place(const source *in, size_t line) {
    if (in->error)
        describe_place(in, line, "%s", in->error->message);
}

static pathshm_status unreadable(const source *in, int cause) {
    pathshm_status status = fail_system(in->error, cause, "%s", in->name);
    return status == PATHSHM_SYSTEM ? PATHSHM_BAD_FILE : status;
}

static pathshm_status too_long(const source *in) {
    return TOO_LARGE(in, 0, "the file is larger than the limit of %s",
                     describe_bytes(MAX_FILE_BYTES).text);
}

/* These may be huge or endless, and their start is enough to refuse them. */
static bool is_hopeless(const source *in) {
    static const char zeros[8];
    return in->bytes >= 8 &&
           (memcmp(in->data, SAVED_CACHE_MAGIC, 8) == 0 || memcmp(in->data, zeros, 8) == 0);
}

static pathshm_status read_all(source *in, int descriptor, size_t expected) {
    size_t capacity = 0;
    for (ssize_t got = -1; got != 0 && !is_hopeless(in);) {
        if (in->bytes > MAX_FILE_BYTES || (in->bytes && expected > MAX_FILE_BYTES))
            return too_long(in);
        size_t wanted = in->bytes ? MAX(expected, in->bytes) + 2 : FIRST_READ;
        if (capacity < in->bytes + 2 && !array_grow(&in->data, &capacity, wanted, 1))
            return NO_MEMORY(in);
        got = read(descriptor, in->data + in->bytes, capacity - in->bytes - 1);
        if (got < 0 && errno != EINTR)
            return unreadable(in, errno);
        in->bytes += MAX(got, 0);
        in->data[in->bytes] = 0;
    }
    return PATHSHM_OK;
}

static pathshm_status load(source *in, bool regular_only) {
    int descriptor =
        open(in->name, O_RDONLY | O_CLOEXEC | O_NOCTTY | (regular_only ? O_NONBLOCK : 0));
    if (descriptor < 0)
        return unreadable(in, errno);
    struct stat info;
    pathshm_status status;
    if (fstat(descriptor, &info) != 0)
        status = unreadable(in, errno);
    else if (S_ISDIR(info.st_mode))
        status = BAD_FILE(in, 0, "this is a folder, not a file");
    else if (regular_only && !S_ISREG(info.st_mode))
        status = BAD_FILE(in, 0, "this is not a regular file");
    else
        status = read_all(in, descriptor, (size_t)info.st_size);
    close(descriptor);
    return status;
}

pathshm_status source_open(source *in, const char *file, pathshm_error *error) {
    *in = (source){.name = strdup(file), .error = error};
    return in->name ? load(in, false) : FAIL_MEMORY(error);
}

pathshm_status source_open_beside(source *in, const source *referrer, const char *file) {
    *in = (source){.error = referrer->error};
    const char *slash = strrchr(referrer->name, '/');
    int folder = slash && file[0] != '/' ? (int)(slash + 1 - referrer->name) : 0;
    char *path;
    if (asprintf(&path, "%.*s%s", folder, referrer->name, file) < 0)
        return FAIL_MEMORY(in->error);
    in->name = path;
    /* Maps made on Windows may have its separator. */
    if (access(path, F_OK) != 0)
        for (char *c = strchr(path + folder, '\\'); c; c = strchr(c, '\\'))
            *c = '/';
    return load(in, true);
}

pathshm_status source_copy(source *in, const void *data, size_t bytes, const char *label,
                           pathshm_error *error) {
    *in = (source){.name = strdup(label), .error = error};
    if (!in->name)
        return FAIL_MEMORY(error);
    if (bytes > MAX_FILE_BYTES)
        return too_long(in);
    in->data = malloc(bytes + 1);
    if (!in->data)
        return NO_MEMORY(in);
    if (bytes)
        memcpy(in->data, data, bytes);
    in->data[bytes] = 0;
    in->bytes = bytes;
    return PATHSHM_OK;
}

void source_close(source *in) {
    free(in->name);
    free(in->data);
    *in = (source){0};
}
