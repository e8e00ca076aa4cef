/* What the relay's commands share: their settings, the stream's keys, and the loop that connects
 * again after any failure. A relay keeps nothing on disk. All that must outlast it is in the cache
 * or the server, so it may be killed at any instruction. */
#ifndef PATHSHM_RELAY_RELAY_H
#define PATHSHM_RELAY_RELAY_H

#include "entry.h"

#define KEY_MAX 200 /* bytes in the stream's key, or in a host's id */

#define HEARTBEAT_US 1000000 /* a primary adds an entry at least this often */
#define ALIVE_MS 3000        /* and counts as silent after this long without one */
#define BLOCK_MS 200 /* the longest sleep, so that reports and signals are not kept waiting */

typedef struct stream_keys {
    char changes[KEY_MAX + 16], snapshot[KEY_MAX + 16], primary[KEY_MAX + 16], alive[KEY_MAX + 16],
        wanted[KEY_MAX + 16], requests[KEY_MAX + 16];
} stream_keys;

typedef struct relay {
    address where;
    stream_keys keys;
    const char *name; /* the cache's */
    char id[2 * KEY_MAX];
    size_t log_bytes;
    bool quiet;

    pathshm *cache;
    server *link;
    problem trouble;
    pathshm_relay_report report;
    uint64_t current_at_us; /* when the last entry that it sent or applied was new, or 0 */
    bool has_worked;        /* it has published or followed */
    char last_said[sizeof(problem)];
} relay;

/* Who publishes the stream. A term begins each time that a primary connects or is promoted. */
typedef struct primary {
    char id[2 * KEY_MAX];      /* "" if nobody has */
    char deposed[2 * KEY_MAX]; /* whom the last promotion replaced */
    uint64_t term, map_hash;
    uint64_t next_term; /* above any that this server has seen, even before losing its data */
    bool alive;
} primary;

/* Sends whatever is queued first. */
bool read_primary(relay *self, primary *owner);
void queue_primary(relay *self, uint64_t term, uint64_t map_hash);

uint64_t wall_clock_us(void);
uint64_t steady_clock_us(void);

/* What to wait before the next try, after that wait or 0. */
uint64_t longer_pause(uint64_t pause_us);

/* Passes PATHSHM_OK, and makes a problem of any error. */
bool cache_accepts(relay *self, pathshm_status status);

/* Whether the cache is a follower. */
bool is_follower(relay *self);
bool become_follower(relay *self);

/* Writes the report into the cache, and logs `what` unless it was the last thing logged. */
void enter_state(relay *self, uint32_t state, const char *what);
void renew_report(relay *self);

/* Logs and counts the problem, unless it was the last thing logged. */
void note_problem(relay *self);

/* Connects and calls `session`, again and again until that returns true, a problem is fatal, or a
 * signal comes. Returns the exit status. */
int keep_running(relay *self, bool (*session)(void *context), void *context);

int publish_command(relay *self);
int follow_command(relay *self);
bool promote_command(relay *self, bool own_state);

/* A primary whose cache has never been edited, as after a reboot, takes back the state that it last
 * published. Any other cache is left alone. */
bool recover_from_stream(relay *self);

#endif
