#include "build/parallel.h"

#include "base/array.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct crew {
    void (*task)(void *context, size_t number);
    void *context;
    size_t count;
    atomic_size_t taken;
} crew;

uint32_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static void *take_tasks(void *context) {
    crew *work = context;
    for (size_t number; (number = work->taken++) < work->count;)
        work->task(work->context, number);
    return NULL;
}

void parallel_for(uint32_t threads, size_t count, void (*task)(void *context, size_t number),
                  void *context) {
    crew work = {task, context, count, 0};
    pthread_t helpers[255];
    size_t wanted = threads ? threads : usable_cores(), started = 0;
    wanted = MIN(MIN(wanted, count), COUNT_OF(helpers) + 1);
    while (started + 1 < wanted && pthread_create(&helpers[started], NULL, take_tasks, &work) == 0)
        started++;
    take_tasks(&work);
    while (started)
        pthread_join(helpers[--started], NULL);
}
