/* A follower's side of the stream, and its promotion.
 *
 * Each entry is applied as one batch, and only if the result has the entry's hash. So the cache is
 * always in a state that the primary was in. Whatever else happens (a gap in the ids, a new term, a
 * bad entry, silence, a change in the cache that is not ours) has one remedy: join again, by
 * applying the snapshot and all the entries after it as one batch. */
#include "relay.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_AT_ONCE 256

typedef struct follower {
    relay *self;
    bool joined, marked;
    bool recovering;   /* the cache is a primary, and no follower */
    stream_id last;    /* the entry that the cache has reached */
    pathshm_state own; /* the cache as we left it */
    change_list changes;
    uint64_t pause_us; /* before the next try to join */
} follower;

static bool has_state(const follower *copy, const entry *head) {
    return copy->own.hash == head->hash && compare_ids(mark_of(&copy->own), head->mark) >= 0;
}

static bool apply(follower *copy, const entry *head, uint32_t flags) {
    relay *self = copy->self;
    flags |= PATHSHM_RESTATE_TO_HASH | (copy->recovering ? 0 : PATHSHM_RESTATE_FOLLOWING);
    pathshm_restatement batch = {.size = sizeof batch,
                                 .flags = flags,
                                 .changes = copy->changes.items,
                                 .count = copy->changes.count,
                                 .hash = head->hash,
                                 .generation = copy->own.generation,
                                 .version = copy->own.version,
                                 .mark = {head->mark.major, head->mark.minor}};
    if (batch.count > 0 || !has_state(copy, head)) {
        if (!cache_accepts(self, pathshm_restate(self->cache, &batch, &copy->own.version)))
            return set_problem(&self->trouble, self->trouble.severity,
                               "entry " ID_FORMAT " can't be applied: %s", ID_PARTS(head->id),
                               self->trouble.message);
        copy->own.hash = head->hash;
        memcpy(copy->own.mark, batch.mark, sizeof batch.mark);
    }
    uint64_t now = wall_clock_us();
    copy->last = head->id;
    self->current_at_us = head->time_us;
    self->report.version = head->version;
    self->report.lag_us = now > head->time_us ? now - head->time_us : 0;
    return true;
}

typedef enum finding {
    FOUND,
    NOT_YET, /* nothing is wrong, but the stream has no usable state at this moment */
    PARTLY,  /* a state, after which there is a gap */
    SPOILT,  /* the problem says how */
    LOST     /* the connection */
} finding;

static finding read_snapshot_and_log(follower *copy, entry *head) {
    relay *self = copy->self;
    server_queue(self->link, "XRANGE %s - + COUNT 1", self->keys.snapshot);
    if (!server_exchange(self->link))
        return LOST;
    if (reply_count(server_reply(self->link, 0)) == 0)
        return NOT_YET;
    if (!entry_read(reply_item(server_reply(self->link, 0), 0), head, &copy->changes,
                    &self->trouble))
        return SPOILT;
    server_queue(self->link, "XRANGE %s " ID_FORMAT " +", self->keys.changes,
                 ID_PARTS(next_id(head->id)));
    if (!server_exchange(self->link))
        return LOST;
    const redisReply *log = server_reply(self->link, 0);
    for (size_t i = 0; i < reply_count(log); i++) {
        stream_id id;
        if (parse_id(reply_text(reply_item(reply_item(log, i), 0)), &id) &&
            compare_ids(id, next_id(head->id)) != 0)
            return PARTLY;
        if (!entry_read(reply_item(log, i), head, &copy->changes, &self->trouble))
            return SPOILT;
    }
    return FOUND;
}

/* A server that was restored from old data must not take the cache back in time. Only a live
 * primary in another term may, since its state is the truth. */
static bool is_current(const follower *copy, const entry *head, const primary *owner) {
    return compare_ids(head->id, copy->last) >= 0 ||
           (owner->alive && head->id.major == owner->term && owner->term != copy->last.major);
}

/* Brings the cache to the stream's last state, without the snapshot if it is there already. */
static finding catch_up(follower *copy, const primary *owner) {
    relay *self = copy->self;
    server_queue(self->link, "XREVRANGE %s + - COUNT 1", self->keys.changes);
    if (!server_exchange(self->link))
        return LOST;
    entry head;
    copy->changes.count = 0;
    bool there = entry_read(reply_item(server_reply(self->link, 0), 0), &head, &copy->changes,
                            &self->trouble) &&
                 has_state(copy, &head);
    copy->changes.count = 0;
    finding found = there ? FOUND : read_snapshot_and_log(copy, &head);
    if (found != FOUND && found != PARTLY)
        return found;
    /* A primary may write snapshots faster than we read them, so take the one that we have. */
    if (found == PARTLY && (!owner->alive || compare_ids(head.id, copy->last) <= 0))
        return NOT_YET;
    /* A later term may be of another map. */
    if (head.id.major > owner->term || !is_current(copy, &head, owner))
        return NOT_YET;
    if (!apply(copy, &head, there ? 0 : PATHSHM_RESTATE_ALL))
        return SPOILT;
    self->report.snapshots += !there;
    free(copy->changes.items);
    copy->changes = (change_list){0};
    return found == FOUND ? FOUND : NOT_YET;
}

/* Notes the cache's state before the primary's, so that a promotion in between fails our batch. */
static bool look_around(follower *copy, primary *owner, uint64_t *map_hash) {
    relay *self = copy->self;
    pathshm_info info;
    if (!cache_accepts(self, pathshm_get_state(self->cache, &copy->own)) ||
        !cache_accepts(self, pathshm_get_info(self->cache, &info)))
        return false;
    *map_hash = info.map_hash;
    return read_primary(self, owner);
}

static bool refuse_map(relay *self, const primary *owner, uint64_t map_hash, const char *advice) {
    return set_problem(&self->trouble, REFUSAL,
                       "the stream %s is of another map (%016" PRIx64
                       ", and this cache's is %016" PRIx64 "); %s",
                       self->keys.changes, owner->map_hash, map_hash, advice);
}

static bool join(follower *copy, const primary *owner, uint64_t map_hash) {
    relay *self = copy->self;
    bool same_map = *owner->id && owner->map_hash == map_hash;
    /* The map of a primary that is gone says nothing of the next one's. */
    if (*owner->id && !same_map && owner->alive)
        return refuse_map(self, owner, map_hash, "build it from the primary's, with its options");
    /* This may finish the batch of a relay that was killed, so look around again before joining. */
    if (!copy->marked)
        return copy->marked = become_follower(self);
    finding found = same_map ? catch_up(copy, owner) : NOT_YET;
    if (found == LOST || (found == SPOILT && self->trouble.severity == FATAL))
        return false;
    copy->joined = found == FOUND;
    if (found == SPOILT) {
        self->report.state = PATHSHM_RELAY_CATCHING_UP;
        note_problem(self);
    } else if (copy->joined && owner->alive) {
        enter_state(self, PATHSHM_RELAY_FOLLOWING, "following");
    } else {
        enter_state(self, PATHSHM_RELAY_CATCHING_UP,
                    owner->alive ? "waiting for a snapshot"
                    : *owner->id && !same_map
                        ? "waiting for a primary; the last one had another map"
                        : "waiting for a primary");
    }
    copy->pause_us = copy->joined ? 0 : longer_pause(copy->pause_us);
    if (copy->joined)
        return true;
    if (same_map)
        server_queue(self->link, "SET %s 1 PX %d", self->keys.wanted, ALIVE_MS);
    if (!server_exchange(self->link))
        return false;
    usleep(copy->pause_us);
    return true;
}

/* Leaves the follower unjoined at the first entry that it can't take. */
static void apply_entries(follower *copy, const redisReply *items) {
    relay *self = copy->self;
    for (size_t i = 0; i < reply_count(items) && copy->joined; i++) {
        entry head;
        copy->changes.count = 0;
        bool read = entry_read(reply_item(items, i), &head, &copy->changes, &self->trouble);
        if (read && compare_ids(head.id, next_id(copy->last)) != 0) {
            copy->joined = false;
        } else if (!read || !apply(copy, &head, 0)) {
            copy->joined = false;
            note_problem(self);
        }
    }
    if (copy->joined)
        enter_state(self, PATHSHM_RELAY_FOLLOWING, "following");
}

static bool read_entries(follower *copy) {
    relay *self = copy->self;
    for (uint64_t heard = steady_clock_us(); copy->joined && !ending;) {
        server_queue(self->link, "XREAD COUNT %d BLOCK %d STREAMS %s " ID_FORMAT, MOST_AT_ONCE,
                     BLOCK_MS, self->keys.changes, ID_PARTS(copy->last));
        if (!server_exchange(self->link))
            return false;
        const redisReply *items = reply_item(reply_item(server_reply(self->link, 0), 0), 1);
        pathshm_status moved = pathshm_wait(self->cache, &copy->own, 0);
        if (moved == PATHSHM_GONE)
            return set_problem(&self->trouble, FATAL, "the cache was destroyed");
        if (moved == PATHSHM_OK) {
            copy->joined = false;
        } else if (reply_count(items) > 0) {
            heard = steady_clock_us();
            apply_entries(copy, items);
        } else {
            copy->joined = steady_clock_us() - heard < ALIVE_MS * 1000;
            renew_report(self);
        }
    }
    return true;
}

static bool follow_for_a_while(void *context) {
    follower *copy = context;
    relay *self = copy->self;
    while (!ending) {
        primary owner;
        uint64_t map_hash;
        if (!read_entries(copy) || !look_around(copy, &owner, &map_hash))
            return false;
        /* An earlier term of ours is old data, from before another host was promoted. */
        bool ours = strcmp(owner.id, self->id) == 0 && owner.term >= copy->last.major;
        if (copy->marked && (ours || !is_follower(self))) {
            enter_state(self, PATHSHM_RELAY_NONE, "the cache is no longer a follower");
            return true;
        }
        if (ours)
            return set_problem(&self->trouble, FATAL,
                               "%s is the primary of the stream %s; if this is another host of the "
                               "same name, give it an --id",
                               self->id, self->keys.changes);
        if (!join(copy, &owner, map_hash))
            return false;
    }
    return true;
}

int follow_command(relay *self) {
    follower copy = {.self = self};
    bool was_master = !is_follower(self);
    int exit_status = keep_running(self, follow_for_a_while, &copy);
    if (exit_status != EXIT_SUCCESS && was_master && copy.marked && copy.last.major == 0)
        pathshm_follow(self->cache, NULL); /* It was refused, so leave the cache as it was. */
    free(copy.changes.items);
    return exit_status;
}

bool recover_from_stream(relay *self) {
    follower copy = {.self = self, .recovering = true};
    primary owner;
    uint64_t map_hash;
    size_t edits = 0;
    if (!look_around(&copy, &owner, &map_hash))
        return false;
    if (strcmp(owner.id, self->id) != 0 || owner.map_hash != map_hash || copy.own.version > 0 ||
        pathshm_list_edits(self->cache, NULL, 0, &edits, NULL) != PATHSHM_OK)
        return true;
    /* Entries of an earlier term were given up by a promotion. */
    copy.last = (stream_id){owner.term, 0};
    owner.alive = false;
    finding found = catch_up(&copy, &owner);
    free(copy.changes.items);
    if (found == SPOILT)
        note_problem(self);
    if (found == FOUND && copy.own.version > 0)
        enter_state(self, PATHSHM_RELAY_CONNECTING,
                    "the cache is new, and took the stream's edits");
    return found != LOST;
}

/* `*taken` is false if the key changed meanwhile, so that our term may not be the latest. */
static bool take_primary_key(follower *copy, bool *own_state, bool *taken) {
    relay *self = copy->self;
    primary owner;
    uint64_t map_hash;
    server_queue(self->link, "WATCH %s", self->keys.primary);
    if (!look_around(copy, &owner, &map_hash))
        return false;
    bool ours = strcmp(owner.id, self->id) == 0;
    bool keep = *own_state || !*owner.id || (ours && owner.alive);
    if (!keep && owner.map_hash != map_hash)
        return refuse_map(self, &owner, map_hash, "to take over with this one, add --own-state");
    if (!keep && !is_follower(self) && copy->own.version > 0)
        return set_problem(&self->trouble, FATAL,
                           "the cache has edits of its own; add --own-state to keep them, or build "
                           "it afresh to take the stream's");
    server_queue(self->link, "MULTI");
    server_queue(self->link, "DEL %s", self->keys.alive);
    queue_primary(self, owner.next_term, owner.map_hash);
    if (!ours)
        server_queue(self->link, "HSET %s deposed %s", self->keys.primary, owner.id);
    server_queue(self->link, "EXEC");
    if (!server_exchange(self->link))
        return false;
    *taken = reply_count(server_reply(self->link, 0)) > 0;
    *own_state |= *taken && keep;
    return true;
}

/* Taking the primary's key first ends the old primary's writes, so the stream's last state is
 * final. The cache takes edits only once it has that state. After a kill, it is run again. */
bool promote_command(relay *self, bool own_state) {
    follower copy = {.self = self};
    primary owner;
    uint64_t map_hash;
    for (bool taken = false; !taken;)
        if (!take_primary_key(&copy, &own_state, &taken))
            return false;
    finding found = own_state ? FOUND : NOT_YET;
    /* A relay that still follows on this host may get its last batch in before ours. */
    for (int tries = 0; tries < 3 && found != FOUND && found != LOST; tries++) {
        if (!become_follower(self) || !look_around(&copy, &owner, &map_hash))
            return false;
        found = catch_up(&copy, &owner);
    }
    free(copy.changes.items);
    if (found == NOT_YET || found == SPOILT)
        set_problem(&self->trouble, FATAL,
                    "can't catch up with the stream (%s); to go on from the cache as it is, add "
                    "--own-state",
                    found == SPOILT ? self->trouble.message : "it has no whole state");
    return found == FOUND && cache_accepts(self, pathshm_follow(self->cache, NULL));
}
