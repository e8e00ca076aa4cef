/* Plays one fixed game of queries, edits and repairs on a cache, and prints the kernel's name and a
 * digest of every answer. tests/arm/run compares the digests of two kinds of processor. */
#include <inttypes.h>
#include <pathshm_pairs.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 12,
    PAIRS = 40,
    ROOM = 1 << 18
};

typedef struct game {
    pathshm *cache;
    pathshm_info info;
    uint64_t random, digest;
    unsigned from_matrices;
} game;

static void must(const game *play, pathshm_status status) {
    if (status >= 0)
        return;
    fprintf(stderr, "player: %s\n", pathshm_last_error(play->cache));
    exit(1);
}

static uint32_t draw(game *play, uint32_t below) {
    play->random = play->random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(play->random >> 33) % below;
}

static pathshm_node draw_node(game *play) {
    for (;;) {
        pathshm_node node = draw(play, play->info.node_limit);
        pathshm_node_state state;
        must(play, pathshm_get_node(play->cache, NULL, node, &state));
        if (!state.wall)
            return node;
    }
}

static void digest(game *play, const void *data, size_t bytes) {
    for (const unsigned char *byte = data; bytes--; byte++)
        play->digest = (play->digest ^ *byte) * 0x100000001b3u;
}

static void ask(game *play, const pathshm_options *options) {
    static pathshm_node nodes[ROOM];
    pathshm_pair pairs[PAIRS];
    pathshm_result results[PAIRS];
    pathshm_status statuses[PAIRS];
    for (size_t i = 0; i < PAIRS; i++) {
        pairs[i].from = draw_node(play);
        pairs[i].to = draw_node(play);
    }
    must(play,
         pathshm_pair_paths(play->cache, pairs, PAIRS, options, nodes, ROOM, results, statuses));
    digest(play, statuses, sizeof statuses);
    for (size_t i = 0, used = 0; i < PAIRS; used += results[i++].length) {
        digest(play, &results[i].cost, sizeof results[i].cost);
        digest(play, nodes + used, results[i].length * sizeof *nodes);
        play->from_matrices += results[i].source == PATHSHM_SOURCE_MATRIX;
    }
}

static void play_round(game *play, unsigned round) {
    static const uint16_t actions[] = {PATHSHM_BLOCK, PATHSHM_COVER, PATHSHM_SET_COST};
    pathshm_options options = PATHSHM_OPTIONS_INIT;
    pathshm_node avoided = draw_node(play);
    options.shape = round % 3;
    options.flags = round % 4 == 1 ? PATHSHM_REPEATABLE : 0;
    options.mode = round % 4 == 2 && play->info.width ? PATHSHM_BSTAR : PATHSHM_EXACT;
    options.avoid = &avoided;
    options.avoid_count = round % 4 == 3;
    ask(play, NULL);
    for (unsigned left = round % 4 ? 1 : 30; left; left--) {
        pathshm_edit edit = {actions[round * 3 / ROUNDS], 0, draw_node(play), 0, 0};
        edit.value = edit.action == PATHSHM_SET_COST ? (uint16_t)(1 + draw(play, 255)) : 0;
        must(play, pathshm_apply(play->cache, &edit, 1, NULL));
    }
    ask(play, &options);
    must(play, pathshm_repair(play->cache));
}

int main(int argc, char **argv) {
    game play = {.random = 1, .digest = 1};
    pathshm_error error = {"usage: player CACHE"};
    if (argc != 2 || pathshm_attach(argv[1], PATHSHM_WRITE, &play.cache, &error) != PATHSHM_OK) {
        fprintf(stderr, "player: %s\n", error.message);
        return 1;
    }
    pathshm_stats stats;
    must(&play, pathshm_get_info(play.cache, &play.info));
    must(&play, pathshm_get_stats(play.cache, &stats));
    must(&play, pathshm_check(play.cache, 0, NULL));
    for (unsigned round = 0; round < ROUNDS; round++)
        play_round(&play, round);
    printf("%s %016" PRIx64 "\n", stats.kernel, play.digest);
    pathshm_detach(play.cache);
    if (!play.from_matrices)
        fputs("player: the matrices answered nothing\n", stderr);
    return !play.from_matrices;
}
