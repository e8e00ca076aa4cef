/* The replies to the last ten minutes' requests that had a token. The server keeps them too. A
 * client most often sends a request again because the server died, and then only this copy is left.
 */
#ifndef PATHSHM_RELAY_TOKENS_H
#define PATHSHM_RELAY_TOKENS_H

typedef struct token_table {
    void *tree;
    struct kept_reply *oldest, *newest;
} token_table;

/* NULL if there is none. */
const char *tokens_find(token_table *table, const char *token);

/* The first reply to a token stays. Without memory, it is left to the server's copy. */
void tokens_add(token_table *table, const char *token, const char *reply);

void tokens_free(token_table *table);

#endif
