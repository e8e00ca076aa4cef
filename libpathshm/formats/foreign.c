#include "formats/foreign.h"

#include "base/array.h"
#include "formats/text/text.h"

#define SAMPLE_BYTES 4096

static const struct {
    const char *magic, *message;
} foreign_files[] = {
    {SAVED_CACHE_MAGIC, "this is a saved cache, not a map; load it from a regular file instead"},
    {"\x1f\x8b", "this is compressed with gzip; unpack it first, or pipe it through zcat"},
    {"\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it first"},
    {"\xfd\x37zXZ", "this is compressed with xz; unpack it first"},
    {"BZh91AY", "this is compressed with bzip2; unpack it first"},
    {"PK\3\4", "this is a zip archive or a spreadsheet; unpack it, or save the sheet as CSV"},
    {"\xd0\xcf\x11\xe0", "this is an Office document; save the sheet as CSV"},
    {"\xff\xd8\xff", "this is a JPEG picture; save the original as PNG"},
    {"glTF\2", "this is a glTF model; bake a navigation mesh from it, or export that as OBJ"},
    {"SQLite format 3", "this is an SQLite database or a GeoPackage; export its edges as CSV"},
    {"\x93NUMPY", "this is a NumPy array; write it as CSV with numpy.savetxt()"},
    {"8BPS", "this is a Photoshop picture; save it as PNG"},
    {"GIF8", "this is a GIF picture; save it as PNG"},
    {"version https://git-lfs", "this is a Git LFS pointer, not the map; run \"git lfs pull\""},
};

/* "P5", and then a comment or the size on the next line or after a space. */
static bool is_netpbm(const source *in) {
    if (in->data[0] != 'P' || in->data[1] < '1' || in->data[1] > '6' ||
        !strspn(in->data + 2, " \r\n"))
        return false;
    const char *next = in->data + 2 + strspn(in->data + 2, " \r\n");
    size_t digits = strspn(next, "0123456789");
    if (digits) /* "P1 2 5" may be an edge */
        return in->data[2] != ' ' ? next[digits] == ' ' : memchr(in->data, 0, in->bytes) != NULL;
    return next[0] == '#' && in->data[2] != ' ' && is_letter(next[1 + (next[1] == ' ')]);
}

pathshm_status refuse_foreign(const source *in) {
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++)
        if (strncmp(in->data, foreign_files[i].magic, strlen(foreign_files[i].magic)) == 0)
            return BAD_FILE(in, 0, "%s", foreign_files[i].message);
    if (in->bytes > 10 && memcmp(in->data, "BM", 2) == 0 &&
        memcmp(in->data + 6, "\0\0\0\0", 4) == 0)
        return BAD_FILE(in, 0, "this is a BMP picture; save it as PNG");
    if (is_netpbm(in))
        return BAD_FILE(in, 0,
                        "this is a PGM or other Netpbm picture; convert it to PNG, and if it is "
                        "a ROS map, give --walls 0..205 to shut its unknown ground");
    return in->bytes ? PATHSHM_OK : BAD_FILE(in, 0, "the file is empty");
}

/* Both marks are near the start of such a file. */
static const struct {
    const char *mark, *other_mark, *message;
} foreign_texts[] = {
    {"return {", "tiledversion",
     "this is Tiled's Lua export; give the .tmx file, or export as JSON"},
    {"return {", "luaversion", "this is Tiled's Lua export; give the .tmx file, or export as JSON"},
    {"(function(name,data)", "TileMaps",
     "this is Tiled's JavaScript export; give the .tmx file, or export as JSON"},
    {"[header]", "tilewidth=", "this is Tiled's Flare export; give the .tmx file"},
    {"image:", "occupied_thresh:",
     "this describes a ROS map; convert its image to PNG, and build from that with --walls 0..205, "
     "which shuts its unknown ground"},
    {"\"ogmoVersion\"", "{", "this is a level from Ogmo Editor; export its grid layer as CSV"},
    {"%YAML", "tag:unity3d.com",
     "this is a Unity scene or asset; export its walls as CSV or PNG, or its navigation mesh as "
     "OBJ"},
    {"<graphml", "<",
     "this is GraphML; export its edges as CSV with the columns from, to and weight"},
    {"<gexf", "<", "this is GEXF; export its edges as CSV with the columns from, to and weight"},
    {"<NUMBER OF NODES>", "<END OF METADATA>",
     "this is a TNTP network; keep its table of links, as CSV, and give --directed"},
    {"*Vertices ", "\n*", "this is a Pajek network; keep its list of edges or arcs, as CSV"},
    {"graph [", "node [",
     "this is GML; export its edges as CSV with the columns from, to and weight"},
    {"digraph ", "->", "this is a Graphviz graph; write its edges as CSV, and give --directed"},
    {"version 1", ".map\t", "this is a Moving AI scenario; give the .map file that it names"},
    {"\"automappingRulesFile\"", "\"folders\"", "this is a Tiled project; give one of its maps"},
    {"<osm ", "<",
     "this is OpenStreetMap data; export its roads as CSV with the columns from, to and weight"},
    {"\"FeatureCollection\"", "{",
     "this is GeoJSON; export its edges as CSV with the columns from, to and weight"},
    {"\"autoplayBgm\"", "{",
     "this is a map from RPG Maker; export its passable cells as CSV or PNG"},
};

static bool is_json_grid(const char *text) {
    for (int depth = 0; depth < 2; depth++) {
        text += strspn(text, " \t\n");
        if (*text++ != '[')
            return false;
    }
    return is_digit(text[strspn(text, " \t\n-")]);
}

pathshm_status refuse_foreign_text(const source *in) {
    if (is_json_grid(in->data))
        return BAD_FILE(in, 0, "this is a JSON array; write its rows as CSV, without the brackets");
    if (strncmp(in->data, "voxel ", 6) == 0 &&
        split_words((span){in->data, strcspn(in->data, "\n")}).count == 4)
        return BAD_FILE(in, 0,
                        "this is a Moving AI voxel map, and grids have two dimensions; "
                        "write it as an edge list");
    size_t bytes = MIN(in->bytes, SAMPLE_BYTES);
    for (size_t i = 0; i < COUNT_OF(foreign_texts); i++) {
        const char *mark = foreign_texts[i].mark, *other = foreign_texts[i].other_mark;
        if (memmem(in->data, bytes, mark, strlen(mark)) &&
            memmem(in->data, bytes, other, strlen(other)))
            return BAD_FILE(in, 0, "%s", foreign_texts[i].message);
    }
    return PATHSHM_OK;
}
