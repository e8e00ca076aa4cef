#include "relay.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#define FIRST_RETRY_US 5000
#define LONGEST_RETRY_US 500000

static uint64_t clock_us(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
}

uint64_t wall_clock_us(void) {
    return clock_us(CLOCK_REALTIME);
}

uint64_t steady_clock_us(void) {
    return clock_us(CLOCK_MONOTONIC);
}

uint64_t longer_pause(uint64_t pause_us) {
    return MIN(MAX(2 * pause_us, FIRST_RETRY_US), LONGEST_RETRY_US);
}

bool read_primary(relay *self, primary *owner) {
    server_queue(self->link, "HMGET %s id term map deposed", self->keys.primary);
    server_queue(self->link, "EXISTS %s", self->keys.alive);
    server_queue(self->link, "TIME");
    if (!server_exchange(self->link))
        return false;
    const redisReply *fields = server_reply(self->link, 2), *time = server_reply(self->link, 0);
    *owner = (primary){.alive = server_reply(self->link, 1)->integer > 0};
    if (parse_number(reply_text(reply_item(fields, 1)), 10, &owner->term) &&
        parse_number(reply_text(reply_item(fields, 2)), 16, &owner->map_hash))
        snprintf(owner->id, sizeof owner->id, "%s", reply_text(reply_item(fields, 0)));
    snprintf(owner->deposed, sizeof owner->deposed, "%s", reply_text(reply_item(fields, 3)));
    uint64_t seconds, microseconds;
    parse_number(reply_text(reply_item(time, 0)), 10, &seconds);
    parse_number(reply_text(reply_item(time, 1)), 10, &microseconds);
    owner->next_term = MAX(seconds * 1000000 + microseconds, owner->term + 1);
    return true;
}

void queue_primary(relay *self, uint64_t term, uint64_t map_hash) {
    server_queue(self->link, "HSET %s id %s term %" PRIu64 " map %016" PRIx64, self->keys.primary,
                 self->id, term, map_hash);
}

bool cache_accepts(relay *self, pathshm_status status) {
    if (status >= 0)
        return true;
    set_problem(&self->trouble, PASSING, "%s", pathshm_last_error(self->cache));
    pathshm_stats stats;
    if (pathshm_get_stats(self->cache, &stats) == PATHSHM_OK && stats.gone)
        set_problem(&self->trouble, FATAL, "the cache was destroyed");
    return false;
}

bool is_follower(relay *self) {
    pathshm_relay_report report;
    char source[PATHSHM_SOURCE_MAX];
    return pathshm_get_relay_report(self->cache, &report, source) == PATHSHM_OK && *source;
}

bool become_follower(relay *self) {
    char source[PATHSHM_SOURCE_MAX];
    snprintf(source, sizeof source, "the stream %.200s on %.40s", self->keys.changes,
             self->where.text);
    return cache_accepts(self, pathshm_follow(self->cache, source));
}

static bool is_working(uint32_t state) {
    return state == PATHSHM_RELAY_PUBLISHING || state == PATHSHM_RELAY_FOLLOWING;
}

/* While nothing gets through, the last entry's lag would say that all is well. */
void renew_report(relay *self) {
    uint64_t now = self->report.reported_us = wall_clock_us();
    if (!is_working(self->report.state) && self->current_at_us)
        self->report.lag_us = now - MIN(self->current_at_us, now);
    pathshm_set_relay_report(self->cache, &self->report);
}

static bool is_news(relay *self, const char *what) {
    if (strcmp(self->last_said, what) == 0)
        return false;
    snprintf(self->last_said, sizeof self->last_said, "%s", what);
    return true;
}

void enter_state(relay *self, uint32_t state, const char *what) {
    self->report.state = state;
    self->has_worked |= is_working(state);
    renew_report(self);
    if (is_news(self, what) && !self->quiet)
        fprintf(stderr, "pathshm-relay: %s: %s\n", self->name, what);
}

void note_problem(relay *self) {
    if (is_news(self, self->trouble.message)) {
        self->report.errors++;
        fprintf(stderr, "pathshm-relay: %s: %s\n", self->name, self->trouble.message);
    }
    renew_report(self);
}

int keep_running(relay *self, bool (*session)(void *context), void *context) {
    for (uint64_t pause = 0;;) {
        self->link = server_connect(&self->where, &self->trouble);
        uint64_t start = steady_clock_us();
        bool done = self->link && session(context);
        server_close(self->link);
        self->link = NULL;
        if (done || ending)
            break;
        severity level = self->trouble.severity;
        self->report.state = level == PASSING ? PATHSHM_RELAY_CONNECTING : PATHSHM_RELAY_REFUSED;
        note_problem(self);
        if (level == FATAL || (level == REFUSAL && !self->has_worked))
            return EXIT_ERROR;
        pause = longer_pause(steady_clock_us() - start > HEARTBEAT_US ? 0 : pause);
        usleep(pause);
    }
    self->report.state = PATHSHM_RELAY_NONE;
    renew_report(self);
    return EXIT_SUCCESS;
}
