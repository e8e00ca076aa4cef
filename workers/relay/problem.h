/* What went wrong, and what the relay should do about it. Functions that take a problem return
 * false or NULL once they have filled it in. */
#ifndef PATHSHM_RELAY_PROBLEM_H
#define PATHSHM_RELAY_PROBLEM_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))
#define EXIT_ERROR 2

typedef enum severity {
    PASSING, /* such as a lost connection: try again */
    /* Such as another map or a wrong password. At the start it is most likely a mistake in the
     * command, and ends the relay; later, somebody is changing things, and the relay waits. */
    REFUSAL,
    FATAL
} severity;

typedef struct problem {
    severity severity;
    char message[1400]; /* one line of UTF-8 without controls, whatever it quotes */
} problem;

/* Returns false. The arguments may include the old message. */
bool set_problem(problem *trouble, severity level, const char *format, ...) PRINTF_LIKE(3);

/* Set by SIGTERM and SIGINT, which also interrupt a wait. */
extern atomic_bool ending;

#endif
