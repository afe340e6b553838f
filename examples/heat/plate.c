#include "plate.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CELLS = PLATE_WIDTH * PLATE_HEIGHT
};

/* A hot ring and a hot left edge. Both cross every row at which the plate might be split. */
void plate_start(float *plate)
{
    for (int y = 0; y < PLATE_HEIGHT; y++) {
        for (int x = 0; x < PLATE_WIDTH; x++) {
            const double from_centre = hypot(x - 0.6 * PLATE_WIDTH, y - 0.45 * PLATE_HEIGHT) / PLATE_HEIGHT;
            const bool hot = x == 0 || (from_centre > 0.2 && from_centre < 0.35);
            plate[y * PLATE_WIDTH + x] = hot ? 1.0f : 0.1f;
        }
    }
}

static void step_in_c(float *next, const float *now)
{
    memcpy(next, now, PLATE_BYTES);
    for (size_t y = 1; y < PLATE_HEIGHT - 1; y++) {
        for (size_t at = y * PLATE_WIDTH + 1; at < (y + 1) * PLATE_WIDTH - 1; at++)
            next[at] = 0.2f * (now[at] + (now[at - 1] + now[at + 1]) + (now[at - PLATE_WIDTH] + now[at + PLATE_WIDTH]));
    }
}

static size_t count_wrong_cells(const float *plate)
{
    static float expected[2][CELLS];
    plate_start(expected[0]);
    for (int step = 0; step < PLATE_STEPS; step++)
        step_in_c(expected[(step + 1) % 2], expected[step % 2]);

    size_t wrong = 0;
    for (size_t at = 0; at < CELLS; at++)
        wrong += plate[at] != expected[PLATE_STEPS % 2][at];
    return wrong;
}

/* Black, through red and yellow, to white. */
static int brightness(float temperature, int channel)
{
    return (int)(255 * fminf(1, fmaxf(0, 3 * temperature - (float)channel)));
}

static bool write_picture(const float *plate, const char *path)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    fprintf(file, "P6\n%d %d\n255\n", PLATE_WIDTH, PLATE_HEIGHT);
    for (size_t at = 0; at < CELLS; at++) {
        for (int channel = 0; channel < 3; channel++)
            putc(brightness(plate[at], channel), file);
    }
    const bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

int plate_finish(const char *name, const float *plate, const char *picture_path)
{
    const size_t wrong = count_wrong_cells(plate);
    printf("%s: after %d steps, %zu of %d cells differ from plain C's\n", name, PLATE_STEPS, wrong, CELLS);
    if (picture_path && !write_picture(plate, picture_path)) {
        perror(picture_path);
        return EXIT_FAILURE;
    }
    return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
