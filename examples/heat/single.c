/* Heat diffusion on one device. Usage: heat-single [PICTURE.ppm] */
#include "plate.h"

#include <ferry.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    static float plate[PLATE_HEIGHT * PLATE_WIDTH];
    plate_start(plate);

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *diffuse = ferry_kernel_get(ferry_build_file(gpu, "heat.cl", NULL), "diffuse");
    float *now = ferry_alloc(gpu, FERRY_MEM_DEVICE, PLATE_BYTES);
    float *next = ferry_alloc(gpu, FERRY_MEM_DEVICE, PLATE_BYTES);

    ferry_copy(s, now, plate, PLATE_BYTES);
    for (int step = 0; step < PLATE_STEPS; step++) {
        ferry_launch(s, diffuse, ferry_at_least(PLATE_WIDTH, PLATE_HEIGHT), next, now, PLATE_WIDTH, PLATE_HEIGHT, 0,
                     PLATE_HEIGHT, 0);
        float *done = next;
        next = now;
        now = done;
    }
    ferry_copy(s, plate, now, PLATE_BYTES);

    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    return plate_finish("heat on one device", plate, argc > 1 ? argv[1] : NULL);
}
