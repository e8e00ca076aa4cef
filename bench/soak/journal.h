/* What the map was, at any time that a query may have seen it.
 *
 * Each editor has a share of the nodes, arcs and named views, and keeps a journal of its states. It
 * adds the state that a batch would bring before it applies the batch, and marks the entry settled
 * once it knows what the cache holds. So the states that a query may have seen are those from the
 * entry that was settled when it began, to the last that had been added when it ended. */
#ifndef PATHSHM_SOAK_JOURNAL_H
#define PATHSHM_SOAK_JOURNAL_H

#include "stage.h"
#include "support/span.h"

#include <stdatomic.h>

enum {
    JOURNAL_ENTRIES = 512
};

/* What a view makes of one node. All zero leaves it as it is. */
typedef struct patch {
    uint8_t cost, covers, sets_block, blocked;
} patch;

void patch_edit(patch *over, pathshm_edit edit);

typedef struct view_state {
    uint32_t exists;
    patch gates[GATES];
} view_state;

typedef struct packed_node {
    uint32_t cost : 8, covers : 14, blocked : 1, fences : 9;
} packed_node;

/* It has no padding. Only the stage's count of its nodes is used. */
typedef struct share {
    view_state views[VIEWS_EACH];
    float weights[MOST_ARCS / EDITORS];
    packed_node nodes[MOST_NODES / EDITORS];
} share;

typedef struct journal {
    _Atomic uint64_t added, settled;
    share entries[JOURNAL_ENTRIES];
} journal;

/* An editor's share as it works on it. The rest of `model` stays as built. */
typedef struct holding {
    const stage *set;
    unsigned editor;
    world model;
    view_state views[VIEWS_EACH];
} holding;

/* As built. Free its model. */
holding holding_of(const stage *set, unsigned editor);

/* Reads the share from a cache in which no batch of its editor is unfinished. */
pathshm_status holding_read(holding *held, pathshm *cache);

void journal_add(journal *book, const holding *held);
void journal_settle(journal *book);

/* The last entry, from the settled one on, that is equal to the share, or UINT64_MAX. */
uint64_t journal_find(const journal *book, const holding *held);

/* Entries of each editor's journal. */
typedef struct interval {
    uint64_t first[EDITORS], last[EDITORS];
} interval;

void interval_begin(interval *during, const journal *books);
void interval_end(interval *during, const journal *books);

/* How a reader looks at the map. */
typedef struct lens {
    const pathshm_profile *profile; /* or NULL */
    unsigned view;                  /* a named view, or VIEWS for none */
    patch own[MOST_NODES];          /* its private view, with a cover on each node to avoid */
} lens;

enum { /* what interval_span() finds */
    VIEW_WAS_THERE = 1,
    VIEW_WAS_MISSING = 2
};

/* Sets `maps` to the states of the interval in which the lens's view, if any, was there. Returns 0
 * if a journal has lapped some of them. */
unsigned interval_span(const interval *during, const journal *books, const stage *set,
                       const lens *through, span *maps);

#endif
