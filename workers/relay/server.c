#include "server.h"

#include <arpa/inet.h>
#include <errno.h>
#include <openssl/err.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/un.h>
#include <unistd.h>

#define SILENCE_SECONDS 5 /* no command of ours blocks for nearly this long */
#define MOST_COMMANDS 24
/* In one exchange. A server takes no value over 512 MB unless it is told to. */
#define MOST_REPLY_BYTES ((size_t)1 << 30)

struct server {
    const address *where;
    problem *trouble;
    redisContext *context;
    SSL *tls;
    sds queue; /* NULL once memory has run out */
    size_t queued, answered, received_bytes;
    redisReply *replies[MOST_COMMANDS];
};

bool address_parse(address *where, const char *text, problem *trouble) {
    where->text = text;
    const char *colon = strrchr(text, ':');
    if (strstr(text, "://"))
        return set_problem(trouble, FATAL, "--server takes HOST:PORT or a socket, not a URL");
    if (!colon || strchr(text, '/'))
        return (*text && strlen(text) < sizeof((struct sockaddr_un){0}.sun_path)) ||
               set_problem(trouble, FATAL, "--server: a socket's path has 1 to 107 bytes");
    size_t bracket = text[0] == '[' && colon[-1] == ']', length = colon - text - 2 * bracket;
    char *end;
    long port = strtol(colon + 1, &end, 10);
    if (length == 0 || length >= sizeof where->host || *end || port < 1 || port > 65535)
        return set_problem(trouble, FATAL, "--server takes HOST:PORT or a socket, not \"%s\"",
                           text);
    memcpy(where->host, text + bracket, length);
    where->port = (int)port;
    return true;
}

static const char *tls_reason(void) {
    unsigned long code = ERR_get_error();
    const char *reason =
        ERR_SYSTEM_ERROR(code) ? strerror(ERR_GET_REASON(code)) : ERR_reason_error_string(code);
    ERR_clear_error();
    return code ? reason : NULL;
}

static bool bad_tls_file(problem *trouble, const char *file) {
    const char *reason = tls_reason();
    return set_problem(trouble, FATAL, "can't use %s for TLS: %s", file, reason ? reason : "?");
}

bool address_use_tls(address *where, const char *authorities, const char *certificate,
                     const char *key, problem *trouble) {
    if (!*where->host)
        return set_problem(trouble, FATAL, "TLS needs --server HOST:PORT, not a socket");
    if (key && !certificate)
        return set_problem(trouble, FATAL, "--tls-key needs --tls-cert");
    SSL_CTX *tls = where->tls = SSL_CTX_new(TLS_client_method());
    if (!tls)
        return bad_tls_file(trouble, "OpenSSL");
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_verify(tls, SSL_VERIFY_PEER, NULL);
    if (!(authorities ? SSL_CTX_load_verify_locations(tls, authorities, NULL)
                      : SSL_CTX_set_default_verify_paths(tls)))
        return bad_tls_file(trouble, authorities ? authorities : "the system's certificates");
    if (certificate && SSL_CTX_use_certificate_chain_file(tls, certificate) != 1)
        return bad_tls_file(trouble, certificate);
    key = key ? key : certificate;
    return !key || SSL_CTX_use_PrivateKey_file(tls, key, SSL_FILETYPE_PEM) == 1 ||
           bad_tls_file(trouble, key);
}

static bool fail(server *link, severity level, const char *cause) {
    return set_problem(link->trouble, level, "%s: %s", link->where->text, cause);
}

/* After a read, a write or a handshake that began with errno at 0. */
static bool fail_transfer(server *link) {
    int cause = errno;
    const char *reason = link->tls ? tls_reason() : NULL;
    if (cause == EAGAIN)
        return fail(link, PASSING, "the server does not answer");
    return fail(link, PASSING,
                reason  ? reason
                : cause ? strerror(cause)
                        : "the server closed the connection");
}

static bool shake_hands(server *link) {
    const char *host = link->where->host;
    struct in6_addr number;
    bool numeric =
        inet_pton(AF_INET, host, &number) == 1 || inet_pton(AF_INET6, host, &number) == 1;
    SSL *tls = link->tls = SSL_new(link->where->tls);
    errno = 0;
    if (tls && SSL_set_fd(tls, link->context->fd) &&
        (numeric ? X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host)
                 : SSL_set1_host(tls, host) && SSL_set_tlsext_host_name(tls, host)) &&
        SSL_connect(tls) == 1)
        return true;
    long verdict = tls ? SSL_get_verify_result(tls) : X509_V_OK;
    fail_transfer(link);
    if (verdict != X509_V_OK)
        set_problem(link->trouble, REFUSAL, "%s: its certificate is not trusted: %s",
                    link->where->text, X509_verify_cert_error_string(verdict));
    return false;
}

static bool log_in(server *link) {
    const address *where = link->where;
    if (where->password)
        server_queue(link, "AUTH %s %s", where->user ? where->user : "default", where->password);
    else /* Without it, a server that wants a password calls our long commands malformed. */
        server_queue(link, "PING");
    return server_exchange(link);
}

static bool open_socket(server *link) {
    const address *where = link->where;
    struct timeval limit = {.tv_sec = SILENCE_SECONDS};
    link->context = *where->host ? redisConnectWithTimeout(where->host, where->port, limit)
                                 : redisConnectUnixWithTimeout(where->text, limit);
    if (!link->context)
        return fail(link, PASSING, "out of memory");
    if (!link->context->err && redisSetTimeout(link->context, limit) == REDIS_OK)
        return true;
    return set_problem(link->trouble, PASSING, "can't connect to %s%s: %s",
                       *where->host ? "" : "the socket ", where->text, link->context->errstr);
}

server *server_connect(const address *where, problem *trouble) {
    server *link = malloc(sizeof *link);
    if (!link) {
        set_problem(trouble, PASSING, "out of memory");
        return NULL;
    }
    *link = (server){.where = where, .trouble = trouble, .queue = sdsempty()};
    if (open_socket(link) && (!where->tls || shake_hands(link)) && log_in(link))
        return link;
    server_close(link);
    return NULL;
}

static void forget_replies(server *link) {
    while (link->answered > 0)
        freeReplyObject(link->replies[--link->answered]);
}

void server_close(server *link) {
    if (!link)
        return;
    forget_replies(link);
    sdsfree(link->queue);
    SSL_free(link->tls);
    redisFree(link->context);
    free(link);
}

void server_queue(server *link, const char *format, ...) {
    char *command = NULL;
    va_list values;
    va_start(values, format);
    int length = redisvFormatCommand(&command, format, values);
    va_end(values);
    sds longer = link->queue && length > 0 && link->queued++ < MOST_COMMANDS
                     ? sdscatlen(link->queue, command, length)
                     : NULL;
    if (!longer)
        sdsfree(link->queue);
    link->queue = longer;
    redisFreeCommand(command);
}

static bool send_queue(server *link) {
    if (!link->queue)
        return fail(link, PASSING, "out of memory");
    for (size_t sent = 0, bytes = sdslen(link->queue); sent < bytes;) {
        int piece = (int)MIN(bytes - sent, 1 << 20);
        errno = 0;
        ssize_t done = link->tls ? SSL_write(link->tls, link->queue + sent, piece)
                                 : write(link->context->fd, link->queue + sent, piece);
        if (done > 0)
            sent += done;
        else if (errno != EINTR || ending)
            return fail_transfer(link);
    }
    sdsclear(link->queue);
    return true;
}

static bool receive_some(server *link) {
    char bytes[1 << 16];
    errno = 0;
    ssize_t got = link->tls ? SSL_read(link->tls, bytes, sizeof bytes)
                            : read(link->context->fd, bytes, sizeof bytes);
    if (got <= 0)
        return (errno == EINTR && !ending) || fail_transfer(link);
    link->received_bytes += got;
    if (link->received_bytes > MOST_REPLY_BYTES)
        return fail(link, PASSING, "a reply is oversized");
    return redisReaderFeed(link->context->reader, bytes, got) == REDIS_OK ||
           fail(link, PASSING, link->context->reader->errstr);
}

/* An error's first word is its kind. These don't pass by themselves. */
static severity severity_of(const char *error) {
    static const char *const lasting[] = {"NOAUTH", "WRONGPASS", "NOPERM",    "DENIED",
                                          "MOVED",  "CROSSSLOT", "WRONGTYPE", "ERR AUTH"};
    for (size_t i = 0; i < sizeof lasting / sizeof *lasting; i++)
        if (strncmp(error, lasting[i], strlen(lasting[i])) == 0)
            return REFUSAL;
    return PASSING;
}

bool server_exchange(server *link) {
    forget_replies(link);
    link->received_bytes = 0;
    if (!send_queue(link))
        return false;
    while (link->answered < link->queued) {
        redisReply *reply = NULL;
        if (redisReaderGetReply(link->context->reader, (void **)&reply) != REDIS_OK)
            return fail(link, PASSING, link->context->reader->errstr);
        if (reply)
            link->replies[link->answered++] = reply;
        else if (!receive_some(link))
            return false;
        if (reply && reply->type == REDIS_REPLY_ERROR)
            return fail(link, severity_of(reply->str), reply->str);
    }
    link->queued = 0;
    return true;
}

const redisReply *server_reply(const server *link, size_t from_last) {
    return link->replies[link->answered - 1 - from_last];
}

size_t reply_count(const redisReply *array) {
    return array->type == REDIS_REPLY_ARRAY ? array->elements : 0;
}

const redisReply *reply_item(const redisReply *array, size_t index) {
    static const redisReply nothing = {.type = REDIS_REPLY_NIL};
    return index < reply_count(array) ? array->element[index] : &nothing;
}

const redisReply *reply_field(const redisReply *pairs, const char *name) {
    size_t at = 0;
    while (at < reply_count(pairs) && strcmp(reply_text(reply_item(pairs, at)), name) != 0)
        at += 2;
    return reply_item(pairs, at + 1);
}

const char *reply_text(const redisReply *string) {
    return string->type == REDIS_REPLY_STRING ? string->str : "";
}
