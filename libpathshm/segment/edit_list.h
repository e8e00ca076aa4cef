/* Every item that is not as built, at exactly one version, listed while editors run.
 *
 * Each value that the scan reads is one that the item had between `applied` before it and
 * `committed` after it. Replaying the changes between those two therefore gives the later version
 * exactly. They come from the queue, but for a batch that is not yet applied, which is on the
 * stage; so an editor that is stopped or dead holds nothing up. Only if editors lap the queue again
 * and again is the scan made under their lock. */
#ifndef PATHSHM_SEGMENT_EDIT_LIST_H
#define PATHSHM_SEGMENT_EDIT_LIST_H

#include "segment/named_views.h"

/* All zero to begin with. It may be taken again and again. */
typedef struct edit_list {
    uint64_t version;
    summary summary;
    change_array changes; /* by kind, then by `other`, then by node */
    view_name *names;     /* by slot, of the views among them */
    change_array replayed;
} edit_list;

/* Needs only read access. PATHSHM_BUSY if it has been overtaken for `timeout` seconds. */
pathshm_status edit_list_take(const segment *shared, double timeout, edit_list *list,
                              pathshm_error *error);
void edit_list_free(edit_list *list);

#endif
