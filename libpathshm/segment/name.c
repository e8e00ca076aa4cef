#include "segment/name.h"

#include "base/status.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool name_is_valid(const char *text) {
    size_t length =
        strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    return length > 0 && length <= MAX_NAME && !text[length] && *text != '.' && *text != '-';
}

pathshm_status cache_name_from(const char *text, cache_name *name, pathshm_error *error) {
    if (!text || !name_is_valid(text))
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "\"%.220s\" can't name a cache: use 1 to %d letters, digits, '_', '-' and '.', "
                    "not starting with '.' or '-'",
                    text ? text : "", MAX_NAME);
    snprintf(name->text, sizeof name->text, "%s", text);
    snprintf(name->path, sizeof name->path, SHM_FOLDER "/" CACHE_PREFIX "%s", text);
    snprintf(name->next_path, sizeof name->next_path, SHM_FOLDER "/pathshm-next.%s", text);
    return PATHSHM_OK;
}

static int is_cache_file(const struct dirent *entry) {
    return strncmp(entry->d_name, CACHE_PREFIX, strlen(CACHE_PREFIX)) == 0 &&
           name_is_valid(entry->d_name + strlen(CACHE_PREFIX));
}

pathshm_status pathshm_list(void (*visit)(const char *name, void *context), void *context,
                            pathshm_error *error) {
    if (!visit)
        return FAIL(error, PATHSHM_BAD_ARGUMENT, "the function to call is NULL");
    struct dirent **entries;
    int count = scandir(SHM_FOLDER, &entries, is_cache_file, alphasort);
    if (count < 0)
        return fail_system(error, errno, "can't list " SHM_FOLDER);
    for (int i = 0; i < count; i++) {
        visit(entries[i]->d_name + strlen(CACHE_PREFIX), context);
        free(entries[i]);
    }
    free(entries);
    return PATHSHM_OK;
}
