/* pathshm view: making, dropping and listing named views. */
#include "session.h"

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
    for (size_t i = 1; i < rest.operand_count; i++)
        session_require(&tool, (creates ? pathshm_named_view_create : pathshm_named_view_destroy)(
                                   tool.cache, rest.operands[i]));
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
