#include "cost/stored.h"

#include "base/numbers.h"
#include "cost/curve.h"

#include <ferry/remember.h>

#include <stdio.h>

enum {
    MOST_NUMBERS = 2048
};

/* A row of doubles, to be written or read. */
typedef struct {
    double numbers[MOST_NUMBERS];
    size_t count;
    size_t next;
    bool is_read;
    bool failed;
} tape;

static void carry(tape *row, double *value)
{
    if (row->next == row->count)
        row->failed = true;
    else if (row->is_read)
        *value = row->numbers[row->next++];
    else
        row->numbers[row->next++] = *value;
}

static size_t carry_count(tape *row, size_t count, size_t most)
{
    double number = (double)count;
    carry(row, &number);
    row->failed = row->failed || !(number >= 0 && number <= (double)most);
    return row->failed ? 0 : (size_t)number;
}

/* This order is the format. A later release adds to its end, and takes a row that stops short of its additions. */
static void carry_all(tape *row, ferry_measurements *all)
{
    double *const figures[] = {&all->launch_seconds, &all->round_trip_seconds, &all->f32_rate,
                               &all->f64_rate,       &all->pinning_rate,       &all->chunk_bytes};
    ferry_curve *const curves[] = {&all->pageable_up, &all->pageable_down, &all->pinned_up,   &all->pinned_down,
                                   &all->mapped_read, &all->mapped_write,  &all->mapped_both, &all->device_memory,
                                   &all->pipeline,    &all->arithmetic};
    all->copies_use_compute_units = carry_count(row, all->copies_use_compute_units, 1);
    for (size_t i = 0; i < COUNT_OF(figures); i++)
        carry(row, figures[i]);
    for (size_t i = 0; i < COUNT_OF(curves); i++) {
        curves[i]->count = carry_count(row, curves[i]->count, FERRY_CURVE_POINTS);
        for (size_t point = 0; point < curves[i]->count; point++) {
            carry(row, &curves[i]->sizes[point]);
            carry(row, &curves[i]->seconds[point]);
        }
    }
}

typedef struct {
    char words[64];
} measurements_key;

/* The first number is the format's version. */
static measurements_key key_of(size_t largest)
{
    measurements_key key;
    (void)snprintf(key.words, sizeof key.words, "ferry measurements 1 up to %zu", largest);
    return key;
}

bool measurements_recall(ferry_device *device, size_t largest, ferry_measurements *measured)
{
    tape row = {.is_read = true};
    size_t bytes = 0;
    if (ferry_recall_at(FERRY_NOWHERE, device, key_of(largest).words, row.numbers, sizeof row.numbers, &bytes) !=
            FERRY_OK ||
        bytes > sizeof row.numbers)
        return false;
    row.count = bytes / sizeof(double);
    const double budget = measured->memory_bytes;
    *measured = (ferry_measurements){.struct_size = sizeof *measured, .memory_bytes = budget};
    carry_all(&row, measured);
    return !row.failed && !measurements_find_fault(measured);
}

void measurements_remember(ferry_device *device, size_t largest, const ferry_measurements *measured)
{
    tape row = {.count = MOST_NUMBERS};
    ferry_measurements copy = *measured;
    carry_all(&row, &copy);
    ferry_remember_at(FERRY_NOWHERE, device, key_of(largest).words, row.numbers, row.next * sizeof(double));
}
