/* The entries of a stream, and snapshots, which have the same form: what some things are now, and
 * the hash of the whole state once they are so. docs/relay.md describes the fields.
 *
 * Reading checks only the syntax. pathshm_restate() checks each change against the map, and the
 * result against the hash, so no entry can leave a cache in a state that it does not name. */
#ifndef PATHSHM_RELAY_ENTRY_H
#define PATHSHM_RELAY_ENTRY_H

#include "server.h"

#include <inttypes.h>
#include <pathshm_live.h>

/* In one entry, or in a snapshot. At 40 bytes each they are still a value that a server takes. */
#define MOST_CHANGES ((size_t)1 << 23)

/* An entry's id. On the stream of changes it is the primary's term, and a count without gaps. */
typedef struct stream_id {
    uint64_t major, minor;
} stream_id;

#define ID_FORMAT "%" PRIu64 "-%" PRIu64
#define ID_PARTS(id) (id).major, (id).minor

static inline int compare_ids(stream_id one, stream_id other) {
    return one.major != other.major ? (one.major > other.major) - (one.major < other.major)
                                    : (one.minor > other.minor) - (one.minor < other.minor);
}

static inline stream_id next_id(stream_id id) {
    return (stream_id){id.major, id.minor + 1};
}

static inline stream_id mark_of(const pathshm_state *state) {
    return (stream_id){state->mark[0], state->mark[1]};
}

/* These accept nothing but digits, and the dash of an id. */
bool parse_number(const char *text, int base, uint64_t *value);
bool parse_id(const char *text, stream_id *id);

typedef struct change_list {
    pathshm_change *items;
    size_t count, capacity;
} change_list;

bool change_list_reserve(change_list *changes, size_t wanted, problem *trouble);

typedef struct stream_entry {
    stream_id id;
    uint64_t hash, version;
    stream_id mark; /* the last request that the state includes */
    uint64_t time_us;
} entry;

/* Queues the XADD, and adds about the room that it takes in the server to `*bytes`. */
bool entry_queue(server *link, const char *key, const entry *head, const change_list *changes,
                 size_t *bytes, problem *trouble);

/* Reads one item of XRANGE or XREAD, and appends its changes. */
bool entry_read(const redisReply *item, entry *head, change_list *changes, problem *trouble);

/* The first value of that name in such an item, or a nil. */
const redisReply *entry_field(const redisReply *item, const char *name);

#endif
