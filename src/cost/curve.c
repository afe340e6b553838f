#include "cost/curve.h"

#include "base/numbers.h"

double ferry_curve_seconds(const ferry_curve *curve, double size)
{
    if (!curve || curve->count == 0)
        return 0;
    if (size <= curve->sizes[0])
        return curve->seconds[0];
    const size_t count = smaller(curve->count, FERRY_CURVE_POINTS);
    for (size_t i = 1; i < count; i++) {
        if (size <= curve->sizes[i]) {
            const double share = (size - curve->sizes[i - 1]) / (curve->sizes[i] - curve->sizes[i - 1]);
            return curve->seconds[i - 1] + share * (curve->seconds[i] - curve->seconds[i - 1]);
        }
    }
    return curve->seconds[count - 1] * (size / curve->sizes[count - 1]);
}

static bool is_positive(double value)
{
    return is_finite_and_not_negative(value) && value > 0;
}

static bool is_valid(const ferry_curve *curve)
{
    if (curve->count == 0 || curve->count > FERRY_CURVE_POINTS)
        return false;
    for (size_t i = 0; i < curve->count; i++) {
        if (!is_positive(curve->sizes[i]) || !is_positive(curve->seconds[i]) ||
            (i > 0 && curve->sizes[i] <= curve->sizes[i - 1]))
            return false;
    }
    return true;
}

const char *measurements_find_invalid(const ferry_measurements *measured)
{
    const struct {
        const char *name;
        bool is_ok;
    } checks[] = {
        {"memory_bytes", is_positive(measured->memory_bytes)},
        {"launch_seconds", is_positive(measured->launch_seconds)},
        {"round_trip_seconds", is_positive(measured->round_trip_seconds)},
        {"f32_rate", is_positive(measured->f32_rate)},
        {"f64_rate", is_finite_and_not_negative(measured->f64_rate)},
        {"pinning_rate", is_positive(measured->pinning_rate)},
        {"chunk_bytes", is_positive(measured->chunk_bytes)},
        {"pageable_up", is_valid(&measured->pageable_up)},
        {"pageable_down", is_valid(&measured->pageable_down)},
        {"pinned_up", is_valid(&measured->pinned_up)},
        {"pinned_down", is_valid(&measured->pinned_down)},
        {"device_memory", is_valid(&measured->device_memory)},
        {"mapped_read", is_valid(&measured->mapped_read)},
        {"mapped_write", is_valid(&measured->mapped_write)},
        {"mapped_both", is_valid(&measured->mapped_both)},
        {"pipeline", is_valid(&measured->pipeline)},
        {"arithmetic", is_valid(&measured->arithmetic)},
    };
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        if (!checks[i].is_ok)
            return checks[i].name;
    }
    return NULL;
}
