/* What belongs to one run of the program: its failures, its wrong answers, and what it must remove
 * however it ends. */
#ifndef PATHSHM_BENCH_RUN_H
#define PATHSHM_BENCH_RUN_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#define COUNT_OF(array) (sizeof(array) / sizeof(*(array)))
#define EXIT_ERROR 2

/* Call it before anything below. */
void run_begin(void);

/* Removes the run's caches and file. */
void run_end(void);

/* The names that the run may use, besides any that begins with the first. */
const char *run_cache_name(void);
const char *run_second_cache_name(void);
const char *run_scratch_file(void);

/* Forks a child that can't outlive the run. */
pid_t run_fork(void);

/* Prints one line, cleans up and exits. */
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Counts a wrong answer, from any process of the run, and describes the first few. */
void note_wrong(const char *format, ...) __attribute__((format(printf, 1, 2)));
uint64_t wrong_answers(void);

/* These fail rather than return NULL. New memory is zeroed, but for what reallocate() adds. */
void *allocate(size_t count, size_t size);
void *reallocate(void *memory, size_t count, size_t size);
void *allocate_shared(size_t count, size_t size);

#endif
