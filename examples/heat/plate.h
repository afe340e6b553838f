/* The plate that every form of the heat example computes: how it starts, what it should become, and its picture. */
#ifndef HEAT_PLATE_H
#define HEAT_PLATE_H

#include <stddef.h>

enum {
    PLATE_WIDTH = 384,
    PLATE_HEIGHT = 256,
    PLATE_STEPS = 300
};
#define PLATE_ROW_BYTES (PLATE_WIDTH * sizeof(float))
#define PLATE_BYTES (PLATE_HEIGHT * PLATE_ROW_BYTES)

/* Fills the whole plate, row by row, with temperatures from 0 to 1. */
void plate_start(float *plate);

/* Compares the plate after PLATE_STEPS with plain C's, prints the result under `name`, and writes a PPM picture
 * unless `picture_path` is NULL. Returns the program's exit status. */
int plate_finish(const char *name, const float *plate, const char *picture_path);

#endif
