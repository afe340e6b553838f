#include "driver/partition.h"

#include "base/error.h"
#include "base/numbers.h"
#include "driver/codes.h"
#include "os/thread.h"

#include <stdlib.h>

typedef struct partition {
    hardware part; /* borrows the strings of the whole */
    const hardware *whole;
    struct partition *next;
} partition;

static bool splits_by_counts(const hardware *whole)
{
    cl_device_partition_property ways[8] = {0};
    cl.GetDeviceInfo(whole->id, CL_DEVICE_PARTITION_PROPERTIES, sizeof ways, ways, NULL);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        if (ways[i] == CL_DEVICE_PARTITION_BY_COUNTS)
            return true;
    }
    return false;
}

/* OpenCL takes counts and no positions, so the units in front become a sub-device too, which is dropped. */
static cl_int split(const hardware *whole, unsigned first, unsigned count, cl_device_id *id)
{
    const cl_uint parts = first > 0 ? 2 : 1;
    cl_device_partition_property counts[5] = {CL_DEVICE_PARTITION_BY_COUNTS, (cl_device_partition_property)first};
    counts[parts] = (cl_device_partition_property)count;
    cl_device_id made[2];
    const cl_int code = cl.CreateSubDevices(whole->id, counts, parts, made, NULL);
    if (code != CL_SUCCESS)
        return code;
    if (first > 0)
        cl.ReleaseDevice(made[0]);
    *id = made[parts - 1];
    return CL_SUCCESS;
}

static partition *create(const hardware *whole, unsigned first, unsigned count)
{
    if (!splits_by_counts(whole)) {
        error_set(FERRY_ERR_UNSUPPORTED,
                  "%s cannot be split by compute units. Open it without first_compute_unit and compute_units.",
                  whole->info.name);
        return NULL;
    }
    partition *made = malloc(sizeof *made);
    if (!made) {
        error_out_of_host_memory();
        return NULL;
    }
    *made = (partition){.part = *whole, .whole = whole};
    made->part.info.first_compute_unit = first;
    made->part.info.compute_units = count;
    if (driver_check(split(whole, first, count, &made->part.id), "split the device") != FERRY_OK) {
        free(made);
        return NULL;
    }
    return made;
}

const hardware *partition_of(const hardware *whole, unsigned first, unsigned count)
{
    static os_mutex lock = OS_MUTEX_INIT;
    static partition *known;

    const unsigned total = whole->info.compute_units;
    if (first >= total || count > total - first) {
        error_set(FERRY_ERR_INVALID,
                  "first_compute_unit is %u and compute_units is %u, but %s has only the units 0 to %u", first, count,
                  whole->info.name, total - 1);
        return NULL;
    }
    if (count == 0)
        count = total - first;
    if (count == total)
        return whole;

    os_lock(&lock);
    partition *found = known;
    while (found && (found->whole != whole || found->part.info.first_compute_unit != first ||
                     found->part.info.compute_units != count))
        found = found->next;
    if (!found && (found = create(whole, first, count)) != NULL) {
        found->next = known;
        known = found;
    }
    os_unlock(&lock);
    return found ? &found->part : NULL;
}
