/* A reader. In each turn it picks a source and a way of looking at the map, asks many queries of
 * every kind, and judges each by the journals. */
#include "mesh.h"
#include "soak.h"

enum {
    MOST_PRIVATE_EDITS = 12,
    MOST_AVOIDED = 16,
    QUERY_US = 10
};

/* The last repeatable path that no edit overlapped. */
typedef struct repeat {
    interval during;
    pathshm_node goal;
    size_t length; /* 0 for none */
    pathshm_node path[LONGEST_ANSWER];
} repeat;

typedef struct reader {
    worker *self;
    lens through;
    pathshm_view *view;
    pathshm_node avoided[MOST_AVOIDED];
    question asked;
    span maps;
    interval spanned; /* what the maps stand for; all zero for nothing */
    unsigned found;   /* by interval_span() */
    repeat last;
} reader;

/* Half are near the source, where they may seal it in; some are over a named view's gates. */
static pathshm_node draw_private_node(reader *desk) {
    const stage *set = desk->self->set;
    rng *random = &desk->self->random;
    uint32_t drawn = rng_below(random, 4);
    return drawn < 2    ? node_near(set, desk->asked.source, 1 + 3 * drawn, random)
           : drawn == 2 ? set->gates[desk->through.view % VIEWS][rng_below(random, GATES)]
                        : world_random_node(&set->built, random);
}

static void draw_private_view(reader *desk) {
    worker *self = desk->self;
    desk->asked.lens.view = desk->view;
    for (uint32_t left = 1 + rng_below(&self->random, MOST_PRIVATE_EDITS); left--;) {
        pathshm_edit edit = draw_edit(self->set, draw_private_node(desk), &self->random);
        require(self, "view", pathshm_view_apply(self->cache, desk->view, &edit, 1), PATHSHM_OK);
        patch_edit(&desk->through.own[edit.node], edit);
    }
}

/* The start is exempt. Other cells under a large unit are left out, since they would close the
 * places beside it and not its own, which no map can show. */
static void draw_avoided(reader *desk) {
    worker *self = desk->self;
    pathshm_options *options = &desk->asked.lens;
    uint32_t size = desk->through.profile ? desk->through.profile->unit_size : 1;
    uint32_t width = self->set->plan->size->width, count = 0;
    for (uint32_t left = 1 + rng_below(&self->random, MOST_AVOIDED); left--;) {
        pathshm_node node = draw_private_node(desk), ahead = node - desk->asked.source;
        bool under_the_unit = ahead % width < size && ahead / width < size;
        if (!under_the_unit || size == 1)
            desk->avoided[count++] = node;
        desk->through.own[node].covers += !under_the_unit;
    }
    uint32_t in_view = options->view ? rng_below(&self->random, count + 1) : 0;
    require(self, "view", pathshm_view_avoid(self->cache, desk->view, desk->avoided, in_view),
            PATHSHM_OK);
    options->avoid = desk->avoided + in_view;
    options->avoid_count = count - in_view;
    desk->asked.reversible = false;
}

static void begin_turn(reader *desk) {
    const stage *set = desk->self->set;
    rng *random = &desk->self->random;
    uint32_t profile = rng_below(random, 2 * PROFILES - 1), view = rng_below(random, 5 * VIEWS / 2);
    const world *seen = profile < PROFILES ? &set->seen[profile] : &set->built;
    do
        desk->asked.source = world_random_node(seen, random);
    while (!world_is_open(seen, desk->asked.source) && rng_below(random, 32));
    desk->through.profile = profile < PROFILES ? &set->profiles[profile] : NULL;
    desk->through.view = view < VIEWS ? view : VIEWS;
    memset(desk->through.own, 0, set->built.count * sizeof *desk->through.own);
    pathshm_view_clear(desk->view);
    desk->asked.reversible = !set->built.one_way;
    desk->asked.lens = (pathshm_options)PATHSHM_OPTIONS_INIT;
    desk->asked.lens.profile = profile < PROFILES ? set->profiles[profile].name : NULL;
    desk->asked.lens.named_view = view < VIEWS ? set->view_names[view] : NULL;
    if (rng_below(random, 6) == 0)
        draw_private_view(desk);
    if (rng_below(random, 6) == 0)
        draw_avoided(desk);
    desk->spanned = (interval){0};
    desk->last.length = 0;
}

static bool is_quiet(const interval *during) {
    return memcmp(during->first, during->last, sizeof during->first) == 0;
}

/* Repair goes on meanwhile, and the handle has done other work. */
static void compare_with_last(reader *desk) {
    const question *asked = &desk->asked;
    repeat *last = &desk->last;
    size_t length = asked->results->length, bytes = length * sizeof *asked->path;
    if (last->length && last->goal == *asked->goals &&
        memcmp(&last->during, &desk->spanned, sizeof last->during) == 0) {
        if (length != last->length || memcmp(last->path, asked->path, bytes) != 0)
            fail_with(desk->self, "wrong answer", "a repeatable path came out otherwise");
        tally(desk->self, REPEATED, 1);
    }
    last->during = desk->spanned;
    last->goal = *asked->goals;
    last->length = length;
    memcpy(last->path, asked->path, bytes);
}

/* Each of many pairs is a query of its own. Any other call counts once. */
static void count_query(const reader *desk) {
    const worker *self = desk->self;
    const question *asked = &desk->asked;
    uint64_t count = is_of_pairs(asked) ? asked->count : 1;
    tally(self, QUERIES, count);
    tally(self, BY_KIND + asked->kind, count);
    tally(self, BY_SOURCE + asked->results->source, 1);
    tally(self, OVERLAPPED, !is_quiet(&desk->spanned));
    tally(self, WITH_PROFILE, asked->lens.profile ? count : 0);
    tally(self, IN_NAMED_VIEW, asked->lens.named_view ? count : 0);
    tally(self, IN_PRIVATE_VIEW, asked->lens.view ? count : 0);
    tally(self, AVOIDING, asked->lens.avoid ? count : 0);
}

/* False if the turn should end, because its view is gone or the journals have run on. */
static bool judge_query(reader *desk) {
    worker *self = desk->self;
    const journal *books = self->common->journals;
    question *asked = &desk->asked;
    const world *model = &self->set->built;
    unsigned has = self->set->plan->has;
    (has & MESH ? mesh_question_draw : question_draw)(asked, model, &self->random);
    if (asked->kind == ASK_REPEATABLE && desk->last.length && rng_below(&self->random, 2))
        *asked->goals = desk->last.goal;
    interval during;
    interval_begin(&during, books);
    enter_call(self, QUERY_US);
    if (has & MESH)
        mesh_question_ask(asked, model, self->cache);
    else
        question_ask(asked, self->cache);
    leave_call(self);
    interval_end(&during, books);
    if (memcmp(&during, &desk->spanned, sizeof during) != 0)
        desk->found = interval_span(&during, books, self->set, &desk->through, &desk->maps);
    desk->spanned = during;
    tally(self, UNJUDGED, !desk->found);
    if (!desk->found || (asked->status == PATHSHM_BAD_ARGUMENT && desk->found & VIEW_WAS_MISSING))
        return false;
    if (asked->status < 0)
        fail_with(self, question_names[asked->kind], pathshm_last_error(self->cache));
    if (!(desk->found & VIEW_WAS_THERE))
        fail_with(self, "wrong answer", "there was no such view");
    if (has & MESH ? mesh_question_fault(asked, &desk->maps, !(has & COSTS))
                   : question_fault(asked, &desk->maps))
        fail_with(self, "wrong answer", desk->maps.fault);
    if (asked->kind == ASK_REPEATABLE && asked->status == PATHSHM_OK && is_quiet(&during))
        compare_with_last(desk);
    count_query(desk);
    return true;
}

void read_map(worker *self, unsigned least_turns) {
    static reader desk;
    desk.self = self;
    desk.maps = span_of(&self->set->built);
    require(self, "view", pathshm_view_create(self->cache, &desk.view), PATHSHM_OK);
    for (unsigned turn = 0; next_turn(self) || turn < least_turns; turn++) {
        /* Once nothing is edited, many ways of looking tell more than many queries. */
        unsigned left = least_turns ? 64 : self->set->plan->size->queries_a_turn;
        for (begin_turn(&desk); left && judge_query(&desk);)
            left--;
    }
    pathshm_view_destroy(desk.view);
    span_free(&desk.maps);
}
