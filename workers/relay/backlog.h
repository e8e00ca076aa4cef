/* The changes that the primary has made and the stream lacks, copied out of the change feed.
 *
 * A large snapshot takes longer to write than the feed lasts under steady edits. The feed would be
 * lost each time, which calls for the next snapshot, without end. So a thread keeps copying it
 * meanwhile, and nothing else may touch the backlog between backlog_mind() and backlog_resume(). */
#ifndef PATHSHM_RELAY_BACKLOG_H
#define PATHSHM_RELAY_BACKLOG_H

#include "entry.h"

#include <pthread.h>

typedef struct backlog {
    pathshm *cache;      /* a handle of its own */
    change_list changes; /* all of the versions after `from`, up to that of `reached` */
    uint64_t from;
    pathshm_state reached;
    pthread_t thread;
    atomic_bool minded;
} backlog;

/* Copies what is new. If the feed was lost, or the map replaced, it starts again at the present. */
void backlog_update(backlog *unsent);

/* Whether it has every change since `state`. */
bool backlog_continues(const backlog *unsent, const pathshm_state *state);

/* Its first changes, up to `version`. */
change_list backlog_until(const backlog *unsent, uint64_t version);
void backlog_forget_until(backlog *unsent, uint64_t version);

void backlog_mind(backlog *unsent);
void backlog_resume(backlog *unsent); /* It need not have been minded. */

#endif
