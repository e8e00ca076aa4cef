/* Loads the input with forged checksums, and uses whatever loads. */
#include "saved/exercise.h"
#include "saved/forge.h"

#include <pathshm_build.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);

static void load_and_use(const char *file, uint32_t dice) {
    static char name[48];
    snprintf(name, sizeof name, "load-fuzz-%d", getpid());
    pathshm_build_options options = PATHSHM_BUILD_OPTIONS_INIT;
    options.flags = PATHSHM_BUILD_REPLACE;
    pathshm_error error = {""};
    pathshm_status status = pathshm_load(name, file, &options, &error);
    if ((status == PATHSHM_DAMAGED || status == PATHSHM_NO_SPACE) && *error.message)
        return;
    pathshm *cache;
    if (status != PATHSHM_OK || pathshm_attach(name, PATHSHM_WRITE, &cache, NULL) != PATHSHM_OK ||
        exercise(cache, dice) != PATHSHM_OK)
        abort();
    pathshm_detach(cache);
    pathshm_destroy(name, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes) {
    /* The stated checksum is otherwise unused, so it picks the nodes. */
    uint32_t dice = 0;
    if (bytes >= sizeof(saved_header))
        memcpy(&dice, data + offsetof(saved_header, header_checksum), sizeof dice);
    char *forged = malloc(bytes + 1), file[32];
    int descriptor = memfd_create("saved", 0);
    if (!forged || descriptor < 0)
        abort();
    forge_checksums(memcpy(forged, data, bytes), bytes);
    if (write(descriptor, forged, bytes) != (ssize_t)bytes)
        abort();
    snprintf(file, sizeof file, "/proc/self/fd/%d", descriptor);
    load_and_use(file, dice);
    close(descriptor);
    free(forged);
    return 0;
}
