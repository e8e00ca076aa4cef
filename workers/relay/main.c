/* pathshm-relay: the command line. relay.h leads to the rest. */
#include "request.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PASSWORD_VARIABLE "PATHSHM_RELAY_PASSWORD"
#define MOST_LOG_BYTES (64 << 20) /* A late follower applies that much as one batch. */
#define PATIENCE_SECONDS 0.5 /* for the editors' lock, during which a relay does nothing else */

static const char help[] =
    "Usage: pathshm-relay COMMAND --server HOST:PORT|SOCKET --stream KEY [OPTION]...\n\n"
    "Keeps caches of one map equal on many hosts, through the Streams of Valkey or Redis.\n\n"
    "Commands:\n"
    "  publish NAME            send the primary cache's edits, and serve requests for edits\n"
    "  follow NAME             keep a cache equal to the primary\n"
    "  edit WORD...            ask the primary for an edit, and print its version\n"
    "  promote NAME            catch up with the stream, and become its primary\n"
    "  unfollow NAME           let a follower take edits again; needs no server\n\n"
    "An edit is one of these, or \"-\" for lines of them on standard input:\n"
    "  block|unblock|cover|uncover AREA...       cost COST AREA...\n"
    "  arc FROM TO closed|built|open|WEIGHT      view create|destroy VIEW\n\n"
    "Options:\n"
    "  --password-file FILE    the server's password; or set " PASSWORD_VARIABLE "\n"
    "  --user USER             whose password it is (default)\n"
    "  --tls                   use TLS, and trust the system's authorities\n"
    "  --tls-ca FILE           use TLS, and trust these\n"
    "  --tls-cert FILE         use TLS, and show this certificate\n"
    "  --tls-key FILE          its key, if that is in another file\n"
    "  --id TEXT               what the stream calls this cache (HOSTNAME/NAME)\n"
    "  --log-bytes N           publish: take a snapshot after this much (4194304)\n"
    "  --own-state             promote: keep the cache as it is, and not the stream's state\n"
    "  --view VIEW             edit: in this named view\n"
    "  --one-way               edit: leave an arc's way back alone\n"
    "  --token TEXT            edit: don't apply it if one with this token was served lately\n"
    "  --timeout SECONDS       edit: how long to wait for the reply (10)\n"
    "  --quiet                 report only errors\n"
    "  --version               show the release\n"
    "  --help                  show this text\n";

// clang-format off
typedef enum setting {
    OPERAND = 1, /* as getopt_long() reports one */
    SERVER, STREAM, PASSWORD_FILE, USER, TLS, TLS_CA, TLS_CERT, TLS_KEY, ID, LOG_BYTES, OWN_STATE,
    VIEW, ONE_WAY, TOKEN, TIMEOUT, QUIET, VERSION, HELP, SETTINGS
} setting;

static const struct option options[] = {
    {"server", 1, NULL, SERVER},       {"stream", 1, NULL, STREAM},
    {"password-file", 1, NULL, PASSWORD_FILE}, {"user", 1, NULL, USER},
    {"tls", 0, NULL, TLS},             {"tls-ca", 1, NULL, TLS_CA},
    {"tls-cert", 1, NULL, TLS_CERT},   {"tls-key", 1, NULL, TLS_KEY},
    {"id", 1, NULL, ID},               {"log-bytes", 1, NULL, LOG_BYTES},
    {"own-state", 0, NULL, OWN_STATE}, {"view", 1, NULL, VIEW},
    {"one-way", 0, NULL, ONE_WAY},     {"token", 1, NULL, TOKEN},
    {"timeout", 1, NULL, TIMEOUT},     {"quiet", 0, NULL, QUIET},
    {"version", 0, NULL, VERSION},     {"help", 0, NULL, HELP}, {0}};

static const char *const only_for[SETTINGS] = {
    [LOG_BYTES] = "publish", [OWN_STATE] = "promote", [VIEW] = "edit", [ONE_WAY] = "edit",
    [TOKEN] = "edit", [TIMEOUT] = "edit"};

// clang-format on

typedef struct command_line {
    const char *given[SETTINGS]; /* "" for a flag */
    const char *command;
    char **operands;
    int operand_count;
    char password[4096];
} command_line;

static bool is_command(const command_line *line, const char *name) {
    return strcmp(line->command, name) == 0;
}

static bool read_password(command_line *line, relay *self) {
    const char *file = line->given[PASSWORD_FILE], *variable = getenv(PASSWORD_VARIABLE);
    self->where.user = line->given[USER];
    self->where.password = variable && *variable ? variable : NULL;
    if (!file)
        return self->where.password || !self->where.user ||
               set_problem(&self->trouble, FATAL, "--user needs a password");
    FILE *in = fopen(file, "re");
    bool failed = !in || (!fgets(line->password, sizeof line->password, in) && ferror(in));
    if (failed)
        set_problem(&self->trouble, FATAL, "can't read %s: %s", file, strerror(errno));
    if (in)
        fclose(in);
    line->password[strcspn(line->password, "\r\n")] = '\0';
    self->where.password = line->password + (strncmp(line->password, "\xef\xbb\xbf", 3) ? 0 : 3);
    return !failed && (*self->where.password ||
                       set_problem(&self->trouble, FATAL, "%s has no password on line 1", file));
}

static bool is_short_line(const char *text) {
    problem cleaned;
    set_problem(&cleaned, FATAL, "%s", text);
    return *text && strlen(text) <= KEY_MAX && strcmp(cleaned.message, text) == 0;
}

static bool name_keys(const char *key, relay *self) {
    stream_keys *keys = &self->keys;
    snprintf(keys->changes, sizeof keys->changes, "%s", key);
    snprintf(keys->snapshot, sizeof keys->snapshot, "%s:snapshot", key);
    snprintf(keys->primary, sizeof keys->primary, "%s:primary", key);
    snprintf(keys->alive, sizeof keys->alive, "%s:alive", key);
    snprintf(keys->wanted, sizeof keys->wanted, "%s:wanted", key);
    snprintf(keys->requests, sizeof keys->requests, "%s:requests", key);
    return is_short_line(key) ||
           set_problem(&self->trouble, FATAL, "--stream takes a line of 1 to %d bytes", KEY_MAX);
}

static bool find_server(command_line *line, relay *self) {
    const char *const *given = line->given;
    if (!given[SERVER] || !given[STREAM])
        return set_problem(&self->trouble, FATAL, "%s needs --server and --stream", line->command);
    return name_keys(given[STREAM], self) &&
           address_parse(&self->where, given[SERVER], &self->trouble) &&
           read_password(line, self) &&
           (!(given[TLS] || given[TLS_CA] || given[TLS_CERT] || given[TLS_KEY]) ||
            address_use_tls(&self->where, given[TLS_CA], given[TLS_CERT], given[TLS_KEY],
                            &self->trouble));
}

static bool attach(const command_line *line, relay *self) {
    if (line->operand_count != 1)
        return set_problem(&self->trouble, FATAL, "%s takes one cache's name", line->command);
    if (line->given[ID] && !is_short_line(line->given[ID]))
        return set_problem(&self->trouble, FATAL, "--id takes a line of 1 to %d bytes", KEY_MAX);
    self->name = line->operands[0];
    char host[KEY_MAX / 2] = "";
    gethostname(host, sizeof host - 1);
    if (line->given[ID])
        snprintf(self->id, sizeof self->id, "%s", line->given[ID]);
    else
        snprintf(self->id, sizeof self->id, "%s/%s", host, self->name);
    pathshm_error error;
    if (pathshm_attach(self->name, PATHSHM_WRITE, &self->cache, &error) != PATHSHM_OK)
        return set_problem(&self->trouble, FATAL, "%s", error.message);
    return true;
}

static bool connect_once(relay *self) {
    self->link = server_connect(&self->where, &self->trouble);
    return self->link;
}

static bool ask(command_line *line, relay *self) {
    const char *timeout = line->given[TIMEOUT] ? line->given[TIMEOUT] : "10";
    char *end;
    request_options request = {.view = line->given[VIEW],
                               .token = line->given[TOKEN],
                               .one_way = line->given[ONE_WAY],
                               .seconds = strtod(timeout, &end)};
    if (end == timeout || *end || !(request.seconds >= 0 && request.seconds <= 1e9))
        return set_problem(&self->trouble, FATAL, "--timeout takes seconds, not \"%s\"", timeout);
    if (request.one_way && line->operand_count == 1 && strcmp(line->operands[0], "-") == 0)
        return set_problem(&self->trouble, FATAL,
                           "with \"-\", put --one-way on each line that needs it");
    if (line->operand_count == 0)
        return set_problem(&self->trouble, FATAL, "an edit is needed, such as: block 3,4");
    return find_server(line, self) && connect_once(self) &&
           edit_command(self, &request, line->operands, line->operand_count);
}

static void end_soon(int signal_number) {
    (void)signal_number;
    ending = true;
}

static bool serve(command_line *line, relay *self, int *exit_status) {
    uint64_t bytes = 4 << 20;
    if (line->given[LOG_BYTES] &&
        (!parse_number(line->given[LOG_BYTES], 10, &bytes) || bytes > MOST_LOG_BYTES))
        return set_problem(&self->trouble, FATAL,
                           "--log-bytes takes a whole number up to %d, not \"%s\"", MOST_LOG_BYTES,
                           line->given[LOG_BYTES]);
    if (!find_server(line, self) || !attach(line, self))
        return false;
    self->log_bytes = bytes;
    self->quiet = line->given[QUIET];
    pathshm_set_patience(self->cache, PATIENCE_SECONDS);
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = end_soon}, NULL);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = end_soon}, NULL);
    *exit_status = is_command(line, "publish") ? publish_command(self) : follow_command(self);
    return true;
}

static bool run(command_line *line, relay *self, int *exit_status) {
    if (line->given[HELP] || line->given[VERSION]) {
        if (line->given[HELP])
            fputs(help, stdout);
        else
            printf("pathshm-relay %s\n", pathshm_version());
        return true;
    }
    for (setting which = SERVER; which < SETTINGS; which++)
        if (line->given[which] && only_for[which] && !is_command(line, only_for[which]))
            return set_problem(&self->trouble, FATAL, "--%s is an option of %s",
                               options[which - SERVER].name, only_for[which]);
    if (is_command(line, "publish") || is_command(line, "follow"))
        return serve(line, self, exit_status);
    if (is_command(line, "edit"))
        return ask(line, self);
    if (is_command(line, "promote"))
        return find_server(line, self) && attach(line, self) && connect_once(self) &&
               promote_command(self, line->given[OWN_STATE]);
    if (is_command(line, "unfollow"))
        return attach(line, self) && cache_accepts(self, pathshm_follow(self->cache, NULL));
    return set_problem(&self->trouble, FATAL,
                       "the command is publish, follow, edit, promote or unfollow (see "
                       "pathshm-relay --help)");
}

/* Gathers the operands in the part of `words` that has been read. */
static bool read_words(command_line *line, int count, char **words) {
    char **next = words + 1;
    while (optind < count) {
        /* "-1,0,2" is a place, and not a row of short options. */
        if (words[optind][0] == '-' && isdigit((unsigned char)words[optind][1])) {
            *next++ = words[optind++];
            continue;
        }
        int found = getopt_long(count, words, "-h", options, NULL);
        if (found == -1)
            break;
        if (found == '?')
            return false;
        if (found == OPERAND)
            *next++ = optarg;
        else
            line->given[found == 'h' ? HELP : found] = optarg ? optarg : "";
    }
    while (optind < count)
        *next++ = words[optind++];
    line->command = next > words + 1 ? words[1] : "";
    line->operands = words + 2;
    line->operand_count = next > words + 1 ? (int)(next - line->operands) : 0;
    return true;
}

int main(int count, char **words) {
    command_line line = {0};
    if (!read_words(&line, count, words))
        return EXIT_ERROR;
    signal(SIGPIPE, SIG_IGN); /* A lost connection is an error like any other. */
    relay self = {0};
    int exit_status = EXIT_SUCCESS;
    if (!run(&line, &self, &exit_status) ||
        (fflush(stdout) != 0 &&
         !set_problem(&self.trouble, FATAL, "can't write to standard output: %s",
                      strerror(errno)))) {
        fprintf(stderr, "pathshm-relay: %s\n", self.trouble.message);
        exit_status = EXIT_ERROR;
    }
    server_close(self.link);
    SSL_CTX_free(self.where.tls);
    pathshm_detach(self.cache);
    return exit_status;
}
