/* pathshm render: the map and its state as a PNG file, or in the terminal. */
#include "mesh.h"
#include "scene.h"

#include <stdlib.h>
#include <string.h>

#define DEFAULT_SIZE 1024

typedef struct picture {
    const char *file; /* NULL for the terminal */
    uint32_t size;
    canvas image;
} picture;

typedef struct trip {
    pathshm_status status;
    pathshm_result result;
} trip;

static trip find_route(scene *shown, uint32_t mode, pathshm_node *path) {
    session *tool = &shown->asked->tool;
    pathshm_options options = shown->asked->options;
    options.mode = mode;
    trip found = {0};
    found.status = pathshm_path(tool->cache, shown->start, shown->goal, &options, path,
                                tool->info.nodes, &found.result);
    if (session_accept(tool, found.status) && is_found(found.status))
        *(mode == PATHSHM_BSTAR ? &shown->bstar : &shown->exact) =
            (route){path, found.result.length};
    return found;
}

static void print_caption(session *tool, const char *label, const trip *found) {
    fputs(label, tool->out);
    begin_answer(tool, outcome_name(found->status));
    if (is_found(found->status)) {
        begin_field(tool, "cost");
        print_cost(tool, found->result.cost);
    }
    end_answer(tool, found->status);
}

static int answer_render(request *asked) {
    session *tool = &asked->tool;
    const call *line = tool->line;
    picture *wanted = asked->context;
    bool captioned =
        option_given(line, "from") && !(wanted->file && strcmp(wanted->file, "-") == 0);
    free(wanted->image.pixels);
    wanted->image.pixels = NULL;
    if (is_mesh(&tool->info))
        return answer_mesh_render(asked, wanted->file ? &wanted->image : NULL, wanted->size,
                                  captioned);
    scene shown = {.asked = asked,
                   .regions = option_given(line, "regions"),
                   .y_up = option_given(line, "y-up"),
                   .start = PATHSHM_NO_NODE,
                   .goal = PATHSHM_NO_NODE};
    scene_frame(&shown, option_text(line, "crop"));
    bool travels = option_given(line, "from"), compare = option_given(line, "compare");
    pathshm_node *second_path = allocate(compare ? tool->info.nodes : 0, sizeof *second_path);
    trip first = {0}, second = {0};
    if (travels) {
        shown.start = parse_node(tool, option_text(line, "from"));
        shown.goal = parse_node(tool, option_text(line, "to"));
        first = find_route(&shown, compare ? PATHSHM_EXACT : asked->options.mode, asked->path);
    }
    if (compare)
        second = find_route(&shown, PATHSHM_BSTAR, second_path);
    if (!session_failed(tool) && wanted->file)
        wanted->image = paint_scene(&shown, wanted->size);
    else if (!session_failed(tool))
        sketch_scene(&shown);
    free(second_path);
    if (captioned)
        print_caption(tool, compare ? "exact: " : "", &first);
    if (captioned && compare)
        print_caption(tool, "bstar: ", &second);
    return EXIT_DONE;
}

static int run_render(const call *line) {
    if (option_given(line, "from") != option_given(line, "to"))
        fail("--from and --to go together");
    if (option_given(line, "compare") && !option_given(line, "from"))
        fail("--compare needs --from and --to");
    picture wanted = {.file = line->operand_count > 1 ? line->operands[1] : NULL,
                      .size = option_whole(line, "size", 16, 16384, DEFAULT_SIZE)};
    int status = run_request(line, answer_render, &wanted);
    if (wanted.file)
        write_file(wanted.file, canvas_write_png, &wanted.image);
    free(wanted.image.pixels);
    return status;
}

static const option_spec render_options[] = {
    {"from", "NODE", "draw the path from here"},
    {"to", "NODE", "to here"},
    {"compare", NULL, "draw both the shortest path and B*'s route"},
    {"regions", NULL, "show the regions"},
    {"crop", "X,Y:X,Y", "draw only this part; of a mesh, X,Y,Z:X,Y,Z"},
    {"size", "PIXELS", "about the length of the PNG's longer side (1024)"},
    {"y-up", NULL, "let y grow upward"},
    {0}};

const command render_command = {
    .name = "render",
    .operands = "NAME [FILE]",
    .fewest = 1,
    .most = 2,
    .summary = "Draw the map as a PNG file, or in the terminal",
    .details = "Without FILE:  # wall  . open  2-9 + cost  X blocked  C covered  A avoided\n"
               "               ~ stale  @ link  S start  G goal  * path  % B*'s route\n"
               "               - closed to the profile  | beside a fence",
    .options = {render_options, trip_options, range_options, shape_option, limit_options,
                reach_option, layer_options, obstacle_options},
    .run = run_render};
