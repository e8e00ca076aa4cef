#include "output.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((format(printf, 1, 0))) static void complain_with(const char *format,
                                                                va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    fflush(stdout);
    fprintf(stderr, "pathshm: %s\n", line);
}

void complain(const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain_with(format, values);
    va_end(values);
}

void fail(const char *format, ...) {
    va_list values;
    va_start(values, format);
    complain_with(format, values);
    va_end(values);
    _exit(EXIT_ERROR);
}

void *allocate(size_t count, size_t size) {
    void *items = calloc(count ? count : 1, size);
    if (!items)
        fail("out of memory: %zu more bytes were needed", count * size);
    return items;
}

void *make_room(void *items, size_t *capacity, size_t wanted, size_t size) {
    if (items && wanted <= *capacity)
        return items;
    *capacity = wanted + wanted / 2 + 16;
    void *larger = reallocarray(items, *capacity, size);
    if (!larger)
        fail("out of memory: %zu bytes were needed", *capacity * size);
    return larger;
}

void flush_output(void) {
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("can't write to standard output: %s", strerror(errno));
}

void write_file(const char *file, bool (*fill)(FILE *out, const void *context),
                const void *context) {
    if (strcmp(file, "-") == 0) {
        if (!fill(stdout, context))
            fail("can't write to standard output: %s", strerror(errno));
        return;
    }
    /* A rename would put a plain file in the place of a device, a pipe or a link. */
    struct stat existing;
    bool in_place = lstat(file, &existing) == 0 && !S_ISREG(existing.st_mode);
    char aside[PATH_MAX + 32];
    snprintf(aside, sizeof aside, "%s.%d.tmp", file, getpid());
    FILE *out = in_place ? fopen(file, "wb") : fopen(aside, "wbx");
    if (!out)
        fail("can't write %s: %s", file, strerror(errno));
    bool filled = fill(out, context) && !ferror(out);
    if (fclose(out) == 0 && filled && (in_place || rename(aside, file) == 0))
        return;
    int cause = errno;
    if (!in_place)
        unlink(aside);
    fail("can't write %s: %s", file, strerror(cause));
}

static json_t *string_from_latin1(const char *text) {
    char *utf8 = allocate(strlen(text) + 1, 2), *end = utf8;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80)
            *end++ = (char)(0xc0 | *at >> 6);
        *end++ = (char)(*at >= 0x80 ? *at & 0xbf : *at);
    }
    json_t *string = json_string(utf8);
    free(utf8);
    return string;
}

void print_json_string(FILE *out, const char *text) {
    json_t *string = json_string(text);
    if (!string) /* JSON must be UTF-8, and this is not. */
        string = string_from_latin1(text);
    if (!string)
        fail("out of memory");
    json_dumpf(string, out, JSON_ENCODE_ANY);
    json_decref(string);
}

void print_number(FILE *out, double value) {
    if (fabs(value) >= 1e15)
        fprintf(out, "%.0f", value);
    else
        fprintf(out, "%.15g", value);
}

void print_bytes(FILE *out, uint64_t bytes) {
    static const char *const units[] = {"KB", "MB", "GB", "TB"};
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < COUNT_OF(units); unit++)
        amount /= 1024;
    fprintf(out, "%.*f %s", amount < 10, amount, units[unit]);
}

void print_count(FILE *out, uint64_t count, const char *noun) {
    fprintf(out, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

const char *json_bool(bool value) {
    return value ? "true" : "false";
}
