#include "publisher.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static bool list_edits(publisher *source, change_list *list, pathshm_state *state) {
    relay *self = source->self;
    list->count = source->snapshot_changes;
    while (change_list_reserve(list, list->count, &self->trouble)) {
        pathshm_status status =
            pathshm_list_edits(self->cache, list->items, list->capacity, &list->count, state);
        source->snapshot_changes = list->count;
        if (status != PATHSHM_SHORT_BUFFER)
            return cache_accepts(self, status);
    }
    return false;
}

static bool queue_entry(publisher *source, const char *key, const change_list *changes,
                        size_t *bytes) {
    entry head = {.id = source->last,
                  .hash = source->sent.hash,
                  .version = source->sent.version,
                  .mark = mark_of(&source->sent),
                  .time_us = wall_clock_us()};
    return entry_queue(source->self->link, key, &head, changes, bytes, &source->self->trouble);
}

/* Takes the stream to `state`. Unless the backlog `leads` there, the entry is empty and follows a
 * gap in the ids. */
static bool queue_changes(publisher *source, const pathshm_state *state, bool leads) {
    change_list changes = leads ? backlog_until(&source->unsent, state->version) : (change_list){0};
    source->sent = *state;
    source->last.minor += leads ? 1 : 2;
    bool queued = queue_entry(source, source->self->keys.changes, &changes, &source->logged_bytes);
    backlog_forget_until(&source->unsent, state->version);
    return queued;
}

static bool queue_way_to(publisher *source, const pathshm_state *listed) {
    backlog *unsent = &source->unsent;
    if (listed->generation != source->sent.generation)
        return set_problem(&source->self->trouble, PASSING, "the map was replaced");
    backlog_update(unsent);
    if (unsent->reached.version < listed->version) { /* An editor is finishing that batch. */
        pathshm_wait(unsent->cache, &unsent->reached, BLOCK_MS / 1e3);
        backlog_update(unsent);
    }
    return queue_changes(source, listed,
                         source->last.minor > 0 && backlog_continues(unsent, &source->sent) &&
                             unsent->reached.version >= listed->version);
}

/* A snapshot goes with an entry of the same id and state, so followers that keep up never read it.
 * The stream keeps what came after the snapshot before. The backlog is minded until the commit. */
static bool queue_snapshot(publisher *source) {
    relay *self = source->self;
    change_list edits = {0};
    pathshm_state listed;
    backlog_update(&source->unsent);
    backlog_mind(&source->unsent);
    bool queued = list_edits(source, &edits, &listed);
    backlog_resume(&source->unsent);
    queued = queued && queue_way_to(source, &listed);
    if (queued) {
        backlog_mind(&source->unsent);
        server_queue(self->link, "XTRIM %s MINID " ID_FORMAT, self->keys.changes,
                     ID_PARTS(source->snapshot));
        server_queue(self->link, "DEL %s %s", self->keys.snapshot, self->keys.wanted);
        source->snapshot = source->last;
        source->logged_bytes = source->snapshot_bytes = 0;
        source->snapshot_wanted = false;
        self->report.snapshots++;
        queued = queue_entry(source, self->keys.snapshot, &edits, &source->snapshot_bytes);
    }
    free(edits.items);
    return queued;
}

/* Snapshots are never closer than their own size, so they at most double what is written. */
static bool queue_news(publisher *source) {
    backlog *unsent = &source->unsent;
    backlog_update(unsent);
    if (source->snapshot_wanted || !backlog_continues(unsent, &source->sent) ||
        source->logged_bytes > MAX(source->snapshot_bytes, source->self->log_bytes))
        return queue_snapshot(source);
    bool news = unsent->reached.version > source->sent.version;
    return queue_changes(source, news ? &unsent->reached : &source->sent, true);
}

bool begin_transaction(publisher *source) {
    source->begun_us = steady_clock_us();
    server_queue(source->self->link, "MULTI");
    return queue_news(source);
}

bool commit_transaction(publisher *source) {
    relay *self = source->self;
    bool beat = source->begun_us - source->beat_us >= HEARTBEAT_US;
    if (beat) {
        source->beat_us = source->begun_us;
        server_queue(self->link, "SET %s 1 PX %d", self->keys.alive, ALIVE_MS);
        server_queue(self->link, "EXISTS %s", self->keys.wanted);
    }
    server_queue(self->link, "EXEC");
    server_queue(self->link, "WATCH %s", self->keys.primary);
    server_queue(self->link, "HGET %s term", self->keys.primary);
    bool exchanged = server_exchange(self->link);
    backlog_resume(&source->unsent);
    if (!exchanged)
        return false;
    const redisReply *results = server_reply(self->link, 2);
    uint64_t term;
    if (reply_count(results) == 0 ||
        !parse_number(reply_text(server_reply(self->link, 0)), 10, &term) ||
        term != source->last.major)
        return set_problem(&self->trouble, PASSING, "the stream was taken over or emptied");
    for (size_t i = 0; i < reply_count(results); i++)
        if (reply_item(results, i)->type == REDIS_REPLY_ERROR)
            return set_problem(&self->trouble, PASSING, "something else wrote to the stream: %s",
                               reply_item(results, i)->str);
    source->snapshot_wanted = beat && reply_item(results, reply_count(results) - 1)->integer > 0;
    source->held_term = term;
    self->current_at_us = wall_clock_us();
    self->report.version = source->sent.version;
    self->report.lag_us = steady_clock_us() - source->begun_us;
    renew_report(self);
    return true;
}

/* A term deletes the key, so a mistyped one must not be somebody's data. */
static bool key_is_free(relay *self) {
    server_queue(self->link, "XRANGE %s - + COUNT 1", self->keys.changes);
    if (!server_exchange(self->link))
        return false;
    const redisReply *first = reply_item(server_reply(self->link, 0), 0);
    return reply_count(first) == 0 || *reply_text(entry_field(first, "pathshm")) ||
           set_problem(&self->trouble, REFUSAL, "the key %s holds a stream that is not pathshm's",
                       self->keys.changes);
}

static bool may_publish(publisher *source, const primary *owner) {
    relay *self = source->self;
    if (!*owner->id)
        return key_is_free(self);
    if (strcmp(owner->id, self->id) == 0)
        return !(self->has_worked && owner->term > source->last.major && owner->alive) ||
               set_problem(&self->trouble, REFUSAL,
                           "standing by while another relay publishes as %s", self->id);
    /* The server has gone back to data from before our promotion. */
    if (owner->term < source->held_term)
        return true;
    if (!self->has_worked && strcmp(owner->deposed, self->id) != 0)
        return set_problem(&self->trouble, FATAL,
                           "the primary of the stream %s is %s, not %s; to take over, run "
                           "pathshm-relay promote",
                           self->keys.changes, owner->id, self->id);
    /* Its edits would reach nobody, so they had better fail. Nor can it then seize an empty server.
     */
    return become_follower(self) &&
           set_problem(&self->trouble, FATAL,
                       "%s was promoted, so this cache takes no more edits; run pathshm-relay "
                       "follow",
                       owner->id);
}

static bool begin_term(publisher *source) {
    relay *self = source->self;
    primary owner;
    pathshm_info info;
    server_queue(self->link, "WATCH %s", self->keys.primary);
    if (!read_primary(self, &owner) || !may_publish(source, &owner) ||
        !cache_accepts(self, pathshm_get_info(self->cache, &info)))
        return false;
    source->sent.generation = info.generation;
    source->last = source->snapshot = (stream_id){MAX(owner.next_term, source->last.major + 1), 0};
    source->begun_us = steady_clock_us();
    source->beat_us = source->begun_us - HEARTBEAT_US;
    server_queue(self->link, "MULTI");
    queue_primary(self, source->last.major, info.map_hash);
    server_queue(self->link, "DEL %s", self->keys.changes);
    return queue_snapshot(source) && commit_transaction(source);
}

static bool is_master(relay *self) {
    return !is_follower(self) ||
           set_problem(
               &self->trouble, FATAL,
               "the cache is a follower; to make it the primary, run pathshm-relay promote");
}

/* `woken` is what pathshm_wait() said. The other thread may have sent the news meanwhile. */
static bool take_turn(publisher *source, pathshm_status woken) {
    relay *self = source->self;
    pathshm_state now;
    if (woken == PATHSHM_GONE)
        return set_problem(&self->trouble, FATAL, "the cache was destroyed");
    if (steady_clock_us() - source->beat_us >= HEARTBEAT_US) {
        if (!is_master(self))
            return false;
    } else if (pathshm_get_state(self->cache, &now) == PATHSHM_OK &&
               now.version <= source->sent.version && now.generation == source->sent.generation &&
               !source->snapshot_wanted) {
        return true;
    }
    return begin_transaction(source) && commit_transaction(source);
}

static void watch_feed(publisher *source, pathshm *waiter) {
    pathshm_status woken = PATHSHM_OK;
    while (!source->term_over) {
        pthread_mutex_lock(&source->lock);
        bool last = ending; /* That turn still sends what is left. */
        if ((!source->term_over && !take_turn(source, woken)) || last)
            source->term_over = true;
        pathshm_state sent = source->sent;
        pthread_mutex_unlock(&source->lock);
        if (!source->term_over)
            woken = pathshm_wait(waiter, &sent, BLOCK_MS / 1e3);
    }
}

static bool publish_for_a_term(void *context) {
    publisher *source = context;
    relay *self = source->self;
    pathshm *waiter;
    bool begun =
        is_master(self) && (self->has_worked || recover_from_stream(self)) && begin_term(source);
    backlog_resume(&source->unsent);
    if (!begun || !cache_accepts(self, pathshm_clone(self->cache, &waiter)))
        return false;
    enter_state(self, PATHSHM_RELAY_PUBLISHING, "publishing");
    source->term_over = false;
    pthread_t thread;
    int cause = pthread_create(&thread, NULL, serve_requests, source);
    if (cause == 0) {
        watch_feed(source, waiter);
        pthread_join(thread, NULL);
    } else {
        set_problem(&self->trouble, PASSING, "can't start a thread: %s", strerror(cause));
    }
    backlog_resume(&source->unsent);
    pathshm_detach(waiter);
    return false;
}

int publish_command(relay *self) {
    publisher source = {.self = self, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!is_master(self) ||
        !cache_accepts(self, pathshm_clone(self->cache, &source.unsent.cache))) {
        fprintf(stderr, "pathshm-relay: %s: %s\n", self->name, self->trouble.message);
        return EXIT_ERROR;
    }
    int exit_status = keep_running(self, publish_for_a_term, &source);
    pathshm_detach(source.unsent.cache);
    free(source.unsent.changes.items);
    tokens_free(&source.tokens);
    return exit_status;
}
