#include "cost/stored.h"

#include "base/numbers.h"
#include "cost/curve.h"

#include <ferry/remember.h>

#include <stdio.h>

enum {
    MAX_NUMBERS = 2048
};

/* The stored form is an array of doubles. The same functions write it and read it, so that the two cannot disagree. */
typedef struct {
    double numbers[MAX_NUMBERS];
    size_t count;
    size_t next;
    bool is_read;
    bool failed;
} serializer;

static void serialize(serializer *state, double *value)
{
    if (state->next == state->count)
        state->failed = true;
    else if (state->is_read)
        *value = state->numbers[state->next++];
    else
        state->numbers[state->next++] = *value;
}

static size_t serialize_count(serializer *state, size_t count, size_t most)
{
    double number = (double)count;
    serialize(state, &number);
    state->failed = state->failed || !(number >= 0 && number <= (double)most);
    return state->failed ? 0 : (size_t)number;
}

/* This order is the stored format. A later release may add to its end, and must accept an array without its
 * additions. */
static void serialize_all(serializer *state, ferry_measurements *all)
{
    double *const figures[] = {&all->launch_seconds, &all->round_trip_seconds, &all->f32_rate,
                               &all->f64_rate,       &all->pinning_rate,       &all->chunk_bytes};
    ferry_curve *const curves[] = {&all->pageable_up, &all->pageable_down, &all->pinned_up,   &all->pinned_down,
                                   &all->mapped_read, &all->mapped_write,  &all->mapped_both, &all->device_memory,
                                   &all->pipeline,    &all->arithmetic};
    all->copies_use_compute_units = serialize_count(state, all->copies_use_compute_units, 1);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        serialize(state, figures[i]);
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        curves[i]->count = serialize_count(state, curves[i]->count, FERRY_CURVE_POINTS);
        for (size_t point = 0; point < curves[i]->count; point++) {
            serialize(state, &curves[i]->sizes[point]);
            serialize(state, &curves[i]->seconds[point]);
        }
    }
}

typedef struct {
    char text[64];
} measurements_key;

/* The first number is the format's version. */
static measurements_key key_of(size_t largest)
{
    measurements_key key;
    (void)snprintf(key.text, sizeof key.text, "ferry measurements 1 up to %zu", largest);
    return key;
}

bool measurements_recall(ferry_device *device, size_t largest, ferry_measurements *measured)
{
    serializer state = {.is_read = true};
    size_t bytes = 0;
    if (ferry_recall_at(FERRY_NOWHERE, device, key_of(largest).text, state.numbers, sizeof state.numbers, &bytes) !=
            FERRY_OK ||
        bytes > sizeof state.numbers)
        return false;
    state.count = bytes / sizeof(double);
    const double budget = measured->memory_bytes;
    *measured = (ferry_measurements){.struct_size = sizeof *measured, .memory_bytes = budget};
    serialize_all(&state, measured);
    return !state.failed && !measurements_find_invalid(measured);
}

void measurements_remember(ferry_device *device, size_t largest, const ferry_measurements *measured)
{
    serializer state = {.count = MAX_NUMBERS};
    ferry_measurements copy = *measured;
    serialize_all(&state, &copy);
    ferry_remember_at(FERRY_NOWHERE, device, key_of(largest).text, state.numbers, state.next * sizeof(double));
}
