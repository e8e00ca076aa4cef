#include "formats/reading.h"

#include <png.h>
#include <stdlib.h>
#include <zlib.h>

typedef struct picture {
    uint32_t width, height;
    int depth, kind, interlace;
    const uint8_t *samples; /* a byte each, or two at depth 16 */
    char *file;
    size_t bytes;
} picture;

static void encode(picture *image) {
    static const png_color palette[] = {{255, 255, 255}, {0, 0, 0}};
    FILE *out = open_memstream(&image->file, &image->bytes);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, out);
    png_set_IHDR(png, info, image->width, image->height, image->depth, image->kind,
                 image->interlace, 0, 0);
    if (image->kind == PNG_COLOR_TYPE_PALETTE)
        png_set_PLTE(png, info, palette, 2);
    png_write_info(png, info);
    png_set_packing(png);
    size_t stride = image->width * png_get_channels(png, info) * (image->depth == 16 ? 2 : 1);
    for (int pass = png_set_interlace_handling(png); pass; pass--)
        for (size_t y = 0; y < image->height; y++)
            png_write_row(png, image->samples + y * stride);
    png_write_end(png, info);
    png_destroy_write_struct(&png, &info);
    fclose(out);
}

static const char *read_picture(picture image, pathshm_read_options options) {
    encode(&image);
    const char *result = parsed_bytes(image.file, image.bytes, options);
    free(image.file);
    return result;
}

static const struct {
    int kind, depth, colours, alpha;
} kinds[] = {{0, 1, 1, 0},  {0, 2, 1, 0}, {0, 4, 1, 0},  {0, 8, 1, 0}, {0, 16, 1, 0},
             {3, 1, 1, 0},  {3, 2, 1, 0}, {3, 4, 1, 0},  {3, 8, 1, 0}, {2, 8, 3, 0},
             {2, 16, 3, 0}, {4, 8, 1, 1}, {4, 16, 1, 1}, {6, 8, 3, 1}, {6, 16, 3, 1}};

START_TEST(every_kind_of_picture_gives_the_same_mask) {
    rng random = rng_seeded(_i);
    int depth = kinds[_i].depth, wide = depth == 16 ? 2 : 1;
    for (int round = 0; round < 20; round++) {
        uint8_t samples[12 * 12 * 8], *next = samples;
        picture image = {1 + rng_below(&random, 12),
                         1 + rng_below(&random, 12),
                         depth,
                         kinds[_i].kind,
                         round % 2,
                         samples,
                         NULL,
                         0};
        char wanted[200] = "png ", *mark = wanted + 4;
        for (uint32_t cell = 0; cell < image.width * image.height; cell++) {
            bool wall = cell && rng_below(&random, 2);
            int value = image.kind == PNG_COLOR_TYPE_PALETTE ? wall : wall ? 0 : (1 << depth) - 1;
            for (int i = 0; i < (kinds[_i].colours + kinds[_i].alpha) * wide; i++)
                *next++ = i < kinds[_i].colours * wide ? value : 255;
            mark = stpcpy(mark, cell && cell % image.width == 0 ? "/" : "");
            mark = stpcpy(mark, wall ? "#" : ".");
        }
        expect(read_picture(image, NO_OPTIONS), wanted);
    }
}

#define ROW(kind, width, ...) \
    ((picture){width, 1, 8, PNG_COLOR_TYPE_##kind, 0, (const uint8_t[]){__VA_ARGS__}, NULL, 0})

START_TEST(greys_are_split_or_are_costs) {
    picture greys = ROW(GRAY, 5, 0, 127, 128, 253, 255);
    expect(read_picture(greys, NO_OPTIONS), "png ##...");
    expect(read_picture(greys, OPTIONS(.flags = PATHSHM_READ_COSTS)), "png #(129)(128)3.");
    expect(read_picture(greys, OPTIONS(.walls = "light", .doors = "253")), "png ..#+#");
    expect(read_picture(ROW(GRAY, 2, 0, 1), NO_OPTIONS), "! every pixel is dark");
    expect(read_picture(ROW(GRAY, 2, 0, 1), OPTIONS(.walls = "1")), "png .#");
    expect(read_picture(ROW(GRAY, 2, 200, 255), NO_OPTIONS), "! no pixel is dark enough");
}

START_TEST(transparency_and_colour_are_not_guessed) {
    expect(read_picture(ROW(GA, 2, 0, 255, 0, 0), NO_OPTIONS), "png #.");
    picture white_on_nothing = ROW(GA, 2, 255, 255, 0, 0);
    expect(read_picture(white_on_nothing, NO_OPTIONS), "! transparent ones may be walls or floor");
    expect(read_picture(white_on_nothing, OPTIONS(.walls = "transparent")), "png .#");
    picture with_red = ROW(RGB, 3, 0, 0, 0, 255, 0, 0, 255, 255, 255);
    expect(read_picture(with_red, NO_OPTIONS), "! \"#000000\", \"#ff0000\", \"#ffffff\"");
    expect(read_picture(with_red, OPTIONS(.doors = "#FF0000")), "png #+.");
    expect(read_picture(with_red, OPTIONS(.walls = "black")), "png #..");
    expect(read_picture(with_red, OPTIONS(.walls = "not:white")), "png ##.");
    expect(read_picture(with_red, OPTIONS(.walls = "#00ff00")), "! matches no pixel");
    expect(read_picture(with_red, OPTIONS(.walls = "mauve")), "! \"mauve\" is not a colour");
}

static const char *claiming(picture *image, uint32_t side) {
    uint8_t *header = (uint8_t *)image->file + 12;
    png_save_uint_32(header + 4, side);
    png_save_uint_32(header + 8, side);
    png_save_uint_32(header + 17, crc32(0, header, 17));
    return parsed_bytes(image->file, image->bytes, NO_OPTIONS);
}

START_TEST(damage_and_false_sizes_are_refused) {
    picture image = ROW(GRAY, 2, 0, 255);
    encode(&image);
    for (size_t bytes = 4; bytes < image.bytes; bytes++)
        expect(parsed_bytes(image.file, bytes, NO_OPTIONS), "! it is cut off");
    expect(claiming(&image, 16000), "! 16000x16000 pixels are more than a file of");
    expect(claiming(&image, 2000000000), "! the limits are");
    expect(claiming(&image, 20), "! damaged");
    free(image.file);
}

static const char *grey_row(int depth, const uint8_t *samples, pathshm_read_options options) {
    picture image = {3, 1, depth, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE, samples, NULL, 0};
    encode(&image);
    const char *result = parsed_bytes(image.file, image.bytes, options);
    free(image.file);
    return result;
}

START_TEST(labels_in_16_bits_and_unknown_ground_are_not_lost) {
    static const uint8_t labels[] = {0, 0, 0, 1, 0, 2}, ros[] = {0, 205, 254};
    expect(grey_row(16, labels, OPTIONS(.walls = "1", .doors = "2")), "png .#+");
    expect(grey_row(16, labels, NO_OPTIONS), "! list the walls with --walls");
    expect(grey_row(8, ros, NO_OPTIONS), "! ROS map");
    expect(grey_row(8, ros, OPTIONS(.walls = "0..205")), "png ##.");
}

void add_tests(TCase *tests) {
    tcase_add_test(tests, labels_in_16_bits_and_unknown_ground_are_not_lost);
    tcase_add_loop_test(tests, every_kind_of_picture_gives_the_same_mask, 0, COUNT_OF(kinds));
    tcase_add_test(tests, greys_are_split_or_are_costs);
    tcase_add_test(tests, transparency_and_colour_are_not_guessed);
    tcase_add_test(tests, damage_and_false_sizes_are_refused);
}
