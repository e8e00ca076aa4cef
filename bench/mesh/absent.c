/* Takes the place of the rest of this folder where Detour is not installed. */
#include "mesh.h"

#include <stdio.h>

int mesh_command(int count, char **words) {
    (void)count;
    fprintf(stderr,
            "pathshm-bench: %s needs Detour; install g++ and librecast-dev, and build again\n",
            words[0]);
    return 2;
}
