/* The changes are made in a draft of the matrix, whose cache lines are copied as they are needed,
 * so the work follows the changes and not the matrix. The form stays if every new entry fits its
 * coding and no better coding has come to fit. That can happen only if each new entry fits the
 * better one and some old one did not, and then the search for another misfit mostly ends in the
 * first row. */
#include "matrix/patch.h"

#include "matrix/pack.h"
#include "matrix/valleys.h"

#include <string.h>

enum {
    LINE = 64 /* bytes */
};

typedef struct patching {
    const region_tree *tree;
    const cost_matrix *stored;
    cost_matrix draft;
    char *bytes;       /* the draft's */
    uint64_t *copied;  /* its lines */
    uint64_t *suspect; /* laid out as the valleys are: those that may have changed */
    uint32_t *line;
    uint32_t ground; /* of FORMULA rows */
    size_t tiles;
} patching;

/* Of the rows or of the block. */
typedef struct coding_notes {
    coding code;
    unsigned fit_before, fit_after; /* every changed entry */
} coding_notes;

/* Returns where those bytes are in the draft. */
static inline void *drafted(const patching *job, size_t at, size_t count) {
    for (size_t line = at / LINE; line * LINE < at + count; line++)
        if (bit_claim(job->copied, line))
            memcpy(job->bytes + line * LINE, job->stored->start + line * LINE, LINE);
    return job->bytes + at;
}

static void read_drafted_row(const patching *job, direction way, size_t own, slot_span slots,
                             uint32_t *out) {
    size_t size = coding_bytes(rows_coding(job->draft.form));
    drafted(job, job->draft.rows_at[way] + row_index(&job->draft, own, slots.first) * size,
            slots.count * size);
    job->tree->kernel->read_row(&job->draft, way, own, slots.first, slots.count, out);
}

/* False if the entry does not fit. */
static bool write_entry(const patching *job, coding_notes *notes, size_t codes_at, size_t index,
                        const step_change *change) {
    const uint32_t *places = job->draft.places;
    uint32_t direct = metric_cost(job->draft.unit, places[change->from], places[change->to]);
    notes->fit_before &= codings_fitting(change->before, direct, job->ground);
    notes->fit_after &= codings_fitting(change->after, direct, job->ground);
    if (!(notes->fit_after >> notes->code & 1) || entry_is_large(change->after))
        return false;
    size_t size = coding_bytes(notes->code);
    void *code = drafted(job, codes_at + index * size, size);
    if (notes->code == CODING_WIDE)
        *(uint32_t *)code = change->after;
    else
        *(short_code *)code = encode_entry(notes->code, change->after, direct);
    return true;
}

static unsigned codings_to_try(const coding_notes *notes) {
    return notes->fit_after & ~notes->fit_before & ((1u << notes->code) - 1);
}

static bool rows_fit_any(const patching *job, unsigned codings) {
    const size_t own = job->draft.region->own, boundary = job->draft.region->boundary;
    for (unsigned way = FORWARD; way <= matrix_is_directed(&job->draft); way++)
        for (size_t i = 0; i < own && codings; i++) {
            read_drafted_row(job, way, i, (slot_span){0, own}, job->line);
            read_drafted_row(job, way, i, (slot_span){own, boundary}, job->line + own);
            entry_run run = {job->line, job->draft.places, job->draft.places[i], own + boundary};
            codings = job->tree->kernel->fit(&run, codings, job->draft.unit, job->ground);
        }
    return codings;
}

static bool block_fits_any(const patching *job, unsigned codings) {
    const cost_matrix *draft = &job->draft;
    const uint32_t *places = draft->places + draft->region->own;
    size_t size = coding_bytes(block_coding(draft->form));
    for (size_t i = draft->region->boundary; i-- && codings;) {
        entry_run run = {job->line, places, places[i], block_row_length(draft, i)};
        drafted(job, block_index(draft, i, 0) * size, run.count * size);
        job->tree->kernel->read_block(draft, FORWARD, i, run.count, job->line);
        codings = job->tree->kernel->fit(&run, codings, draft->unit, 0);
    }
    return codings;
}

/* A row's valleys depend on its neighbours' entries too. */
static void suspect_valleys(const patching *job, direction way, size_t own, size_t tile) {
    size_t count = job->draft.region->own;
    uint64_t *rows = job->suspect + (way * job->tiles + tile) * bit_words(count);
    for (size_t i = MAX(own, 2) - 1; i <= own + 1 && i + 1 < count; i++)
        bit_set(rows, i);
}

static bool patch_rows(const patching *job, const change_list changes[2]) {
    const cost_matrix *draft = &job->draft;
    coding_notes notes = {rows_coding(draft->form), EVERY_CODING,
                          possible_codings(job->tree->map, job->ground)};
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (size_t i = 0; i < changes[way].count; i++) {
            const step_change *change = &changes[way].items[i];
            bool sets_ground = change->from == 0 && change->to == 1 &&
                               formula_ground(job->tree->map, draft, change->after) != job->ground;
            if (sets_ground || !write_entry(job, &notes, draft->rows_at[way],
                                            row_index(draft, change->from, change->to), change))
                return false;
            if (has_valleys(draft))
                suspect_valleys(job, way, change->from, tile_of(draft->region, change->to));
        }
    return !rows_fit_any(job, codings_to_try(&notes));
}

static bool patch_block(const patching *job, const change_list *changes) {
    const cost_matrix *draft = &job->draft;
    size_t own = draft->region->own;
    coding_notes notes = {block_coding(draft->form), EVERY_CODING,
                          possible_codings(job->tree->map, 0)};
    for (const step_change *change = changes->items;
         changes->count && change != changes->items + changes->count; change++)
        if (!write_entry(job, &notes, 0, block_index(draft, change->from - own, change->to - own),
                         change))
            return false;
    return !block_fits_any(job, codings_to_try(&notes));
}

static void patch_gap(const patching *job, size_t own) {
    uint32_t ahead[VECTOR], back[VECTOR];
    read_drafted_row(job, FORWARD, own - 1, (slot_span){own, 1}, ahead);
    read_drafted_row(job, FORWARD, own, (slot_span){own - 1, 1}, back);
    uint32_t *gap = drafted(job, job->draft.gaps_at + own * sizeof *gap, sizeof *gap);
    *gap = gap_between(ahead[0], back[0]);
    for (unsigned way = FORWARD; way <= matrix_is_directed(&job->draft); way++)
        for (size_t tile = 0; tile < job->tiles; tile++)
            suspect_valleys(job, way, own, tile);
}

static void patch_tile(const patching *job, direction way, size_t tile) {
    const size_t words = bit_words(job->draft.region->own),
                 first = (way * job->tiles + tile) * words;
    const slot_span columns = tile_slots(job->draft.region, tile);
    uint32_t held[3][TILE]; /* the last rows read, by their number modulo 3 */
    size_t unread = 0;
    FOR_EACH_BIT(own, job->suspect + first, words) {
        for (unread = MAX(unread, own - 1); unread <= own + 1; unread++)
            read_drafted_row(job, way, unread, columns, held[unread % 3]);
        const uint32_t *const rows[] = {held[(own + 2) % 3], held[own % 3], held[(own + 1) % 3]};
        uint64_t *word =
            drafted(job, job->draft.valleys_at + (first + own / 64) * sizeof *word, sizeof *word);
        uint64_t bit = UINT64_C(1) << own % 64;
        *word = has_valley(job->tree->kernel, &job->draft, own, columns, rows) ? *word | bit
                                                                               : *word & ~bit;
    }
}

static void patch_valleys(const patching *job, const change_list *forward) {
    size_t own = job->draft.region->own;
    drafted(job, job->draft.gaps_at, (own + 1) * sizeof(uint32_t));
    for (size_t i = 0; i < forward->count; i++) {
        size_t from = forward->items[i].from, to = forward->items[i].to;
        if (to < own && (from == to + 1 || to == from + 1))
            patch_gap(job, MAX(from, to));
    }
    for (unsigned way = FORWARD; way <= matrix_is_directed(&job->draft); way++)
        for (size_t tile = 0; tile < job->tiles; tile++)
            patch_tile(job, way, tile);
}

static bool list_writes(const patching *job, size_t lines, write_list *writes) {
    const uint32_t *old = (const void *)job->stored->start, *fresh = (const void *)job->bytes;
    const size_t line_words = LINE / sizeof *old, words = job->stored->bytes / sizeof *old;
    FOR_EACH_BIT(line, job->copied, bit_words(lines)) {
        size_t first = line * line_words;
        if (memcmp(old + first, fresh + first, LINE) == 0)
            continue;
        if (!ARRAY_RESERVE(*writes, writes->count + line_words))
            return false;
        for (size_t at = first; at < MIN(words, first + line_words); at++) {
            writes->items[writes->count] = (entry_write){at, fresh[at]};
            writes->count += old[at] != fresh[at];
        }
    }
    return true;
}

bool patch_matrix(const region_tree *tree, const cost_matrix *stored, const mending *changes,
                  arena *scratch, write_list *writes) {
    const tree_region *region = stored->region;
    patching job = {.tree = tree,
                    .stored = stored,
                    .draft = *stored,
                    .tiles = tiles_in(region->own) + tiles_in(region->boundary)};
    bool rows_changed = changes->rows[FORWARD].count || changes->rows[BACKWARD].count;
    size_t lines = stored->bytes / LINE + 1;
    writes->count = 0;
    if (!rows_changed && !changes->block.count)
        return true;
    do {
        ARENA_TAKE(scratch, job.bytes, stored->bytes + HEAP_SLACK);
        ARENA_TAKE(scratch, job.copied, bit_words(lines));
        ARENA_TAKE(scratch, job.suspect,
                   (stored->gaps_at - stored->valleys_at) / sizeof *job.suspect);
        ARENA_TAKE(scratch, job.line, region_width(region) + TILE);
    } while (arena_grew(scratch));
    if (scratch->failed)
        return false;
    memset(job.copied, 0, bit_words(lines) * sizeof *job.copied);
    memset(job.suspect, 0, (stored->gaps_at - stored->valleys_at));
    job.draft.start = job.bytes;
    job.ground =
        rows_changed ? formula_ground(tree->map, stored, row_entry(stored, FORWARD, 0, 1)) : 0;
    if (!patch_rows(&job, changes->rows) || !patch_block(&job, &changes->block))
        return false;
    if (rows_changed && has_valleys(stored))
        patch_valleys(&job, &changes->rows[FORWARD]);
    return list_writes(&job, lines, writes);
}

bool repack_matrix(const region_tree *tree, const cost_matrix *stored, const mending *changes,
                   uint32_t flags, arena *scratch, packed_matrix *packed) {
    const size_t own = stored->region->own, width = region_width(stored->region);
    uint32_t id = region_id(tree, stored->region);
    flat_matrix flat = {.flags = flags};
    do
        flat_matrix_take(&flat, tree, id, scratch);
    while (arena_grew(scratch));
    if (scratch->failed)
        return false;
    flatten_matrix(tree->kernel, stored, &flat);
    for (unsigned way = FORWARD; way <= BACKWARD; way++)
        for (size_t i = 0; i < changes->rows[way].count; i++) {
            const step_change *change = &changes->rows[way].items[i];
            flat.rows[way][change->from * width + change->to] = change->after;
        }
    for (size_t i = 0; i < changes->block.count; i++) {
        const step_change *change = &changes->block.items[i];
        flat.block[block_index(stored, change->from - own, change->to - own)] = change->after;
    }
    *packed = pack_matrix(tree, id, &flat);
    return true;
}
