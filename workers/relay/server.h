/* A connection to Valkey or Redis. hiredis connects, formats commands and parses replies. The bytes
 * pass through here, because its TLS is a separate library that Debian 12 does not ship.
 *
 * Commands are queued and then exchanged in one round trip. Values travel as counted strings, so
 * no text can become a command. After a failure the connection is of no further use. */
#ifndef PATHSHM_RELAY_SERVER_H
#define PATHSHM_RELAY_SERVER_H

#include "problem.h"

#include <hiredis/hiredis.h>
#include <openssl/ssl.h>

typedef struct address {
    const char *text; /* HOST:PORT, or a socket's path */
    char host[256];   /* "" for a socket */
    int port;
    const char *user, *password; /* may be NULL */
    SSL_CTX *tls;                /* NULL without TLS */
} address;

bool address_parse(address *where, const char *text, problem *trouble);

/* Each file may be NULL. Without `authorities`, the system's are trusted. */
bool address_use_tls(address *where, const char *authorities, const char *certificate,
                     const char *key, problem *trouble);

typedef struct server server;

/* Connects and logs in. Every later failure of the connection is described in `trouble`. */
server *server_connect(const address *where, problem *trouble);

/* NULL is allowed. */
void server_close(server *link);

/* The format is hiredis's: words with %s, %b for a pointer and a length, and integers. */
void server_queue(server *link, const char *format, ...);

/* Sends the queue and reads all its replies, none of which may be an error. */
bool server_exchange(server *link);

/* A reply of the last exchange, valid until the next: 0 is the last, 1 the one before, and so on.
 */
const redisReply *server_reply(const server *link, size_t from_last);

/* These make a reply of any shape safe to read: what is missing or of another type is empty. */
const redisReply *reply_item(const redisReply *array, size_t index);
const redisReply *reply_field(const redisReply *pairs, const char *name); /* its first value */
size_t reply_count(const redisReply *array);
const char *reply_text(const redisReply *string);

#endif
