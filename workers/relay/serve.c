/* Requests are applied exactly once.
 *
 * They are served one at a time, in the order of their ids. A request's id commits with its batch
 * as the cache's mark, and the cache refuses a mark that it has reached. Then one transaction adds
 * the batch to the stream, gives the reply and deletes the request. If we die before it, the
 * request is still there, and its id is the mark: it is answered and not applied. If the host is
 * lost instead, no follower has the batch or the mark, and the one that is promoted applies it. */
#include "publisher.h"
#include "request.h"

#include <string.h>
#include <sys/param.h>

#define MOST_AT_ONCE 32

typedef struct answer {
    char text[sizeof(problem) + 32]; /* "" to try again */
} answer;

/* A server that lost its data may have an earlier clock, too. An entry at the mark moves its ids
 * on, and is then taken for the request that was applied last. The last id that was given out may
 * be of an entry that is deleted. */
static bool skip_ids_to(relay *self, stream_id mark) {
    server_queue(self->link, "XINFO STREAM %s", self->keys.requests);
    stream_id last;
    if (!server_exchange(self->link))
        return false;
    if (!parse_id(reply_text(reply_field(server_reply(self->link, 0), "last-generated-id")),
                  &last) ||
        compare_ids(last, mark) >= 0)
        return true;
    server_queue(self->link, "XADD %s " ID_FORMAT " edit -", self->keys.requests, ID_PARTS(mark));
    return server_exchange(self->link);
}

/* The request's id is not above the mark. Its own version is lost, but the present one has it. */
static bool answer_repeat(relay *self, stream_id id, const pathshm_state *state, answer *reply) {
    if (compare_ids(id, mark_of(state)) == 0) {
        snprintf(reply->text, sizeof reply->text, "ok %" PRIu64, state->version);
        return true;
    }
    snprintf(reply->text, sizeof reply->text,
             "error its id is below " ID_FORMAT ", which was applied: the server has gone back to "
             "old data, and it was served then, or the server's clock has gone back",
             ID_PARTS(mark_of(state)));
    return skip_ids_to(self, mark_of(state));
}

static bool decide(relay *self, const redisReply *item, stream_id id, answer *reply) {
    pathshm_state state;
    pathshm_status status = pathshm_get_state(self->cache, &state);
    if (status != PATHSHM_OK)
        return status == PATHSHM_BUSY || cache_accepts(self, status);
    if (compare_ids(id, mark_of(&state)) <= 0)
        return answer_repeat(self, id, &state, reply);
    problem refusal;
    uint64_t version = 0;
    status = request_apply(self->cache, item, id, &version, &refusal);
    if (status == PATHSHM_GONE || status == PATHSHM_DENIED) /* no fault of the request's */
        return cache_accepts(self, status);
    if (status == PATHSHM_OK) {
        snprintf(reply->text, sizeof reply->text, "ok %" PRIu64, version);
    } else if (status != PATHSHM_BUSY && status != PATHSHM_CONFLICT) {
        snprintf(reply->text, sizeof reply->text, "error %s", refusal.message);
        set_problem(&self->trouble, PASSING, "request " ID_FORMAT " is refused: %s", ID_PARTS(id),
                    refusal.message);
        note_problem(self);
    }
    return true;
}

/* A request with the token of an earlier one gets that one's reply. */
static bool recall(publisher *source, const char *token, answer *reply) {
    relay *self = source->self;
    const char *earlier = tokens_find(&source->tokens, token);
    if (!earlier) {
        server_queue(self->link, "GET %s:token:%s", self->keys.changes, token);
        if (!server_exchange(self->link))
            return false;
        earlier = reply_text(server_reply(self->link, 0));
    }
    snprintf(reply->text, sizeof reply->text, "%s", earlier);
    return true;
}

/* One that request_apply() will refuse counts as none. */
static const char *token_of(const redisReply *item) {
    const redisReply *field = entry_field(item, "token");
    const char *token = reply_text(field);
    return field->len <= MOST_TOKEN_BYTES && strlen(token) == field->len ? token : "";
}

static bool serve(publisher *source, const redisReply *item, answer *reply) {
    relay *self = source->self;
    const char *key = self->keys.changes, *id_text = reply_text(reply_item(item, 0));
    const char *token = token_of(item);
    stream_id id;
    if (!parse_id(id_text, &id))
        return set_problem(&self->trouble, PASSING, "a request has the id \"%.60s\"", id_text);
    if ((*token && !recall(source, token, reply)) ||
        (!*reply->text && !decide(self, item, id, reply)))
        return false;
    if (!*reply->text)
        return true;
    if (*token)
        tokens_add(&source->tokens, token, reply->text);
    if (!begin_transaction(source))
        return false;
    server_queue(self->link, "RPUSH %s:reply:%s %s", key, id_text, reply->text);
    server_queue(self->link, "EXPIRE %s:reply:%s %d", key, id_text, REPLY_SECONDS);
    if (*token)
        server_queue(self->link, "SET %s:token:%s %s EX %d", key, token, reply->text,
                     REPLY_SECONDS);
    server_queue(self->link, "XDEL %s %s", self->keys.requests, id_text);
    return commit_transaction(source);
}

/* Stops at one that must be tried again, since a later one would move the mark past it. */
static void serve_each(publisher *source, const redisReply *items) {
    for (size_t i = 0; i < reply_count(items); i++) {
        answer reply = {""};
        pthread_mutex_lock(&source->lock);
        if (!source->term_over && !serve(source, reply_item(items, i), &reply))
            source->term_over = true;
        pthread_mutex_unlock(&source->lock);
        if (!*reply.text)
            return;
    }
}

void *serve_requests(void *context) {
    publisher *source = context;
    relay *self = source->self;
    problem trouble;
    server *inbox = server_connect(&self->where, &trouble);
    /* Starting from one gets past requests that are too large to be read together. */
    for (int count = 1; inbox && !source->term_over; count = MIN(2 * count, MOST_AT_ONCE)) {
        server_queue(inbox, "XREAD COUNT %d BLOCK %d STREAMS %s 0", count, BLOCK_MS,
                     self->keys.requests);
        if (!server_exchange(inbox))
            break;
        serve_each(source, reply_item(reply_item(server_reply(inbox, 0), 0), 1));
    }
    server_close(inbox);
    pthread_mutex_lock(&source->lock);
    if (!source->term_over)
        self->trouble = trouble;
    source->term_over = true;
    pthread_mutex_unlock(&source->lock);
    return NULL;
}
