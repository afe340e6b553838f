/* The shape of a copy, and where its two ends lie. A plain copy is one row. */
#ifndef FERRY_DRIVER_LAYOUT_H
#define FERRY_DRIVER_LAYOUT_H

#include "driver/loader.h"

typedef struct {
    size_t row_bytes;
    size_t rows;
    size_t slices;
} extent;

typedef struct {
    size_t row;
    size_t slice;
} pitches;

/* One end of a copy: in a buffer, or else in host memory. */
typedef struct {
    cl_mem buffer;
    size_t offset;
    char *host;
    pitches pitch;
} view;

/* A part of an extent that is itself one. */
typedef struct {
    size_t x, y, z;
    extent shape;
} piece;

static inline extent extent_of_row(size_t bytes)
{
    return (extent){bytes, 1, 1};
}

static inline size_t extent_bytes(extent shape)
{
    return shape.row_bytes * shape.rows * shape.slices;
}

static inline pitches packed_pitches(extent shape)
{
    return (pitches){shape.row_bytes, shape.row_bytes * shape.rows};
}

static inline view packed_view(char *host, extent shape)
{
    return (view){.host = host, .pitch = packed_pitches(shape)};
}

/* From the first byte to the last, gaps included; SIZE_MAX if that overflows. */
size_t extent_span(extent shape, pitches pitch);

/* Joins rows, and slices, that follow each other at both ends. */
void extent_simplify(extent *shape, pitches *to, pitches *from);

/* An extent at an address. */
typedef struct {
    uintptr_t start;
    extent shape;
    pitches pitch;
} box;

static inline box box_of_row(uintptr_t start, size_t bytes)
{
    return (box){start, extent_of_row(bytes), {bytes, bytes}};
}

/* Whether they share a byte. Rows that only interleave do not. */
bool boxes_overlap(box a, box b);

/* The largest piece of at most `most` bytes that starts `done` bytes into the extent, counted without gaps. */
piece extent_next_piece(extent shape, size_t done, size_t most);

view view_of_piece(view whole, piece part);

#endif
