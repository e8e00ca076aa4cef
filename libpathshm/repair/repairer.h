/* A handle's part as the one repairer of its cache. */
#ifndef PATHSHM_REPAIR_REPAIRER_H
#define PATHSHM_REPAIR_REPAIRER_H

#include "repair/pass.h"
#include "segment/lock.h"

typedef struct repairer {
    uint64_t role;
    repair_state state;
} repairer;

#endif
