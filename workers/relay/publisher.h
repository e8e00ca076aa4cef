/* The primary's side of the stream.
 *
 * Every write is a transaction that WATCHes the primary's key, which holds our term. So once
 * another host is promoted, or the server loses its data, no write of ours gets through, and we
 * learn of it. Any failure ends the term. The next begins with a snapshot, and so never depends on
 * which of the last writes arrived.
 *
 * One thread waits for the change feed and another for requests. Whichever holds `lock` may use the
 * relay, its handle, its connection and the backlog. */
#ifndef PATHSHM_RELAY_PUBLISHER_H
#define PATHSHM_RELAY_PUBLISHER_H

#include "backlog.h"
#include "relay.h"
#include "tokens.h"

typedef struct publisher {
    relay *self;
    pthread_mutex_t lock;
    atomic_bool term_over; /* the relay's problem says why */
    pathshm_state sent;    /* what the stream has reached */
    backlog unsent;
    stream_id last, snapshot;
    uint64_t held_term; /* the last that the server confirmed */
    size_t snapshot_changes;
    size_t logged_bytes, snapshot_bytes; /* since that snapshot, and in it */
    uint64_t begun_us, beat_us;
    bool snapshot_wanted;
    token_table tokens;
} publisher;

/* Opens a transaction that holds all that the cache has and the stream lacks. */
bool begin_transaction(publisher *source);
bool commit_transaction(publisher *source);

/* The thread that serves requests until the term is over. `context` is the publisher. */
void *serve_requests(void *context);

#endif
