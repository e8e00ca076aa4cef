#include "support/child.h"

#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>

pid_t child_start(job *work, void *context) {
    pid_t child = test_fork();
    if (child > 0)
        return child;
    pathshm_status status = work(context);
    if (status != PATHSHM_OK)
        fprintf(stderr, "a child's work ended with \"%s\"\n", pathshm_status_name(status));
    _exit(status != PATHSHM_OK);
}

bool child_was_killed(pid_t child) {
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL),
                  "a child ended with wait status %#x", (unsigned)status);
    return status != 0;
}

void *shared_zeroes(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(memory, MAP_FAILED);
    return memory;
}
