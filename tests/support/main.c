#include "support/test.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[] = "/tmp/pathshm-test-XXXXXX";

static const char *run_id(void) {
    return strrchr(folder, '-') + 1;
}

static char *next_text(void) {
    static char texts[64][PATH_MAX];
    static unsigned used;
    return texts[used++ % 64];
}

const char *test_cache_name(void) {
    static unsigned count;
    char *name = next_text();
    snprintf(name, PATH_MAX, "test-%s-%d-%u", run_id(), getpid(), count++);
    return name;
}

const char *test_path(const char *file) {
    char *path = next_text();
    snprintf(path, PATH_MAX, "%s/%s", folder, file);
    return path;
}

const char *test_file(const char *file, const void *data, size_t bytes) {
    const char *path = test_path(file);
    FILE *out = fopen(path, "wb");
    ck_assert_ptr_nonnull(out);
    ck_assert_uint_eq(fwrite(data, 1, bytes, out), bytes);
    ck_assert_int_eq(fclose(out), 0);
    return path;
}

const char *test_shared_data(const char *file) {
    char *path = next_text();
    snprintf(path, PATH_MAX, "../shared/data/%s", file);
    if (access(path, R_OK) == 0)
        return path;
    printf("skipped: there is no %s\n", path);
    fflush(stdout);
    return NULL;
}

pid_t test_fork(void) {
    pid_t parent = getpid(), child = fork();
    if (child != 0)
        ck_assert_int_gt(child, 0);
    else if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(2);
    return child;
}

void assert_child_succeeds(pid_t child) {
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0, "a child ended with wait status %#x", (unsigned)status);
}

static int remove_entry(const char *path, const struct stat *info, int kind, struct FTW *walk) {
    (void)info, (void)kind, (void)walk;
    return remove(path);
}

static void clean_up(void) {
    char pattern[64];
    snprintf(pattern, sizeof pattern, "/dev/shm/pathshm*test-%s-*", run_id());
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        remove(found.gl_pathv[i]);
    globfree(&found);
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(int count, char **words) {
    (void)count;
    if (!mkdtemp(folder)) {
        perror(folder);
        return 1;
    }
    Suite *suite = suite_create(words[0]);
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 120);
    add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    clean_up();
    return failed != 0;
}
