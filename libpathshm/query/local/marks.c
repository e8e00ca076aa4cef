#include "query/local/marks.h"

#include "map/state.h"
#include "query/trust.h"

typedef struct marking {
    overlay *laid;
    const region_tree *tree;
    uint8_t mark;
} marking;

static void mark_chain(void *context, pathshm_node node) {
    const marking *job = context;
    uint8_t *marks = job->laid->marks;
    for (uint32_t id = home_region(job->tree, node); id != NO_REGION && !(marks[id] & job->mark);
         id = job->tree->regions[id].parent) {
        if (!marks[id])
            job->laid->marked.items[job->laid->marked.count++] = id;
        marks[id] |= job->mark;
    }
}

static void mark_tier(overlay *laid, const node_table *tier, const layer *against) {
    marking job = {laid, &against->tree, 0};
    FOR_EACH_ENTRY(entry, tier) {
        uint8_t own = (uint8_t)entry->value;
        uint8_t shared = atomic_load_explicit(&against->ground[entry->node], memory_order_relaxed);
        job.mark = ground_is_cheaper(own, shared) ? MARK_DROP : MARK_RISE;
        if (own != shared)
            visit_neighbourhood(job.tree->map, entry->node, mark_chain, &job);
    }
}

static void mark_arcs(overlay *laid, const private_arcs *arcs, const layer *against) {
    marking job = {laid, &against->tree, arcs->drops ? MARK_DROP : MARK_RISE};
    for (size_t i = 0; i < arcs->ends.count; i++)
        visit_neighbourhood(job.tree->map, arcs->ends.items[i], mark_chain, &job);
}

void mark_overlay(overlay *laid, const layer *against, const private_arcs *arcs) {
    if (!laid->marks_are_stale && laid->marked_layer == against->identity &&
        laid->marked_writes == against->writes)
        return;
    while (laid->marked.count)
        laid->marks[laid->marked.items[--laid->marked.count]] = 0;
    mark_tier(laid, &laid->patched, against);
    if (laid->opens_blocks)
        mark_tier(laid, &laid->opened, against);
    if (arcs)
        mark_arcs(laid, arcs, against);
    laid->marked_layer = against->identity;
    laid->marked_writes = against->writes;
    laid->marks_are_stale = laid->avoided_are_marked = false;
    laid->copy.revision++;
}

void mark_avoided(overlay *laid) {
    if (laid->avoided_are_marked || !laid->avoided.entries.count)
        return;
    marking job = {laid, &laid->copy.original->tree, MARK_AVOIDED};
    FOR_EACH_ENTRY(entry, &laid->avoided) {
        visit_neighbourhood(job.tree->map, entry->node, mark_chain, &job);
    }
    laid->avoided_are_marked = true;
    laid->copy.revision++;
}
