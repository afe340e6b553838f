#include "support/report.h"

#include "base/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    MAX_GROUPS = 32,
    EXIT_USAGE = 2
};

static struct {
    bool json;
    bool quick;
    const char *groups[MAX_GROUPS];
    size_t group_count;
    size_t figures;
} run;

static void print_json_string(const char *words)
{
    text escaped = {0};
    format_json_escaped(&escaped, words);
    bench_require(!escaped.failed, "there is memory for a name");
    printf("\"%s\"", text_view(&escaped));
    text_free(&escaped);
}

static const char *read_command_line(int argc, char **argv)
{
    const char *selector = NULL;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--json") == 0) {
            run.json = true;
        } else if (strcmp(argv[i], "--quick") == 0) {
            run.quick = true;
        } else if (strcmp(argv[i], "--device") == 0 && i + 1 < argc) {
            selector = argv[++i];
        } else if (argv[i][0] != '-' && run.group_count < MAX_GROUPS) {
            run.groups[run.group_count++] = argv[i];
        } else {
            const bool asked = strcmp(argv[i], "--help") == 0;
            (void)fprintf(asked ? stdout : stderr, "usage: %s [--json] [--quick] [--device SELECTOR] [GROUP...]\n",
                          argv[0]);
            exit(asked ? EXIT_SUCCESS : EXIT_USAGE);
        }
    }
    return selector;
}

ferry_device *bench_begin(int argc, char **argv)
{
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    ferry_device *device = ferry_open(read_command_line(argc, argv));
    bench_require(device != NULL, "a device opens");
    const ferry_device_info *info = ferry_device_describe(device);
    if (run.json) {
        printf("{\"device\": ");
        print_json_string(info->name);
        printf(", \"driver\": ");
        print_json_string(info->driver_version);
        printf(", \"figures\": [");
    } else {
        printf("%s (%s, driver %s)\n", info->name, info->platform, info->driver_version);
    }
    return device;
}

ferry_device *bench_open_with_threads(const ferry_device *device, unsigned copy_threads)
{
    char index[24];
    (void)snprintf(index, sizeof index, "%zu", (size_t)ferry_device_describe(device)->index);
    ferry_device *again = ferry_open_with(.selector = index, .copy_threads = copy_threads);
    bench_require(again != NULL, "the device opens again");
    return again;
}

int bench_end(ferry_device *device)
{
    bench_ok(ferry_close(device));
    bench_require(run.figures > 0, "a group of that name exists for this device");
    if (run.json)
        printf("\n]}\n");
    return EXIT_SUCCESS;
}

bool bench_wants(const char *group)
{
    for (size_t i = 0; i < run.group_count; i++) {
        if (strcmp(run.groups[i], group) == 0)
            return true;
    }
    return run.group_count == 0;
}

bool bench_is_quick(void)
{
    return run.quick;
}

void bench_stop_at(ferry_site site, const char *what)
{
    (void)fprintf(stderr, "%s:%d: stopped, since this does not hold: %s\n%s\n", site.file, site.line, what,
                  ferry_last_error());
    exit(EXIT_FAILURE);
}

double bench_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static int compare_seconds(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_seconds);
    return samples[count / 2];
}

static double time_once(const bench_side *side)
{
    if (side->prepare)
        side->prepare(side->context);
    const double start = bench_now();
    side->run(side->context);
    return bench_now() - start;
}

void bench_time(const bench_side *sides, size_t count, unsigned rounds, double *seconds)
{
    if (run.quick)
        rounds = 1;
    double *samples = calloc(count * rounds, sizeof *samples);
    bench_require(samples != NULL, "there is memory for the samples");
    for (size_t side = 0; side < count; side++)
        time_once(&sides[side]);
    for (unsigned round = 0; round < rounds; round++) {
        for (size_t side = 0; side < count; side++)
            samples[side * rounds + round] = time_once(&sides[side]);
    }
    for (size_t side = 0; side < count; side++)
        seconds[side] = bench_median(samples + side * rounds, rounds);
    free(samples);
}

static void print_as_json(const bench_figure *figure)
{
    printf("%s\n  {\"name\": ", run.figures > 0 ? "," : "");
    print_json_string(figure->name);
    printf(", \"seconds\": %.6g", figure->seconds);
    if (figure->amount > 0) {
        printf(", \"rate\": %.6g, \"unit\": ", figure->amount / figure->seconds * 1e-9);
        print_json_string(figure->unit);
    }
    if (figure->baseline) {
        printf(", \"baseline\": ");
        print_json_string(figure->baseline);
        printf(", \"baseline_seconds\": %.6g, \"ratio\": %.4g", figure->baseline_seconds,
               figure->baseline_seconds / figure->seconds);
    }
    if (figure->target > 0)
        printf(", \"target\": %.4g", figure->target);
    printf("}");
}

static void print_speed(const bench_figure *figure, double seconds)
{
    const bool short_time = seconds < 1e-3;
    printf(" %8.3f %s", seconds * (short_time ? 1e6 : 1e3), short_time ? "us" : "ms");
    if (figure->amount > 0)
        printf(" %7.2f %s", figure->amount / seconds * 1e-9, figure->unit);
}

static void print_as_row(const bench_figure *figure)
{
    printf("%-40s", figure->name);
    print_speed(figure, figure->seconds);
    if (figure->baseline) {
        const double ratio = figure->baseline_seconds / figure->seconds;
        printf(" | %-22s", figure->baseline);
        print_speed(figure, figure->baseline_seconds);
        printf(" | %5.2fx", ratio);
        if (figure->target > 0)
            printf(" (%s %.2f)", ratio >= figure->target ? "meets" : "MISSES", figure->target);
    }
    printf("\n");
}

void bench_report(const bench_figure *figure)
{
    if (run.json)
        print_as_json(figure);
    else
        print_as_row(figure);
    run.figures++;
}
