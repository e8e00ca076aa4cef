/* An editor. It makes batches of every kind in its own share, in bursts, and undoes about as much
 * as it does, so that most of the map stays open. */
#include "soak.h"

#include <pathshm_live.h>
#include <signal.h>
#include <unistd.h>

enum {
    MOST_EDITS = 256,
    BATCH_US = 60
};

typedef enum batch_kind {
    OF_EDITS,
    MAKES_VIEW,
    RESTATES_VIEW,
    DESTROYS_VIEW
} batch_kind;

typedef struct editor {
    worker *self;
    const stage *set;
    rng *random;
    holding held; /* with the batch in hand applied */
    pathshm_node first_node;
    pathshm_edit rectangle; /* the last */

    batch_kind kind;
    pathshm_batch batch;
    pathshm_edit edits[MOST_EDITS];
    pathshm_arc_edit arc_edits[MOST_EDITS];
    pathshm_change changes[1 + GATES];
} editor;

static bool is_mine(const editor *desk, pathshm_node node) {
    return node - desk->first_node < desk->set->nodes_each && !desk->set->built.spots[node].wall;
}

static void add_edit(editor *desk, pathshm_edit edit) {
    if (desk->batch.edit_count == MOST_EDITS)
        return;
    desk->edits[desk->batch.edit_count++] = edit;
    world_apply(&desk->held.model, &edit, 1);
}

static void add_arc_edit(editor *desk, pathshm_arc_edit edit) {
    if (desk->batch.arc_edit_count == MOST_EDITS)
        return;
    desk->arc_edits[desk->batch.arc_edit_count++] = edit;
    world_apply_arcs(&desk->held.model, &edit, 1);
}

/* ---- Undoing */

static void restore_node(editor *desk, pathshm_node node) {
    const world *model = &desk->held.model;
    spot now = model->spots[node], built = desk->set->built.spots[node];
    if (now.blocked != built.blocked)
        add_edit(desk,
                 (pathshm_edit){built.blocked ? PATHSHM_BLOCK : PATHSHM_UNBLOCK, 0, node, 0, 0});
    if (now.cost != built.cost)
        add_edit(desk, (pathshm_edit){PATHSHM_SET_COST, (uint16_t)built.cost, node, 0, 0});
    while (now.covers--)
        add_edit(desk, (pathshm_edit){PATHSHM_UNCOVER, 0, node, 0, 0});
    pathshm_node around[8];
    for (size_t i = model->fences[node].now ? world_neighbours(model, node, around) : 0; i--;)
        if (model->fences[node].now & world_fence_bit(model, node, around[i]))
            add_arc_edit(desk, (pathshm_arc_edit){PATHSHM_ARC_OPEN, 0, node, around[i], 0, 0});
}

/* With `all`, the batch may lap the queue, and leave the map without any fence or light arc. */
static void restore(editor *desk, bool all) {
    const stage *set = desk->set;
    uint32_t first = rng_below(desk->random, set->nodes_each);
    for (uint32_t i = 0; i < set->nodes_each && (all || !desk->batch.edit_count); i++)
        restore_node(desk, desk->first_node + (first + i) % set->nodes_each);
    for (uint32_t i = 0; all && i < set->arcs_each; i++) {
        size_t index = desk->held.editor * set->arcs_each + i;
        pathshm_arc arc = desk->held.model.arcs[index];
        if (arc.weight != set->built.arcs[index].weight)
            add_arc_edit(desk, (pathshm_arc_edit){PATHSHM_ARC_RESTORE, 0, arc.from, arc.to, 0, 0});
    }
}

/* ---- The shared map */

/* Often one at or beside a gate of some view. */
static pathshm_node draw_node(editor *desk) {
    for (;;) {
        const pathshm_node *gates = desk->set->gates[rng_below(desk->random, VIEWS)];
        pathshm_node node = gates[rng_below(desk->random, GATES)];
        node = rng_below(desk->random, 2)
                   ? node_near(desk->set, node, rng_below(desk->random, 2), desk->random)
                   : world_random_node(&desk->set->built, desk->random);
        if (is_mine(desk, node))
            return node;
    }
}

static void edit_nodes(editor *desk) {
    for (uint32_t left = rng_below(desk->random, 4) ? 1 : 6; left--;)
        add_edit(desk, draw_edit(desk->set, draw_node(desk), desk->random));
}

static bool is_covered(const world *model, pathshm_edit area) {
    bool covered = area.width > 0;
    for (uint32_t i = 0; i < area.width * area.height; i++) {
        spot at = model->spots[area.node + i / area.width * model->width + i % area.width];
        covered &= at.wall || at.covers;
    }
    return covered;
}

static void edit_rectangle(editor *desk) {
    const scale *size = desk->set->plan->size;
    pathshm_edit *area = &desk->rectangle;
    if (is_covered(&desk->held.model, *area)) {
        area->action = PATHSHM_UNCOVER;
    } else {
        uint32_t rows = size->height / EDITORS;
        *area = draw_edit(desk->set, desk->first_node, desk->random);
        area->width = 2 + rng_below(desk->random, size->width / 4);
        area->height = 1 + rng_below(desk->random, 3);
        area->node += rng_below(desk->random, size->width - area->width + 1);
        area->node += rng_below(desk->random, rows - area->height + 1) * size->width;
    }
    add_edit(desk, *area);
}

static uint16_t draw_ways(editor *desk) {
    return desk->set->built.one_way && rng_below(desk->random, 2) ? PATHSHM_ONE_WAY : 0;
}

static void fence_in(editor *desk) {
    pathshm_node node = draw_node(desk), around[8];
    for (size_t i = world_neighbours(&desk->set->built, node, around); i--;)
        if (is_mine(desk, around[i]) && rng_below(desk->random, 3))
            add_arc_edit(desk, (pathshm_arc_edit){PATHSHM_ARC_CLOSE, draw_ways(desk), node,
                                                  around[i], 0, 0});
}

static void edit_arc(editor *desk) {
    static const double weights[] = {PATHSHM_CLOSED, PATHSHM_CLOSED, 0, 1, 17, 400, 70000};
    const stage *set = desk->set;
    pathshm_arc arc =
        set->built
            .arcs[desk->held.editor * set->arcs_each + rng_below(desk->random, set->arcs_each)];
    double weight = weights[rng_below(desk->random, sizeof weights / sizeof *weights)];
    add_arc_edit(desk, (pathshm_arc_edit){weight < 0 ? PATHSHM_ARC_CLOSE : PATHSHM_ARC_WEIGH,
                                          draw_ways(desk), arc.from, arc.to, 0, fmax(weight, 0)});
}

/* ---- Named views */

static pathshm_edit patch_gate(editor *desk, view_state *state, unsigned view, unsigned gate) {
    pathshm_edit edit = draw_edit(desk->set, desk->set->gates[view][gate], desk->random);
    if (state->gates[gate].covers)
        edit.action = PATHSHM_UNCOVER;
    patch_edit(&state->gates[gate], edit);
    return edit;
}

/* The view and its patches in one batch, as a follower gets them. */
static void restate_view(editor *desk, view_state *state, unsigned view) {
    pathshm_change *next = desk->changes;
    *next = (pathshm_change){.kind = PATHSHM_CHANGE_VIEW};
    memcpy(next->named_view, desk->set->view_names[view], sizeof desk->set->view_names[view]);
    for (unsigned gate = 0; gate < GATES; gate++) {
        *++next = *desk->changes;
        next->kind = PATHSHM_CHANGE_NODE;
        next->node = patch_gate(desk, state, view, gate).node;
        next->cost = state->gates[gate].cost;
        next->covers = state->gates[gate].covers;
        next->sets_block = state->gates[gate].sets_block;
        next->blocked = state->gates[gate].blocked;
    }
}

static void edit_view(editor *desk) {
    unsigned mine = rng_below(desk->random, VIEWS_EACH);
    unsigned view = desk->held.editor * VIEWS_EACH + mine;
    view_state *state = &desk->held.views[mine];
    desk->batch.named_view = desk->set->view_names[view];
    if (!state->exists) {
        state->exists = true;
        desk->kind = rng_below(desk->random, 3) ? RESTATES_VIEW : MAKES_VIEW;
        if (desk->kind == RESTATES_VIEW)
            restate_view(desk, state, view);
    } else if (rng_below(desk->random, 4) == 0) {
        *state = (view_state){0};
        desk->kind = DESTROYS_VIEW;
    } else {
        for (uint32_t left = 1 + rng_below(desk->random, 4); left--;)
            desk->edits[desk->batch.edit_count++] =
                patch_gate(desk, state, view, rng_below(desk->random, GATES));
    }
}

/* ---- Batches */

static void draw_batch(editor *desk) {
    unsigned has = desk->set->plan->has;
    uint32_t drawn = rng_below(desk->random, 16);
    desk->kind = OF_EDITS;
    desk->batch = (pathshm_batch)PATHSHM_BATCH_INIT;
    desk->batch.edits = desk->edits;
    desk->batch.arc_edits = desk->arc_edits;
    if (drawn < 4) {
        edit_view(desk);
        return;
    }
    if (drawn < 10)
        restore(desk, drawn < 7);
    if (drawn == 10 && is_a_grid(desk->set))
        edit_rectangle(desk);
    if ((drawn == 11 || drawn == 12) && has & LINKS)
        edit_arc(desk);
    if ((drawn == 12 || drawn == 13) && has & FENCES)
        fence_in(desk);
    if (drawn == 9 || desk->batch.edit_count + desk->batch.arc_edit_count == 0)
        edit_nodes(desk);
}

static pathshm_status send_batch(const editor *desk, pathshm *cache) {
    pathshm_restatement restatement = PATHSHM_RESTATEMENT_INIT;
    restatement.changes = desk->changes;
    restatement.count = 1 + GATES;
    switch (desk->kind) {
    case MAKES_VIEW:
        return pathshm_named_view_create(cache, desk->batch.named_view);
    case RESTATES_VIEW:
        return pathshm_restate(cache, &restatement, NULL);
    case DESTROYS_VIEW:
        return pathshm_named_view_destroy(cache, desk->batch.named_view);
    default:
        return pathshm_apply_batch(cache, &desk->batch, NULL);
    }
}

static journal *journal_of(const editor *desk) {
    return &desk->self->common->journals[desk->held.editor];
}

/* Finds out what became of the last batch, which its editor may not have lived to learn. */
static void reconcile(editor *desk) {
    const worker *self = desk->self;
    journal *book = journal_of(desk);
    while (!require(self, "edit", pathshm_apply(self->cache, NULL, 0, NULL), PATHSHM_BUSY))
        tally(self, BUSY, 1);
    require(self, "read back", holding_read(&desk->held, self->cache), PATHSHM_OK);
    uint64_t found = journal_find(book, &desk->held);
    if (found == UINT64_MAX)
        fail_with(self, "edit", "a batch was lost, or is neither whole nor absent");
    if (book->settled == book->added)
        return;
    tally(self, found == book->settled ? CUT_AND_ABSENT : CUT_AND_WHOLE, 1);
    journal_add(book, &desk->held);
    journal_settle(book);
}

/* Repair must catch up, however often it is killed, and leave every valid matrix sound. */
static void await_repair(const worker *self) {
    pathshm_status status;
    pathshm_stats stats;
    require(self, "stats", pathshm_get_stats(self->cache, &stats), PATHSHM_OK);
    do
        status = pathshm_sync(self->cache, stats.version, 0.1);
    while (status == PATHSHM_TIMEOUT && !self->common->ending);
    require(self, "sync", status, PATHSHM_TIMEOUT);
    require(self, "check", pathshm_check(self->cache, 0, NULL), PATHSHM_OK);
    tally(self, CHECKS, 1);
    tally(self, CHECKS_AT_THE_CAP, stats.view_layers && stats.view_layers_without_room);
}

static void edit_once(editor *desk) {
    worker *self = desk->self;
    draw_batch(desk);
    journal_add(journal_of(desk), &desk->held);
    enter_call(self, BATCH_US);
    pathshm_status status = send_batch(desk, self->cache);
    leave_call(self);
    if (!require(self, "edit", status, PATHSHM_BUSY)) {
        tally(self, BUSY, 1);
        reconcile(desk);
        return;
    }
    journal_settle(journal_of(desk));
    tally(self, BATCHES, 1);
    if (rng_below(desk->random, 32) == 0)
        await_repair(self);
}

/* A pause ends early for the run's end, and for a kill, which waits for the next call. */
static void rest(const worker *self, uint32_t microseconds) {
    enum {
        NAP_US = 20000
    };

    const post *mine = &self->common->posts[self->number];
    for (; microseconds > NAP_US && !self->common->ending && mine->doom != SIGKILL;
         microseconds -= NAP_US)
        usleep(NAP_US);
    usleep(microseconds % NAP_US);
}

void edit_map(worker *self) {
    static editor desk;
    const scale *size = self->set->plan->size;
    desk = (editor){.self = self,
                    .set = self->set,
                    .random = &self->random,
                    .held = holding_of(self->set, self->number),
                    .first_node = self->number * self->set->nodes_each};
    for (reconcile(&desk); next_turn(self);) {
        edit_once(&desk);
        /* Half of the batches come while the one before is being repaired. */
        uint32_t longest = rng_below(&self->random, 2) ? size->pause_us : size->pass_us;
        rest(self, rng_below(&self->random, longest));
    }
    world_free(&desk.held.model);
}
