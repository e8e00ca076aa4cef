/* The primary's side of the stream.
 *
 * Every write is a transaction that WATCHes the primary's key, which holds our term. So once
 * another host is promoted, or the server loses its data, no write of ours gets through, and we
 * learn of it. Any failure ends the term. The next begins with a snapshot, and so never depends on
 * which of the last writes arrived.
 *
 * One thread waits for the change feed and another for requests. Whichever holds `lock` may use the
 * relay, its handle and its connection. */
#ifndef PATHSHM_RELAY_PUBLISHER_H
#define PATHSHM_RELAY_PUBLISHER_H

#include "relay.h"

#include <pthread.h>

typedef struct publisher {
    relay *self;
    pthread_mutex_t lock;
    atomic_bool term_over; /* the relay's problem says why */
    pathshm_state sent;    /* what the stream has reached */
    stream_id last, snapshot;
    size_t logged_bytes, snapshot_bytes; /* since that snapshot, and in it */
    uint64_t begun_us, beat_us;
    bool snapshot_wanted;
    change_list changes, edits;
} publisher;

/* Opens a transaction that holds all that the cache has and the stream lacks. */
bool begin_transaction(publisher *source);
bool commit_transaction(publisher *source);

/* The thread that serves requests until the term is over. `context` is the publisher. */
void *serve_requests(void *context);

#endif
