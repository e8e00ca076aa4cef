/* Pixels to draw on. Shapes are smoothed, and may reach outside. */
#ifndef PATHSHM_ADMIN_CANVAS_H
#define PATHSHM_ADMIN_CANVAS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef uint32_t colour; /* 0xRRGGBB */

typedef struct point {
    double x, y;
} point;

typedef struct canvas {
    uint32_t width, height;
    uint8_t *pixels; /* red, green and blue, row by row; the owner frees them */
} canvas;

canvas canvas_create(uint32_t width, uint32_t height, colour background);

/* From `under` at a share of 0 to `over` at 1. */
colour blend(colour under, colour over, double share);

/* The pixel must be inside. */
void canvas_set(canvas *image, uint32_t x, uint32_t y, colour ink);

/* A line with round ends; from a point to itself, a disc. */
void canvas_line(canvas *image, point from, point to, double thickness, colour ink);

/* For write_file(). */
bool canvas_write_png(FILE *out, const void *image);

#endif
