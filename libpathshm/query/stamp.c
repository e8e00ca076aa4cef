#include "query/stamp.h"

#include "base/checksum.h"
#include "query/local/overlay.h"

uint64_t private_hash(const query_context *query) {
    const pathshm_options *options = &query->options;
    const overlay *laid = query->overlay;
    uint64_t facts[] = {options->shape,
                        query->layer->profile_index,
                        query->choice.view.born,
                        query->choice.view.slot,
                        options->view ? options->view->revision : 0,
                        laid ? laid->avoided_hash + laid->opened_hash : 0};
    uint64_t any = 0;
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        any |= facts[i];
    return any ? checksum(0, facts, sizeof facts) : 0;
}
