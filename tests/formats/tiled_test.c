#include "formats/reading.h"
#include "formats/tmx.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>
#include <zstd.h>

#define TILES                                                                                   \
    "<tile id='0'>" PROPERTY(                                                                   \
        "solid", "true") "</tile><tile id='1' class='Gate'/>"                                   \
                         "<tile id='2'>" PROPERTY("cost", "4") "</tile><tile id='3'>" PROPERTY( \
                             "solid", "false") "</tile>"
#define TILESET "<tileset firstgid='1'>" TILES "</tileset>"
#define OBJECTS(list) \
    TMX_OF("width='4' height='4'", "<objectgroup name='walls'>" list "</objectgroup>")
#define ISOMETRIC(group)                                                                \
    "<map orientation='isometric' width='3' height='3' tilewidth='32' tileheight='16'>" \
    "<objectgroup name='walls' " group "</objectgroup></map>"

static const example layers[] = {
    {TMX(LAYER("ground", "1,1,1,1,1,1")
             LAYER("House COLLISIONS",
                   "0,2147483650,0,\n0,0,0") "<layer name='Collision' visible='0'><data><tile "
                                             "gid='5'/><tile/><tile/><tile/><tile/><tile "
                                             "gid='0'/></data></layer>"),
     "tmx ##./...",
     {0}},
    {TMX("<tileset firstgid='1' source='gone.tsx'/><group name='walls' offsetx='10'><group "
         "offsetx='6' offsety='16'>" LAYER("a", "1,0,1,1,1,1") "</group></group>"),
     "tmx .../.#.",
     {0}},
    {TMX(LAYER("walls", "1,1,1,0,0,0") "<group name='in'>" LAYER(
         "Rocks", "0,0,0,1,1,0") "</group>" LAYER("gates", "0,0,0,1,0,1")),
     "tmx .../+#+",
     {.wall_layers = "in/rocks", .door_layers = "gates"}},
    {TMX(TILESET LAYER("a", "1,2,3,4,3,1") LAYER("b", "0,0,0,0,5,2")),
     "tmx #+4/.4+",
     {.wall_property = "solid", .door_property = "class=gate", .cost_property = "cost"}},
    {TMX(TILESET LAYER("a", "1,4,0,0,0,0")), "tmx .#./...", {.wall_property = "solid=false"}},
    {TMX(TILESET "<layer name='a'>" PROPERTY(
         "solid", "") "<data encoding='csv'>3,4,0,0,0,0</data></layer>"
                      "<objectgroup><object x='20' y='20'>" PROPERTY(
                          "solid", "1") "</object><object y='20'/></objectgroup>"),
     "tmx #../.#.",
     {.wall_property = "solid"}},
    {INFINITE(CHUNKS("ground", CHUNK(0, 0, "1,1,1,1") CHUNK(2, 0, "1,0,1,0"))
                  CHUNKS("walls", CHUNK(0, 0, "0,1,0,0")) LAYER("unused", "")),
     "tmx .#./...",
     {0}},
    {INFINITE(CHUNKS("walls", CHUNK(2, 0, "0,1,0,0"))), "tmx ##.#/##..", {0}},
    {TMX("<imagelayer name='wallpaper'/>" LAYER("a", "0,0,0,0,0,0") LAYER("b", "0,0,0,0,0,0")),
     "! the layers are \"a\", \"b\"",
     {0}},
    {TMX(LAYER("walls", "0,0,0,0,0,0")),
     "! there is no layer \"rocks\"",
     {.wall_layers = "walls,rocks"}},
    {TMX(TILESET LAYER("a", "0,0,0,0,0,0")),
     "! the properties are \"solid\"",
     {.wall_property = "sold"}},
    {TMX(TILESET LAYER("walls", "1,0,0,0,0,0")),
     "! not a whole number from 1 to 255",
     {.cost_property = "solid"}},
    {TMX(LAYER("walls", "0,0,0,0,0")), "! line 2: layer \"walls\" has 5 tiles for 3x2 cells", {0}},
    {TMX(LAYER("walls", "0,0,0,0,0,x")), "! not a tile id", {0}},
    {TMX_OF("orientation='oblique'", ""), "! oblique maps are not supported", {0}},
    {TMX_OF("width='16000' height='16000'", LAYER("walls", "0")),
     "! has 1 tiles for 16000x16000",
     {0}},
    {TMX_OF("width='16000' height='16000'", "<objectgroup name='walls'/>"),
     "! has data for only 0",
     {0}},
    {INFINITE(CHUNKS("walls", CHUNK(0, 0, "1,1,1,1") CHUNK(-9000, 9000, "1,1,1,1"))),
     "! has data for only 8",
     {0}},
    {"<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "! DOCTYPE", {0}},
    {"\n<?xml version='1.0'?>\n<map>\n<layer>",
     "! line 4: this is not valid XML: it is cut off",
     {0}},
    {"{\"layers\": [\n,]}", "! line 2: this is not valid JSON", {0}},
    {"<tileset/>", "! a Tiled tileset, not a map", {0}},
};

static const example objects[] = {
    {OBJECTS("<object x='15' y='16' width='34' height='16'/>"), "tmx ..../.##./..../....", {0}},
    {OBJECTS("<object x='14' width='4' height='48'/>"), "tmx .#../.#../.#../....", {0}},
    {OBJECTS("<object x='32' y='16' width='32' height='16' rotation='90'/>"),
     "tmx ..../.#../.#../....",
     {0}},
    {OBJECTS("<object x='-90' y='-90' width='106' height='900'/>"), "tmx #.../#.../#.../#...", {0}},
    {OBJECTS("<object x='8' y='8' width='48' height='48'><ellipse/></object>"),
     "tmx .##./####/####/.##.",
     {0}},
    {OBJECTS("<object width='64' height='16'><capsule/></object>"), "tmx ####/..../..../....", {0}},
    {OBJECTS("<object x='16' y='16'><polygon points='0,0 0,32 32,32'/></object>"),
     "tmx ..../.#../.##./....",
     {0}},
    {OBJECTS("<object y='16'><polyline points='0,0 40,0 40,32'/></object>"),
     "tmx ..../###./..#./....",
     {0}},
    {OBJECTS("<object x='50' y='20'><point/></object>"), "tmx ..../...#/..../....", {0}},
    {OBJECTS("<object gid='2147483649' x='16' y='32' width='32' height='16'/>"),
     "tmx ..../.##./..../....",
     {0}},
    {ISOMETRIC("><object x='16' width='32' height='16'/>"), "tmx .##/.../...", {0}},
    {ISOMETRIC("offsetx='-16' offsety='8'><object width='16' height='16'/>"),
     "tmx .../#../...",
     {0}},
    {ISOMETRIC("><object gid='1' x='32' y='48' width='32' height='64'/>"), "tmx .../.../.#.", {0}},
};

START_TEST(reads_layers) {
    check_example(layers[_i]);
}

START_TEST(reads_objects) {
    check_example(objects[_i]);
}

#define JSON(rest) "{'width':3,'height':2,'tilewidth':16,'tileheight':16," rest "}"

static const char *with_data(const char *compression, const uint8_t *bytes, size_t count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char base64[4096] = "", text[5000];
    for (size_t bit = 0; bit < 8 * count; bit += 6) {
        unsigned pair = bytes[bit / 8] << 8 | (bit / 8 + 1 < count ? bytes[bit / 8 + 1] : 0);
        base64[bit / 6] = digits[pair >> (10 - bit % 8) & 63];
    }
    snprintf(text, sizeof text,
             JSON("'layers':[{'type':'tilelayer','name':'walls','encoding':'base64','compression':'"
                  "%s','data':'%s'}]"),
             compression, base64);
    return parsed(quoted(text), NO_OPTIONS);
}

static size_t pack(const char *compression, uint8_t *raw, size_t count, uint8_t *packed,
                   size_t room) {
    if (strcmp(compression, "zstd") == 0)
        return ZSTD_compress(packed, room, raw, count, 3);
    z_stream stream = {.next_in = raw, .avail_in = count, .next_out = packed, .avail_out = room};
    deflateInit2(&stream, 9, Z_DEFLATED, *compression == 'g' ? 31 : 15, 8, Z_DEFAULT_STRATEGY);
    ck_assert_int_eq(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

START_TEST(compressed_data_must_be_whole_and_no_longer) {
    static uint8_t raw[1 << 20] = {[4] = 1, [11] = 0x80, [21] = 1, [23] = 0x40};
    static const char *const compressions[] = {"zlib", "gzip", "zstd"};
    uint8_t packed[2048];
    expect(with_data("", raw, 24), "tiled-json .#./..#");
    expect(with_data("", raw, 25), "! more than 6 tiles");
    expect(with_data("lzma", raw, 24), "! a compression other than");
    for (size_t i = 0; i < COUNT_OF(compressions); i++) {
        size_t count = pack(compressions[i], raw, 24, packed, sizeof packed);
        expect(with_data(compressions[i], packed, count), "tiled-json .#./..#");
        expect(with_data(compressions[i], packed, count - 1), "! damaged or cut off");
        count = pack(compressions[i], raw, sizeof raw, packed, sizeof packed);
        expect(with_data(compressions[i], packed, count), "! more than 6 tiles");
    }
}

START_TEST(negative_chunks_move_the_origin) {
    int32_t origin[2];
    const char *text =
        quoted(JSON("'infinite':true,'layers':[{'type':'tilelayer','name':'ground','chunks':["
                    "{'x':-2,'y':-2,'width':2,'height':2,'data':[0,0,1,1]},{'x':0,'y':0,'width':1,'"
                    "height':1,'data':[1]}]},"
                    "{'type':'objectgroup','name':'walls','objects':[{'x':-16,'y':-16,'polygon':[{'"
                    "x':0,'y':0},{'x':16,'y':0},{'x':16,'y':16}]}]}]"));
    expect(parsed(text, OPTIONS(.origin = origin)), "tiled-json .#./...");
    ck_assert(origin[0] == -2 && origin[1] == -1);
}

START_TEST(tilesets_are_opened_when_needed) {
    const char *map =
        TMX("<tileset firstgid='1' source='a.tsx'/><tileset firstgid='11' source='b.tsj'/>"
            "<tileset firstgid='21' source='unused.tsx'/>" LAYER("walls", "1,2,0,11,12,0"));
    expect(parsed(map, NO_OPTIONS), "tmx ##./##.");
    expect(parsed(map, OPTIONS(.wall_property = "solid")), "! a.tsx: No such file");
    text_file("a.tsx", "<tileset>" TILES "</tileset>");
    text_file("b.tsj", quoted("{'tileproperties':{'1':{'solid':true}}}"));
    expect(parsed(map, OPTIONS(.wall_property = "solid")), "tmx #../.#.");
    ck_assert_int_eq(mkfifo(test_path("pipe.tsx"), 0600), 0);
    expect(parsed(TMX("<tileset firstgid='1' source='pipe.tsx'/>" LAYER("a", "1,0,0,0,0,0")),
                  OPTIONS(.wall_property = "solid")),
           "! not a regular file");
}

START_TEST(templates_fill_in_what_an_object_lacks) {
    ck_assert_int_eq(mkdir(test_path("kit"), 0700), 0);
    text_file("kit/set.tsx", "<tileset objectalignment='topleft'>" TILES "</tileset>");
    text_file("kit/gate.tx", "<template><tileset firstgid='1' source='set.tsx'/><object gid='2' "
                             "width='32' height='16'/></template>");
    text_file("bar.tj", quoted("{'type':'template','object':{'width':16,'height':32}}"));
    expect(parsed(OBJECTS("<object template='kit/gate.tx'/><object template='bar.tj' "
                          "y='32'/><object template='bar.tj' x='32' y='32' height='16'/>"),
                  OPTIONS(.door_property = "type=gate")),
           "tmx ++../..../#.#./#...");
    expect(parsed(OBJECTS("<object template='gone.tx'/>"), NO_OPTIONS), "! a template is needed");
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, reads_layers, 0, COUNT_OF(layers));
    tcase_add_loop_test(tests, reads_objects, 0, COUNT_OF(objects));
    tcase_add_test(tests, compressed_data_must_be_whole_and_no_longer);
    tcase_add_test(tests, negative_chunks_move_the_origin);
    tcase_add_test(tests, tilesets_are_opened_when_needed);
    tcase_add_test(tests, templates_fill_in_what_an_object_lacks);
}
