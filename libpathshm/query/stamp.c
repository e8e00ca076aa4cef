#include "query/stamp.h"

#include "base/checksum.h"

uint64_t private_hash(const query_context *query) {
    const pathshm_options *options = &query->options;
    uint64_t facts[] = {options->shape, query->private.opened,
                        options->view ? options->view->revision : 0};
    uint64_t hash = checksum(0, facts, sizeof facts);
    /* The table leaves out the start, which is exempt. A sum does not depend on the order. */
    for (size_t i = 0; query->private.avoided && i < options->avoid_count; i++)
        if (table_get(query->private.avoided, options->avoid[i], 0))
            hash += checksum(1, &options->avoid[i], sizeof *options->avoid);
    return hash;
}
