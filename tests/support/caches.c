#include "support/caches.h"

#include "cache/handle.h"
#include "matrix/alike.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

contents read_whole(const char *path) {
    struct stat info;
    FILE *in = fopen(path, "rb");
    ck_assert_msg(in && fstat(fileno(in), &info) == 0, "can't read %s", path);
    contents file = {malloc((size_t)info.st_size + 1), (size_t)info.st_size};
    ck_assert_uint_eq(fread(file.data, 1, file.bytes, in), file.bytes);
    fclose(in);
    return file;
}

contents saved_contents(pathshm *cache) {
    ASSERT_DONE(pathshm_save(cache, test_path("contents")), pathshm_last_error(cache));
    return read_whole(test_path("contents"));
}

pathshm *load_valid(const char *file) {
    const char *name = test_cache_name();
    pathshm_error error;
    ASSERT_DONE(pathshm_load(name, file, NULL, &error), error.message);
    pathshm *cache = test_attach(name, PATHSHM_WRITE);
    pathshm_check_report report;
    ASSERT_DONE(pathshm_check(cache, 0, &report), pathshm_last_error(cache));
    ck_assert_uint_eq(report.regions_skipped, 0);
    return cache;
}

void assert_same_contents(contents one, contents other) {
    ck_assert_uint_eq(one.bytes, other.bytes);
    ck_assert_msg(memcmp(one.data, other.data, one.bytes) == 0, "the files differ");
}

void assert_states_match(const world *model, pathshm *cache) {
    for (pathshm_node node = 0; node < model->count; node++) {
        const spot *at = &model->spots[node];
        pathshm_node_state state;
        if (pathshm_get_node(cache, NULL, node, &state) != PATHSHM_OK || state.wall != at->wall ||
            state.open != world_is_open(model, node) ||
            (!at->wall && (state.blocked != at->blocked || state.cost != at->cost ||
                           state.covers != at->covers)))
            ck_abort_msg("node %u is not as the model has it", node);
    }
}

void assert_cache_matches(const world *model, pathshm *cache, rng *random) {
    assert_states_match(model, cache);
    for (int i = 0; i < 12; i++) {
        pathshm_node from = world_random_node(model, random);
        world_verify(model, cache, from, world_random_node(model, random), NULL);
    }
}

void assert_same_derived(const pathshm *repaired, const pathshm *built) {
    const segment *ours = repaired->shared, *rebuilt = built->shared;
    const section derived[] = {SECTION_GROUND, SECTION_LANES};
    for (const section *part = derived; part < derived + COUNT_OF(derived); part++) {
        size_t bytes = ours->plan.bytes[*part];
        ck_assert_msg(bytes == rebuilt->plan.bytes[*part] &&
                          memcmp(ours->base + ours->plan.offset[*part],
                                 rebuilt->base + rebuilt->plan.offset[*part], bytes) == 0,
                      "section %d differs from a rebuild", (int)*part);
    }
    for (uint32_t index = 0; index < ours->layer_count; index++)
        for (uint32_t id = 0; id < ours->tree.facts.regions; id++) {
            const region_tree *one = &ours->layers[index].tree,
                              *other = &rebuilt->layers[index].tree;
            if (!matrices_are_equal(stored_matrix(one, id, store_ref(&one->store, id)),
                                    stored_matrix(other, id, store_ref(&other->store, id))))
                ck_abort_msg("region %u of layer %u differs from a rebuild", id, index);
        }
}

uint32_t *heap_words(const pathshm *cache, size_t *bytes) {
    *bytes = segment_allocated(cache->shared, SECTION_HEAP);
    return segment_section(cache->shared, SECTION_HEAP);
}

void edit_randomly(world *model, pathshm *cache, rng *random, unsigned count) {
    for (; count; count--) {
        pathshm_edit edit = world_random_edit(model, random, PATHSHM_NO_NODE);
        world_edit(model, cache, &edit, 1);
    }
}

pid_t start_repairer(pathshm *cache) {
    pathshm_repair_resign(cache);
    pid_t child = test_fork();
    while (child == 0 && pathshm_repair(cache) == PATHSHM_OK)
        pathshm_repair_wait(cache, 1);
    if (child == 0)
        _exit(1);
    for (pathshm_stats stats = {0}; !stats.repairer_alive; usleep(200))
        ASSERT_STATUS(pathshm_get_stats(cache, &stats), PATHSHM_OK);
    return child;
}

void end_child(pid_t child) {
    int status = 0;
    ck_assert_int_gt(child, 0);
    kill(child, SIGKILL);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == SIGKILL, "a child ended early, with wait status %#x", (unsigned)status);
}

const char *cache_path(const char *name) {
    static cache_name files;
    ck_assert_int_eq(cache_name_from(name, &files, NULL), PATHSHM_OK);
    return files.path;
}

void assert_no_cache(const char *name) {
    cache_name files;
    ck_assert_int_eq(cache_name_from(name, &files, NULL), PATHSHM_OK);
    ck_assert_msg(access(files.path, F_OK) != 0 && access(files.next_path, F_OK) != 0,
                  "something of \"%s\" was left behind", name);
}

void report_skip(const char *reason) {
    printf("skipped: %s\n", reason);
    fflush(stdout);
}
