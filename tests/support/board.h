/* A small cache with profiles and named views that goes round three states, one batch apart, for
 * tests that cut that batch or its repair short.
 *
 * On the way, matrices change their form, are shared between layers and parted again, and take room
 * that others have left; fences and weights change; and views come, change and go. */
#ifndef PATHSHM_TESTS_BOARD_H
#define PATHSHM_TESTS_BOARD_H

#include "support/child.h"
#include "support/question.h"

#include <pathshm_live.h>

enum {
    STATES = 3,
    BOARD_KINDS = 2 * STATES,
    PROFILES = 3,
    VIEWS = 3,
    LENSES = (PROFILES + 1) * (VIEWS + 1) * 2, /* the last factor is a private view, or none */
    MOST_CHANGES = 64
};

typedef struct board_state {
    world model;
    pathshm_change changes[MOST_CHANGES]; /* its list of edits */
    size_t count;
    uint64_t hash;
} board_state;

typedef struct board {
    rng random;
    const char *name;
    pathshm_map *map;
    pathshm_profile profiles[PROFILES];
    pathshm_build_options options;
    pathshm *editor, *repairer, *reader;
    pathshm_view *view;
    board_state states[STATES];
    unsigned now;
    unsigned met;                    /* a bit for each state that the last answer may reflect */
    span spans[1 << STATES][LENSES]; /* by such bits; made when needed */
    unsigned lens;
    question asked;
} board;

/* An odd kind has arcs that go one way, and a queue that every batch laps. The board begins in the
 * state `kind` / 2, repaired. */
board *board_create(unsigned kind);
void board_destroy(board *play);

/* Frees all that a copy of the struct has made for itself. */
void board_forget_spans(board *play);

static inline unsigned board_next(const board *play) {
    return (play->now + 1) % STATES;
}

pathshm_status board_go_to(board *play, unsigned index);

/* Draws the question that board_query() asks. */
void board_draw(board *play, unsigned lens);

/* Jobs, whose context is the board. */
pathshm_status board_edit(void *play); /* to the next state */
pathshm_status board_repair(void *context);
pathshm_status board_edit_and_repair(void *play);
pathshm_status board_replace(void *context); /* with the same map, keeping the edits */
pathshm_status board_query(void *context);

/* A private view is of one map, so call this after a replacement. */
void board_renew_view(board *play);

/* Asks with `intrude` at that call, and once more without, since what the handle keeps must not
 * outlive what it is from. Judges both. */
void board_interrupt_query(board *play, unsigned call, job *intrude);

/* Asks and judges through one lens after another. `states` has a bit for each that an answer
 * may reflect. */
void board_probe(board *play, unsigned states, unsigned count);

/* Repairs, then requires the present state's hash and answers, the matrices of a rebuild, and a
 * layer for every view and profile. */
void board_assert_settles(board *play);

#endif
