/* C99. Builds the cache that it is given the name of, and shuts the door at 1,0. */
#include <pathshm_build.h>
#include <stdio.h>

/* A program may use any name that the libraries use inside. */
int checksum = 1, table_free = 2, fail_system = 3;

int main(int count, char **arguments) {
    static const uint8_t costs[] = {1, 1, 1, 1, 0, 1, 1, 1, 1};
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    pathshm_edit shut = {PATHSHM_BLOCK, 0, 1, 0, 0};
    pathshm_error error = {"usage: client NAME"};
    pathshm_map *map = NULL;
    pathshm *cache = NULL;
    double before = 0, after = 0;
    options.flags = PATHSHM_BUILD_REPLACE;
    if (count != 2 || pathshm_map_grid(3, 3, costs, &map, &error) != PATHSHM_OK ||
        pathshm_build(arguments[1], map, &options, &error) != PATHSHM_OK ||
        pathshm_attach(arguments[1], PATHSHM_WRITE, &cache, &error) != PATHSHM_OK)
        fprintf(stderr, "%s\n", error.message);
    else if (pathshm_distance(cache, 0, 2, NULL, &before) == PATHSHM_OK &&
             pathshm_apply(cache, &shut, 1, NULL) == PATHSHM_OK &&
             pathshm_distance(cache, 0, 2, NULL, &after) == PATHSHM_OK)
        printf("%g %g\n", before, after);
    pathshm_detach(cache);
    pathshm_map_destroy(map);
    return 0;
}
