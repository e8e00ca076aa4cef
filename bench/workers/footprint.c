#include "footprint.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double field_mb(const char *line, const char *field) {
    size_t length = strlen(field);
    return strncmp(line, field, length) == 0 ? strtod(line + length, NULL) * 1024 / 1e6 : 0;
}

footprint footprint_of(pid_t process) {
    char file[64], *line = NULL, access[5];
    snprintf(file, sizeof file, "/proc/%d/smaps", (int)process);
    FILE *maps = fopen(file, "re");
    if (!maps)
        return (footprint){NAN, NAN};
    footprint sum = {0};
    bool is_private = false;
    for (size_t room = 0; getline(&line, &room, maps) > 0;) {
        if (sscanf(line, "%*[0-9a-f]-%*[0-9a-f] %4c", access) == 1)
            is_private = access[3] == 'p';
        sum.pss_mb += field_mb(line, "Pss:");
        if (is_private)
            sum.private_mb += field_mb(line, "Private_Clean:") + field_mb(line, "Private_Dirty:");
    }
    free(line);
    fclose(maps);
    return sum;
}
