#include "entry.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define PROTOCOL "1"
#define ENTRY_OVERHEAD 96 /* bytes */
#define LONGEST_LINE (PATHSHM_LABEL_MAX + 64)

bool parse_number(const char *text, int base, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(text, &end, base);
    return isxdigit((unsigned char)*text) && !*end && errno == 0;
}

bool parse_id(const char *text, stream_id *id) {
    char major[24];
    size_t length = strcspn(text, "-");
    snprintf(major, sizeof major, "%.*s", (int)MIN(length, sizeof major), text);
    return length < sizeof major && text[length] && parse_number(major, 10, &id->major) &&
           parse_number(text + length + 1, 10, &id->minor);
}

bool change_list_reserve(change_list *changes, size_t wanted, problem *trouble) {
    if (wanted <= changes->capacity)
        return true;
    size_t capacity = MAX(wanted + wanted / 2, 256);
    pathshm_change *larger = reallocarray(changes->items, capacity, sizeof *larger);
    if (!larger)
        return set_problem(trouble, PASSING, "out of memory for %zu changes", wanted);
    changes->items = larger;
    changes->capacity = capacity;
    return true;
}

static void write_change(FILE *out, const pathshm_change *change) {
    char block = !change->sets_block ? '-' : change->blocked ? '1' : '0';
    if (change->kind == PATHSHM_CHANGE_NODE)
        fprintf(out, "node %u %c %u %u%s%s\n", change->node, block, change->cost, change->covers,
                *change->named_view ? " " : "", change->named_view);
    else if (change->kind == PATHSHM_CHANGE_ARC)
        fprintf(out, "arc %u %u %.17g\n", change->node, change->to, change->weight);
    else if (change->kind == PATHSHM_CHANGE_STEPS)
        fprintf(out, "steps %u %u\n", change->node, change->fences);
    else
        fprintf(out, "%s %s\n", change->kind == PATHSHM_CHANGE_VIEW ? "view" : "no-view",
                change->named_view);
}

bool entry_queue(server *link, const char *key, const entry *head, const change_list *changes,
                 size_t *bytes, problem *trouble) {
    if (changes->count > MOST_CHANGES)
        return set_problem(trouble, REFUSAL, "%zu edits are more than a stream carries (%zu)",
                           changes->count, MOST_CHANGES);
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; out && i < changes->count; i++)
        write_change(out, &changes->items[i]);
    bool written = out && !ferror(out);
    written = out && fclose(out) == 0 && written;
    if (written)
        server_queue(link,
                     "XADD %s " ID_FORMAT " pathshm " PROTOCOL " hash %016" PRIx64
                     " version %" PRIu64 " mark " ID_FORMAT " time %" PRIu64 " changes %b",
                     key, ID_PARTS(head->id), head->hash, head->version, ID_PARTS(head->mark),
                     head->time_us, text, length);
    free(text);
    *bytes += length + ENTRY_OVERHEAD;
    return written || set_problem(trouble, PASSING, "out of memory");
}

/* A line's words. Taking one that is missing or out of range makes the line bad. */
typedef struct line_reader {
    char *rest;
    bool bad;
} line_reader;

static const char *take_word(line_reader *line) {
    line->bad |= !line->rest;
    return line->rest ? strsep(&line->rest, " ") : "";
}

static uint32_t take_number(line_reader *line, uint32_t most) {
    uint64_t value;
    line->bad |= !parse_number(take_word(line), 10, &value) || value > most;
    return (uint32_t)value;
}

static void take_view(line_reader *line, pathshm_change *change) {
    int length = snprintf(change->named_view, PATHSHM_LABEL_MAX, "%s", take_word(line));
    line->bad |= length == 0 || length >= PATHSHM_LABEL_MAX;
}

static void take_node(line_reader *line, pathshm_change *change) {
    change->node = take_number(line, UINT32_MAX);
    const char *block = take_word(line);
    change->sets_block = strcmp(block, "-") != 0;
    change->blocked = strcmp(block, "1") == 0;
    line->bad |= change->sets_block && !change->blocked && strcmp(block, "0") != 0;
    change->cost = take_number(line, UINT8_MAX);
    change->covers = take_number(line, UINT16_MAX);
    if (line->rest)
        take_view(line, change);
}

static void take_arc(line_reader *line, pathshm_change *change) {
    change->node = take_number(line, UINT32_MAX);
    change->to = take_number(line, UINT32_MAX);
    const char *weight = take_word(line);
    char *end;
    change->weight = strtod(weight, &end);
    line->bad |= end == weight || *end;
}

static bool read_change(char *text, pathshm_change *change) {
    line_reader line = {.rest = text};
    const char *kind = take_word(&line);
    *change = (pathshm_change){.sets_block = 1};
    if (strcmp(kind, "node") == 0) {
        change->kind = PATHSHM_CHANGE_NODE;
        take_node(&line, change);
    } else if (strcmp(kind, "arc") == 0) {
        change->kind = PATHSHM_CHANGE_ARC;
        take_arc(&line, change);
    } else if (strcmp(kind, "steps") == 0) {
        change->kind = PATHSHM_CHANGE_STEPS;
        change->node = take_number(&line, UINT32_MAX);
        change->fences = take_number(&line, UINT8_MAX);
    } else if (strcmp(kind, "view") == 0 || strcmp(kind, "no-view") == 0) {
        change->kind = *kind == 'v' ? PATHSHM_CHANGE_VIEW : PATHSHM_CHANGE_NO_VIEW;
        take_view(&line, change);
    }
    return change->kind && !line.bad && !line.rest;
}

static bool read_changes(const redisReply *field, change_list *changes, problem *trouble) {
    const char *at = field->str, *end = at + field->len;
    for (size_t number = 1; at < end; number++) {
        char line[LONGEST_LINE];
        size_t length = strcspn(at, "\n");
        if (number > MOST_CHANGES)
            return set_problem(trouble, PASSING, "it has over %zu changes", MOST_CHANGES);
        if (!change_list_reserve(changes, changes->count + 1, trouble))
            return false;
        bool whole = length < sizeof line && at[length] == '\n';
        if (whole)
            *(char *)mempcpy(line, at, length) = '\0';
        if (!whole || !read_change(line, &changes->items[changes->count++]))
            return set_problem(trouble, PASSING, "line %zu of its changes is \"%.60s\"", number,
                               at);
        at += length + 1;
    }
    return true;
}

const redisReply *entry_field(const redisReply *item, const char *name) {
    return reply_field(reply_item(item, 1), name);
}

static bool read_fields(const redisReply *item, entry *head, change_list *changes,
                        problem *trouble) {
    if (strcmp(reply_text(entry_field(item, "pathshm")), PROTOCOL) != 0)
        return set_problem(trouble, PASSING, "it is not of pathshm's protocol " PROTOCOL);
    const redisReply *lines = entry_field(item, "changes");
    if (!parse_id(reply_text(reply_item(item, 0)), &head->id) ||
        !parse_number(reply_text(entry_field(item, "hash")), 16, &head->hash) ||
        !parse_number(reply_text(entry_field(item, "version")), 10, &head->version) ||
        !parse_id(reply_text(entry_field(item, "mark")), &head->mark) ||
        !parse_number(reply_text(entry_field(item, "time")), 10, &head->time_us) ||
        lines->type != REDIS_REPLY_STRING)
        return set_problem(trouble, PASSING, "a field is missing or is no number");
    return read_changes(lines, changes, trouble);
}

bool entry_read(const redisReply *item, entry *head, change_list *changes, problem *trouble) {
    return read_fields(item, head, changes, trouble) ||
           set_problem(trouble, PASSING, "entry %s is malformed: %s",
                       reply_text(reply_item(item, 0)), trouble->message);
}
