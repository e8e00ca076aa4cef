#include "soak.h"

static uint16_t packed(spot state) {
    return (uint16_t)(state.cost | state.covers << 9 | (unsigned)state.blocked << 8);
}

spot journal_spot(const journal *book, uint64_t entry, const world *model, pathshm_node node) {
    unsigned bits = book->entries[entry % JOURNAL_ENTRIES][node / EDITORS];
    return (spot){model->spots[node].wall, bits >> 8 & 1, bits & 0xff, bits >> 9};
}

void journal_add(journal *book, unsigned editor, const world *model) {
    uint64_t entry = book->added + 1;
    for (pathshm_node node = editor; node < CELLS; node += EDITORS)
        atomic_store_explicit(&book->entries[entry % JOURNAL_ENTRIES][node / EDITORS],
                              packed(model->spots[node]), memory_order_release);
    book->added = entry;
}

void journal_settle(journal *book) {
    book->settled = book->added;
}

uint64_t journal_find(const journal *book, unsigned editor, pathshm *cache, world *model) {
    for (pathshm_node node = editor; node < CELLS; node += EDITORS)
        if (!model->spots[node].wall)
            model->spots[node] = spot_in_cache(cache, node);
    for (uint64_t entry = book->added; entry >= book->settled; entry--) {
        bool fits = true;
        for (pathshm_node node = editor; node < CELLS; node += EDITORS)
            fits &= spots_agree(model->spots[node], journal_spot(book, entry, model, node));
        if (fits)
            return entry;
    }
    return UINT64_MAX;
}

void interval_begin(interval *during, const ledger *common) {
    for (unsigned editor = 0; editor < EDITORS; editor++)
        during->first[editor] = common->journals[editor].settled;
}

void interval_end(interval *during, const ledger *common) {
    /* A query's reads of the ground are relaxed, and must not be put off until after these. */
    atomic_thread_fence(memory_order_seq_cst);
    for (unsigned editor = 0; editor < EDITORS; editor++)
        during->last[editor] = common->journals[editor].added;
}

bool interval_span(const interval *during, const ledger *common, const world *model, span *maps) {
    for (unsigned editor = 0; editor < EDITORS; editor++) {
        const journal *book = &common->journals[editor];
        uint64_t first = during->first[editor];
        for (pathshm_node node = editor; node < CELLS; node += EDITORS) {
            span_reset_node(maps, node, journal_spot(book, first, model, node));
            for (uint64_t entry = first + 1; entry <= during->last[editor]; entry++)
                span_add_node(maps, node, journal_spot(book, entry, model, node));
        }
        if (book->added + 1 >= first + JOURNAL_ENTRIES)
            return false;
    }
    return true;
}
