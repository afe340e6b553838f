/* An n-body simulation: arrays of vectors, and blocks whose threads share local memory. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define N 500
#define STEPS 20
#define BLOCK 64
#define DT 0.01
#define SOFTENING 0.1

/* Laid out as the kernel's float4. */
typedef struct vector {
    float x, y, z, w;
} vector;

static vector bodies[N];
static vector velocities[N];

/* A ring of equal masses turns rigidly at the speed where gravity just holds each on its circle. */
static double speed_of_ring(void)
{
    double inward = 0;
    for (int j = 1; j < N; j++) {
        const double depth = 1 - cos(2 * M_PI * j / N);
        inward += depth / pow(2 * depth + SOFTENING * SOFTENING, 1.5) / N;
    }
    return sqrt(inward);
}

int main(void)
{
    const double speed = speed_of_ring();
    for (int i = 0; i < N; i++) {
        const double angle = 2 * M_PI * i / N;
        bodies[i] = (vector){(float)cos(angle), (float)sin(angle), 0, 1.0f / N};
        velocities[i] = (vector){(float)(-speed * sin(angle)), (float)(speed * cos(angle)), 0, 0};
    }

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_program *program = ferry_build_file(gpu, "nbody.cl", NULL);
    ferry_kernel *kick = ferry_kernel_get(program, "kick");
    ferry_kernel *drift = ferry_kernel_get(program, "drift");

    vector *x = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof bodies);
    vector *v = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof velocities);
    ferry_copy(s, x, bodies, sizeof bodies);
    ferry_copy(s, v, velocities, sizeof velocities);
    for (int step = 0; step < STEPS; step++) {
        ferry_launch(s, drift, ferry_at_least(N), x, v, N, DT / 2);
        ferry_launch(s, kick, ferry_with_block(ferry_at_least(N), BLOCK), v, x, N, DT, SOFTENING,
                     ferry_local(BLOCK * sizeof(vector)));
        ferry_launch(s, drift, ferry_at_least(N), x, v, N, DT / 2);
    }
    ferry_copy(s, bodies, x, sizeof bodies);
    ferry_free(x);
    ferry_free(v);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int astray = 0;
    for (int i = 0; i < N; i++) {
        const double angle = 2 * M_PI * i / N + speed * STEPS * DT;
        astray += !(hypot(bodies[i].x - cos(angle), bodies[i].y - sin(angle)) < 1e-4);
    }
    printf("nbody: the ring turned by %.3f radians, and %d of %d bodies are astray\n", speed * STEPS * DT, astray, N);
    return astray != 0;
}
