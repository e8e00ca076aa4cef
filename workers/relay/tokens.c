#include "tokens.h"

#include "request.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef struct kept_reply {
    const char *token, *reply; /* in `text` */
    uint64_t expiry_us;
    struct kept_reply *newer;
    char text[];
} kept_reply;

static int compare_tokens(const void *one, const void *other) {
    return strcmp(((const kept_reply *)one)->token, ((const kept_reply *)other)->token);
}

static void expire(token_table *table, uint64_t now_us) {
    while (table->oldest && table->oldest->expiry_us <= now_us) {
        kept_reply *old = table->oldest;
        table->oldest = old->newer;
        tdelete(old, &table->tree, compare_tokens);
        free(old);
    }
}

const char *tokens_find(token_table *table, const char *token) {
    expire(table, steady_clock_us());
    kept_reply **found =
        (kept_reply **)tfind(&(kept_reply){.token = token}, &table->tree, compare_tokens);
    return found ? (*found)->reply : NULL;
}

void tokens_add(token_table *table, const char *token, const char *reply) {
    size_t token_bytes = strlen(token) + 1, reply_bytes = strlen(reply) + 1;
    kept_reply *kept =
        tokens_find(table, token) ? NULL : malloc(sizeof *kept + token_bytes + reply_bytes);
    if (!kept)
        return;
    *kept = (kept_reply){.expiry_us = steady_clock_us() + (uint64_t)REPLY_SECONDS * 1000000};
    kept->token = memcpy(kept->text, token, token_bytes);
    kept->reply = memcpy(kept->text + token_bytes, reply, reply_bytes);
    if (!tsearch(kept, &table->tree, compare_tokens)) {
        free(kept);
        return;
    }
    *(table->oldest ? &table->newest->newer : &table->oldest) = kept;
    table->newest = kept;
}

void tokens_free(token_table *table) {
    expire(table, UINT64_MAX);
}
