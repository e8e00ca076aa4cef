/* `cliffs`: queries that the settled matrices can't simply answer. Release 0.1's library can run
 * all that its API allows. */
#include "../common/run.h"
#include "parts.h"

#include <stdlib.h>
#include <string.h>

void cliffs_command(const settings *chosen, json_t *report) {
    survey run = {.work = workload_open(chosen, report),
                  .report = report,
                  .is_first_release = strncmp(pathshm_version(), "0.1.", 4) == 0};
    run.place = run.work.place;
    run.cache = run.place->cache;
    run.path = allocate(run.place->info.nodes, sizeof *run.path);
    report_text(report, "library", pathshm_version());
    site_check(run.place); /* maps the pages in, as a server that has run for a while has them */
    find_gates(&run);
    report_scratch(&run);
    report_paths(&run);
    report_crowds(&run);
    report_budgets(&run);
    free(run.path);
    workload_close(&run.work);
    report_sparse(chosen, report);
}
