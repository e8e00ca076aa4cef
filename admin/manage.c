/* pathshm list, save, check and destroy: whole caches. */
#include "session.h"

#include <string.h>

typedef struct listing {
    bool json;
    size_t count;
} listing;

static void print_entry_json(const char *name, const pathshm_info *info, const char *problem) {
    printf("{\"name\":");
    print_json_string(stdout, name);
    if (problem) {
        printf(",\"error\":");
        print_json_string(stdout, problem);
    } else {
        printf(",\"kind\":\"%s\",\"nodes\":%u,\"bytes\":%llu", map_kind(info), info->nodes,
               (unsigned long long)info->bytes);
    }
    printf("}");
}

static void print_entry_text(const char *name, const pathshm_info *info, const char *problem) {
    printf("%-15s %s", name, problem ? problem : "");
    if (!problem)
        print_map_summary(stdout, info);
    printf("\n");
}

static void list_cache(const char *name, void *context) {
    listing *list = context;
    pathshm *cache = NULL;
    pathshm_error error;
    pathshm_info info = {0};
    pathshm_status status = pathshm_attach(name, PATHSHM_READ, &cache, &error);
    if (status == PATHSHM_NO_CACHE)
        return;
    if (status == PATHSHM_OK)
        pathshm_get_info(cache, &info);
    if (list->json && list->count++ > 0)
        printf(",");
    (list->json ? print_entry_json : print_entry_text)(name, &info,
                                                       status < 0 ? error.message : NULL);
    pathshm_detach(cache);
}

static int run_list(const call *line) {
    listing list = {.json = option_given(line, "json")};
    pathshm_error error;
    fputs(list.json ? "[" : "", stdout);
    if (pathshm_list(list_cache, &list, &error) < 0)
        fail("%s", error.message);
    fputs(list.json ? "]\n" : "", stdout);
    return EXIT_DONE;
}

static int run_save(const call *line) {
    if (strcmp(line->operands[1], "-") == 0)
        fail("save needs a file; it can't write to standard output");
    session tool;
    session_open(&tool, line, PATHSHM_READ);
    session_require(&tool, pathshm_save(tool.cache, line->operands[1]));
    session_close(&tool);
    return EXIT_DONE;
}

static void print_report(const session *tool, const pathshm_check_report *report, bool sound) {
    if (tool->json) {
        printf("{\"sound\":%s,\"checked\":%u,\"skipped\":%u,\"wrong\":%u,\"fixed\":%u}\n",
               json_bool(sound), report->regions_checked, report->regions_skipped,
               report->regions_wrong, report->regions_fixed);
        return;
    }
    printf("%s: ", !sound ? "damaged" : report->regions_fixed ? "mended" : "sound");
    print_count(stdout, report->regions_checked, "region");
    printf(" checked, %u skipped as stale, %u wrong, %u fixed\n", report->regions_skipped,
           report->regions_wrong, report->regions_fixed);
}

static int run_check(const call *line) {
    bool fix = option_given(line, "fix");
    session tool;
    session_open(&tool, line, fix ? PATHSHM_WRITE : PATHSHM_READ);
    pathshm_check_report report = {0};
    pathshm_status status = pathshm_check(tool.cache, fix ? PATHSHM_CHECK_FIX : 0, &report);
    if (status == PATHSHM_OK || status == PATHSHM_DAMAGED)
        print_report(&tool, &report, status == PATHSHM_OK);
    session_require(&tool, status);
    session_close(&tool);
    return EXIT_DONE;
}

static int run_destroy(const call *line) {
    int status = EXIT_DONE;
    for (size_t i = 0; i < line->operand_count; i++) {
        pathshm_error error;
        if (pathshm_destroy(line->operands[i], &error) < 0) {
            complain("%s", error.message);
            status = EXIT_ERROR;
        }
    }
    return status;
}

const command list_command = {.name = "list",
                              .operands = "",
                              .summary = "List the caches on this machine",
                              .options = {json_option},
                              .run = run_list};

const command save_command = {
    .name = "save",
    .operands = "NAME FILE",
    .fewest = 2,
    .most = 2,
    .summary = "Write the map and its edits to a file",
    .details = "The cache may be in use. pathshm build NAME FILE loads it again.",
    .run = run_save};

static const option_spec check_options[] = {{"fix", NULL, "mend what is wrong"}, {0}};

const command check_command = {.name = "check",
                               .operands = "NAME",
                               .fewest = 1,
                               .most = 1,
                               .summary = "Compare every valid matrix with a rebuild",
                               .details =
                                   "The cache may be in use. The exit status is 0 if it is sound.",
                               .options = {json_option, check_options},
                               .run = run_check};

const command destroy_command = {.name = "destroy",
                                 .operands = "NAME...",
                                 .fewest = 1,
                                 .most = ANY_NUMBER,
                                 .summary = "Remove caches",
                                 .details = "A cache's memory goes when its last user does.",
                                 .run = run_destroy};
