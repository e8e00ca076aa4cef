#include "formats/tiled/data.h"

#include "base/array.h"
#include "formats/text/number.h"

#include <math.h>
#include <stdlib.h>
#include <zlib.h>
#include <zstd.h>

#define PIECE_BYTES 16384

typedef struct decoder {
    const source *in;
    const tile_block *block;
    tile_visitor *visit;
    void *context;
    int64_t column, row;
    uint32_t partial; /* a tile's bytes so far */
    unsigned partial_bytes;
} decoder;

static pathshm_status bad_data(const decoder *tiles, const char *problem) {
    return BAD_FILE(tiles->in, line_in(tiles->block->element), "the data of layer \"%.100s\" %s",
                    get_text(tiles->block->layer, "name"), problem);
}

static pathshm_status wrong_count(const decoder *tiles, const char *amount) {
    const tile_block *block = tiles->block;
    return BAD_FILE(tiles->in, line_in(block->element),
                    "layer \"%.100s\" has %s%lld tiles for %lldx%lld cells",
                    get_text(block->layer, "name"), amount,
                    (long long)(tiles->row * block->width + tiles->column), (long long)block->width,
                    (long long)block->height);
}

static pathshm_status emit(decoder *tiles, uint32_t tile) {
    const tile_block *block = tiles->block;
    if (tiles->row == block->height)
        return wrong_count(tiles, "more than ");
    if (tile & TILE_ID_MASK)
        TRY(tiles->visit(tiles->context, block->x + tiles->column, block->y + tiles->row, tile));
    if (++tiles->column == block->width) {
        tiles->column = 0;
        tiles->row++;
    }
    return PATHSHM_OK;
}

static pathshm_status emit_bytes(decoder *tiles, const uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        tiles->partial = tiles->partial >> 8 | (uint32_t)bytes[i] << 24;
        if (++tiles->partial_bytes % 4 == 0)
            TRY(emit(tiles, tiles->partial));
    }
    return PATHSHM_OK;
}

/* Some tools write a flipped tile as a signed number. -1 is no tile of Tiled's, and may be meant
 * as an empty cell. */
static pathshm_status emit_number(decoder *tiles, bool is_number, double number) {
    if (!is_number || number != floor(number) || number < INT32_MIN || number > UINT32_MAX ||
        number == -1)
        return bad_data(tiles, "holds something that is not a tile id");
    return emit(tiles, (uint32_t)(int64_t)number);
}

static pathshm_status decode_array(decoder *tiles, const json_t *data) {
    for (size_t i = 0; i < json_array_size(data); i++) {
        double number;
        bool is_number = as_number(json_array_get(data, i), &number);
        TRY(emit_number(tiles, is_number, number));
    }
    return PATHSHM_OK;
}

static pathshm_status decode_csv(decoder *tiles, const char *text) {
    static const char separators[] = ",; \t\r\n";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        span field = {text, strcspn(text, separators)};
        double number;
        bool is_number = parse_number(field, NULL, &number);
        TRY(emit_number(tiles, is_number, number));
        text += field.length;
    }
    return PATHSHM_OK;
}

static pathshm_status decode_deflate(decoder *tiles, uint8_t *bytes, size_t count) {
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)count};
    if (inflateInit2(&stream, MAX_WBITS + 32) != Z_OK) /* 32: a zlib or a gzip header */
        return NO_MEMORY(tiles->in);
    pathshm_status status = PATHSHM_OK;
    for (int result = Z_OK; result != Z_STREAM_END && status == PATHSHM_OK;) {
        uint8_t piece[PIECE_BYTES];
        stream.next_out = piece;
        stream.avail_out = sizeof piece;
        result = inflate(&stream, Z_NO_FLUSH);
        status = result == Z_OK || result == Z_STREAM_END
                     ? emit_bytes(tiles, piece, sizeof piece - stream.avail_out)
                     : bad_data(tiles, "is damaged or cut off, and can't be unpacked");
    }
    inflateEnd(&stream);
    return status;
}

static pathshm_status decode_zstd(decoder *tiles, const uint8_t *bytes, size_t count) {
    ZSTD_DCtx *stream = ZSTD_createDCtx();
    if (!stream)
        return NO_MEMORY(tiles->in);
    ZSTD_inBuffer input = {bytes, count, 0};
    pathshm_status status = PATHSHM_OK;
    for (size_t wanted = 1; (wanted || input.pos < count) && status == PATHSHM_OK;) {
        uint8_t piece[PIECE_BYTES];
        ZSTD_outBuffer output = {piece, sizeof piece, 0};
        wanted = ZSTD_decompressStream(stream, &output, &input);
        status = ZSTD_isError(wanted) || (wanted && !output.pos && input.pos == count)
                     ? bad_data(tiles, "is damaged or cut off, and can't be unpacked")
                     : emit_bytes(tiles, piece, output.pos);
    }
    ZSTD_freeDCtx(stream);
    return status;
}

static bool decode_base64(const char *text, uint8_t *bytes, size_t *count) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t bits = 0;
    unsigned bit_count = 0;
    for (*count = 0; *text && *text != '='; text++) {
        const char *digit = strchr(digits, *text);
        if (!digit && !strchr(" \t\r\n", *text))
            return false;
        if (!digit)
            continue;
        bits = bits << 6 | (uint32_t)(digit - digits);
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            bytes[(*count)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return !text[strspn(text, "= \t\r\n")];
}

static pathshm_status decode_binary(decoder *tiles, const char *text) {
    span compression = span_of(get_text(tiles->block->layer, "compression"));
    uint8_t *bytes = malloc(strlen(text) + 1);
    size_t count;
    pathshm_status status;
    if (!bytes)
        status = NO_MEMORY(tiles->in);
    else if (!decode_base64(text, bytes, &count))
        status = bad_data(tiles, "is not valid base64");
    else if (!compression.length)
        status = emit_bytes(tiles, bytes, count);
    else if (is_one_of(compression, "zlib gzip"))
        status = decode_deflate(tiles, bytes, count);
    else if (is_one_of(compression, "zstd"))
        status = decode_zstd(tiles, bytes, count);
    else
        status = bad_data(tiles, "has a compression other than gzip, zlib and zstd");
    free(bytes);
    return status;
}

pathshm_status visit_tiles(const source *in, const tile_block *block, tile_visitor *visit,
                           void *context) {
    decoder tiles = {.in = in, .block = block, .visit = visit, .context = context};
    const json_t *data = json_object_get(block->element, "data");
    span encoding = span_of(get_text(block->layer, "encoding"));
    if (!json_is_string(data))
        TRY(decode_array(&tiles, data));
    else if (is_one_of(encoding, "base64"))
        TRY(decode_binary(&tiles, json_string_value(data)));
    else if (!encoding.length || is_one_of(encoding, "csv"))
        TRY(decode_csv(&tiles, json_string_value(data)));
    else
        return bad_data(&tiles, "has an encoding other than csv and base64");
    if (tiles.row != block->height)
        return wrong_count(&tiles, "");
    return tiles.partial_bytes % 4 ? wrong_count(&tiles, "more than ") : PATHSHM_OK;
}
