/* pathshm-relay edit: what any client does, which is one XADD and one BLPOP. */
#include "request.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void write_quoted(FILE *out, const char *word) {
    fputc('"', out);
    for (const char *at = word; *at; at++)
        fprintf(out, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    fputs("\" ", out);
}

/* Stops once it has more than a request may, so that endless input is refused too. */
static void copy_input(FILE *out) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char bytes[4096];
    for (size_t got, total = 0;
         total <= MOST_REQUEST_BYTES && (got = fread(bytes, 1, sizeof bytes, stdin)) > 0;) {
        size_t skipped = total == 0 && got >= 3 && memcmp(bytes, byte_order_mark, 3) == 0 ? 3 : 0;
        total += fwrite(bytes + skipped, 1, got - skipped, out);
    }
}

static bool queue_request(relay *self, const request_options *options, char **words, int count) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return set_problem(&self->trouble, FATAL, "out of memory");
    if (count == 1 && strcmp(words[0], "-") == 0)
        copy_input(out);
    else
        for (int i = 0; i < count; i++)
            write_quoted(out, words[i]);
    if (options->one_way)
        fputs(" --one-way", out);
    bool complete = !ferror(out) && !ferror(stdin);
    complete = fclose(out) == 0 && complete;
    if (complete && length <= MOST_REQUEST_BYTES)
        server_queue(self->link, "XADD %s * edit %b view %s token %s", self->keys.requests, text,
                     length, options->view ? options->view : "",
                     options->token ? options->token : "");
    free(text);
    if (!complete)
        return set_problem(&self->trouble, FATAL, "can't read the edits: %s", strerror(errno));
    return length <= MOST_REQUEST_BYTES ||
           set_problem(&self->trouble, FATAL, "a request may have %zu bytes", MOST_REQUEST_BYTES);
}

static bool await_reply(relay *self, const char *id, double seconds) {
    uint64_t deadline = steady_clock_us() + (uint64_t)(seconds * 1e6);
    do {
        server_queue(self->link, "BLPOP %s:reply:%s %.1f", self->keys.changes, id, BLOCK_MS / 1e3);
        if (!server_exchange(self->link))
            return false;
        if (reply_count(server_reply(self->link, 0)) > 0)
            return true;
    } while (steady_clock_us() < deadline);
    return set_problem(&self->trouble, FATAL, "no primary of the stream %s answered in %g s",
                       self->keys.changes, seconds);
}

bool edit_command(relay *self, const request_options *options, char **words, int count) {
    if (!queue_request(self, options, words, count) || !server_exchange(self->link))
        return false;
    char id[48];
    snprintf(id, sizeof id, "%s", reply_text(server_reply(self->link, 0)));
    if (!await_reply(self, id, options->seconds))
        return set_problem(&self->trouble, FATAL, "%s; the request %s may yet be applied",
                           self->trouble.message, id);
    const char *reply = reply_text(reply_item(server_reply(self->link, 0), 1));
    uint64_t version;
    if (strncmp(reply, "ok ", 3) != 0 || !parse_number(reply + 3, 10, &version))
        return set_problem(&self->trouble, FATAL, "%s",
                           reply + (strncmp(reply, "error ", 6) == 0 ? 6 : 0));
    printf("version %" PRIu64 "\n", version);
    return true;
}
