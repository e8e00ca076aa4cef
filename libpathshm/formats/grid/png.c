/* A PNG picture, a pixel for each cell. It is read row by row, and gamma is ignored. */
#include "formats/grid/colours.h"
#include "formats/grid/readers.h"

#include <png.h>
#include <string.h>

#define DEFLATE_MAX_RATIO 1032
#define DIMMEST_SCALED 8192
#define MAX_WIDTH 1000000 /* bounds the row buffers */

typedef struct picture {
    const source *in;
    size_t offset;
    png_structp png;
    png_infop info;
    uint8_t *row;
    colour_key key;
    bool deep;          /* 16 bits to a sample */
    bool unscaled;      /* those are read as they are */
    unsigned brightest; /* of them */
} picture;

bool looks_like_png(const source *in, const pathshm_read_options *options) {
    (void)options;
    return in->bytes >= 4 && memcmp(in->data, "\x89PNG", 4) == 0;
}

static void on_error(png_structp png, const char *message) {
    const picture *image = png_get_error_ptr(png);
    describe_place(image->in, 0, "this PNG picture is damaged: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) {
    (void)png, (void)message;
}

static void on_read(png_structp png, png_bytep to, size_t bytes) {
    picture *image = png_get_io_ptr(png);
    if (bytes > image->in->bytes - image->offset)
        png_error(png, "it is cut off");
    memcpy(to, image->in->data + image->offset, bytes);
    image->offset += bytes;
}

static pathshm_status check_size(const picture *image, uint32_t width, uint32_t height) {
    if ((uint64_t)width * height > PATHSHM_MAX_CELLS || width > MAX_WIDTH)
        return TOO_LARGE(image->in, 0, "%ux%u pixels, and the limits are %u in all and %u a row",
                         width, height, PATHSHM_MAX_CELLS, MAX_WIDTH);
    uint64_t raw_bytes = (png_get_rowbytes(image->png, image->info) + 1) * (uint64_t)height;
    if (raw_bytes / DEFLATE_MAX_RATIO > image->in->bytes)
        return BAD_FILE(image->in, 0, "%ux%u pixels are more than a file of %s can hold", width,
                        height, describe_bytes(image->in->bytes).text);
    return PATHSHM_OK;
}

static void narrow_pixel(picture *image, const uint8_t *wide, uint8_t rgba[4]) {
    for (size_t i = 0; i < 4; i++) {
        unsigned sample = (unsigned)wide[2 * i] << 8 | wide[2 * i + 1];
        image->brightest = i < 3 ? MAX(image->brightest, sample) : image->brightest;
        rgba[i] = (uint8_t)(image->unscaled && i < 3 ? sample : (sample + 128) / 257);
    }
}

/* An interlaced picture comes as seven sparser ones. */
static void read_pass(picture *image, pathshm_map *map, bool interlaced, unsigned pass) {
    size_t left = interlaced ? PNG_PASS_START_COL(pass) : 0;
    size_t top = interlaced ? PNG_PASS_START_ROW(pass) : 0;
    size_t across = interlaced ? PNG_PASS_COL_OFFSET(pass) : 1;
    size_t down = interlaced ? PNG_PASS_ROW_OFFSET(pass) : 1;
    for (size_t y = top; y < map->height && left < map->width; y += down) {
        png_read_row(image->png, image->row, NULL);
        const uint8_t *pixel = image->row;
        for (size_t x = left; x < map->width; x += across, pixel += image->deep ? 8 : 4) {
            uint8_t narrow[4];
            if (image->deep)
                narrow_pixel(image, pixel, narrow);
            colour_key_paint(&image->key, image->deep ? narrow : pixel, map, y * map->width + x);
        }
    }
}

static pathshm_status read_pixels(picture *image, pathshm_map **map) {
    png_structp png = image->png;
    png_set_read_fn(png, image, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    /* Skips text and colour profiles, which may be compressed and huge. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, image->info);
    uint32_t width = png_get_image_width(png, image->info);
    uint32_t height = png_get_image_height(png, image->info);
    TRY(check_size(image, width, height));
    png_set_expand(png);
    image->deep = png_get_bit_depth(png, image->info) == 16;
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
    png_read_update_info(png, image->info);
    image->row = png_malloc_warn(png, png_get_rowbytes(png, image->info));
    if (!image->row)
        return NO_MEMORY(image->in);
    TRY(placed(image->in, 0, pathshm_map_grid(width, height, NULL, map, image->in->error)));
    bool interlaced = png_get_interlace_type(png, image->info) != PNG_INTERLACE_NONE;
    for (unsigned pass = 0; pass < (interlaced ? PNG_INTERLACE_ADAM7_PASSES : 1); pass++)
        read_pass(image, *map, interlaced, pass);
    png_read_end(png, NULL);
    return PATHSHM_OK;
}

/* Has no variables of its own, which the jump could spoil. */
static pathshm_status read_guarded(picture *image, pathshm_map **map) {
    if (setjmp(png_jmpbuf(image->png)))
        return PATHSHM_BAD_FILE;
    return read_pixels(image, map);
}

static pathshm_status decode(picture *image, pathshm_map **map) {
    image->png = png_create_read_struct(PNG_LIBPNG_VER_STRING, image, on_error, on_warning);
    image->info = image->png ? png_create_info_struct(image->png) : NULL;
    pathshm_status status = image->info ? read_guarded(image, map) : NO_MEMORY(image->in);
    png_free(image->png, image->row);
    png_destroy_read_struct(&image->png, &image->info, NULL);
    return status;
}

pathshm_status read_png(const source *in, const pathshm_read_options *options, pathshm_map **map) {
    if (!looks_like_png(in, options))
        return BAD_FILE(in, 0, "this is not a PNG picture");
    const picture start = {.in = in, .key = {.in = in, .options = options}};
    picture image = start;
    TRY(colour_key_check(&image.key));
    TRY(decode(&image, map));
    /* Small numbers in 16 bits are labels, which scaling would merge into black. */
    if (image.brightest && image.brightest <= UINT8_MAX) {
        pathshm_map_destroy(*map);
        *map = NULL;
        image = start;
        image.unscaled = true;
        TRY(decode(&image, map));
        summarise(in, "16-bit values read unscaled");
    } else if (image.brightest && image.brightest < DIMMEST_SCALED) {
        warn_at(in, 0,
                "16-bit values up to %u were divided by 257, which may have merged some; keep "
                "them below 256, or use the whole range",
                image.brightest);
    }
    return colour_key_judge(&image.key);
}
