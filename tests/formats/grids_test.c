#include "formats/reading.h"

static const example moving_ai_maps[] = {
    {"type octile\nheight 2\nwidth 3\nmap\n.GS\n@TW\n", "movingai .../###", {0}},
    {"My level\nWIDTH: 3\nType Octile\nheight=2\nMAP\n\n.o. \n\n t..", "movingai .#./#..", {0}},
    {"type;octile;\nheight;2;\nwidth;3;\nmap;;\n.;@;.\n;;\n.;.;.\n", "movingai .#./...", {0}},
    {"height 1\nwidth 2\n.@\n", "movingai .#", {0}},
    {"type octile\nheight 2\nwidth 3\nmap\n.W.\n@T.\n", "movingai .../##.", {.walls = "@OT"}},
    {"type octile\nheight 2\nwidth 3\nmap\n...\n..\n",
     "! in, line 6: 2 cells, but the header's width is 3",
     {0}},
    {"type octile\nheight 2\nwidth 3\nmap\n...\n", "! ends after 1 row", {0}},
    {"type octile\nheight 2\nwidth 3\nmap\n...\n...\n...\n", "! line 7: a row too many", {0}},
    {"type octile\nheight 2\nwidth 3\nmap\n...\n.?.\n",
     "! line 6: \"?\" may be a wall or floor",
     {0}},
    {"type octile\nheight 2\nmap\n..\n", "! no \"width\" line", {0}},
    {"type octile\nheight -2\nwidth 2\n", "! line 2: the height \"-2\"", {0}},
    {"type octile\nheight 16000\nwidth 16000\nmap\n..\n", "! line 5: 2 cells", {0}},
    {"type hex\nheight 1\nwidth 1\nmap\n.\n", "! hexagonal", {0}},
};

START_TEST(reads_moving_ai_maps) {
    check_example(moving_ai_maps[_i]);
}

static const example drawings[] = {
    {"S.#\n#.G\n", "text ..#/#..", {0}},
    {"SG\n##\n", "text ../##", {0}},
    {".", "text .", {0}},
    {"Level 1\n\n  ###  \n  #..\t\n\n  ###\n", "text ###/#../###", {0}},
    {"# The old cellar\n#..#\n#..#\n", "text #..#/#..#", {0}},
    {"Attic\n#...#\n#...#\n", "text #...#/#...#", {0}},
    {"3 2\n#.#\n...\n", "text #.#/...", {0}},
    {"# . #\n. . #\n", "text #.#/..#", {0}},
    {"#####\n#S  #\n# #\n#####\n", "text #####/#...#/#.#../#####", {0}},
    {"# # #\n#   #\n# # #\n", "text ###/#.#/###", {0}},
    {"█·█\n··█\n", "text #.#/..#", {0}},
    {"+--+\n|  |\n+- +\n", "text ####/#..#/##.#", {.walls = "+-|"}},
    {"TTW\nggW\nWgg\n", "text ###/..#/#..", {.walls = "T, W"}},
    {"#.,,.#\n#..,.#\n", "text #.##.#/#..#.#", {.walls = "#,"}},
    {"010\n023\n", "text .#./.#.", {.walls = "12"}},
    {"#.3\n9.D\n", "text #.3/9.+", {.flags = PATHSHM_READ_COSTS, .doors = "D"}},
    {" #.#\n##.#\n", "text ##.#/##.#", {.walls = "#,blank"}},
    {"S.G\n", "text ...", {.walls = "#"}},
    {"#.#\n#.#\n#.\n", "! line 3: 2 cells, but the rows above have 3", {0}},
    {"#.#\n#~#\n", "! line 2: \"~\" may be a wall or floor", {0}},
    {"010\n011\n", "! tools disagree", {0}},
    {"#.# #\n#.###\n", "! a blank may be floor or solid rock", {0}},
    {"####\n#\t #\n####\n", "! line 2: a tab", {0}},
    {"#.#\n", "! --walls X matches no cell", {.walls = "X"}},
    {"#.#\n", "! --doors D matches no cell", {.doors = "D"}},
    {"#.#\n", "! the grid has no numbers", {.flags = PATHSHM_READ_COSTS}},
};

START_TEST(reads_drawings) {
    check_example(drawings[_i]);
}

static const example csv_grids[] = {
    {"0,1,0\n0,1,1\n", "csv .#./.##", {.walls = "1"}},
    {"0,1,0\n0,1,1\n", "csv #.#/#..", {.walls = "0"}},
    {"0,1,0\n0,1,0\n0,0,0\n", "! tools disagree", {0}},
    {"0,0,0,0,0\n", "csv .....", {.walls = "1"}},
    {"-1,-1,12,-1,-1\n0,-1,-1,-1,-1\n", "! not:-1", {0}},
    {"-1,12\n0,-1\n", "csv .#/#.", {.walls = "not:-1"}},
    {"1,2,3\n12,5,0\n", "csv .##/#..", {.walls = "2-3,10.."}},
    {"1,2,12\n", "csv ..#", {.walls = "12"}},
    {"Town, east;;\n;;\n1,0;0,0;1,0\n;;\n\"0\" ; 0;1;\n", "csv #.#/..#", {.walls = "1"}},
    {"1.000e+00 0.000e+00\n0.000e+00  0.000e+00\n", "csv #./..", {.walls = "1"}},
    {"sep=|\n1|0\n0|0\n", "csv #./..", {.walls = "1"}},
    {"3,2\n1,0,0\n0,0,1\n", "csv #../..#", {.walls = "1"}},
    {",0,1,2\n0,1,0,0\n1,0,0,1\n", "csv #../..#", {.walls = "1"}},
    {"0,1,2,3,4\n1,0,0,0,1\n0,0,1,0,0\n", "csv #...#/..#..", {.walls = "1"}},
    {"A,B,C\n1,0,0\n0,0,1\n", "csv #../..#", {.walls = "1"}},
    {",,1,0\n,,0,0\n", "csv #./..", {.walls = "1"}},
    {"#,.,#\n.,.,#\n", "csv #.#/..#", {0}},
    {"Wall,floor\nfloor,wall\n", "csv #./.#", {0}},
    {"X,,X\n,,\n,X,\n", "csv #.#/.../.#.", {.walls = "X"}},
    {"1,2,0\n255,9,1\n", "csv .2#/(255)9.", {.flags = PATHSHM_READ_COSTS}},
    {"1,-1\n3,7\n", "csv .#/3+", {.flags = PATHSHM_READ_COSTS, .doors = "7"}},
    {"1,0\n-1,3\n", "! tools disagree", {.flags = PATHSHM_READ_COSTS}},
    {"1,1\n1,256\n", "! line 2: the cost 256", {.flags = PATHSHM_READ_COSTS}},
    {"1;1,5\n", "! the cost 1,5", {.flags = PATHSHM_READ_COSTS}},
    {"1,0,1\n1,,1\n", "! line 2: a cell is empty", {.walls = "1"}},
    {"1,0,1\n0,NaN,1\n", "! line 2: \"NaN\" is not a number", {.walls = "1"}},
    {"1,0,1\n1,0,1\n1,0\n", "! line 3: 2 cells, but the rows above have 3", {.walls = "1"}},
    {"0,1\n1,0\n", "! --walls 2 matches no cell", {.walls = "2"}},
};

START_TEST(reads_csv_grids) {
    check_example(csv_grids[_i]);
}

static const char *with_links(const char *links) {
    return parsed("..#.\n..#.\n", OPTIONS(.links = text_file("links.csv", links)));
}

START_TEST(links_join_cells) {
    static const char *const forms[] = {
        "from,to,weight,oneway\n\"1,0\",\"3,1\",2.5,yes\n",
        "To;From;One way;Cost\n3,1;1,0;TRUE;2,5\n",
        "x1,y1,x2,y2,cost,directed\n1,0,3,1,2.5,1\n",
        "Ladders\n1,0,3,1,2.5,yes\n",
        "\"(1, 0)\",3:1,2.5,yes\n",
        "1,0 3,1 2.5 yes\n",
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        expect(with_links(forms[i]), "text ..#./..#. 1,0>3,1:2.5");
    expect(with_links("0,0,3,0\n"), "text ..#./..#. 0,0>3,0:1 3,0>0,0:1");
    expect(with_links("0,0,4,0\n"), "! links.csv, line 1: the cell 4,0 is off the 4x2 grid");
    expect(with_links("0,0,2,0\n"), "! the cell 2,0 is a wall");
    expect(with_links("from,to,weight\n0,0,3,0,1\n"), "! line 2: 5 fields, but there are 3");
    expect(with_links("from,to\ngate,well\n"), "! \"gate\" is not a cell");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_moving_ai_maps, 0, COUNT_OF(moving_ai_maps));
    tcase_add_loop_test(tests, reads_drawings, 0, COUNT_OF(drawings));
    tcase_add_loop_test(tests, reads_csv_grids, 0, COUNT_OF(csv_grids));
    tcase_add_test(tests, links_join_cells);
}
