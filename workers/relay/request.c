#include "request.h"

#include "areas.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r"

typedef struct parser {
    area_reader areas;
    problem *trouble;
    char *rest;                  /* of the line; NULL after a quote that is not closed */
    pathshm_arc_edit *arc_edits; /* with room for as many as the request's length allows */
    size_t arc_edit_count;
    bool has_edits;      /* even if their shapes touch nothing */
    pathshm_change view; /* to make or drop, if it has a kind */
} parser;

/* In double quotes a word may hold blanks, and a backslash keeps the character after it. */
static const char *next_word(parser *text) {
    char *word = text->rest ? text->rest + strspn(text->rest, BLANKS) : NULL;
    if (!word || !*word)
        return NULL;
    char *from = word + strcspn(word, BLANKS), *to = from;
    bool quoted = *word == '"';
    if (quoted)
        for (from = word + 1, to = word; *from && *from != '"'; *to++ = *from++)
            from += *from == '\\' && from[1];
    text->rest = quoted && !*from ? NULL : from + (*from != '\0');
    *to = '\0';
    return word;
}

static bool usage(parser *text, const char *form) {
    return set_problem(text->trouble, FATAL, "the form is: %s", form);
}

static bool parse_areas(parser *text, uint16_t action) {
    const char *word = next_word(text);
    uint64_t cost = 0;
    if (action == PATHSHM_SET_COST) {
        if (!word || !parse_number(word, 10, &cost) || cost < 1 || cost > UINT8_MAX)
            return usage(text, "cost COST AREA..., with a cost from 1 to 255");
        word = next_word(text);
    }
    if (!word)
        return set_problem(text->trouble, FATAL, "it names no node");
    text->has_edits = true;
    for (; word; word = next_word(text))
        if (!read_area(&text->areas, word,
                       (pathshm_edit){.action = action, .value = (uint16_t)cost}))
            return false;
    return true;
}

static bool parse_arc(parser *text) {
    static const char form[] = "arc FROM TO closed|built|open|WEIGHT [--one-way]";
    const char *from = next_word(text), *to = next_word(text), *what = next_word(text),
               *flag = next_word(text);
    if (!what || (flag && strcmp(flag, "--one-way") != 0) || next_word(text))
        return usage(text, form);
    pathshm_arc_edit *arc = &text->arc_edits[text->arc_edit_count++];
    *arc = (pathshm_arc_edit){.flags = flag ? PATHSHM_ONE_WAY : 0};
    arc->action = strcmp(what, "closed") == 0  ? PATHSHM_ARC_CLOSE
                  : strcmp(what, "built") == 0 ? PATHSHM_ARC_RESTORE
                  : strcmp(what, "open") == 0  ? PATHSHM_ARC_OPEN
                                               : PATHSHM_ARC_WEIGH;
    if (arc->action == PATHSHM_ARC_WEIGH) {
        char *end;
        arc->weight = strtod(what, &end);
        if (end == what || *end)
            return usage(text, form);
    }
    return read_node(&text->areas, from, &arc->from) && read_node(&text->areas, to, &arc->to);
}

static bool parse_view(parser *text) {
    const char *what = next_word(text), *name = next_word(text);
    if (!name || next_word(text) || strlen(name) >= PATHSHM_LABEL_MAX || text->view.kind ||
        (strcmp(what, "create") != 0 && strcmp(what, "destroy") != 0))
        return usage(text, "view create|destroy VIEW, once, with a name of up to 63 bytes");
    text->view.kind = *what == 'c' ? PATHSHM_CHANGE_VIEW : PATHSHM_CHANGE_NO_VIEW;
    snprintf(text->view.named_view, PATHSHM_LABEL_MAX, "%s", name);
    return true;
}

static bool parse_edit(parser *text) {
    static const char *const verbs[] = {[PATHSHM_BLOCK] = "block",
                                        [PATHSHM_UNBLOCK] = "unblock",
                                        [PATHSHM_SET_COST] = "cost",
                                        [PATHSHM_COVER] = "cover",
                                        [PATHSHM_UNCOVER] = "uncover"};
    const char *verb = next_word(text);
    if (!verb)
        return true;
    for (int action = PATHSHM_BLOCK; action <= PATHSHM_UNCOVER; action++)
        if (strcmp(verb, verbs[action]) == 0)
            return parse_areas(text, action);
    if (strcmp(verb, "arc") == 0)
        return parse_arc(text);
    if (strcmp(verb, "view") == 0)
        return parse_view(text);
    return set_problem(text->trouble, FATAL,
                       "\"%.40s\" is not block, unblock, cost, cover, uncover, arc or view", verb);
}

static bool parse_lines(parser *text, char *lines) {
    for (size_t number = 1; lines; number++) {
        text->rest = strsep(&lines, "\n");
        bool parsed = parse_edit(text);
        if (!parsed || !text->rest)
            return set_problem(text->trouble, FATAL, "line %zu: %s", number,
                               text->rest ? text->trouble->message : "a quote is not closed");
    }
    bool edits = text->has_edits || text->arc_edit_count > 0;
    if (text->view.kind && edits)
        return set_problem(text->trouble, FATAL,
                           "making or dropping a view is a request by itself");
    return text->view.kind || edits ||
           set_problem(text->trouble, FATAL, "the field \"edit\" is missing or empty");
}

/* A field that was passed over in silence, such as a misspelt "view", would edit the wrong thing.
 */
static bool check_fields(const redisReply *item, problem *trouble) {
    const redisReply *fields = reply_item(item, 1);
    for (size_t i = 0; i < reply_count(fields); i += 2) {
        const char *name = reply_text(reply_item(fields, i));
        const redisReply *value = reply_item(fields, i + 1);
        size_t most = strcmp(name, "edit") == 0    ? MOST_REQUEST_BYTES
                      : strcmp(name, "view") == 0  ? PATHSHM_LABEL_MAX - 1
                      : strcmp(name, "token") == 0 ? MOST_TOKEN_BYTES
                                                   : 0;
        if (most == 0)
            return set_problem(trouble, FATAL, "\"%.40s\" is not a field: edit, view or token",
                               name);
        if (value != entry_field(item, name))
            return set_problem(trouble, FATAL, "the field \"%s\" is given twice", name);
        if (value->len > most)
            return set_problem(trouble, FATAL, "the field \"%s\" has %zu bytes, and may have %zu",
                               name, value->len, most);
        if (strlen(reply_text(value)) != value->len)
            return set_problem(trouble, FATAL, "the field \"%s\" holds a NUL byte", name);
    }
    return true;
}

static pathshm_status apply(const parser *text, const char *view, stream_id id, uint64_t *version) {
    if (text->view.kind) {
        pathshm_restatement change = PATHSHM_RESTATEMENT_INIT;
        change.flags = PATHSHM_RESTATE_ONCE;
        change.changes = &text->view;
        change.count = 1;
        change.mark[0] = id.major;
        change.mark[1] = id.minor;
        return pathshm_restate(text->areas.cache, &change, version);
    }
    pathshm_batch batch = {.size = sizeof batch,
                           .flags = PATHSHM_BATCH_ONCE,
                           .edits = text->areas.edits,
                           .edit_count = text->areas.count,
                           .arc_edits = text->arc_edits,
                           .arc_edit_count = text->arc_edit_count,
                           .named_view = *view ? view : NULL,
                           .generation = text->areas.info.generation,
                           .version = PATHSHM_LATEST,
                           .mark = {id.major, id.minor}};
    return pathshm_apply_batch(text->areas.cache, &batch, version);
}

pathshm_status request_apply(pathshm *cache, const redisReply *item, stream_id id,
                             uint64_t *version, problem *trouble) {
    if (!check_fields(item, trouble))
        return PATHSHM_BAD_ARGUMENT;
    const redisReply *field = entry_field(item, "edit");
    char *lines = strdup(reply_text(field));
    parser text = {.areas = {.cache = cache, .trouble = trouble},
                   .trouble = trouble,
                   .arc_edits = reallocarray(NULL, field->len / 8 + 1, sizeof *text.arc_edits)};
    pathshm_status status = pathshm_get_info(cache, &text.areas.info);
    if (!lines || !text.arc_edits) {
        status = PATHSHM_NO_MEMORY;
        set_problem(trouble, FATAL, "out of memory");
    } else if (status == PATHSHM_OK && !parse_lines(&text, lines)) {
        status = PATHSHM_BAD_ARGUMENT;
    } else {
        if (status == PATHSHM_OK)
            status = apply(&text, reply_text(entry_field(item, "view")), id, version);
        set_problem(trouble, FATAL, "%s", status < 0 ? pathshm_last_error(cache) : "");
    }
    free(lines);
    free(text.areas.edits);
    free(text.arc_edits);
    return status;
}
