/* The cutting runs in forked children, because METIS reseeds rand(), catches signals, prints, and
 * is not repeatable from two threads. They share their work through one anonymous mapping. */
#include "build/partition/dissection.h"

#include "base/clock.h"
#include "base/status.h"
#include "build/draft.h"
#include "build/partition/cut.h"
#include "build/partition/isolated.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum {
    SHARED_PIECE = 4096
}; /* a child finishes smaller pieces itself */

enum {
    RUNNING,
    OUT_OF_MEMORY,
    TOO_BIG,
    CHILD_DIED
};

#define POLL_SECONDS 0.0005

typedef struct noticeboard {
    _Atomic uint32_t outcome;
    _Atomic uint32_t piece_count, nodes_placed, widest;
    _Atomic uint64_t least_bytes;
    _Atomic uint32_t offered, taken;
    _Atomic uint32_t offers[]; /* pieces for any child to take, plus 1 */
} noticeboard;

typedef struct worker {
    const dissection *cuts;
    uint64_t room;
    cutter knife;
    arena scratch;
} worker;

static bool is_over(const dissection *cuts, const blueprint *plan) {
    return cuts->board->outcome != RUNNING || cuts->board->nodes_placed == vertex_count(&plan->map);
}

static void offer(const dissection *cuts, uint32_t id) {
    cuts->board->offers[cuts->board->offered++] = id + 1;
}

static bool halve(worker *self, dissected_piece *piece) {
    pathshm_node *nodes = self->cuts->order + piece->begin, *sorted;
    uint32_t count = piece->end - piece->begin, sizes[SIDES];
    uint8_t *sides, *spare;
    do {
        ARENA_TAKE(&self->scratch, sides, count);
        ARENA_TAKE(&self->scratch, spare, count);
        ARENA_TAKE(&self->scratch, sorted, count);
        ARENA_TAKE(&self->scratch, self->knife.cells, count);
    } while (arena_grew(&self->scratch));
    self->knife.nodes = nodes;
    self->knife.count = count;
    if (self->scratch.failed || !cut_piece(&self->knife, sides, spare, sizes))
        return false;
    if (sizes[SEPARATOR] == count)
        return true;
    uint32_t next[SIDES] = {0, sizes[LEFT], sizes[LEFT] + sizes[RIGHT]};
    for (uint32_t at = 0; at < count; at++)
        sorted[next[sides[at]]++] = nodes[at];
    memcpy(nodes, sorted, count * sizeof *nodes);
    uint32_t begin = piece->begin, middle = begin + sizes[LEFT];
    piece->own_begin = middle + sizes[RIGHT];
    piece->halves = atomic_fetch_add(&self->cuts->board->piece_count, 2);
    piece->parts = 2;
    dissected_piece *halves = &self->cuts->pieces[piece->halves];
    halves[LEFT] = (dissected_piece){begin, begin, middle, 0, 0, piece->depth + 1};
    halves[RIGHT] = (dissected_piece){middle, middle, piece->own_begin, 0, 0, piece->depth + 1};
    return true;
}

static void work_on(worker *self, uint32_t id) {
    noticeboard *board = self->cuts->board;
    dissected_piece *piece = &self->cuts->pieces[id];
    if (piece->end - piece->begin > self->knife.plan->options->region_size &&
        piece->depth < MAX_DEPTH && !halve(self, piece)) {
        board->outcome = OUT_OF_MEMORY;
        return;
    }
    /* Stop as soon as the matrices can't fit, which in a dense graph the first cut shows. An entry
     * takes two bytes at least, unless a grid's formula gives it. */
    uint64_t own = piece->end - piece->own_begin;
    bool may_be_free = is_planar(&self->knife.plan->map) && own <= MAX_OWN;
    uint64_t bytes = may_be_free ? 0 : own * own * sizeof(uint16_t);
    if (atomic_fetch_add(&board->least_bytes, bytes) + bytes > self->room || own > MAX_OWN) {
        board->widest = (uint32_t)own;
        board->outcome = TOO_BIG;
    }
    board->nodes_placed += (uint32_t)own;
    for (uint32_t half = piece->halves;
         half && half < piece->halves + 2 && board->outcome == RUNNING; half++) {
        if (self->cuts->pieces[half].end - self->cuts->pieces[half].begin >= SHARED_PIECE)
            offer(self->cuts, half);
        else
            work_on(self, half);
    }
}

typedef struct cutting {
    const blueprint *plan;
    const dissection *cuts;
    uint64_t room;
} cutting;

static void take_offers(void *context) {
    const cutting *job = context;
    const blueprint *plan = job->plan;
    const dissection *cuts = job->cuts;
    worker self = {cuts,
                   job->room,
                   {.plan = plan, .local = calloc(plan->map.facts.node_limit, sizeof(uint32_t))},
                   {0}};
    if (!self.knife.local)
        cuts->board->outcome = OUT_OF_MEMORY;
    while (!is_over(cuts, plan)) {
        _Atomic uint32_t *ticket = &cuts->board->offers[cuts->board->taken++];
        while (!*ticket && !is_over(cuts, plan))
            clock_sleep(POLL_SECONDS);
        if (*ticket && !is_over(cuts, plan))
            work_on(&self, *ticket - 1);
    }
    free(self.knife.local);
    arena_free(&self.knife.scratch);
    arena_free(&self.scratch);
}

static void supervise(const blueprint *plan, const dissection *cuts, pid_t *children,
                      size_t count) {
    for (unsigned polls = 0; !is_over(cuts, plan); polls++) {
        if (polls % 128 == 0)
            report_progress(plan, "partitioning",
                            (double)cuts->board->nodes_placed / vertex_count(&plan->map));
        clock_sleep(POLL_SECONDS);
        for (size_t i = 0; i < count; i++)
            if (children[i] && isolated_has_ended(children[i])) {
                children[i] = 0;
                if (!is_over(cuts, plan))
                    cuts->board->outcome = CHILD_DIED;
            }
    }
    for (size_t i = 0; i < count; i++)
        if (children[i])
            isolated_reap(children[i], cuts->board->outcome != RUNNING);
}

static pathshm_status map_board(const blueprint *plan, dissection *cuts, size_t workers) {
    size_t nodes = vertex_count(&plan->map);
    size_t offers = (nodes / SHARED_PIECE + 1) * (MAX_DEPTH + 1) + workers;
    size_t board_bytes = sizeof(noticeboard) + offers * sizeof(uint32_t);
    cuts->bytes = board_bytes + nodes * sizeof *cuts->order + 2 * nodes * sizeof *cuts->pieces;
    char *base = mmap(NULL, cuts->bytes, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED)
        return FAIL(plan->error, PATHSHM_NO_MEMORY, "out of memory: partitioning needs at least %s",
                    describe_bytes(cuts->bytes).text);
    cuts->board = (noticeboard *)(void *)base;
    cuts->order = (pathshm_node *)(void *)(base + board_bytes);
    cuts->pieces = (dissected_piece *)(void *)(cuts->order + nodes);
    for (uint32_t node = plan->map.facts.first_vertex, index = 0; node < plan->map.facts.node_limit;
         node++)
        if (graph_has(&plan->map, node))
            cuts->order[index++] = node;
    cuts->pieces[0] = (dissected_piece){.end = (uint32_t)nodes};
    cuts->board->piece_count = 1;
    offer(cuts, 0);
    return PATHSHM_OK;
}

pathshm_status refuse_wide_region(const blueprint *plan, uint64_t width, uint64_t bytes) {
    if (bytes > draft_room())
        return draft_refuse(plan->name, bytes, true, plan->error);
    return FAIL(
        plan->error, PATHSHM_TOO_LARGE,
        "\"%s\" would need at least %s: the map is too densely joined, or the region size too "
        "large, and gives a region of %llu nodes; the limit is %d own nodes and %d in all",
        plan->name->text, describe_bytes(bytes).text, (unsigned long long)width, MAX_OWN,
        MAX_WIDTH);
}

pathshm_status dissect(const blueprint *plan, dissection *cuts) {
    pid_t children[64];
    size_t wanted = MIN(plan->options->threads, plan->map.facts.node_count / SHARED_PIECE + 1),
           count = 0;
    wanted = MIN(wanted, COUNT_OF(children));
    *cuts = (dissection){0};
    TRY(map_board(plan, cuts, wanted));
    cutting job = {plan, cuts, draft_room()};
    while (count < wanted && (children[count] = isolated_start(take_offers, &job)) > 0)
        count++;
    if (count == 0)
        return fail_system(plan->error, errno, "can't start a process to partition the map");
    supervise(plan, cuts, children, count);
    cuts->piece_count = cuts->board->piece_count;
    switch (atomic_load(&cuts->board->outcome)) {
    case RUNNING:
        return PATHSHM_OK;
    case TOO_BIG:
        return refuse_wide_region(plan, cuts->board->widest, cuts->board->least_bytes);
    case OUT_OF_MEMORY:
        return FAIL(plan->error, PATHSHM_NO_MEMORY, "out of memory while partitioning %u nodes",
                    plan->map.facts.node_count);
    default:
        return FAIL(plan->error, PATHSHM_SYSTEM,
                    "a process that was partitioning the map died, perhaps for lack of memory");
    }
}

void dissection_free(dissection *cuts) {
    if (cuts->board)
        munmap(cuts->board, cuts->bytes);
    *cuts = (dissection){0};
}
