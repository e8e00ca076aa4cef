#include "formats/reading.h"

#define GRID(name, values) \
    "{'__identifier':'" name "','__type':'IntGrid','__gridSize':8,'__cWid':2,'__cHei':2," values "}"
#define CSV(name, values) GRID(name, "'intGridCsv':[" values "]")
#define LEVEL(name, x, y, layers) \
    "{'identifier':'" name "','worldX':" #x ",'worldY':" #y ",'layerInstances':[" layers "]}"
#define PROJECT(levels)                                                                            \
    "{'defs':{'layers':[{'identifier':'Ground','intGridValues':[{'value':3,'identifier':'ladder'}" \
    ","                                                                                            \
    "{'value':1,'identifier':'walls'},{'value':2,'identifier':'gate'}]},"                          \
    "{'identifier':'Collisions','intGridValues':[{'value':4,'identifier':null}]}]},'levels':"      \
    "[" levels "]}"
#define MIXED PROJECT(LEVEL("A", 0, 0, CSV("Ground", "1,2,3,0")))
#define TWO(x, y) \
    PROJECT(      \
        LEVEL("A", 0, 0, CSV("Ground", "1,0,0,0")) "," LEVEL("B", x, y, CSV("Ground", "0,0,0,1")))

static const example examples[] = {
    {PROJECT(LEVEL("A", 64, 64, CSV("Ground", "3,3,3,3") "," CSV("Collisions", "0,4,0,0"))),
     "ldtk .#/..",
     {0}},
    {MIXED, "! the values are \"3 ladder\", \"1 walls\"", {0}},
    {MIXED, "ldtk #+/..", {.walls = "Walls", .doors = "2"}},
    {MIXED, "ldtk ../.#", {.walls = "empty"}},
    {MIXED, "ldtk #2/3.", {.flags = PATHSHM_READ_COSTS}},
    {MIXED, "! --walls rock matches no value", {.walls = "rock"}},
    {MIXED, "! no IntGrid layer \"Rocks\"", {.wall_layers = "Rocks"}},
    {TWO(16, 8), "! the project has 2 levels", {0}},
    {TWO(16, 8), "ldtk ../.#", {.levels = "b"}},
    {TWO(16, 8), "ldtk #.##/..../##.#", {.levels = "*"}},
    {TWO(16, 8), "! there is no level \"C\"", {.levels = "A,C"}},
    {PROJECT(LEVEL("A", 0, 0, CSV("Ground", "1,0,0,0")) ",{'worldDepth':1}"),
     "ldtk #./..",
     {.levels = "*"}},
    {TWO(-1, -1), "! overlap", {.levels = "*"}},
    {TWO(800000, 8000), "! have data for only 8", {.levels = "*"}},
    {PROJECT(LEVEL("A", 0, 0, GRID("Ground", "'intGrid':[{'coordId':2,'v':0}]"))),
     "ldtk ../#.",
     {0}},
    {PROJECT(LEVEL("A", 0, 0, CSV("Ground", "0,0,0"))), "! has 3 values for 2x2 cells", {0}},
    {PROJECT(LEVEL("A", 0, 0, "")), "! no IntGrid layer", {0}},
    {LEVEL("A", 0, 0, CSV("Walls", "0,1,1,0")), "ldtk .#/#.", {0}},
};

START_TEST(reads_projects) {
    example given = examples[_i];
    given.text = quoted(given.text);
    check_example(given);
}

START_TEST(a_layer_that_is_passed_over_is_named) {
    const char *text = LEVEL("A", 0, 0, CSV("Walls", "1,1,0,0") "," CSV("Collisions", "0,1,0,0"));
    check_noted_example((noted_example){{quoted(text), "ldtk .#/..", {0}}, "not walls: \"Walls\""});
}

START_TEST(levels_may_have_files_and_worlds_of_their_own) {
    text_file("a.ldtkl", quoted(LEVEL("A", 0, 0, CSV("Walls", "0,1,0,0"))));
    const char *text =
        quoted("{'levels':[],'worlds':[{'identifier':'Caves','levels':[{'identifier':'A',"
               "'layerInstances':null,'externalRelPath':'a.ldtkl'}]}]}");
    expect(parsed(text, OPTIONS(.levels = "caves/a")), "ldtk .#/..");
    int32_t origin[2];
    expect(parsed(quoted(TWO(-16, 0)), OPTIONS(.levels = "*", .origin = origin)), "ldtk ..#./.#..");
    ck_assert(origin[0] == -2 && origin[1] == 0);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_projects, 0, COUNT_OF(examples));
    tcase_add_test(tests, a_layer_that_is_passed_over_is_named);
    tcase_add_test(tests, levels_may_have_files_and_worlds_of_their_own);
}
