/* `scale`: generated maps of growing size. */
#include "../common/run.h"
#include "repairs.h"

#include <math.h>

static const struct {
    const char *figure, *growth;
} growing[] = {{"bytes", "bytes_growth"},
               {"build_s", "build_growth"},
               {"path_us", "path_growth"},
               {"block_us", "block_growth"},
               {"unblock_us", "unblock_growth"}};

static void measure_size(const settings *chosen, uint32_t nodes, json_t *row) {
    settings sized = *chosen;
    sized.nodes = nodes;
    workload work = workload_open(&sized, row);
    site *place = work.place;
    summary path = time_rows(&work, &place->paths, chosen->passes, NULL);
    toggle_times cell = time_toggles(place, 1, chosen->cells, &work.random);
    site_check(place);
    report_figure(row, "bytes_per_node", (double)place->info.bytes / place->info.nodes);
    report_figure(row, "path_us", path.mean);
    report_figure(row, "path_p99_us", path.p99);
    report_figure(row, "block_us", cell.block.mean);
    report_figure(row, "unblock_us", cell.unblock.mean);
    workload_close(&work);
}

static double factor(const json_t *small, const json_t *large, const char *key) {
    return json_number_value(json_object_get(large, key)) /
           json_number_value(json_object_get(small, key));
}

/* The factor by which each figure grows for ten times the nodes. */
static void report_growth(const json_t *small, const json_t *large, json_t *report) {
    double decades = log10(factor(small, large, "nodes"));
    for (size_t i = 0; i < COUNT_OF(growing); i++)
        report_figure(report, growing[i].growth,
                      decades != 0 ? pow(factor(small, large, growing[i].figure), 1 / decades)
                                   : NAN);
}

void scale_command(const settings *chosen, json_t *report) {
    json_t *first = NULL, *previous = NULL;
    for (size_t i = 0; i < chosen->sizes.count; i++) {
        json_t *row = report_row(report, "sizes");
        measure_size(chosen, chosen->sizes.values[i], row);
        report_growth(previous ? previous : row, row, row);
        first = first ? first : row;
        previous = row;
    }
    report_growth(first, previous, report);
}
