/* A janitor process removes the run's caches and file when it reads a byte or the end of its pipe.
 * So a crash or SIGKILL leaves nothing either, and the signal handler has only safe calls to make.
 */
#include "run.h"

#include <errno.h>
#include <limits.h>
#include <pathshm.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define WRONG_DESCRIBED 5

static const int ending_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};

static pid_t owner, janitor;
static int janitor_pipe;
static char cache_name[64], second_cache_name[80], scratch_file[PATH_MAX];

static struct {
    _Atomic uint64_t wrong;
    atomic_bool ending;
} * shared; /* by all of the run's processes */

static void handle_ending_signals(void (*handler)(int)) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++)
        if (signal(ending_signals[i], handler) == SIG_IGN) /* as under nohup */
            signal(ending_signals[i], SIG_IGN);
}

static void destroy_if_ours(const char *name, void *unused) {
    (void)unused;
    if (strncmp(name, cache_name, strlen(cache_name)) == 0)
        pathshm_destroy(name, NULL);
}

static _Noreturn void be_janitor(int pipe_end) {
    char byte;
    while (read(pipe_end, &byte, 1) < 0 && errno == EINTR)
        continue;
    pathshm_list(destroy_if_ours, NULL, NULL);
    unlink(scratch_file);
    _exit(0);
}

void run_end(void) {
    if (janitor == 0 || getpid() != owner)
        return;
    shared->ending = true;
    if (write(janitor_pipe, "", 1) == 1)
        waitpid(janitor, NULL, 0);
    janitor = 0;
}

static void end_by_signal(int number) {
    run_end();
    signal(number, SIG_DFL);
    raise(number);
}

static void choose_names(void) {
    /* Containers can share /dev/shm and repeat a pid. */
    uint32_t salt = 0;
    if (getentropy(&salt, sizeof salt) != 0)
        fail("getentropy: %s", strerror(errno));
    const char *folder = getenv("TMPDIR");
    snprintf(cache_name, sizeof cache_name, "bench-%d-%08x", (int)owner, salt);
    snprintf(second_cache_name, sizeof second_cache_name, "%s-loaded", cache_name);
    snprintf(scratch_file, sizeof scratch_file, "%s/pathshm-%s",
             folder && *folder ? folder : "/tmp", cache_name);
}

void run_begin(void) {
    owner = getpid();
    choose_names();
    shared = allocate_shared(1, sizeof *shared);
    int ends[2];
    if (pipe(ends) != 0)
        fail("pipe: %s", strerror(errno));
    pid_t child = fork();
    if (child < 0)
        fail("fork: %s", strerror(errno));
    if (child == 0) {
        handle_ending_signals(SIG_IGN);
        setpgid(0, 0); /* out of reach of a SIGKILL for the run's process group */
        close(ends[1]);
        be_janitor(ends[0]);
    }
    close(ends[0]);
    janitor_pipe = ends[1];
    janitor = child;
    handle_ending_signals(end_by_signal);
}

const char *run_cache_name(void) {
    return cache_name;
}

const char *run_second_cache_name(void) {
    return second_cache_name;
}

const char *run_scratch_file(void) {
    return scratch_file;
}

pid_t run_fork(void) {
    pid_t child = fork();
    if (child < 0)
        fail("fork: %s", strerror(errno));
    if (child == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != owner))
        _exit(EXIT_ERROR);
    return child;
}

__attribute__((format(printf, 2, 0))) static void say(const char *lead, const char *format,
                                                      va_list arguments) {
    char line[2048];
    vsnprintf(line, sizeof line, format, arguments);
    fprintf(stderr, "pathshm-bench: %s%s\n", lead, line);
}

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!shared || !shared->ending) /* else a child has only found its cache gone */
        say("", format, arguments);
    va_end(arguments);
    run_end();
    _exit(EXIT_ERROR);
}

void note_wrong(const char *format, ...) {
    if (shared->wrong++ >= WRONG_DESCRIBED)
        return;
    va_list arguments;
    va_start(arguments, format);
    say("wrong: ", format, arguments);
    va_end(arguments);
}

uint64_t wrong_answers(void) {
    return shared->wrong;
}

static void *or_fail(void *memory, size_t count, size_t size) {
    if (!memory)
        fail("out of memory: %.0f more bytes are needed", (double)count * (double)size);
    return memory;
}

void *allocate(size_t count, size_t size) {
    return or_fail(calloc(count ? count : 1, size), count, size);
}

void *reallocate(void *memory, size_t count, size_t size) {
    return or_fail(reallocarray(memory, count ? count : 1, size), count, size);
}

void *allocate_shared(size_t count, size_t size) {
    void *memory =
        mmap(NULL, count * size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return or_fail(memory == MAP_FAILED ? NULL : memory, count, size);
}
