/* rand() has a lock that fork() copies as it stands, and nothing can free it in the child. So each
 * child first calls rand() under an alarm, and one that the alarm kills is forked again. */
#include "build/partition/isolated.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MOST_FORKS = 2000,
    ALARM_MICROSECONDS = 2000
};

#define POLL_SECONDS 0.0001

static void let_kill(int number) {
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, number);
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &one, NULL);
}

/* Every signal is blocked, and stays so but for the alarm and METIS's way of giving up. A fault
 * kills whether its signal is blocked or not. */
static void leave_host(pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(0);
    let_kill(SIGABRT);
    let_kill(SIGALRM);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = ALARM_MICROSECONDS}, NULL);
    srand(1); /* NOLINT(cert-msc32-c,cert-msc51-cpp): only to take the lock */
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
}

/* Also true if the host reaped the child, or ignores SIGCHLD. */
static bool has_ended(pid_t child, int options) {
    pid_t ended;
    do
        ended = waitpid(child, NULL, options);
    while (ended < 0 && errno == EINTR);
    return ended != 0;
}

bool isolated_has_ended(pid_t child) {
    return has_ended(child, WNOHANG);
}

void isolated_reap(pid_t child, bool at_once) {
    if (isolated_has_ended(child))
        return;
    if (at_once)
        kill(child, SIGKILL);
    has_ended(child, 0);
}

static pid_t fork_once(void (*work)(void *context), void *context, atomic_bool *ready) {
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &usual);
    pid_t parent = getpid(), child = fork();
    if (child == 0) {
        leave_host(parent);
        *ready = true;
        work(context);
        _exit(0);
    }
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    while (child > 0 && !*ready && !isolated_has_ended(child))
        clock_sleep(POLL_SECONDS);
    return child;
}

pid_t isolated_start(void (*work)(void *context), void *context) {
    atomic_bool *ready =
        mmap(NULL, sizeof *ready, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (ready == MAP_FAILED)
        return -1;
    pid_t child = 0;
    for (int forks = 0; child >= 0 && !*ready && forks < MOST_FORKS; forks++)
        child = fork_once(work, context, ready);
    int cause = child < 0 ? errno : EDEADLK;
    child = *ready ? child : -1;
    munmap(ready, sizeof *ready);
    errno = cause;
    return child;
}
