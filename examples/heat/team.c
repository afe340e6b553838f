/* Heat diffusion on a team of devices. Usage: heat-team [PICTURE.ppm [SELECTORS, such as gpu+cpu]] */
#include "plate.h"

#include <ferry.h>

#include <stdio.h>

static ferry_status diffuse_rows(const ferry_chunk *rows, void *user)
{
    ferry_program *const *programs = user;
    ferry_kernel *diffuse = ferry_kernel_get(programs[rows->member], "diffuse");
    const float *now = rows->arrays[0];
    float *next = rows->arrays[1];
    return ferry_launch(rows->stream, diffuse, ferry_at_least(PLATE_WIDTH, rows->count), next, now, PLATE_WIDTH,
                        PLATE_HEIGHT, rows->first, rows->count, rows->before);
}

int main(int argc, char **argv)
{
    static float plate[PLATE_HEIGHT * PLATE_WIDTH];
    plate_start(plate);

    ferry_team *team = ferry_team_open(argc > 2 ? argv[2] : NULL);
    ferry_program *programs[FERRY_MAX_MEMBERS];
    ferry_team_build(team, programs, .path = "heat.cl");
    ferry_spread *now = ferry_spread_create(team, .rows = PLATE_HEIGHT, .row_bytes = PLATE_ROW_BYTES, .halo = 1);
    ferry_spread *next = ferry_spread_create(team, .rows = PLATE_HEIGHT, .row_bytes = PLATE_ROW_BYTES, .halo = 1);

    ferry_status status = ferry_spread_write(now, plate);
    for (int step = 0; step < PLATE_STEPS && status == FERRY_OK; step++) {
        status = ferry_team_step(team, .work = diffuse_rows, .user = programs, .in = {now}, .out = {next});
        ferry_spread *done = next;
        next = now;
        now = done;
        /* By now the team knows its members' speeds. On a plate this small, one may do best alone. */
        if (step == PLATE_STEPS / 2 && status == FERRY_OK)
            status = ferry_team_rebalance(team, NULL);
    }
    if (status != FERRY_OK || ferry_spread_read(now, plate) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        ferry_team_close(team);
        return 1;
    }

    for (size_t m = 0; m < ferry_team_size(team); m++) {
        const ferry_member *member = ferry_team_member(team, m);
        printf("%s: %.0f%% of the rows, busy for %.1f ms, waited %.1f ms for the slowest\n",
               ferry_device_describe(member->device)->name, 100 * member->share, 1e3 * member->busy_seconds,
               1e3 * member->waited_seconds);
    }
    ferry_team_close(team);
    return plate_finish("heat on a team", plate, argc > 1 ? argv[1] : NULL);
}
