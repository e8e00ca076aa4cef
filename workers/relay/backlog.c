#include "backlog.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define MOST_KEPT (MOST_CHANGES / 8)
#define MOST_SPARE 65536
#define LOOK_EVERY_US 1000

static bool append_news(backlog *unsent) {
    change_list *list = &unsent->changes;
    problem ignored;
    for (size_t count = 1; change_list_reserve(list, list->count + count, &ignored);) {
        pathshm_status status =
            pathshm_changes(unsent->cache, &unsent->reached, list->items + list->count,
                            list->capacity - list->count, &count);
        if (status == PATHSHM_OK)
            list->count += count;
        if (status != PATHSHM_SHORT_BUFFER)
            return status == PATHSHM_OK;
    }
    return false;
}

void backlog_update(backlog *unsent) {
    if (unsent->changes.count <= MOST_KEPT && append_news(unsent)) {
        backlog_forget_until(unsent,
                             unsent->from); /* A snapshot may have been ahead of the feed. */
        return;
    }
    if (pathshm_get_state(unsent->cache, &unsent->reached) != PATHSHM_OK)
        unsent->reached = (pathshm_state){0}; /* of no map */
    unsent->changes.count = 0;
    unsent->from = unsent->reached.version;
}

bool backlog_continues(const backlog *unsent, const pathshm_state *state) {
    return unsent->reached.generation == state->generation && unsent->from <= state->version;
}

change_list backlog_until(const backlog *unsent, uint64_t version) {
    change_list first = {.items = unsent->changes.items};
    while (first.count < unsent->changes.count && first.items[first.count].version <= version)
        first.count++;
    return first;
}

void backlog_forget_until(backlog *unsent, uint64_t version) {
    change_list *list = &unsent->changes;
    size_t forgotten = backlog_until(unsent, version).count;
    list->count -= forgotten;
    if (list->count == 0 && list->capacity > MOST_SPARE) {
        free(list->items);
        *list = (change_list){0};
    } else if (forgotten > 0) {
        memmove(list->items, list->items + forgotten, list->count * sizeof *list->items);
    }
    unsent->from = MAX(unsent->from, version);
}

static void *keep_copying(void *context) {
    backlog *unsent = context;
    for (; unsent->minded; usleep(LOOK_EVERY_US))
        backlog_update(unsent);
    return NULL;
}

/* Without the thread, the worst outcome is another snapshot. */
void backlog_mind(backlog *unsent) {
    unsent->minded = true;
    if (pthread_create(&unsent->thread, NULL, keep_copying, unsent) != 0)
        unsent->minded = false;
}

void backlog_resume(backlog *unsent) {
    if (atomic_exchange(&unsent->minded, false))
        pthread_join(unsent->thread, NULL);
}
