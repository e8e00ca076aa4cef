/* What marks the walls of a Tiled map, and where its tiles lie. */
#include "formats/reading.h"
#include "formats/tiled/layout.h"
#include "formats/tmx.h"

#include <math.h>

#define SET(attributes, body) "<tileset firstgid='1' " attributes ">" body "</tileset>"
#define SHAPED(id, shape) "<tile id='" #id "'><objectgroup><object " shape "</objectgroup></tile>"
#define TILE(id, name, value) "<tile id='" #id "'>" PROPERTY(name, value) "</tile>"
#define SOLID SET("", SHAPED(1, "width='16' height='16'/>"))
#define BIG(body) SET("tilewidth='32' tileheight='32'", body)
#define THINGS(list) "<objectgroup name='Collision'>" list "</objectgroup>"
#define HEX(stagger, body) \
    TMX_OF("orientation='hexagonal' hexsidelength='8' width='3' height='3' " stagger, body)
#define BODY                                                      \
    "<properties><property name='body' type='class'>\n" PROPERTY( \
        "solid", "true") "</property></properties>"

static const noted_example examples[] = {
    {{TMX(LAYER("Wall", "1,1,1,0,1,0") LAYER("Collisions", "1,0,0,0,0,0")), "tmx #../...", {0}},
     "not walls: \"Wall\""},
    {{TMX(LAYER("wall_1", "1,0,0,0,0,0") LAYER("stonewalls", "0,1,0,0,0,0")), "tmx ##./...", {0}},
     "walls from \"wall_1\", \"stonewalls\""},
    {{TMX(LAYER("NoCollision", "1,0,0,0,0,0") LAYER("non-colliding", "0,1,0,0,0,0")
              LAYER("swallows", "0,0,1,0,0,0") LAYER("Colliders", "0,0,0,1,0,0")),
      "tmx .../#..",
      {.wall_tiles = ""}},
     NULL},
    {{TMX(LAYER("Wallpaper", "1,0,0,0,0,0") LAYER("wall shadows", "0,1,0,0,0,0")),
      "! give --wall-layers",
      {0}},
     NULL},
    {{TMX("<group name='collision'>" LAYER("a", "1,0,0,0,0,0")
              LAYER("no collision", "0,1,0,0,0,0") "</group>"),
      "tmx #../...",
      {0}},
     NULL},

    {{TMX(LAYER("a", "1,3,12,2147483651,0,20")), "tmx .##/##.", {.wall_tiles = "3,10..19,none"}},
     "by the tiles"},
    {{TMX(LAYER("a", "1,1,1,1,0,0") LAYER("walls", "1,0,0,0,0,0")),
      "tmx #../.##",
      {.wall_tiles = "none"}},
     NULL},
    {{TMX(LAYER("collision", "1,2,0,0,0,0")), "tmx .#./...", {.wall_tiles = "2"}}, NULL},
    {{TMX(LAYER("a", "1,2,0,1,1,1")), "tmx .##/...", {.wall_tiles = "not:1"}}, NULL},
    {{TMX(LAYER("a", "1,1,1,1,1,1")), "tmx .../...", {.wall_tiles = "7"}}, "matches no tile"},
    {{TMX(LAYER("a", "1,1,1,1,1,1")), "! \"rock\" is not a tile's number", {.wall_tiles = "rock"}},
     NULL},

    {{TMX(SOLID LAYER("a", "1,2,1,1,1,1")), "tmx .#./...", {0}}, "collision shapes"},
    {{TMX(SOLID LAYER("a", "1,1,1,1,1,1")), "! no tile a collision shape", {0}}, NULL},
    {{TMX(SOLID LAYER("a", "1,2,1,1,1,1") LAYER("walls", "1,0,0,0,0,0")), "tmx #../...", {0}},
     "--tile-shapes"},
    {{TMX(SOLID LAYER("a", "1,2,1,1,1,1") LAYER("walls", "1,0,0,0,0,0")),
      "tmx ##./...",
      {.flags = PATHSHM_READ_TILE_SHAPES}},
     NULL},
    {{TMX(SET("", SHAPED(1, "width='16' height='16'/>") TILE(0, "collides", "true"))
              LAYER("a", "1,2,3,3,3,3")),
      "! give --tile-shapes, --wall-property collides, or both",
      {0}},
     NULL},
    {{TMX(SET("", SHAPED(1, "width='16' height='16'/>") TILE(0, "collides", "true"))
              LAYER("a", "1,2,3,3,3,3")),
      "tmx ##./...",
      {.flags = PATHSHM_READ_TILE_SHAPES, .wall_property = "collides"}},
     NULL},
    {{TMX(SOLID LAYER("a", "1,2,1,1,1,1") LAYER("Solid 2", "1,0,0,0,0,0")),
      "! or what the layer \"Solid 2\" marks",
      {0}},
     NULL},
    {{TMX(SOLID LAYER("a", "1,1,1,1,1,1") LAYER("Solid", "0,2,0,0,0,0")), "tmx .#./...", {0}},
     NULL},
    {{TMX(SET("", TILE(0, "isWalkable", "false")) LAYER("a", "1,2,2,2,2,2")),
      "! perhaps --wall-property isWalkable=false",
      {0}},
     NULL},
    {{TMX(SET("", TILE(0, "solid", "true")) LAYER("a", "1,1,2,2,2,2")
              LAYER("walls", "2,0,0,0,0,0")),
      "tmx #../...",
      {0}},
     "left open; --wall-property solid"},
    {{TMX(SET("", TILE(0, "solid", "true")) LAYER("a", "1,2,2,2,2,2")
              LAYER("walls", "2,0,0,0,0,0")),
      "tmx #../...",
      {0}},
     NULL},
    {{TMX(LAYER("walls", "1,0,0,0,0,0") "<objectgroup name='Obstacles'><object/></objectgroup>"),
      "tmx #../...",
      {0}},
     "the layer \"Obstacles\" seems"},
    {{TMX(SET("", TILE(0, "solid", "false")) LAYER("a", "1,2,2,2,2,2")),
      "tmx .../...",
      {.wall_property = "solid"}},
     "a class's default"},
    {{TMX(LAYER("a", "1,1,1,1,1,0") LAYER("walls", "1,0,0,0,0,0")), "tmx #../...", {0}},
     "--wall-tiles none"},
    {{TMX(LAYER("a", "1,1,1,1,1,0") LAYER("walls", "1,0,0,0,0,0")),
      "tmx #../...",
      {.wall_tiles = ""}},
     NULL},
    {{TMX(SET("", TILE(0, "enter_from", "")) LAYER("a", "1,2,2,2,2,2")),
      "tmx #../...",
      {.enter_property = "enter_from"}},
     NULL},
    {{TMX(SET("", TILE(0, "enter_from", "")) LAYER("a", "1,2,2,2,2,2")),
      "tmx .../...",
      {.wall_layers = ""}},
     "\"enter_from\" seems to bar"},
    /* A shape in the top right quarter: as it is, flipped across, down, and diagonally. */
    {{TMX(BIG(SHAPED(0, "x='16' width='16' height='16'/>")) LAYER("a", "0,0,0,1,0,0")),
      "tmx .#./...",
      {0}},
     NULL},
    {{TMX(BIG(SHAPED(0, "x='16' width='16' height='16'/>")) LAYER("a", "0,0,0,2147483649,0,0")),
      "tmx #../...",
      {0}},
     NULL},
    {{TMX(BIG(SHAPED(0, "x='16' width='16' height='16'/>")) LAYER("a", "0,0,0,1073741825,0,0")),
      "tmx .../.#.",
      {0}},
     NULL},
    {{TMX(BIG(SHAPED(0, "x='16' width='16' height='16'/>")) LAYER("a", "0,0,0,536870913,0,0")),
      "tmx .../#..",
      {0}},
     NULL},
    {{TMX(SET(
          "",
          SHAPED(0, "y='8' width='8' height='8'/>")) "<objectgroup><object gid='1' x='16' y='32' "
                                                     "width='32' height='32'/></objectgroup>"),
      "tmx .../.#.",
      {0}},
     NULL},

    {{TMX(BIG("") LAYER("walls", "0,0,0,0,1,0")), "tmx .##/.##", {0}}, "--big-tiles cell"},
    {{TMX(BIG("") LAYER("walls", "0,0,0,0,1,0")), "tmx .../.#.", {.big_tiles = "cell"}}, NULL},
    {{TMX(BIG("<tileoffset x='-8'/>") LAYER("walls", "0,0,0,0,1,0")), "tmx .../.#.", {0}},
     "--big-tiles picture"},
    {{TMX(BIG("<tileoffset x='-8'/>") LAYER("walls", "0,0,0,0,1,0")),
      "tmx ###/###",
      {.big_tiles = "picture"}},
     NULL},
    {{TMX(SET("tilewidth='32' tileheight='32' tilerendersize='grid'", "")
              LAYER("walls", "0,0,0,0,1,0")),
      "tmx .../.#.",
      {0}},
     NULL},
    {{TMX(SET("", "<tileoffset x='16' y='16'/>") LAYER("walls", "1,0,0,0,0,0")),
      "tmx .../.#.",
      {0}},
     NULL},
    {{TMX(SET("", "<tileoffset x='16'/>") THINGS("<object gid='1' y='16'/>")), "tmx .#./...", {0}},
     NULL},
    {{TMX(SET("tilewidth='48' tileheight='32'",
              "<tile id='0'><image width='32' height='16'/></tile>")
              THINGS("<object gid='1' y='32'/>")),
      "tmx .../##.",
      {0}},
     NULL},
    {{TMX(SET("source='gone.tsx'", "") THINGS("<object gid='1' y='16'/>")),
      "! gone.tsx: No such file",
      {0}},
     NULL},
    {{TMX(SET("source='gone.tsx'", "") LAYER("walls", "1,0,0,0,0,0")), "tmx #../...", {0}},
     "\"gone.tsx\" can't be read"},

    {{TMX(SET("", "<tile id='0'>" BODY "</tile>") LAYER("a", "1,2,0,0,0,0")),
      "tmx #../...",
      {.wall_property = "solid"}},
     NULL},
    {{TMX(SET("", "<tile id='0'>" BODY "</tile>") LAYER("a", "1,2,0,0,0,0")),
      "tmx #../...",
      {.wall_property = "body.solid"}},
     NULL},
    {{TMX(SET("", "<tile id='0'>" BODY "</tile>") LAYER("a", "1,2,0,0,0,0")),
      "! name one of its members",
      {.wall_property = "body"}},
     NULL},
    {{TMX(SET("", "<tile id='0'>" PROPERTY("ge_collide_up", "true") "</tile>")
              LAYER("a", "1,0,0,0,0,0")),
      "tmx .../...",
      {.wall_layers = ""}},
     "\"ge_collide_up\" seems to bar"},
    {{TMX(THINGS("<object x='16'><polyline points='0,0 0,16'/></object>")), "tmx .#./...", {0}},
     "--fences"},
    {{TMX(THINGS("<object x='16'><polyline points='0,0 0,16'/></object>")),
      "tmx .../...",
      {.flags = PATHSHM_READ_FENCES}},
     NULL},
    {{TMX(THINGS("<object><polyline points='0,0 32,32'/></object>")),
      "tmx #../.#.",
      {.flags = PATHSHM_READ_FENCES}},
     NULL},

    /* Each object is the bounding box of the hexagon 1,1. */
    {{HEX("", THINGS("<object x='24' y='12' width='16' height='16'/>")), "tmx .../.#./...", {0}},
     NULL},
    {{HEX("staggerindex='even'", THINGS("<object x='16' y='12' width='16' height='16'/>")),
      "tmx .../.#./...",
      {0}},
     NULL},
    {{HEX("staggeraxis='x'", THINGS("<object gid='1' x='12' y='40'/>")), "tmx .../.#./...", {0}},
     NULL},
    {{TMX_OF("orientation='staggered' width='2' height='3'", LAYER("walls", "0,0,1,0,0,0")),
      "tmx #../.#./#.#",
      {0}},
     "x+(y+1)/2+0,y/2-x+1"},
};

START_TEST(reads_levels) {
    check_noted_example(examples[_i]);
}

START_TEST(members_and_shapes_are_read_from_json) {
    const char *text = quoted(
        "{'width':3,'height':1,'tilewidth':8,'tileheight':8,'tilesets':[{'firstgid':1,'tiles':["
        "{'id':0,'properties':[{'name':'body','type':'class','value':{'solid':true}}]},"
        "{'id':1,'objectgroup':{'objects':[{'width':8,'height':8}]}}]}],"
        "'layers':[{'type':'tilelayer','data':[1,2,3]}]}");
    expect(parsed(text, OPTIONS(.wall_property = "body.solid")), "tiled-json #..");
    expect(parsed(text, OPTIONS(.flags = PATHSHM_READ_TILE_SHAPES)), "tiled-json .#.");
}

/* Tiles and cells map one to one, and a tile's centre on the screen is its cell's in the plane. */
START_TEST(every_layout_agrees_with_itself) {
    static const char *const kinds[] = {"orthogonal", "isometric", "staggered", "hexagonal"};
    json_t *root = json_pack("{sssssssisisi}", "orientation", kinds[_i / 4], "staggeraxis",
                             _i & 1 ? "x" : "y", "staggerindex", _i & 2 ? "even" : "odd",
                             "tilewidth", 32, "tileheight", 20, "hexsidelength", 6);
    layout shape;
    ck_assert_int_eq(read_layout(&(source){.name = ""}, root, &shape), PATHSHM_OK);
    json_decref(root);
    box extent = {-3, -5, 4 + _i % 3, 3 + _i % 2};
    spot size = place_grid(&shape, extent);
    for (int64_t y = extent.top; y < extent.bottom; y++) {
        for (int64_t x = extent.left; x < extent.right; x++) {
            spot cell = tile_to_cell(&shape, (spot){x, y}), back = cell_to_tile(&shape, cell);
            ck_assert(cell.x >= 0 && cell.y >= 0 && cell.x < size.x && cell.y < size.y);
            ck_assert(back.x == x && back.y == y);
            point corner = tile_corner(&shape, back), wanted = cell_centre(&shape, cell);
            point got = screen_to_plane(&shape, (point){corner.x + 16, corner.y + 10});
            ck_assert(hypot(got.x - wanted.x, got.y - wanted.y) < 1e-9);
            point there = tile_corner(&shape, (spot){1, 1});
            back = shifted_tile(&shape, back, (point){there.x - corner.x + 1, there.y - corner.y});
            ck_assert(back.x == 1 && back.y == 1);
        }
    }
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_levels, 0, COUNT_OF(examples));
    tcase_add_test(tests, members_and_shapes_are_read_from_json);
    tcase_add_loop_test(tests, every_layout_agrees_with_itself, 0, 16);
}
