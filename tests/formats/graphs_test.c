#include "formats/reading.h"

static const example dimacs_graphs[] = {
    {"c roads\np sp 3 3\na 1 2 7\nc more\na 2 2 0\na 1 2 4\n", "dimacs 3 1>2:7 2>2:0 1>2:4", {0}},
    {"Roads of the town\n\nA\t1\t2\t1,5\nP SP 2 1\n", "dimacs 2 1>2:1.5", {0}},
    {"p,sp,2,1\n,,,\na,2,1,\"1,5\"\n", "dimacs 2 2>1:1.5", {0}},
    {"p;sp;2;1\na;2;1;3;\n", "dimacs 2 2>1:3", {0}},
    {"p sp 1000 0\n", "dimacs 1000", {0}},
    {"p sp 50000000 1\na 1 2 3\n", "! line 1: 50000000 nodes are far more", {0}},
    {"p sp 2 200000000\na 1 2 3\n", "! promises 200000000 arcs, but the file has 1", {0}},
    {"p sp 2 1\na 0 1 3\n", "! line 2: there is no node 0; the ids are 1 to 2", {0}},
    {"p sp 2 1\na 1 2 -3\n", "! line 2: the weight -3 is not between", {0}},
    {"p sp 2 1\na 1 2\n", "! line 2: expected \"a FROM TO WEIGHT\"", {0}},
    {"p sp 2 1\na 1 2 1,234\n", "! decimals or a thousands separator", {0}},
    {"a 1 2 3\na 2 3 4\n", "! no \"p sp NODES ARCS\" line", {0}},
    {"p edge 2 1\ne 1 2\n", "! only \"sp\" is read", {0}},
    {"p aux sp co 1\nv 1 0 0\n", "! build from the .gr file", {0}},
    {"p sp 0 0\n", "! no nodes", {0}},
};

START_TEST(reads_dimacs_graphs) {
    check_example(dimacs_graphs[_i]);
}

static const example edge_lists[] = {
    {"Level 1\n1 2\n", "edges 2 1>2:1 2>1:1", {0}},
    {"a,b,weight,oneway\n1,2,3,yes\n", "edges 2 1>2:3", {0}},
    {"start,end,yes\nend,inn,yes\n", "edges 3 named start>end:1 end>inn:1", {0}},
    {"source,target,weight\na,b,1.5\n", "edges 2 named a>b:1.5 b>a:1.5", {0}},
    {"Roads\n\nCost (m);To node;From_ID\n;;\n1,5;b;a\n", "edges 2 named a>b:1.5 b>a:1.5", {0}},
    {"from,to,cost\n\"# a, note\",,\n\"# 2\",b,1\n\"//x\",b,3\n",
     "edges 3 named # 2>b:1 b># 2:1 //x>b:3 b>//x:3",
     {0}},
    {"a,b,2\n", "edges 2 named a>b:2 b>a:2", {0}},
    {"Town roads\na b 2,5\n", "edges 2 named a>b:2.5 b>a:2.5", {0}},
    {"von,nach,kosten\na,b,3\n", "edges 2 named a>b:3 b>a:3", {0}},
    {"# FromNodeId\tToNodeId\n# a note\na\tb\n", "edges 2 named a>b:1 b>a:1", {0}},
    {"from,to,cost,oneway\na,b,1,yes\nb,c,2,No\nc,d,3,\nd,a,4,-1\n",
     "edges 4 named a>b:1 b>c:2 c>b:2 c>d:3 d>c:3 a>d:4",
     {0}},
    {"u,v,bidirectional\n0,1,true\n1,2,false\n", "edges 3 0>1:1 1>0:1 1>2:1", {0}},
    {"Source,Target,Type,Id,Weight\n2,1,Directed,0,5\n", "edges 2 2>1:5", {0}},
    {"from,to,type,length_m\na,b,road,5\n", "edges 2 named a>b:5 b>a:5", {0}},
    {"source,target,cost,reverse_cost\n1,2,5,-1\n2,3,1,2\n", "edges 3 1>2:5 2>3:1 3>2:2", {0}},
    {"3,1,5,1\n1,2,7,1\n", "edges 3 3>1:5 1>2:7", {0}},
    {"10,700,5,yes\n", "edges 2 named 10>700:5", {0}},
    {"from,to,oneway\n007,8,x\n", "edges 2 named 007>8:1", {0}},
    {"from,to,oneway\n1,2.0,1\n2,3.0,1\n", "edges 3 1>2:1 2>3:1", {0}},
    {"start,end\nend,inn\n", "edges 3 named start>end:1 end>start:1 end>inn:1 inn>end:1", {0}},
    {"from,to,oneway\n\"Gate, \"\"old\"\"\", 井戸 ,y\n#1,#2,y\n",
     "edges 4 named Gate, \"old\">井戸:1 #1>#2:1",
     {0}},
    {"from;to;cost;oneway\na;b;1,234;y\nb;c;1.234,5;y\nc;d;2.000;y\n",
     "edges 4 named a>b:1.234 b>c:1234.5 c>d:2000",
     {0}},
    {"a,b,\"1,234\",y\nb,c,0.5,y\n", "edges 3 named a>b:1234 b>c:0.5", {0}},
    {"from,to,x1,y1,x2,y2\na,b,0,0,3,4\n", "edges 2 named a>b:5 b>a:5 a@0,0 b@3,4", {0}},
    {"from,to,weight\na,b,\"1,234\"\n", "! line 2: the weight 1,234 may have decimals", {0}},
    {"from,to,weight\na,b,1,5\n", "! line 2: 4 fields, but there are 3 columns", {0}},
    {"from,to,weight\na,b,\n", "! line 2: the weight is missing", {0}},
    {"a,b\nb,c,2\nc,d,2\n", "! line 1: the weight is missing", {0}},
    {"from,to,weight\na,b,nan\n", "! \"nan\" is not a number", {0}},
    {"from,to,oneway\na,b,maybe\n", "! line 2: \"maybe\" does not say", {0}},
    {"from,to,length,time\na,b,1,2\n", "! both \"length\" and \"time\"", {0}},
    {"from,to,metres\na,b,4\n", "! give --weight-column \"metres\"", {0}},
    {"nr,von,nach\n1,5,6\n2,6,7\n", "! no columns named \"from\" and \"to\"", {0}},
    {"from,weight,oneway\na,1,no\nb,2,no\n", "! no columns named", {0}},
    {"a,b,1\nb,a,5\nb,c,1\n", "! the rows may be one-way", {0}},
    {"from,to,weight\n", "! no edges", {0}},
    {"gate,well,1\nWell,inn,1\n", "! line 2: \"well\" and \"Well\" may be one node or two", {0}},
    {"inn,Inn,1,yes\n", "edges 2 named inn>Inn:1", {.format = "edges"}},
    {"from,to\n\"a,b\nc\",d\n", "! runs over a line end", {0}},
    {"x1,y1,x2,y2\n0,0,1,1\n", "! --links", {0}},
};

START_TEST(reads_edge_lists) {
    check_example(edge_lists[_i]);
}

static const char *with_places(const char *graph, const char *places) {
    return parsed(graph, OPTIONS(.coordinates = text_file("places.csv", places)));
}

START_TEST(coordinates_come_from_a_table) {
    const char *graph = "from,to,oneway\na,b,yes\n", *flat = "edges 2 named a>b:5 a@0,0 b@3,4";
    expect(with_places(graph, "Places\nb,3,4\na,0,0\n"), flat);
    expect(with_places(graph, "Y;X;id;Name\n4,0;3;1;b\n0;0;2;a\n4;3;3;Total\n"), flat);
    expect(with_places(graph, "id,x,y,z\na,0,0,0\nb,1,2,2\nc,9,9,9\n"),
           "edges 3 named a>b:3 a@0,0,0 b@1,2,2 c@9,9,9");
    expect(with_places("2,1,7,yes\n", "1,10,11\n2,20,21\n"), "edges 2 2>1:7 1@10,11 2@20,21");
    expect(with_places("p sp 2 0\n", "id,x,y\n2,3,4\n1,0,0\n"), "dimacs 2 1@0,0 2@3,4");
    expect(with_places(graph, "a,0,0\n"), "! places.csv: node \"b\" has no coordinates");
    expect(with_places(graph, "a,0,0\nb,1,1\na,2,2\n"), "! line 3: this node already has other");
}

START_TEST(a_co_file_beside_the_graph_is_used) {
    const char *graph = text_file("town.gr", "p sp 2 1\na 1 2 3\n");
    expect(read_from(graph, NO_OPTIONS), "dimacs 2 1>2:3");
    text_file("town.co", "c places\np aux sp co 2\nv 2 -5 6\nv 1 1 2\n");
    expect(read_from(graph, NO_OPTIONS), "dimacs 2 1>2:3 1@1,2 2@-5,6");
    expect(read_from(graph, OPTIONS(.coordinates = "")), "dimacs 2 1>2:3");
    expect(
        read_from(graph, OPTIONS(.coordinates = text_file("other.co", "p aux sp co 2\nv 1 1 2\n"))),
        "! other.co: node 2 has no coordinates");
}

START_TEST(a_long_name_is_refused) {
    char text[400];
    snprintf(text, sizeof text, "from,to\na,n%0255d\n", 0);
    expect(parsed(text, NO_OPTIONS), "! has 256 bytes, and the limit is 255");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_dimacs_graphs, 0, COUNT_OF(dimacs_graphs));
    tcase_add_loop_test(tests, reads_edge_lists, 0, COUNT_OF(edge_lists));
    tcase_add_test(tests, coordinates_come_from_a_table);
    tcase_add_test(tests, a_co_file_beside_the_graph_is_used);
    tcase_add_test(tests, a_long_name_is_refused);
}
