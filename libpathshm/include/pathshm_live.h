/* A cache's edits as data (-lpathshm): list them, follow them as they happen, and copy them to
 * another cache of the same map. What pathshm.h says of threads, forks and kills holds here too.
 *
 * To follow a cache, call pathshm_list_edits() once. Then call pathshm_wait() and pathshm_changes()
 * in turn, each time from the state that the last gave. PATHSHM_BEHIND or PATHSHM_GONE means: start
 * again from the list. */
#ifndef PATHSHM_LIVE_H
#define PATHSHM_LIVE_H

#include "pathshm.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A cache as one batch left it. */
typedef struct pathshm_state {
    uint64_t generation; /* as in pathshm_info */
    uint64_t version;
    /* Equal for one map in one state, on any host and whatever edits led there. It covers nodes,
     * arcs, fences and named views. */
    uint64_t hash;
    uint64_t mark[2]; /* the last that a batch gave; it outlasts a replacement of the map */
    uint64_t reserved[3];
} pathshm_state;

/* Takes no lock and makes no system call. PATHSHM_BUSY if batches keep overtaking it. */
PATHSHM_API pathshm_status pathshm_get_state(pathshm *cache, pathshm_state *state);

enum {                        /* pathshm_change.kind */
    PATHSHM_CHANGE_NODE = 1,  /* `node`, with `blocked`, `cost` and `covers` */
    PATHSHM_CHANGE_ARC = 2,   /* the arc or link from `node` to `to`, with `weight` */
    PATHSHM_CHANGE_STEPS = 3, /* the steps from the cell `node`, with `fences` */
    PATHSHM_CHANGE_VIEW = 4,  /* the named view exists */
    /* The named view does not exist. Its nodes were cleared by changes earlier in the batch. */
    PATHSHM_CHANGE_NO_VIEW = 5
};

/* What one thing is now, whatever it was before, so that applying a change twice does no harm. */
typedef struct pathshm_change {
    uint64_t version; /* of its batch; 0 in a list of edits */
    uint32_t kind;
    pathshm_node node, to;
    uint16_t covers;
    uint8_t cost; /* 0 where a view leaves the cost to the shared map */
    uint8_t blocked;
    uint8_t sets_block; /* 0 where a view leaves the block flag to the shared map; else 1 */
    /* A bit for each heading that is closed, clockwise from east. pathshm_get_fences() names the
     * cells, also on hexagons. */
    uint8_t fences;
    uint8_t unused[6];
    double weight;                      /* or PATHSHM_CLOSED */
    char named_view[PATHSHM_LABEL_MAX]; /* "" for the shared map */
    uint64_t reserved[3];
} pathshm_change;

/* Everything that differs from the map as it was built, at one version, which `*state` describes.
 * Each named view comes before its nodes. `*count` is how many there are, also with
 * PATHSHM_SHORT_BUFFER. Its time follows that count. Needs only read access. `state` may be NULL.
 */
PATHSHM_API pathshm_status pathshm_list_edits(pathshm *cache, pathshm_change *changes,
                                              size_t capacity, size_t *count, pathshm_state *state);

/* The changes of every batch after `*state`, oldest first, of which it reads the generation and the
 * version. With PATHSHM_OK, `*state` moves on to the last of those batches; otherwise it stays.
 * Room for pathshm_stats.queue_size changes is always enough. PATHSHM_BEHIND if the queue no longer
 * holds them all, and PATHSHM_GONE if the map was replaced. Takes no lock and never waits. */
PATHSHM_API pathshm_status pathshm_changes(pathshm *cache, pathshm_state *state,
                                           pathshm_change *changes, size_t capacity, size_t *count);

/* Sleeps until the cache has moved on from `state` (PATHSHM_OK, also after a signal handler ran),
 * or for `seconds` (PATHSHM_TIMEOUT). PATHSHM_GONE if it was destroyed. Needs only read access. */
PATHSHM_API pathshm_status pathshm_wait(pathshm *cache, const pathshm_state *state, double seconds);

enum {                           /* pathshm_restatement.flags */
    PATHSHM_RESTATE_ALL = 1,     /* all that the changes don't name goes back to how it was built */
    PATHSHM_RESTATE_TO_HASH = 2, /* PATHSHM_CONFLICT unless the result has `hash` */
    /* This comes from what the cache follows. PATHSHM_DENIED if it follows nothing. */
    PATHSHM_RESTATE_FOLLOWING = 4,
    PATHSHM_RESTATE_ONCE = 8 /* like PATHSHM_BATCH_ONCE */
};

typedef struct pathshm_restatement {
    uint32_t size; /* sizeof(pathshm_restatement) */
    uint32_t flags;
    const pathshm_change *changes; /* in order; their versions are ignored */
    size_t count;
    uint64_t hash;
    uint64_t generation, version, mark[2]; /* as in pathshm_batch */
} pathshm_restatement;

#define PATHSHM_RESTATEMENT_INIT                                         \
    {                                                                    \
        sizeof(pathshm_restatement), 0, NULL, 0, 0, 0, PATHSHM_LATEST, { \
            0, 0                                                         \
        }                                                                \
    }

PATHSHM_API void pathshm_restatement_init(pathshm_restatement *restatement, size_t size);

/* Applies changes as one batch, whole or not at all, like pathshm_apply(). Each is checked, so they
 * may come from anywhere. */
PATHSHM_API pathshm_status pathshm_restate(pathshm *cache, const pathshm_restatement *restatement,
                                           uint64_t *version);

/* Makes the cache a follower of `source`, a line of text such as a stream's name, or with NULL its
 * own master again. An edit of a follower fails with PATHSHM_DENIED and names the source, unless it
 * has PATHSHM_RESTATE_FOLLOWING. This outlasts the process, and a replacement of the map. */
PATHSHM_API pathshm_status pathshm_follow(pathshm *cache, const char *source);

#define PATHSHM_SOURCE_MAX 256 /* bytes that hold a source, with its NUL */

enum { /* pathshm_relay_report.state */
    PATHSHM_RELAY_NONE = 0,
    PATHSHM_RELAY_CONNECTING = 1,
    PATHSHM_RELAY_PUBLISHING = 2,
    PATHSHM_RELAY_FOLLOWING = 3,
    PATHSHM_RELAY_CATCHING_UP = 4, /* a follower that waits for a snapshot */
    PATHSHM_RELAY_REFUSED = 5      /* the stream is of another map, or has another publisher */
};

/* "none", "connecting", "publishing", "following", "catching_up" or "refused". */
PATHSHM_API const char *pathshm_relay_state_name(uint32_t state);

/* What a relay last said of itself. The fields are written one by one, and order nothing. */
typedef struct pathshm_relay_report {
    uint32_t state;
    uint32_t unused;
    uint64_t reported_us; /* when, in microseconds of CLOCK_REALTIME; an old one means no relay */
    uint64_t lag_us;      /* of the last batch */
    uint64_t version;     /* the primary's, as far as it was sent or applied */
    uint64_t snapshots, errors;
    uint64_t reserved[6];
} pathshm_relay_report;

PATHSHM_API pathshm_status pathshm_set_relay_report(pathshm *cache,
                                                    const pathshm_relay_report *report);

/* `source`, if not NULL, has PATHSHM_SOURCE_MAX bytes, and gets what the cache follows, or "". */
PATHSHM_API pathshm_status pathshm_get_relay_report(pathshm *cache, pathshm_relay_report *report,
                                                    char *source);

#ifdef __cplusplus
}
#endif

#endif
