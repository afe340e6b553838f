/* ferry bench */
#include "command.h"
#include "quote.h"
#include "source.h"

typedef struct named_curve {
    const char *key;
    const char *title; /* two lines of a column's heading */
    const char *subtitle;
    size_t offset;
} named_curve;

#define CURVE(member, title, subtitle)                                 \
    {                                                                  \
#member, title, subtitle, offsetof(ferry_measurements, member) \
    }

static const named_curve byte_curves[] = {
    CURVE(pageable_up, "pageable", "up"),     CURVE(pageable_down, "pageable", "down"),
    CURVE(pinned_up, "pinned", "up"),         CURVE(pinned_down, "pinned", "down"),
    CURVE(mapped_read, "mapped", "read"),     CURVE(mapped_write, "mapped", "write"),
    CURVE(mapped_both, "mapped", "both"),     CURVE(pipeline, "pipeline", "both"),
    CURVE(device_memory, "device", "memory"),
};

static const ferry_curve *curve_of(const ferry_measurements *measured, size_t index)
{
    return (const ferry_curve *)((const char *)measured + byte_curves[index].offset);
}

static void print_table(const ferry_measurements *measured)
{
    printf("\n%-10s", "");
    for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
        printf("%10s", byte_curves[i].title);
    printf("\n%-10s", "");
    for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
        printf("%10s", byte_curves[i].subtitle);
    printf("\n%-10s", "latency");
    for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
        printf("%10s", format_seconds(curve_of(measured, i)->seconds[0]).text);
    printf("\nGB/s at\n");
    for (size_t point = 2; point < measured->pinned_up.count; point += 2) {
        const double bytes = measured->pinned_up.sizes[point];
        printf("%10s", byte_count((size_t)bytes).text);
        for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
            printf("%10.1f", bytes / ferry_curve_seconds(curve_of(measured, i), bytes) * 1e-9);
        putchar('\n');
    }
}

static void print_for_people(const ferry_device_info *device, const ferry_measurements *measured)
{
    printf("%s (%s, driver %s)\n", device->name, device->platform, device->driver_version);
    printf("launch      %s queued, %s with a wait\n", format_seconds(measured->launch_seconds).text,
           format_seconds(measured->round_trip_seconds).text);
    printf("arithmetic  %.1f GFLOP/s in f32", measured->f32_rate * 1e-9);
    if (measured->f64_rate > 0)
        printf(", %.1f in f64", measured->f64_rate * 1e-9);
    printf("\npinning     %.2f GB/s\n", measured->pinning_rate * 1e-9);
    print_table(measured);
}

static void print_json_numbers(const char *key, const double *numbers, size_t count)
{
    printf("\"%s\": [", key);
    for (size_t i = 0; i < count; i++)
        printf("%s%.10g", i > 0 ? ", " : "", numbers[i]);
    putchar(']');
}

static void print_json_curve(const char *key, const ferry_curve *curve)
{
    printf(",\n  \"%s\": {", key);
    print_json_numbers("sizes", curve->sizes, curve->count);
    fputs(", ", stdout);
    print_json_numbers("seconds", curve->seconds, curve->count);
    putchar('}');
}

/* The keys are the members of ferry_measurements. */
static void print_json(const ferry_device_info *device, const ferry_measurements *measured)
{
    fputs("{\n  \"device\": ", stdout);
    print_json_string(device->name);
    fputs(",\n  \"driver_version\": ", stdout);
    print_json_string(device->driver_version);
    printf(",\n  \"from_cache\": %s", measured->from_cache ? "true" : "false");
    printf(",\n  \"copies_use_compute_units\": %s", measured->copies_use_compute_units ? "true" : "false");
    printf(",\n  \"memory_bytes\": %.0f,\n  \"chunk_bytes\": %.0f", measured->memory_bytes, measured->chunk_bytes);
    printf(",\n  \"launch_seconds\": %.10g", measured->launch_seconds);
    printf(",\n  \"round_trip_seconds\": %.10g", measured->round_trip_seconds);
    printf(",\n  \"f32_rate\": %.10g,\n  \"f64_rate\": %.10g", measured->f32_rate, measured->f64_rate);
    printf(",\n  \"pinning_rate\": %.10g", measured->pinning_rate);
    for (size_t i = 0; i < COUNT_OF(byte_curves); i++)
        print_json_curve(byte_curves[i].key, curve_of(measured, i));
    print_json_curve("arithmetic", &measured->arithmetic);
    puts("\n}");
}

static ferry_status measure_device(int argc, char **argv)
{
    source opened = {0};
    bool json = false;
    bool cached = false;
    const command_option options[] = {
        {"json", .flag = &json},
        {"cached", .flag = &cached},
        {"device", .value = &opened.selector},
    };
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();

    opened.device = ferry_open(opened.selector);
    ferry_measurements measured;
    if (!opened.device || ferry_measure_with(opened.device, &measured, .fresh = !cached) != FERRY_OK)
        return source_close(&opened, ferry_last_status());
    (json ? print_json : print_for_people)(ferry_device_describe(opened.device), &measured);
    return source_close(&opened, FERRY_OK);
}

const command bench_command = {
    .name = "bench",
    .summary = "measure a device's copies, launches and arithmetic",
    .synopsis = "[--json] [--cached] [--device SEL]",
    .help = "Measures a device, which takes a few seconds, and remembers the result for 'ferry advise' and\n"
            "ferry_measure. Run it while the machine is idle.\n"
            "\n"
            "  --json                  print every point of every curve\n"
            "  --cached                print the remembered measurement, if there is one\n" DEVICE_OPTION_HELP,
    .run = measure_device,
};
