/* Small Tiled maps, as text. */
#ifndef PATHSHM_TESTS_FORMATS_TMX_H
#define PATHSHM_TESTS_FORMATS_TMX_H

#define TMX_OF(attributes, body) \
    "<map " attributes " tilewidth='16' tileheight='16'>\n" body "</map>"
#define TMX(body) TMX_OF("width='3' height='2'", body)
#define INFINITE(body) TMX_OF("width='9' height='9' infinite='1'", body)
#define LAYER(name, csv) "<layer name='" name "'><data encoding='csv'>" csv "</data></layer>"
#define CHUNKS(name, chunks) LAYER(name, chunks)
#define CHUNK(x, y, csv) "<chunk x='" #x "' y='" #y "' width='2' height='2'>" csv "</chunk>"
#define PROPERTY(name, value) \
    "<properties><property name='" name "' value='" value "'/></properties>"

#endif
