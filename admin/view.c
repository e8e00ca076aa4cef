/* pathshm view: making, dropping and listing named views. */
#include "session.h"

#include <pathshm_live.h>
#include <stdlib.h>
#include <string.h>

typedef struct listing {
    bool json;
    size_t count;
} listing;

static void list_view(const char *name, void *context) {
    listing *list = context;
    if (list->json)
        printf(list->count++ ? ",\"%s\"" : "\"%s\"", name);
    else
        puts(name);
}

static bool has_view(session *tool, const char *name) {
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_node_state state;
    options.named_view = name;
    return pathshm_get_node_as(tool->cache, &options, 0, &state) == PATHSHM_OK;
}

/* One batch, so that a bad name leaves the others unmade. */
static void create_views(session *tool, const char **names, size_t count) {
    pathshm_change *changes = allocate(count, sizeof *changes);
    for (size_t i = 0; i < count; i++) {
        /* Only this call says what is wrong with a name, and for such a name it does nothing. */
        if (has_view(tool, names[i]) || !*names[i] || strlen(names[i]) >= PATHSHM_LABEL_MAX)
            session_require(tool, pathshm_named_view_create(tool->cache, names[i]));
        changes[i].kind = PATHSHM_CHANGE_VIEW;
        snprintf(changes[i].named_view, sizeof changes[i].named_view, "%s", names[i]);
    }
    pathshm_restatement all = PATHSHM_RESTATEMENT_INIT;
    all.changes = changes;
    all.count = count;
    /* Of two processes that make one view, one must be told that it exists. */
    session_require(tool, count == 1 ? pathshm_named_view_create(tool->cache, *names)
                                     : pathshm_restate(tool->cache, &all, NULL));
    free(changes);
}

static void destroy_views(session *tool, const char **names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!has_view(tool, names[i]))
            fail("%s", pathshm_last_error(tool->cache));
    for (size_t i = 0; i < count; i++)
        if (has_view(tool, names[i])) /* it may be named twice */
            session_require(tool, pathshm_named_view_destroy(tool->cache, names[i]));
}

static int run_view(const call *line) {
    const char *verb = line->operands[0];
    bool lists = strcmp(verb, "list") == 0, creates = strcmp(verb, "create") == 0;
    if ((!lists && !creates && strcmp(verb, "destroy") != 0) || (line->operand_count == 2) != lists)
        fail_usage(line);
    call rest = *line; /* a session wants the cache's name first */
    rest.operands++;
    rest.operand_count--;
    session tool;
    session_open(&tool, &rest, lists ? PATHSHM_READ : PATHSHM_WRITE);
    if (!lists)
        (creates ? create_views : destroy_views)(&tool, rest.operands + 1, rest.operand_count - 1);
    if (lists) {
        listing list = {.json = tool.json};
        fputs(tool.json ? "[" : "", stdout);
        session_require(&tool, pathshm_named_view_list(tool.cache, list_view, &list));
        fputs(tool.json ? "]\n" : "", stdout);
    }
    session_close(&tool);
    return EXIT_DONE;
}

const command view_command = {
    .name = "view",
    .operands = "create|destroy|list NAME [VIEW]...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "Make, drop or list named views",
    .details = "A named view is a set of edits over the shared map that every process can use,\n"
               "such as a team's open doors. Edits and queries take it with --view.",
    .options = {json_option},
    .run = run_view};
