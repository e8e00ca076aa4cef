#include "support/program.h"

#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t spawn(const char *command, int in, int out, int err) {
    char root[PATH_MAX], bin[PATH_MAX], search[3 * PATH_MAX];
    const char *given = getenv("PATHSHM_BIN");
    ck_assert_ptr_nonnull(realpath(".", root));
    ck_assert_ptr_nonnull(realpath(given ? given : "build/bin", bin));
    snprintf(search, sizeof search, "%s:/usr/local/bin:/usr/bin:/bin", bin);
    pid_t child = test_fork();
    if (child > 0)
        return child;
    setenv("ROOT", root, 1);
    setenv("PATHSHM_BIN", bin, 1);
    setenv("PATH", search, 1);
    signal(SIGINT, SIG_DFL);
    if (chdir(test_path("")) == 0 && dup2(in, 0) == 0 && dup2(out, 1) == 1 && dup2(err, 2) == 2)
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
    _exit(127);
}

static int exit_status_of(pid_t child) {
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static const char *take_text(FILE *file, char **text, size_t *capacity) {
    rewind(file);
    bool empty = getdelim(text, capacity, '\0', file) < 0;
    fclose(file);
    return empty ? "" : *text;
}

outcome shell(const char *format, ...) {
    static char *texts[2];
    static size_t capacities[2];
    char command[4096];
    va_list values;
    va_start(values, format);
    vsnprintf(command, sizeof command, format, values);
    va_end(values);
    FILE *out = tmpfile(), *err = tmpfile();
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    ck_assert(out && err && nothing >= 0);
    int status = exit_status_of(spawn(command, nothing, fileno(out), fileno(err)));
    close(nothing);
    return (outcome){status, take_text(out, &texts[0], &capacities[0]),
                     take_text(err, &texts[1], &capacities[1])};
}

const char *new_cache(void) {
    setenv("CACHE", test_cache_name(), 1);
    return getenv("CACHE");
}

const char *cache_from_text(const char *text, const char *options) {
    const char *name = new_cache();
    test_file("map", text, strlen(text));
    outcome built = shell("pathshm build $CACHE map %s", options);
    ck_assert_msg(built.status == 0, "the build failed: %s", built.err);
    return name;
}

const char *cache_from_rows(const char *rows, const char *options) {
    char text[1024];
    snprintf(text, sizeof text, "%s\n", rows);
    for (char *slash; (slash = strchr(text, '/'));)
        *slash = '\n';
    return cache_from_text(text, options);
}

#define ASSERT_OUTCOME(holds, command, got)                                                      \
    ck_assert_msg(holds, "`%s` exited with %d\n--- output\n%.1500s--- errors\n%.1500s", command, \
                  (got).status, (got).out, (got).err)

void assert_prints(const char *command, int status, const char *out) {
    outcome got = shell("%s", command);
    ASSERT_OUTCOME(got.status == status && strcmp(got.out, out) == 0 && !*got.err, command, got);
}

void assert_mentions(const char *command, const char *part) {
    outcome got = shell("%s", command);
    ASSERT_OUTCOME(got.status == 0 && strstr(got.out, part), command, got);
}

void assert_refused(const char *command, const char *cause) {
    outcome got = shell("%s", command);
    bool one_line = strcspn(got.err, "\n") + 1 == strlen(got.err);
    ASSERT_OUTCOME(got.status == 2 && !*got.out && one_line && strstr(got.err, cause), command,
                   got);
}

companion start_companion(const char *command) {
    int in[2], out[2];
    char line[4096];
    ck_assert_int_eq(pipe2(in, O_CLOEXEC), 0);
    ck_assert_int_eq(pipe2(out, O_CLOEXEC), 0);
    snprintf(line, sizeof line, "exec %s", command);
    pid_t pid = spawn(line, in[0], out[1], out[1]);
    close(in[0]);
    close(out[1]);
    return (companion){pid, fdopen(in[1], "w"), fdopen(out[0], "r")};
}

const char *companion_line(companion *child) {
    static char *line;
    static size_t capacity;
    ck_assert_msg(getline(&line, &capacity, child->out) > 0, "the program ended early");
    return line;
}

const char *companion_ask(companion *child, const char *line) {
    fprintf(child->in, "%s\n", line);
    ck_assert_int_eq(fflush(child->in), 0);
    return companion_line(child);
}

int end_companion(companion *child, int signal_number) {
    fclose(child->in);
    ck_assert_int_eq(kill(child->pid, signal_number), 0);
    int status = exit_status_of(child->pid);
    fclose(child->out);
    return status;
}
