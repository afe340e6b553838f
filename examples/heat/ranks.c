/* Heat diffusion on MPI ranks, each with a band of rows on its own device. Usage: mpirun heat-ranks [PICTURE.ppm] */
#include "plate.h"

#include <ferry/mpi.h>

static size_t first_row(int rank, int ranks)
{
    return (size_t)rank * PLATE_HEIGHT / (size_t)ranks;
}

int main(int argc, char **argv)
{
    static float plate[PLATE_HEIGHT * PLATE_WIDTH];
    plate_start(plate);

    /* From here on, a failure on any rank prints its cause and ends the job. */
    ferry_cluster *cluster = ferry_mpi_join(MPI_COMM_WORLD);
    ferry_device *gpu = ferry_mpi_device(cluster);
    const int rank = ferry_mpi_rank(cluster);
    const int ranks = ferry_mpi_size(cluster);
    const size_t first = first_row(rank, ranks);
    const size_t rows = first_row(rank + 1, ranks) - first;

    /* A band has a row of each neighbour's before and after its own. */
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *diffuse = ferry_kernel_get(ferry_build_file(gpu, "heat.cl", NULL), "diffuse");
    float *now = ferry_alloc(gpu, FERRY_MEM_DEVICE, (rows + 2) * PLATE_ROW_BYTES);
    float *next = ferry_alloc(gpu, FERRY_MEM_DEVICE, (rows + 2) * PLATE_ROW_BYTES);
    if (!now || !next)
        ferry_mpi_require(ferry_last_status());

    ferry_copy(s, now + PLATE_WIDTH, plate + first * PLATE_WIDTH, rows * PLATE_ROW_BYTES);
    for (int step = 0; step < PLATE_STEPS; step++) {
        ferry_mpi_exchange_halos(cluster, s, .memory = now, .row_bytes = PLATE_ROW_BYTES, .rows = rows, .halo = 1);
        ferry_launch(s, diffuse, ferry_at_least(PLATE_WIDTH, rows), next + PLATE_WIDTH, now, PLATE_WIDTH, PLATE_HEIGHT,
                     first, rows, 1);
        float *done = next;
        next = now;
        now = done;
    }

    if (rank == 0) {
        ferry_copy(s, plate, now + PLATE_WIDTH, rows * PLATE_ROW_BYTES);
        for (int other = 1; other < ranks; other++) {
            const size_t start = first_row(other, ranks);
            const size_t bytes = (first_row(other + 1, ranks) - start) * PLATE_ROW_BYTES;
            ferry_mpi_receive(cluster, s, plate + start * PLATE_WIDTH, bytes, other, 0);
        }
    } else {
        ferry_mpi_send(cluster, s, now + PLATE_WIDTH, rows * PLATE_ROW_BYTES, 0, 0);
    }
    ferry_mpi_leave(cluster);
    return rank == 0 ? plate_finish("heat on ranks", plate, argc > 1 ? argv[1] : NULL) : 0;
}
