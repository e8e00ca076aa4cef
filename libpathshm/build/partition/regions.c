/* From the dissection's pieces to the tree of regions. A region takes in the cuts of its halves,
 * and of theirs, wherever one wider matrix is smaller than the separate ones, or nearly. */
#include "base/status.h"
#include "build/mesh/blueprint.h"
#include "build/partition/boxes.h"
#include "build/partition/dissection.h"
#include "matrix/pack.h"

#include <stdlib.h>
#include <string.h>

/* A level costs a climb much the same however small it is, so one less is worth so many entries. */
enum {
    ENTRIES_PER_LEVEL = 192
};

typedef struct pool_range {
    size_t first, count;
} pool_range;

typedef struct shaping {
    blueprint *plan;
    const dissection *cuts;
    uint32_t *position;     /* by index: where the node is in the order */
    uint32_t *noted;        /* by position: scratch */
    pool_range *boundaries; /* by piece: positions, in `boundary_pool` */
    u32_array boundary_pool;
    ARRAY(tree_region) regions;
    u32_array top_pieces;    /* by region */
    ARRAY(pool_range) slots; /* by region: positions, in `slot_pool` */
    u32_array slot_pool;
} shaping;

static uint32_t own_count(const shaping *job, uint32_t piece) {
    return job->cuts->pieces[piece].end - job->cuts->pieces[piece].own_begin;
}

static bool note_boundary(shaping *job, uint32_t id, uint32_t position) {
    const dissected_piece *piece = &job->cuts->pieces[id];
    if ((position >= piece->begin && position < piece->end) || job->noted[position] == id)
        return true;
    job->noted[position] = id;
    return ARRAY_PUSH(job->boundary_pool, position);
}

/* Its halves are done. */
static bool find_boundary(shaping *job, uint32_t id) {
    const blueprint *plan = job->plan;
    const dissected_piece *piece = &job->cuts->pieces[id];
    size_t first = job->boundary_pool.count;
    for (uint32_t at = piece->own_begin; at < piece->end; at++)
        for (neighbours walk = neighbours_of(plan, job->cuts->order[at]);
             next_neighbour(plan, &walk);)
            if (!note_boundary(job, id, job->position[graph_index(&plan->map, walk.node)]))
                return false;
    for (uint32_t half = piece->halves; half < piece->halves + piece->parts; half++)
        for (size_t i = 0; i < job->boundaries[half].count; i++)
            if (!note_boundary(job, id, job->boundary_pool.items[job->boundaries[half].first + i]))
                return false;
    job->boundaries[id] = (pool_range){first, job->boundary_pool.count - first};
    return true;
}

/* The entries saved if a region of that size takes in the cut of `piece`. Those that it gains count
 * half again, since repair slows with the number of own nodes. */
static int64_t saving(const shaping *job, uint32_t piece, int64_t own, int64_t boundary) {
    int64_t cut = own_count(job, piece), its_boundary = (int64_t)job->boundaries[piece].count;
    if (job->cuts->settled || !job->cuts->pieces[piece].halves || own + cut > MAX_OWN ||
        own + cut + boundary > MAX_WIDTH)
        return 0;
    int64_t its_block_and_shape = its_boundary * its_boundary / 2 + 2 * its_boundary;
    return its_block_and_shape + ENTRIES_PER_LEVEL -
           cut * (2 * own + boundary - its_boundary) * 3 / 2;
}

static bool add_own_nodes(shaping *job, uint32_t id) {
    const dissected_piece *piece = &job->cuts->pieces[id];
    for (uint32_t at = piece->own_begin; at < piece->end; at++)
        if (!ARRAY_PUSH(job->slot_pool, at))
            return false;
    return true;
}

/* Adds the region's own nodes to the slot pool, and lists the pieces that become its children. */
static bool gather_region(shaping *job, uint32_t top, uint32_t children[MAX_CHILDREN],
                          size_t *count) {
    size_t first = job->slot_pool.count, taken = 0;
    children[0] = top;
    for (*count = 1; taken < *count;) {
        const dissected_piece *piece = &job->cuts->pieces[children[taken]];
        if (!add_own_nodes(job, children[taken]))
            return false;
        if (!piece->parts) {
            *count = 0;
            break;
        }
        children[taken] = piece->halves;
        for (uint32_t part = 1; part < piece->parts; part++)
            children[(*count)++] = piece->halves + part;
        int64_t best = 0;
        taken = *count;
        for (size_t i = 0; i < *count && *count < MAX_CHILDREN; i++) {
            int64_t saved = saving(job, children[i], (int64_t)(job->slot_pool.count - first),
                                   (int64_t)job->boundaries[top].count);
            taken = saved > best ? i : taken;
            best = MAX(best, saved);
        }
    }
    return true;
}

/* Orders the boundary of a child as its parent does, whose slots are in job->noted. A node that the
 * parent lacks would mean that a cut had left an arc between its sides. */
static pathshm_status order_boundary(shaping *job, uint32_t piece, pool_range parent) {
    uint32_t *boundary = job->boundary_pool.items + job->boundaries[piece].first;
    size_t count = job->boundaries[piece].count;
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = job->noted[boundary[i]];
        if (slot >= parent.count || job->slot_pool.items[parent.first + slot] != boundary[i])
            return FAIL(job->plan->error, job->cuts->settled ? PATHSHM_DAMAGED : PATHSHM_SYSTEM,
                        "the partitioner's cut does not separate");
        boundary[i] = slot;
    }
    if (count)
        qsort(boundary, count, sizeof *boundary, compare_u32);
    return PATHSHM_OK;
}

static pathshm_status add_children(shaping *job, uint32_t id, const uint32_t *pieces,
                                   size_t count) {
    pool_range slots = job->slots.items[id];
    for (size_t slot = 0; slot < slots.count; slot++)
        job->noted[job->slot_pool.items[slots.first + slot]] = (uint32_t)slot;
    for (size_t c = 0; c < count; c++) {
        TRY(order_boundary(job, pieces[c], slots));
        tree_region child = {.parent = id, .depth = (uint8_t)(job->regions.items[id].depth + 1)};
        if (!ARRAY_PUSH(job->regions, child) || !ARRAY_PUSH(job->top_pieces, pieces[c]))
            return FAIL_MEMORY(job->plan->error);
    }
    return PATHSHM_OK;
}

static pathshm_status size_region(shaping *job, uint32_t id) {
    uint32_t top = job->top_pieces.items[id], children[MAX_CHILDREN];
    size_t first = job->slot_pool.count, child_count;
    pool_range boundary = job->boundaries[top];
    if (!gather_region(job, top, children, &child_count) ||
        !ARRAY_RESERVE(job->slot_pool, job->slot_pool.count + boundary.count))
        return FAIL_MEMORY(job->plan->error);
    size_t own = job->slot_pool.count - first, width = own + boundary.count;
    if (width > MAX_WIDTH)
        return refuse_wide_region(job->plan, width,
                                  (own * width + triangle(boundary.count)) * sizeof(uint32_t));
    tree_region *region = &job->regions.items[id];
    for (size_t i = 0; i < boundary.count; i++) {
        uint32_t slot = job->boundary_pool.items[boundary.first + i];
        uint32_t position = job->slot_pool.items[job->slots.items[region->parent].first + slot];
        job->slot_pool.items[job->slot_pool.count++] = position;
        region->gates += slot < job->regions.items[region->parent].own;
    }
    region->own = (uint16_t)own;
    region->boundary = (uint16_t)boundary.count;
    region->children = (uint8_t)child_count;
    region->first_child = (uint32_t)job->regions.count;
    if (!ARRAY_PUSH(job->slots, (pool_range){first, width}))
        return FAIL_MEMORY(job->plan->error);
    return add_children(job, id, children, child_count);
}

static void write_shape(const shaping *job, const region_tree *tree, uint32_t id) {
    const tree_region *region = &tree->regions[id];
    uint32_t *places = (uint32_t *)region_places(tree, region);
    for (uint32_t slot = 0; slot < region_width(region); slot++) {
        pathshm_node node =
            job->cuts->order[job->slot_pool.items[job->slots.items[id].first + slot]];
        places[slot] = graph_place(tree->map, node);
        if (slot < region->own) {
            ((uint32_t *)tree->home_region)[graph_index(tree->map, node)] = id;
            ((uint16_t *)tree->home_slot)[graph_index(tree->map, node)] = (uint16_t)slot;
        }
    }
    if (!id)
        return;
    const tree_region *parent = &tree->regions[region->parent];
    uint64_t *masks = (uint64_t *)region_masks(tree, region);
    pool_range boundary = job->boundaries[job->top_pieces.items[id]];
    for (size_t i = 0; i < boundary.count; i++)
        bit_set(masks, mask_bit(parent, job->boundary_pool.items[boundary.first + i]));
    for (size_t word = 1; word < mask_words(parent); word++)
        *(uint16_t *)mask_rank(masks, word) =
            (uint16_t)(*mask_rank(masks, word - 1) + count_members(masks[word - 1]));
}

/* Lays the shapes out, in 64-bit words. Vectors read a little past the last. */
static void place_shapes(shaping *job, tree_facts *facts) {
    uint32_t *chain_widths = job->noted;
    uint64_t words = 0;
    for (uint32_t id = 0; id < facts->regions; id++) {
        tree_region *region = &job->regions.items[id];
        size_t rank_words = region->children ? (mask_words(region) + 3) / 4 : 0;
        region->mask_stride = (uint16_t)(mask_words(region) + rank_words);
        words += (size_t)region->children * region->mask_stride + rank_words;
        region->shape_at = (uint32_t)words;
        words += (region_width(region) + 1) / 2;
        chain_widths[id] =
            (uint32_t)padded(region_width(region)) + (id ? chain_widths[region->parent] : 0);
        facts->chain_width = MAX(facts->chain_width, chain_widths[id]);
    }
    facts->shape_words = words <= UINT32_MAX ? 4 * (words + TILE) : UINT64_MAX;
}

static bool write_tree(shaping *job) {
    blueprint *plan = job->plan;
    size_t nodes = plan->map.facts.node_count;
    region_tree tree = {.facts.regions = (uint32_t)job->regions.count,
                        .map = &plan->map,
                        .regions = job->regions.items};
    place_shapes(job, &tree.facts);
    tree.shapes = blueprint_section(plan, SECTION_SHAPES, tree.facts.shape_words, sizeof(uint16_t));
    tree.home_region = blueprint_section(plan, SECTION_HOME_REGION, nodes, sizeof(uint32_t));
    tree.home_slot = blueprint_section(plan, SECTION_HOME_SLOT, nodes, sizeof(uint16_t));
    if (!tree.shapes || !tree.home_region || !tree.home_slot)
        return false;
    for (uint32_t id = 0; id < tree.facts.regions; id++)
        write_shape(job, &tree, id);
    if (!find_boxes(&tree, job->regions.items))
        return false;
    for (uint32_t id = 0; id < tree.facts.regions; id++) {
        tree.facts.least_matrix_bytes += least_matrix_bytes(&tree, &tree.regions[id]);
        tree.facts.most_matrix_bytes += most_matrix_bytes(&tree, &tree.regions[id]);
        size_t closed = matrix_layout(&tree, &tree.regions[id], closed_form(FORM_DIRECTED)).bytes;
        /* About a byte a node at most: the few wider regions are seldom closed. */
        tree.facts.closed_bytes =
            MAX(tree.facts.closed_bytes, closed <= MAX(nodes, 8192) ? closed : 0);
    }
    blueprint_home_faces(plan);
    plan->tree = tree.facts;
    plan->sections[SECTION_REGIONS] = job->regions.items;
    job->regions.items = NULL;
    return true;
}

static pathshm_status shape(shaping *job) {
    const graph *map = &job->plan->map;
    if (!job->position || !job->noted || !job->boundaries ||
        !ARRAY_RESERVE(job->boundary_pool, 1) || !ARRAY_PUSH(job->top_pieces, 0) ||
        !ARRAY_PUSH(job->regions, (tree_region){.parent = NO_REGION}))
        return FAIL_MEMORY(job->plan->error);
    for (uint32_t at = 0; at < vertex_count(map); at++)
        job->position[graph_index(map, job->cuts->order[at])] = at;
    for (uint32_t id = job->cuts->piece_count; --id;)
        if (!find_boundary(job, id))
            return FAIL_MEMORY(job->plan->error);
    for (uint32_t id = 0; id < job->regions.count; id++)
        TRY(size_region(job, id));
    return write_tree(job) ? PATHSHM_OK : FAIL_MEMORY(job->plan->error);
}

pathshm_status blueprint_regions(blueprint *plan, const dissection *cuts) {
    size_t nodes = plan->map.facts.node_count;
    shaping job = {.plan = plan,
                   .cuts = cuts,
                   .position = calloc(nodes, sizeof *job.position),
                   .noted = calloc(MAX(nodes, cuts->piece_count), sizeof *job.noted),
                   .boundaries = calloc(cuts->piece_count, sizeof *job.boundaries)};
    pathshm_status status = shape(&job);
    free(job.position);
    free(job.noted);
    free(job.boundaries);
    free(job.boundary_pool.items);
    free(job.regions.items);
    free(job.top_pieces.items);
    free(job.slots.items);
    free(job.slot_pool.items);
    return status;
}
