#include "journal.h"

#include <pathshm_live.h>
#include <stdlib.h>

void patch_edit(patch *over, pathshm_edit edit) {
    over->covers += (edit.action == PATHSHM_COVER) - (edit.action == PATHSHM_UNCOVER);
    if (edit.action == PATHSHM_SET_COST)
        over->cost = (uint8_t)edit.value;
    if (edit.action == PATHSHM_BLOCK || edit.action == PATHSHM_UNBLOCK)
        *over = (patch){over->cost, over->covers, true, edit.action == PATHSHM_BLOCK};
}

static spot patched(spot under, patch over) {
    return (spot){under.wall, over.sets_block ? over.blocked : under.blocked,
                  over.cost ? over.cost : under.cost, under.covers + over.covers};
}

/* ---- Reading a share back */

holding holding_of(const stage *set, unsigned editor) {
    return (holding){.set = set, .editor = editor, .model = world_copy(&set->built)};
}

static pathshm_status read_node(world *model, pathshm *cache, pathshm_node node) {
    pathshm_node fenced[8];
    size_t count = 0;
    model->spots[node] = spot_in_cache(cache, node);
    pathshm_status status =
        model->width ? pathshm_get_fences(cache, node, fenced, &count) : PATHSHM_OK;
    model->fences[node].now = 0;
    while (status == PATHSHM_OK && count--)
        model->fences[node].now |= world_fence_bit(model, node, fenced[count]);
    return status;
}

static pathshm_status read_weight(pathshm_arc *arc, pathshm *cache) {
    pathshm_arc found[4];
    size_t count;
    pathshm_status status = pathshm_get_arcs(cache, arc->from, found, 4, &count);
    while (status == PATHSHM_OK && count--)
        arc->weight = found[count].to == arc->to ? found[count].weight : arc->weight;
    return status;
}

static void note_change(holding *held, unsigned mine, const pathshm_change *listed) {
    unsigned view = held->editor * VIEWS_EACH + mine;
    if (strcmp(listed->named_view, held->set->view_names[view]) != 0)
        return;
    held->views[mine].exists |= listed->kind == PATHSHM_CHANGE_VIEW;
    for (unsigned gate = 0; gate < GATES; gate++)
        if (listed->kind == PATHSHM_CHANGE_NODE && listed->node == held->set->gates[view][gate])
            held->views[mine].gates[gate] =
                (patch){listed->cost, (uint8_t)listed->covers, listed->sets_block, listed->blocked};
}

pathshm_status holding_read(holding *held, pathshm *cache) {
    static pathshm_change listed[2 * MOST_NODES];
    const stage *set = held->set;
    size_t count;
    pathshm_status status =
        pathshm_list_edits(cache, listed, sizeof listed / sizeof *listed, &count, NULL);
    memset(held->views, 0, sizeof held->views);
    for (size_t i = 0; status == PATHSHM_OK && i < count * VIEWS_EACH; i++)
        note_change(held, i % VIEWS_EACH, &listed[i / VIEWS_EACH]);
    for (uint32_t i = 0; status == PATHSHM_OK && i < set->arcs_each; i++)
        status = read_weight(&held->model.arcs[held->editor * set->arcs_each + i], cache);
    for (uint32_t i = 0; status == PATHSHM_OK && i < set->nodes_each; i++)
        if (!set->built.spots[held->editor * set->nodes_each + i].wall)
            status = read_node(&held->model, cache, held->editor * set->nodes_each + i);
    return status;
}

/* ---- Journals */

static void pack(const holding *held, share *packed) {
    const stage *set = held->set;
    memcpy(packed->views, held->views, sizeof packed->views);
    for (uint32_t i = 0; i < set->arcs_each; i++)
        packed->weights[i] = (float)held->model.arcs[held->editor * set->arcs_each + i].weight;
    for (uint32_t i = 0, node = held->editor * set->nodes_each; i < set->nodes_each; i++, node++) {
        spot at = held->model.spots[node];
        packed->nodes[i] =
            (packed_node){at.cost, at.covers, at.blocked, held->model.fences[node].now};
    }
}

void journal_add(journal *book, const holding *held) {
    uint64_t entry = book->added + 1;
    /* Release, with interval_span(): whoever reads a lapped entry learns of the lap. */
    atomic_thread_fence(memory_order_release);
    pack(held, &book->entries[entry % JOURNAL_ENTRIES]);
    book->added = entry;
}

void journal_settle(journal *book) {
    book->settled = book->added;
}

uint64_t journal_find(const journal *book, const holding *held) {
    share packed = {0};
    pack(held, &packed);
    size_t bytes = offsetof(share, nodes) + held->set->nodes_each * sizeof *packed.nodes;
    for (uint64_t entry = book->added; entry >= book->settled; entry--)
        if (memcmp(&packed, &book->entries[entry % JOURNAL_ENTRIES], bytes) == 0)
            return entry;
    return UINT64_MAX;
}

/* ---- Intervals */

void interval_begin(interval *during, const journal *books) {
    for (unsigned editor = 0; editor < EDITORS; editor++)
        during->first[editor] = books[editor].settled;
}

void interval_end(interval *during, const journal *books) {
    /* A query's reads of the ground are relaxed, and must not be put off until after these. */
    atomic_thread_fence(memory_order_acquire);
    for (unsigned editor = 0; editor < EDITORS; editor++)
        during->last[editor] = books[editor].added;
}

typedef struct spanning {
    const stage *set;
    const lens *through;
    span *maps;
    uint8_t gate_at[MOST_NODES]; /* 1 more than its number in the named view, or 0 */
    const view_state *views[JOURNAL_ENTRIES];
    size_t view_count;
} spanning;

static unsigned list_view_states(spanning *job, const interval *during, const journal *books) {
    unsigned view = job->through->view, editor = view / VIEWS_EACH, found = 0;
    job->view_count = 0;
    memset(job->gate_at, 0, job->set->built.count);
    if (view == VIEWS)
        return VIEW_WAS_THERE;
    for (unsigned gate = 0; gate < GATES; gate++)
        job->gate_at[job->set->gates[view][gate]] = (uint8_t)(gate + 1);
    for (uint64_t entry = during->first[editor];
         entry <= during->last[editor] && job->view_count < JOURNAL_ENTRIES; entry++) {
        const view_state *state =
            &books[editor].entries[entry % JOURNAL_ENTRIES].views[view % VIEWS_EACH];
        found |= state->exists ? VIEW_WAS_THERE : VIEW_WAS_MISSING;
        if (state->exists)
            job->views[job->view_count++] = state;
    }
    return found;
}

/* Any state of a node may be seen under any of its patch. */
static void add_share(const spanning *job, unsigned editor, const share *entry) {
    const stage *set = job->set;
    for (uint32_t i = 0; i < set->arcs_each; i++)
        span_add_weight(job->maps, editor * set->arcs_each + i, entry->weights[i]);
    for (uint32_t i = 0, node = editor * set->nodes_each; i < set->nodes_each; i++, node++) {
        packed_node at = entry->nodes[i];
        spot state = {set->built.spots[node].wall, at.blocked, at.cost, at.covers};
        unsigned gate = job->gate_at[node];
        span_add_fences(job->maps, node, at.fences);
        for (size_t view = 0; view < (gate ? job->view_count : 1); view++) {
            spot named = gate ? patched(state, job->views[view]->gates[gate - 1]) : state;
            span_add_node(job->maps, node, patched(named, job->through->own[node]),
                          job->through->profile);
        }
    }
}

unsigned interval_span(const interval *during, const journal *books, const stage *set,
                       const lens *through, span *maps) {
    static spanning job;
    job.set = set;
    job.through = through;
    job.maps = maps;
    unsigned found = list_view_states(&job, during, books);
    span_clear(maps);
    for (unsigned editor = 0; editor < EDITORS; editor++) {
        for (uint64_t entry = during->first[editor]; entry <= during->last[editor]; entry++)
            add_share(&job, editor, &books[editor].entries[entry % JOURNAL_ENTRIES]);
        atomic_thread_fence(memory_order_acquire);
        if (books[editor].added + 1 >= during->first[editor] + JOURNAL_ENTRIES)
            return 0;
    }
    span_fit(maps, through->profile);
    return found;
}
