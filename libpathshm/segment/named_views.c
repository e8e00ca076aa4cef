#include "segment/named_views.h"

#include "base/checksum.h"
#include "base/status.h"
#include "map/profile.h"

#include <errno.h>
#include <string.h>

pathshm_status view_name_from(const char *text, view_name *name, pathshm_error *error) {
    if (!text || !label_is_valid(text))
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "\"%.100s\" can't name a view: use 1 to %d letters, digits, '_', '-' and '.', "
                    "not starting with '.' or '-'",
                    text ? text : "", PATHSHM_LABEL_MAX - 1);
    *name = (view_name){0};
    memcpy(name->text, text, strlen(text));
    return PATHSHM_OK;
}

uint64_t view_name_hash(const view_name *name) {
    return checksum(0, name->text, strlen(name->text));
}

static _Atomic uint32_t *name_hashes(const segment *shared) {
    return segment_section(shared, SECTION_VIEW_HASHES);
}

/* By chunk: 1 more than its view's slot, or 0. */
static _Atomic uint16_t *chunk_owners(const segment *shared) {
    return segment_section(shared, SECTION_CHUNK_OWNERS);
}

/* Each is 0, or a node over its patch. */
static _Atomic uint64_t *patch_words(const segment *shared) {
    return segment_section(shared, SECTION_PATCHES);
}

uint32_t view_slots(const segment *shared) {
    uint32_t slots = atomic_load_explicit(&shared->control->view_slots, memory_order_acquire);
    return MIN(slots, PATHSHM_MAX_NAMED_VIEWS);
}

static uint32_t most_chunks(const segment *shared) {
    return (uint32_t)(shared->plan.bytes[SECTION_CHUNK_OWNERS] / sizeof(uint16_t));
}

static uint32_t chunks_used(const segment *shared) {
    uint32_t chunks = atomic_load_explicit(&shared->control->chunks, memory_order_acquire);
    return MIN(chunks, most_chunks(shared));
}

bool view_still_lives(const segment *shared, view_id view) {
    /* Acquire, with the release fence that an editor passes before it makes anything live. */
    atomic_thread_fence(memory_order_acquire);
    return atomic_load_explicit(&view_in(shared, view.slot)->born, memory_order_relaxed) ==
           view.born;
}

bool view_name_at(const segment *shared, uint32_t slot, uint64_t version, view_name *name) {
    const named_view *view = view_in(shared, slot);
    words_load(name, view->name, sizeof *name);
    name->text[sizeof name->text - 1] = '\0';
    return atomic_load_explicit(&view->named_at, memory_order_relaxed) < version;
}

view_id view_find(const segment *shared, const view_name *name) {
    const _Atomic uint32_t *hashes = name_hashes(shared);
    uint32_t hash = (uint32_t)view_name_hash(name);
    for (uint32_t slot = 0, slots = view_slots(shared); slot < slots; slot++) {
        if (atomic_load_explicit(&hashes[slot], memory_order_relaxed) != hash)
            continue;
        uint64_t born = atomic_load_explicit(&view_in(shared, slot)->born, memory_order_acquire);
        view_name found;
        if (born && view_name_at(shared, slot, born, &found) && !strcmp(found.text, name->text))
            return (view_id){slot, born};
    }
    return (view_id){0};
}

pathshm_status refuse_view(const segment *shared, const view_name *name, pathshm_error *error) {
    return FAIL(error, PATHSHM_BAD_ARGUMENT, "the cache \"%s\" has no view named \"%s\"",
                shared->name.text, name->text);
}

/* It spares a walk the other views' chunks, so that walking all is not quadratic. */
typedef struct chunk_range {
    uint32_t first, end;
} chunk_range;

static chunk_range range_of(const segment *shared, uint32_t slot) {
    uint64_t word = slot < view_slots(shared)
                        ? atomic_load_explicit(&view_in(shared, slot)->chunks, memory_order_relaxed)
                        : 0;
    uint32_t used = chunks_used(shared), end = MIN((uint32_t)(word >> 32), used);
    return (chunk_range){MIN((uint32_t)word, end), end};
}

static void set_range(const segment *shared, uint32_t slot, chunk_range range) {
    SHARED_STORE(&view_in(shared, slot)->chunks, range.end * (UINT64_C(1) << 32) + range.first,
                 memory_order_relaxed);
}

patch_walk patches_of(const segment *shared, uint32_t slot) {
    chunk_range range = range_of(shared, slot);
    return (patch_walk){.patch = {.kind = ITEM_PATCH, .other = slot},
                        .shared = shared,
                        .position = range.first * CHUNK_PATCHES,
                        .end = range.end * CHUNK_PATCHES};
}

/* Moves on to the next word of the view's chunks. */
static bool next_word(patch_walk *walk, uint64_t *word) {
    const _Atomic uint16_t *owners = chunk_owners(walk->shared);
    while (walk->position < walk->end && walk->position % CHUNK_PATCHES == 0 &&
           atomic_load_explicit(&owners[walk->position / CHUNK_PATCHES], memory_order_relaxed) !=
               walk->patch.other + 1)
        walk->position += CHUNK_PATCHES;
    if (walk->position == walk->end)
        return false;
    walk->patch.position = walk->position++;
    *word = atomic_load_explicit(&patch_words(walk->shared)[walk->patch.position],
                                 memory_order_relaxed);
    return true;
}

bool next_patch(patch_walk *walk) {
    for (uint64_t word; next_word(walk, &word);) {
        walk->patch.node = (pathshm_node)(word >> 32);
        walk->patch.value = (uint32_t)word;
        if (walk->patch.value && change_is_possible(walk->shared, walk->patch))
            return true;
    }
    return false;
}

int view_prepare(const segment *shared, uint32_t slot, const view_name *name) {
    int cause = segment_grow(shared, SECTION_VIEW_HASHES, (slot + 1) * sizeof(uint32_t));
    cause = cause ? cause : segment_grow(shared, SECTION_VIEWS, (slot + 1) * sizeof(named_view));
    if (cause)
        return cause;
    named_view *view = view_in(shared, slot);
    SHARED_STORE(&view->named_at, applied_version(shared), memory_order_relaxed);
    words_store(view->name, name, sizeof *name);
    SHARED_STORE(&name_hashes(shared)[slot], (uint32_t)view_name_hash(name), memory_order_relaxed);
    if (slot >= view_slots(shared))
        SHARED_STORE(&shared->control->view_slots, slot + 1, memory_order_release);
    return 0;
}

static int allocate_chunks(const segment *shared, uint64_t count) {
    int cause = segment_grow(shared, SECTION_CHUNK_OWNERS, count * sizeof(uint16_t));
    return cause ? cause
                 : segment_grow(shared, SECTION_PATCHES, count * CHUNK_PATCHES * sizeof(uint64_t));
}

/* A chunk without an owner is all zero. */
static int claim_chunk(const segment *shared, uint32_t slot, uint32_t *chunk) {
    _Atomic uint16_t *owners = chunk_owners(shared);
    uint32_t used = chunks_used(shared);
    while (*chunk < used && atomic_load_explicit(&owners[*chunk], memory_order_relaxed))
        ++*chunk;
    uint64_t count = *chunk + 1;
    int cause = count > most_chunks(shared) ? ERANGE : allocate_chunks(shared, count);
    if (cause)
        return cause;
    if (count > used)
        SHARED_STORE(&shared->control->chunks, (uint32_t)count, memory_order_release);
    chunk_range range = range_of(shared, slot);
    range.first = range.end ? MIN(range.first, *chunk) : *chunk;
    range.end = MAX(range.end, (uint32_t)count);
    set_range(shared, slot, range);
    SHARED_STORE(&owners[*chunk], (uint16_t)(slot + 1), memory_order_relaxed);
    return 0;
}

/* Once the walk has claimed a chunk, it ends with that one, and `patch.node` counts the chunks
 * that are known to have owners. */
int next_free_patch(patch_walk *walk) {
    for (;;) {
        for (uint64_t word; next_word(walk, &word);)
            if (!word)
                return 0;
        int cause = claim_chunk(walk->shared, walk->patch.other, &walk->patch.node);
        if (cause)
            return cause;
        walk->position = walk->patch.node * CHUNK_PATCHES;
        walk->end = walk->position + CHUNK_PATCHES;
    }
}

static void free_chunks(const segment *shared, uint32_t slot) {
    _Atomic uint16_t *owners = chunk_owners(shared);
    chunk_range range = range_of(shared, slot);
    for (uint32_t chunk = range.first; chunk < range.end; chunk++)
        if (atomic_load_explicit(&owners[chunk], memory_order_relaxed) == slot + 1)
            SHARED_STORE(&owners[chunk], 0, memory_order_relaxed);
    set_range(shared, slot, (chunk_range){0});
}

int patches_reserve(const segment *shared, uint64_t count) {
    const _Atomic uint16_t *owners = chunk_owners(shared);
    uint64_t wanted = count / CHUNK_PATCHES, used = chunks_used(shared);
    for (uint32_t chunk = 0; wanted && chunk < used; chunk++)
        wanted -= !atomic_load_explicit(&owners[chunk], memory_order_relaxed);
    return used + wanted > most_chunks(shared) ? ERANGE : allocate_chunks(shared, used + wanted);
}

void view_hide(const segment *shared, change given) {
    if (given.kind == ITEM_VIEW && !given.value)
        SHARED_STORE(&view_in(shared, given.other)->born, 0, memory_order_release);
}

void view_apply(const segment *shared, change given) {
    if (given.kind == ITEM_PATCH)
        SHARED_STORE(&patch_words(shared)[given.position],
                     given.value ? (uint64_t)given.node << 32 | given.value : 0,
                     memory_order_relaxed);
    else if (given.kind == ITEM_VIEW && !given.value)
        free_chunks(shared, given.other);
}

/* Both release, with choose_layer(): whoever sees either sees the name and all of the patches. */
void view_show(const segment *shared, change given, uint64_t version) {
    if (given.kind != ITEM_VIEW && given.kind != ITEM_PATCH)
        return;
    named_view *view = view_in(shared, given.other);
    SHARED_STORE(&view->changed_at, version, memory_order_release);
    if (given.kind == ITEM_VIEW && given.value)
        SHARED_STORE(&view->born, version, memory_order_release);
}
