#include "base/status.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void describe_error(pathshm_error *error, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    /* Messages quote the user's input, and must stay one line. */
    for (char *c = error->message; *c; c++)
        if ((unsigned char)*c < ' ')
            *c = '?';
}

static pathshm_status status_of_errno(int cause) {
    switch (cause) {
    case EACCES:
    case EPERM:
    case EROFS:
        return PATHSHM_DENIED;
    case ENOMEM:
        return PATHSHM_NO_MEMORY;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return PATHSHM_NO_SPACE;
    default:
        return PATHSHM_SYSTEM;
    }
}

pathshm_status fail_system(pathshm_error *error, int cause, const char *format, ...) {
    char what[768], why[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return FAIL(error, status_of_errno(cause), "%s: %s", what, strerror_r(cause, why, sizeof why));
}

pathshm_status adopt_options(void *defaults, size_t size, size_t first_size, const void *given,
                             pathshm_error *error) {
    if (!given)
        return PATHSHM_OK;
    uint32_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    if (given_size < first_size || given_size > 4096)
        return FAIL(error, PATHSHM_BAD_ARGUMENT,
                    "the options' size field is %u; start from the _INIT macro", given_size);
    for (size_t i = size; i < given_size; i++)
        if (((const char *)given)[i])
            return FAIL(error, PATHSHM_BAD_ARGUMENT,
                        "the options use a field that pathshm " PATHSHM_VERSION " does not have");
    memcpy(defaults, given, given_size < size ? given_size : size);
    return PATHSHM_OK;
}

void init_options(void *options, size_t size, const void *defaults, size_t defaults_size) {
    uint32_t stated = (uint32_t)size;
    if (!options || size < sizeof stated)
        return;
    memset(options, 0, size);
    memcpy(options, defaults, size < defaults_size ? size : defaults_size);
    memcpy(options, &stated, sizeof stated);
}

byte_text describe_bytes(uint64_t bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.5; unit++)
        amount /= 1000;
    byte_text out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit && amount < 9.95, amount, units[unit]);
    return out;
}
