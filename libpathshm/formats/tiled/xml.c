#include "formats/tiled/xml.h"

#include "base/array.h"

#include <expat.h>
#include <stdlib.h>

#define MAX_DEPTH 100
#define PIECE_BYTES (1 << 20)

typedef enum placement {
    LISTED,   /* an object, added to the parent's array */
    SINGLE,   /* an object under the key */
    MERGED,   /* its attributes and children go to the parent */
    ATTRIBUTE /* just the value of one attribute, listed if the key is "data" */
} placement;

typedef struct conversion {
    const char *parents, *element;
    placement how;
    const char *key;
    const char *detail; /* a layer's type, or the attribute */
} conversion;

/* Other elements are skipped, with all that they hold. */
static const conversion conversions[] = {
    {"data chunk", "tile", ATTRIBUTE, "data", "gid"},
    {"map group", "layer", LISTED, "layers", "tilelayer"},
    {"map group", "objectgroup", LISTED, "layers", "objectgroup"},
    {"map group", "group", LISTED, "layers", "group"},
    {"map", "tileset", LISTED, "tilesets", NULL},
    {"tileset", "tile", LISTED, "tiles", NULL},
    {"tileset", "tileoffset", SINGLE, "tileoffset", NULL},
    {"tile", "image", SINGLE, "image", NULL},
    {"tile", "objectgroup", SINGLE, "objectgroup", NULL},
    {"layer", "data", MERGED, NULL, NULL},
    {"data", "chunk", LISTED, "chunks", NULL},
    {"objectgroup", "object", LISTED, "objects", NULL},
    {"layer objectgroup group tile object property", "properties", MERGED, NULL, NULL},
    {"properties", "property", LISTED, "properties", NULL},
    {"template", "tileset", SINGLE, "tileset", NULL},
    {"template", "object", SINGLE, "object", NULL},
    {"object", "ellipse", SINGLE, "ellipse", NULL},
    {"object", "capsule", SINGLE, "capsule", NULL},
    {"object", "point", SINGLE, "point", NULL},
    {"object", "polygon", ATTRIBUTE, "polygon", "points"},
    {"object", "polyline", ATTRIBUTE, "polyline", "points"},
};

typedef struct open_element {
    const char *name; /* NULL if it is skipped */
    json_t *object;
} open_element;

typedef struct converter {
    const source *in;
    XML_Parser parser;
    size_t lines_skipped;
    pathshm_status status;
    json_t *root;
    open_element open[MAX_DEPTH];
    size_t depth;
    ARRAY(char) text; /* since the last tag */
} converter;

static size_t current_line(const converter *xml) {
    return xml->lines_skipped + XML_GetCurrentLineNumber(xml->parser);
}

static void stop(converter *xml, pathshm_status status) {
    xml->status = status;
    XML_StopParser(xml->parser, XML_FALSE);
}

/* These take over `value`, which may be NULL for want of memory. */
static bool set(json_t *object, const char *key, json_t *value) {
    return json_object_set_new(object, key, value) == 0;
}

static bool append(json_t *object, const char *key, json_t *value) {
    if (!json_is_array(json_object_get(object, key)))
        set(object, key, json_array());
    return json_array_append_new(json_object_get(object, key), value) == 0;
}

static bool set_attributes(const converter *xml, json_t *object, const char **attributes,
                           const char *type) {
    for (; *attributes; attributes += 2)
        if (!set(object, attributes[0], json_string(attributes[1])))
            return false;
    return (line_in(object) ||
            set(object, LINE_KEY, json_integer((json_int_t)current_line(xml)))) &&
           (!type || set(object, "type", json_string(type)));
}

static bool convert(converter *xml, const conversion *rule, json_t *parent, const char **attributes,
                    open_element *opened) {
    if (rule->how == ATTRIBUTE) {
        while (*attributes && strcmp(*attributes, rule->detail) != 0)
            attributes += 2;
        json_t *value = json_string(*attributes ? attributes[1] : "0");
        return (strcmp(rule->key, "data") == 0 ? append : set)(parent, rule->key, value);
    }
    json_t *object = rule->how == MERGED ? parent : json_object();
    if (rule->how != MERGED && !(rule->how == LISTED ? append : set)(parent, rule->key, object))
        return false;
    *opened = (open_element){rule->element, object};
    return set_attributes(xml, object, attributes, rule->detail);
}

static bool start_root(converter *xml, const char *name, const char **attributes) {
    xml->root = json_object();
    if (!xml->root || !set_attributes(xml, xml->root, attributes, name))
        return false;
    xml->open[0] = (open_element){get_text(xml->root, "type"), xml->root};
    if (!is_one_of(span_of(name), "map tileset template"))
        xml->open[0].name = NULL;
    return true;
}

static bool start_child(converter *xml, const char *name, const char **attributes) {
    const open_element *parent = &xml->open[xml->depth - 1];
    xml->open[xml->depth] = (open_element){0};
    for (size_t i = 0; parent->name && i < COUNT_OF(conversions); i++)
        if (strcmp(name, conversions[i].element) == 0 &&
            is_one_of(span_of(parent->name), conversions[i].parents))
            return convert(xml, &conversions[i], parent->object, attributes,
                           &xml->open[xml->depth]);
    return true;
}

static void on_start(void *context, const char *name, const char **attributes) {
    converter *xml = context;
    if (xml->depth == MAX_DEPTH)
        stop(xml, BAD_FILE(xml->in, current_line(xml), "elements nest over %d deep", MAX_DEPTH));
    else if (!(xml->depth ? start_child : start_root)(xml, name, attributes))
        stop(xml, NO_MEMORY(xml->in));
    xml->depth++;
    xml->text.count = 0;
}

/* Where the open element's text belongs, or NULL. */
static const char *text_key(const converter *xml) {
    const char *name =
        xml->status == PATHSHM_OK && xml->depth ? xml->open[xml->depth - 1].name : NULL;
    if (!name || !is_one_of(span_of(name), "data chunk property"))
        return NULL;
    return strcmp(name, "property") == 0 ? "value" : "data";
}

static void on_text(void *context, const char *text, int length) {
    converter *xml = context;
    if (!text_key(xml) || !length)
        return;
    if (!ARRAY_RESERVE(xml->text, xml->text.count + length)) {
        stop(xml, NO_MEMORY(xml->in));
        return;
    }
    memcpy(xml->text.items + xml->text.count, text, length);
    xml->text.count += length;
}

static void on_end(void *context, const char *name) {
    (void)name;
    converter *xml = context;
    const char *key = text_key(xml);
    json_t *object = key ? xml->open[xml->depth - 1].object : NULL;
    if (key && xml->text.count && !json_object_get(object, key) &&
        !set(object, key, json_stringn(xml->text.items, xml->text.count)))
        stop(xml, NO_MEMORY(xml->in));
    xml->depth--;
    xml->text.count = 0;
}

/* Tiled writes no declarations, and entities and default attributes can expand without bound. */
static void on_doctype(void *context, const char *name, const char *system_id,
                       const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    converter *xml = context;
    if (has_declarations)
        stop(xml, BAD_FILE(xml->in, current_line(xml), "declarations in a DOCTYPE are not read"));
}

static pathshm_status feed(converter *xml, span text) {
    for (size_t piece; text.length; text = span_from(text, piece)) {
        piece = MIN(text.length, PIECE_BYTES);
        if (XML_Parse(xml->parser, text.text, (int)piece, piece == text.length) == XML_STATUS_OK)
            continue;
        TRY(xml->status);
        enum XML_Error cause = XML_GetErrorCode(xml->parser);
        if (cause == XML_ERROR_NO_MEMORY)
            return NO_MEMORY(xml->in);
        return BAD_FILE(xml->in, current_line(xml), "this is not valid XML: %s",
                        cause == XML_ERROR_NO_ELEMENTS ? "it is cut off" : XML_ErrorString(cause));
    }
    return xml->status;
}

pathshm_status parse_tiled_xml(const source *in, json_t **root) {
    span text = span_from((span){in->data, in->bytes}, strspn(in->data, " \t\n"));
    /* The text is UTF-8 by now, whatever its declaration says. */
    converter xml = {.in = in,
                     .parser = XML_ParserCreate("UTF-8"),
                     .lines_skipped = line_of(in->data, text.text) - 1};
    *root = NULL;
    if (!xml.parser)
        return NO_MEMORY(in);
    XML_SetUserData(xml.parser, &xml);
    XML_SetElementHandler(xml.parser, on_start, on_end);
    XML_SetCharacterDataHandler(xml.parser, on_text);
    XML_SetStartDoctypeDeclHandler(xml.parser, on_doctype);
    pathshm_status status = feed(&xml, text);
    XML_ParserFree(xml.parser);
    free(xml.text.items);
    *root = xml.root;
    return status;
}
