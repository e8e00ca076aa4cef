/* The reference for the bindings' times. `run` describes what each of these programs does. */
#include <math.h>
#include <pathshm_pairs.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define ROOM 4096

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static size_t read_pairs(pathshm_pair pairs[ROOM]) {
    size_t count = 0;
    for (char line[32], *goal; count < ROOM && fgets(line, sizeof line, stdin); count++) {
        pairs[count].from = strtoul(line, &goal, 10);
        pairs[count].to = strtoul(goal, NULL, 10);
    }
    return count;
}

int main(int argc, char **argv) {
    static pathshm_pair pairs[ROOM];
    static pathshm_node path[ROOM];
    pathshm *cache;
    pathshm_error error = {"usage: paths CACHE SECONDS [PROFILE] <PAIRS"};
    if (argc < 3 || pathshm_attach(argv[1], PATHSHM_READ, &cache, &error) != PATHSHM_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    pathshm_options with_profile = PATHSHM_OPTIONS_INIT;
    with_profile.profile = argv[3];
    const pathshm_options *options = argv[3] ? &with_profile : NULL;
    size_t count = read_pairs(pairs), nodes = 0;
    double best = INFINITY, end = now() + strtod(argv[2], NULL);
    while (now() < end) {
        double began = now();
        pathshm_result result;
        nodes = 0;
        for (const pathshm_pair *pair = pairs; pair < pairs + count; pair++)
            if (pathshm_path(cache, pair->from, pair->to, options, path, ROOM, &result) ==
                PATHSHM_OK)
                nodes += result.length;
        double took = now() - began;
        best = took < best ? took : best;
    }
    printf("%.9f %zu -1\n", best, nodes);
    pathshm_detach(cache);
    return 0;
}
