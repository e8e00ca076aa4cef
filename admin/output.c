#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

__attribute__((format(printf, 1, 0))) static void complain_with(const char *format,
                                                                va_list values) {
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    fflush(stdout);
    fputs("pathshm: ", stderr);
    print_plain(stderr, line, "");
    fputc('\n', stderr);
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

/* A file without a name in the folder of `file`, which vanishes with us; or NULL. */
static FILE *open_unnamed(const char *file) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", file);
    if (access("/proc/self/fd", X_OK) != 0)
        return NULL;
    int descriptor = open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    return descriptor < 0 ? NULL : fdopen(descriptor, "wb");
}

/* A link can't replace a file, so it takes a second name for a moment. Every writer uses the same,
 * and so removes what a SIGKILL in that moment has left. Whatever has that name is a whole file,
 * so it does no harm if a rival's is renamed in place of ours. */
static bool give_name(FILE *unnamed, const char *file) {
    char self[64], aside[PATH_MAX + 32];
    snprintf(self, sizeof self, "/proc/self/fd/%d", fileno(unnamed));
    snprintf(aside, sizeof aside, "%s.pathshm-tmp", file);
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    unlink(aside);
    bool named =
        (linkat(AT_FDCWD, self, AT_FDCWD, aside, AT_SYMLINK_FOLLOW) == 0 || errno == EEXIST) &&
        (rename(aside, file) == 0 || errno == ENOENT);
    int cause = errno;
    if (!named)
        unlink(aside);
    sigprocmask(SIG_SETMASK, &before, NULL);
    errno = cause;
    return named;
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
    char aside[PATH_MAX + 32]; /* where the file system has no unnamed files */
    snprintf(aside, sizeof aside, "%s.%d.tmp", file, getpid());
    FILE *out = in_place ? fopen(file, "wb") : open_unnamed(file);
    bool by_aside = !out && !in_place;
    if (by_aside)
        out = fopen(aside, "wbx");
    if (!out)
        fail("can't write %s: %s", file, strerror(errno));
    bool filled = fill(out, context) && fflush(out) == 0 && !ferror(out) &&
                  (in_place || by_aside || give_name(out, file));
    if (fclose(out) == 0 && filled && (!by_aside || rename(aside, file) == 0))
        return;
    int cause = errno;
    if (by_aside)
        unlink(aside);
    fail("can't write %s: %s", file, strerror(cause));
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
