#include "batch.h"

#include <inttypes.h>
#include <string.h>

const option_spec batch_options[] = {
    {"patience", "SECONDS", "how long to wait for another editor (2)"},
    {"if-version", "VERSION", "fail if another batch has come since this one"},
    {0}};

const option_spec view_option[] = {{"view", "VIEW", "edit this named view, not the shared map"},
                                   {0}};

/* Nodes mean other places on another map, so the batch names the one that they were read for. If
 * that has gone, nothing is applied, and the operands are read again. */
int apply_operands(const call *line, batch_filler *fill, void *edits) {
    session tool;
    session_open(&tool, line, PATHSHM_WRITE);
    if (option_given(line, "patience"))
        pathshm_set_patience(tool.cache, option_amount(line, "patience", 0));
    uint64_t version = 0;
    do {
        pathshm_batch batch = PATHSHM_BATCH_INIT;
        batch.generation = tool.info.generation;
        batch.named_view = option_text(line, "view");
        batch.version = option_whole(line, "if-version", 0, INT64_MAX, PATHSHM_LATEST);
        fill(&tool, &batch, edits);
        if (!session_failed(&tool))
            session_accept(&tool, pathshm_apply_batch(tool.cache, &batch, &version));
    } while (session_failed(&tool) && session_moved(&tool));
    session_require(&tool, PATHSHM_OK);
    printf(tool.json ? "{\"version\":%" PRIu64 "}\n" : "version %" PRIu64 "\n", version);
    session_close(&tool);
    return EXIT_DONE;
}

bool parse_arc_state(const char *text, pathshm_arc_edit *arc) {
    arc->action = !strcmp(text, "closed")  ? PATHSHM_ARC_CLOSE
                  : !strcmp(text, "built") ? PATHSHM_ARC_RESTORE
                  : !strcmp(text, "open")  ? PATHSHM_ARC_OPEN
                                           : PATHSHM_ARC_WEIGH;
    return arc->action != PATHSHM_ARC_WEIGH || parse_amount(text, &arc->weight);
}
