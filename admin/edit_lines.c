/* pathshm edit: edits of several kinds in one batch, a line for each. */
#include "edit_lines.h"

#include "batch.h"
#include "mesh.h"

#include <stdlib.h>
#include <string.h>

/* 0 if it is no edit of nodes. */
static uint16_t action_of(const char *verb) {
    static const char *const verbs[] = {[PATHSHM_BLOCK] = "block",
                                        [PATHSHM_UNBLOCK] = "unblock",
                                        [PATHSHM_SET_COST] = "cost",
                                        [PATHSHM_COVER] = "cover",
                                        [PATHSHM_UNCOVER] = "uncover"};
    for (size_t action = PATHSHM_BLOCK; action < COUNT_OF(verbs); action++)
        if (strcmp(verb, verbs[action]) == 0)
            return (uint16_t)action;
    return 0;
}

static void add_node_edits(session *tool, area_list *areas, uint16_t action, word_reader *words) {
    areas->action = action;
    areas->value = 0;
    if (action == PATHSHM_SET_COST) {
        const char *text = next_word(words);
        double cost;
        if (!text || !parse_amount(text, &cost) || cost < 1 || cost > 255 || cost != (int)cost) {
            session_refuse(tool, "a cost must be a whole number from 1 to 255, not \"%s\"",
                           text ? text : "");
            return;
        }
        areas->value = (uint16_t)cost;
    }
    const char *area = next_word(words);
    if (!area && !words->broken)
        session_refuse(tool, "there is no AREA");
    for (; area; area = next_word(words))
        add_area(tool, areas, area);
}

static void add_arc_edit(session *tool, mixed_edits *all, word_reader *words) {
    const char *from = next_word(words), *to = next_word(words), *state = next_word(words);
    const char *flag = next_word(words);
    pathshm_arc_edit arc = {.flags = flag ? PATHSHM_ONE_WAY : 0};
    if (words->broken)
        return;
    if (!state || (flag && strcmp(flag, "--one-way") != 0) || next_word(words)) {
        session_refuse(tool, "write arc FROM TO closed|built|open|WEIGHT [--one-way]");
        return;
    }
    if (!parse_arc_state(state, &arc))
        session_refuse(tool, BAD_ARC_STATE, state);
    arc.from = parse_node(tool, from);
    arc.to = parse_node(tool, to);
    all->arcs = make_room(all->arcs, &all->arc_capacity, all->arc_count + 1, sizeof arc);
    all->arcs[all->arc_count++] = arc;
}

static void add_line(session *tool, char *line, void *context) {
    mixed_edits *all = context;
    word_reader words = read_words(tool, line);
    const char *verb = *line == '#' ? NULL : next_word(&words);
    if (verb && strcmp(verb, "arc") == 0)
        add_arc_edit(tool, all, &words);
    else if (verb && action_of(verb))
        add_node_edits(tool, &all->areas, action_of(verb), &words);
    else if (verb)
        session_refuse(tool, "an edit is block, unblock, cost, cover, uncover or arc, not \"%s\"",
                       verb);
    if (words.broken)
        session_refuse(tool, BROKEN_QUOTES);
}

void add_edit_line(session *tool, mixed_edits *all, const char *text) {
    if (strcmp(text, "-") == 0) {
        visit_input_lines(tool, add_line, all);
        return;
    }
    char *copy = memcpy(allocate(strlen(text) + 1, 1), text, strlen(text));
    add_line(tool, trim_line(copy), all);
    free(copy);
}

void put_in_batch(const mixed_edits *all, pathshm_batch *batch) {
    batch->edits = all->areas.items;
    batch->edit_count = all->areas.count;
    batch->arc_edits = all->arcs;
    batch->arc_edit_count = all->arc_count;
}

void mixed_edits_free(mixed_edits *all) {
    free(all->areas.items);
    free(all->arcs);
}

static void fill_with_lines(session *tool, pathshm_batch *batch, void *edits) {
    mixed_edits *all = edits;
    all->areas.count = all->arc_count = 0;
    for (size_t i = 1; i < tool->line->operand_count && !session_failed(tool); i++)
        add_edit_line(tool, all, tool->line->operands[i]);
    put_in_batch(all, batch);
}

static int run_edit(const call *line) {
    mixed_edits all = {0};
    int status = apply_operands(line, fill_with_lines, &all);
    mixed_edits_free(&all);
    return status;
}

const command edit_command = {
    .name = "edit",
    .operands = "NAME EDIT...",
    .fewest = 2,
    .most = ANY_NUMBER,
    .summary = "Apply edits of several kinds as one batch",
    .details =
        "An EDIT is one of these, in quotes; \"-\" reads lines of them from standard input.\n"
        "    block|unblock|cover|uncover AREA...\n"
        "    cost COST AREA...\n"
        "    arc FROM TO closed|built|open|WEIGHT [--one-way]",
    .options = {json_option, view_option, reach_option, batch_options},
    .run = run_edit};
