/* A stream of single-cell edits that is fixed beforehand, so that a count of edits tells any
 * process the state of the map. It starts with CHURN_HELD cells blocked, and then by turns blocks a
 * new cell and unblocks the oldest. */
#ifndef PATHSHM_BENCH_CHURN_H
#define PATHSHM_BENCH_CHURN_H

#include "../common/site.h"

#define CHURN_HELD 16

typedef struct churn {
    pathshm_node *cells;
    size_t edits;
} churn;

/* During a query, at least `first` edits had been made and at most `last`. */
typedef struct overlap {
    size_t first, last;
} overlap;

churn churn_create(const site *place, size_t edits, twister *random);
void churn_destroy(churn *stream);

pathshm_edit churn_edit(const churn *stream, size_t number);

/* Blocks or unblocks, in the cache only, the cells that are held after `made` edits. */
void churn_set_held(const churn *stream, pathshm *cache, size_t made, uint16_t action);

/* Whether a path keeps clear of the cells that were blocked throughout. */
bool churn_allows(const churn *stream, const grid *map, overlap during, const answer *given);

/* The trip with every cell blocked that was so at some time. No right answer costs more. */
trip churn_dearest(const churn *stream, site *place, overlap during, const trip *journey);

#endif
