/* A request for edits: lines in the words of the pathshm tool, which make one batch. */
#ifndef PATHSHM_RELAY_REQUEST_H
#define PATHSHM_RELAY_REQUEST_H

#include "relay.h"

#define MOST_REQUEST_BYTES ((size_t)1 << 20)
#define MOST_TOKEN_BYTES 200
#define REPLY_SECONDS 600 /* that a reply, or a token, is kept */

/* Applies the item of the requests' stream with `id` as the batch's mark, unless the cache's mark
 * has reached that already (PATHSHM_CONFLICT). Any error is described in `trouble`. */
pathshm_status request_apply(pathshm *cache, const redisReply *item, stream_id id,
                             uint64_t *version, problem *trouble);

typedef struct request_options {
    const char *view, *token; /* may be NULL */
    bool one_way;
    double seconds;
} request_options;

/* Sends `words` as one line, or with "-" the lines of standard input, and waits for the reply. */
bool edit_command(relay *self, const request_options *options, char **words, int count);

#endif
