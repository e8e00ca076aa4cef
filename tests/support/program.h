/* Runs the real programs, from the folder in $PATHSHM_BIN. Commands are lines for sh(1), formatted
 * as by printf(), and run in the scratch folder. */
#ifndef PATHSHM_TESTS_PROGRAM_H
#define PATHSHM_TESTS_PROGRAM_H

#include "support/test.h"

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define COMMAND_FORMAT(position) __attribute__((format(printf, position, (position) + 1)))

typedef struct outcome {
    int status;
    const char *out, *err; /* valid until the next command */
} outcome;

/* In commands, $ROOT is the repository, and $CACHE is the last name that new_cache() gave. */
outcome shell(const char *format, ...) COMMAND_FORMAT(1);

const char *new_cache(void);

/* Builds a new cache from `rows` of '#' and '.', each but the last followed by '/'. */
const char *cache_from_rows(const char *rows, const char *options);

/* Likewise from the text of any map file. */
const char *cache_from_text(const char *text, const char *options);

/* The command must exit with `status` and print exactly `out`. */
void assert_prints(const char *command, int status, const char *out);

/* It must exit with 0 and print `part` among other things. */
void assert_mentions(const char *command, const char *part);

/* It must exit with 2, print nothing, and give one line with `cause` on standard error. */
void assert_refused(const char *command, const char *cause);

/* A program that runs beside the test, and dies with it. `out` has both its outputs. */
typedef struct companion {
    pid_t pid;
    FILE *in, *out;
} companion;

companion start_companion(const char *command);

/* Its next line, valid until the next call. */
const char *companion_line(companion *child);
const char *companion_ask(companion *child, const char *line);

/* Sends the signal, unless it is 0, and returns the exit status, or 128 plus a fatal signal. */
int end_companion(companion *child, int signal_number);

#endif
