/* Text files that could be taken for another map: each is read right, or says what is in doubt. */
#include "formats/reading.h"

#define ROADS "from,to,length,"

static const noted_example examples[] = {
    {{"from,to,km\na,b,5\nb,c,7\nc,d,\n", "! --weight-column \"km\"", {0}}, NULL},
    {{"from,to,km\na,b,5\nb,c,\n", "! line 3", {.weight_column = "km"}}, NULL},
    {{"from,to,cost,km\na,b,9,5\n", "edges 2 named a>b:5 b>a:5", {.weight_column = "KM"}}, NULL},
    {{"from,to,lanes\na,b,5\n", "edges 2 named a>b:1 b>a:1", {.weight_column = ""}}, NULL},
    {{"from,to,km\na,b,5\n", "! no column \"miles\"", {.weight_column = "miles"}}, NULL},

    {{"from,to,km\na,b,5\nb,c,?\nc,d,n/a\nd,e,-\n", "! --weight-column \"km\"", {0}}, NULL},
    {{"from,to,fare\na,b,$5\nb,c,7 \u20ac\n", "! --weight-column \"fare\"", {0}}, NULL},
    {{"from,to,way\na,b,5 km\nb,c,700m\n", "! --weight-column \"way\"", {0}}, NULL},
    {{"from,to,walk\na,b,0:05\n", "! --weight-column \"walk\"", {0}}, NULL},
    {{"from,to,toll paid\na,b,5\n", "! --weight-column \"toll paid\"", {0}}, NULL},
    {{"from,to,width\na,b,5\n", "! --weight-column \"width\"", {0}}, NULL},
    {{"osmid,from,to,Way ID\n7,a,b,5\n", "edges 2 named a>b:1 b>a:1", {0}}, NULL},
    {{"from,to,road\na,b,5th Avenue\n", "edges 2 named a>b:1 b>a:1", {0}},
     "not read as the weights"},
    {{"from,to,length,cost\na,b,5,2\n", "edges 2 named a>b:2 b>a:2", {0}}, "weights from \"cost\""},
    {{"from,to,length,cost\na,b,5,\n", "! missing in the column \"cost\"", {0}}, NULL},
    {{"FNODE_,TNODE_,FT_COST,TF_COST\n1,2,4,5\n2,3,6,-1\n", "edges 3 1>2:4 2>1:5 2>3:6", {0}},
     NULL},

    {{"x,y\na,b,4\nb,c,5\n", "! line 1", {0}}, NULL},
    {{"x,y,ten\na,b,4\nb,c,5\n", "! line 1", {0}}, NULL},
    {{"1;2,3\n4,5,7\n5,6,3\n6,7,1\n", "! line 1", {0}}, NULL},
    {{"gate well,3\nmill,gate,7\nmill,barn,3\n", "! line 1", {0}}, NULL},
    {{"Roads,2024\na,b,4\nb,c,5\n", "edges 3 named a>b:4 b>a:4 b>c:5 c>b:5", {0}},
     "line 1: this was taken for a title"},
    {{"Old town, north\na,b,4\nb,c,5\n", "edges 3 named a>b:4 b>a:4 b>c:5 c>b:5", {0}}, "title"},
    {{"x,y,1O\na,b,4\nb,c,5\n", "! line 1: this may be a header, or an edge", {0}}, NULL},
    {{"x,y,\na,b,4\nb,c,5\n", "! line 1", {0}}, NULL},
    {{"x y n/a\na b 4\nb c 5\n", "! line 1", {0}}, NULL},
    {{"7,8,O.5\n1,2,4\n2,3,5\n", "! line 1", {0}}, NULL},
    {{"von,nach,km\na,b,4\nb,c,5\n", "edges 3 named a>b:4 b>a:4 b>c:5 c>b:5", {0}},
     "line 1: this was taken for a header"},

    {{ROADS "direction\na,b,1,FT\nb,c,2,B\na,c,9,TF\n",
      "edges 3 named a>b:1 b>c:2 c>b:2 c>a:9",
      {0}},
     NULL},
    {{ROADS "oneway\na,b,1,F\nb,c,2,B\na,c,9,T\n", "edges 3 named a>b:1 b>c:2 c>b:2 c>a:9", {0}},
     NULL},
    {{ROADS "oneway\na,b,1,F\na,c,9,T\n", "edges 3 named a>b:1 b>a:1 a>c:9", {0}}, NULL},
    {{ROADS "sentido\na,b,1,TF\nb,c,2,N\na,c,9,\n", "edges 3 named b>a:1 a>c:9 c>a:9", {0}}, NULL},
    {{ROADS "type\na,b,1,B\n", "edges 2 named a>b:1 b>a:1", {0}}, NULL},
    {{ROADS "unit\na,b,1,ft\n", "edges 2 named a>b:1 b>a:1", {0}}, NULL},
    {{ROADS "direction\na,b,1,uphill\n", "edges 2 named a>b:1 b>a:1", {0}},
     "\"direction\" was not understood"},
    {{ROADS "way\na,b,1,one-way\nb,c,2,both\n", "edges 3 named a>b:1 b>c:2 c>b:2", {0}}, NULL},
    {{ROADS "travel\na,b,1,FT\nb,c,2,TF\nc,d,3,FX\n", "! line 4", {0}}, NULL},
    {{ROADS "DIR_TRAVEL\na,b,1,F\nb,c,2,T\n", "edges 3 named a>b:1 c>b:2", {0}}, NULL},
    {{ROADS "direction\na,b,1,F\nb,c,2,B\n", "edges 3 named a>b:1 b>c:2 c>b:2", {0}}, "backward"},
    {{ROADS "dir_flag\na,b,1,-1\n", "edges 2 named a>b:1 b>a:1", {0}}, "\"dir_flag\" was not"},
    {{ROADS "flow\na,b,1,F\na,c,1,T\na,d,1,B\n",
      "edges 4 named a>b:1 b>a:1 a>c:1 c>a:1 a>d:1 d>a:1",
      {0}},
     "\"flow\" was not"},
    {{"# Directed graph\n0\t1\n1\t2\n", "edges 3 0>1:1 1>0:1 1>2:1 2>1:1", {0}}, "--directed"},
    {{"# Undirected graph\n0\t1\n1\t2\n", "edges 3 0>1:1 1>0:1 1>2:1 2>1:1", {0}}, NULL},
    {{"# Directed graph\n0\t1\n1\t2\n", "edges 3 0>1:1 1>2:1", {.flags = PATHSHM_READ_DIRECTED}},
     NULL},
    {{"from,to,oneway\na,b,\nb,c,no\n",
      "edges 3 named a>b:1 b>c:1 c>b:1",
      {.flags = PATHSHM_READ_DIRECTED}},
     NULL},
    {{"#.\n..\n", "! --directed does not apply", {.flags = PATHSHM_READ_DIRECTED}}, NULL},
    {{"a,b,1,FT\nb,c,2,B\n", "edges 3 named a>b:1 b>c:2 c>b:2", {0}}, NULL},

    {{"from,to,oneway\na,caf\u00e9,y\ncafe\u0301,b,y\n",
      "edges 3 named a>caf\u00e9:1 caf\u00e9>b:1",
      {0}},
     "line 3"},
    {{"from,to,oneway\na,cafe\u0301,y\n", "edges 2 named a>cafe\u0301:1", {0}}, NULL},
    {{"from,to,oneway\na,x\u202fy\u200b,y\nx y,b,y\n", "edges 3 named a>x y:1 x y>b:1", {0}}, NULL},
    {{"from,to,oneway\na,\" m \",y\nm,b,y\n", "edges 3 named a>m:1 m>b:1", {0}},
     "blanks inside its quotes"},
    {{"from,to,oneway\na,well.,y\nwell,b,y\n", "edges 4 named a>well.:1 well>b:1", {0}},
     "line 3: \"well.\" and \"well\""},
    {{"from,to,oneway\na,\uff4d1,y\nm1,b,y\n", "edges 4 named a>\uff4d1:1 m1>b:1", {0}},
     "kept apart"},
    {{"from,to,oneway\na,\u00c9tang,y\n\u00e9tang,b,y\n",
      "edges 4 named a>\u00c9tang:1 \u00e9tang>b:1",
      {0}},
     "kept apart"},
    {{"from,to,oneway\nold  mill,old mill,y\n", "edges 2 named old  mill>old mill:1", {0}},
     "kept apart"},
    {{"from,to,oneway\na1,A1,y\n", "edges 2 named a1>A1:1", {0}}, NULL},
    {{"from,to,weight\na,b,x\xc2\x9b\xe2\x80\xaey\xe2\x80\xac\n", "! \"x??y?\"", {0}}, NULL},

    {{"#  #\n\n\n#  #\n\n## #\n", "text #..#/..../..../#..#/..../##.#", {0}}, "line 2"},
    {{"#  #\n\n#  #\n\n#  #\n", "! line 2: the empty lines may be spacing", {0}}, NULL},
    {{"####\n\n#  #\n\n####\n", "text ####/#..#/####", {0}}, NULL},
    {{"####\n#  #\n\n####\n", "text ####/#..#/####", {0}},
     "line 3: an empty line inside the frame"},
    {{"\n####\n#\n\n# ##\n", "text ..../####/#.../..../#.##", {.flags = PATHSHM_READ_BARE}}, NULL},
    {{"#..#\n#\n", "! line 2", {.flags = PATHSHM_READ_BARE}}, NULL},
    {{"# # \n\n## #\n", "text #.#./##.#", {0}}, NULL},
    {{"#..#\n\n#..#\n", "text #..#/#..#", {0}}, NULL},

    {{"return {\n  version = \"1.10\",\n  luaversion = \"5.1\",\n}", "! Tiled's Lua export", {0}},
     NULL},
    {{"image: a.pgm\nresolution: 0.05\noccupied_thresh: 0.65\n", "! a ROS map", {0}}, NULL},
    {{"[[0,1],\n [0,0]]", "! a JSON array", {.walls = "1"}}, NULL},
    {{"voxel 9 9 9\n1 2 3\n", "! voxel map", {0}}, NULL},
    {{"version 1\n0\ta.map\t9\t9\t1\t1\t2\t2\t1.4\n", "! scenario", {0}}, NULL},
    {{"<NUMBER OF NODES> 2\n<END OF METADATA>\n", "! TNTP", {0}}, NULL},
    {{"P2\n2 2\n255\n0 205\n254 0\n", "! PGM", {0}}, NULL},
    {{"type octile-corner\nheight 1\nwidth 1\nmap\n.\n", "! type octile-corner", {0}}, NULL},
};

START_TEST(reads_or_names_the_doubt) {
    check_noted_example(examples[_i]);
}

START_TEST(names_that_look_alike_are_the_same) {
    ck_assert(pathshm_same_name(" cafe\u0301\u00a0bar", "caf\u00e9 bar"));
    ck_assert(!pathshm_same_name("cafe", "caf\u00e9") && !pathshm_same_name("Gate", "gate"));
    ck_assert(pathshm_same_name("\xff", "\xff") && !pathshm_same_name("\xff", "\xfe"));
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_or_names_the_doubt, 0, COUNT_OF(examples));
    tcase_add_test(tests, names_that_look_alike_are_the_same);
}
