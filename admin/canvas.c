#include "canvas.h"

#include "output.h"

#include <math.h>
#include <png.h>

static uint8_t *pixel_at(const canvas *image, uint32_t x, uint32_t y) {
    return image->pixels + 3 * ((size_t)y * image->width + x);
}

void canvas_set(canvas *image, uint32_t x, uint32_t y, colour ink) {
    uint8_t *pixel = pixel_at(image, x, y);
    pixel[0] = ink >> 16;
    pixel[1] = ink >> 8;
    pixel[2] = ink;
}

canvas canvas_create(uint32_t width, uint32_t height, colour background) {
    canvas image = {width, height, allocate((size_t)width * height, 3)};
    for (uint32_t y = 0; y < height; y++)
        for (uint32_t x = 0; x < width; x++)
            canvas_set(&image, x, y, background);
    return image;
}

colour blend(colour under, colour over, double share) {
    colour mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |=
            (colour)lround((under >> shift & 255) * (1 - share) + (over >> shift & 255) * share)
            << shift;
    return mixed;
}

static double clamp(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static double distance_to_segment(point at, point from, point to) {
    double dx = to.x - from.x, dy = to.y - from.y, square = dx * dx + dy * dy;
    double along = square > 0 ? ((at.x - from.x) * dx + (at.y - from.y) * dy) / square : 0;
    along = clamp(along, 0, 1);
    return hypot(at.x - from.x - along * dx, at.y - from.y - along * dy);
}

/* Where the segment is at height `y`, or its end nearer to that; `level` if it is level. */
static double x_at(point from, point to, double y, double level) {
    if (from.y == to.y)
        return level;
    return from.x + (to.x - from.x) * clamp((y - from.y) / (to.y - from.y), 0, 1);
}

void canvas_line(canvas *image, point from, point to, double thickness, colour ink) {
    double reach = thickness / 2 + 0.5;
    uint32_t top = clamp(fmin(from.y, to.y) - reach, 0, image->height);
    uint32_t bottom = clamp(fmax(from.y, to.y) + reach + 1, 0, image->height);
    for (uint32_t y = top; y < bottom; y++) {
        double one = x_at(from, to, y - reach, from.x), other = x_at(from, to, y + 1 + reach, to.x);
        uint32_t left = clamp(fmin(one, other) - reach, 0, image->width);
        uint32_t right = clamp(fmax(one, other) + reach + 1, 0, image->width);
        for (uint32_t x = left; x < right; x++) {
            double cover = reach - distance_to_segment((point){x + 0.5, y + 0.5}, from, to);
            const uint8_t *old = pixel_at(image, x, y);
            if (cover > 0)
                canvas_set(image, x, y,
                           blend(old[0] << 16 | old[1] << 8 | old[2], ink, fmin(cover, 1)));
        }
    }
}

bool canvas_write_png(FILE *out, const void *image) {
    const canvas *drawn = image;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = drawn->width,
                     .height = drawn->height,
                     .format = PNG_FORMAT_RGB};
    return png_image_write_to_stdio(&png, out, 0, drawn->pixels, 0, NULL);
}
