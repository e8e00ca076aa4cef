#include "build/construct.h"

#include "base/status.h"
#include "build/draft.h"
#include "build/fill_all.h"

#include <string.h>

pathshm_status construct(const blueprint *plan, draft_editor *edit, const void *context) {
    segment_header header = {.queue_size = plan->options->queue_size,
                             .graph = plan->map.facts,
                             .tree = plan->tree,
                             .profiles = (uint32_t)plan->options->profile_count,
                             .view_bytes_cap = plan->options->view_bytes_cap};
    draft made;
    TRY(draft_create(plan->name, &header, plan->options->threads, &made, plan->error));
    for (section which = 0; which < SECTION_COUNT; which++)
        if (plan->sections[which] && segment_section(made.shared, which))
            memcpy(segment_section(made.shared, which), plan->sections[which],
                   made.shared->plan.bytes[which]);
    pathshm_status status = draft_derive(&made, plan->error);
    if (status == PATHSHM_OK && edit)
        status = edit(made.shared, context);
    if (status == PATHSHM_OK)
        status = fill_all(plan, &made);
    if (status == PATHSHM_OK)
        status = draft_publish(&made, plan->name, plan->options, plan->error);
    draft_close(&made);
    return status;
}
