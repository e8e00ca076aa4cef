/* A process's sign of life on a segment, which the kernel takes away when the process dies.
 *
 * It is a number that is never used twice, and an OFD lock on that byte of the cache's file. No
 * process id is involved, so containers can share a cache. Such a lock lasts until every copy of
 * its descriptor is gone, so the descriptor is closed at once, and the lock is held through a
 * mapping that children do not inherit. A forked child makes a token of its own. */
#ifndef PATHSHM_SEGMENT_TOKEN_H
#define PATHSHM_SEGMENT_TOKEN_H

#include <pathshm.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Lives in a page that a fork wipes. */
typedef struct token {
    _Atomic uint64_t number; /* 0 until it is made */
    void *lock_mapping;
} token;

/* NULL if memory ran out. */
token *token_create(void);

/* NULL is allowed. */
void token_destroy(token *ours);

/* Gives the token a number from `counter`, unless another thread is first. With `is_private`, no
 * other process has `descriptor`, and the caller closes it afterwards. Without, the token outlives
 * this process while any other has the descriptor. Returns 0 or the cause. */
int token_make(token *ours, _Atomic uint64_t *counter, int descriptor, bool is_private);

/* True also if that can't be told. */
bool token_is_alive(int descriptor, uint64_t number);

#endif
