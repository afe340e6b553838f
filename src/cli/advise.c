/* ferry advise */
#include "command.h"
#include "quantity.h"
#include "source.h"

#include <string.h>

static const struct {
    const char *name;
    quantity_kind kind;
    size_t offset;
} amounts[] = {
    {"--up", QUANTITY_BYTES, offsetof(ferry_predict_options, upload_bytes)},
    {"--down", QUANTITY_BYTES, offsetof(ferry_predict_options, download_bytes)},
    {"--up-arrays", QUANTITY_NUMBER, offsetof(ferry_predict_options, upload_arrays)},
    {"--down-arrays", QUANTITY_NUMBER, offsetof(ferry_predict_options, download_arrays)},
    {"--traffic", QUANTITY_BYTES, offsetof(ferry_predict_options, traffic_bytes)},
    {"--flops", QUANTITY_NUMBER, offsetof(ferry_predict_options, flops)},
    {"--threads", QUANTITY_NUMBER, offsetof(ferry_predict_options, threads)},
    {"--kernel-time", QUANTITY_SECONDS, offsetof(ferry_predict_options, kernel_seconds)},
    {"--reuse", QUANTITY_NUMBER, offsetof(ferry_predict_options, reuse)},
    {"--cpu-time", QUANTITY_SECONDS, offsetof(ferry_predict_options, cpu_seconds)},
};

typedef struct advice_request {
    source opened;
    ferry_predict_options work;
    bool json;
} advice_request;

/* By strategy, the fastest first. */
typedef struct predictions {
    ferry_prediction of[FERRY_STRATEGY_RESIDENT + 1];
} predictions;

static ferry_status read_request(advice_request *asked, int argc, char **argv)
{
    const char *texts[COUNT_OF(amounts)] = {0};
    ferry_predict_options *work = &asked->work;
    command_option options[COUNT_OF(amounts) + 3] = {
        {"json", .flag = &asked->json},
        {"f64", .flag = &work->uses_f64},
        {"device", .value = &asked->opened.selector},
    };
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        options[3 + i] = (command_option){amounts[i].name + strlen("--"), .value = &texts[i]};
    ferry_status status = command_line_read(argc, argv, options, COUNT_OF(options));
    for (size_t i = 0; i < COUNT_OF(amounts) && status == FERRY_OK; i++)
        status =
            quantity_read(amounts[i].name, texts[i], amounts[i].kind, (double *)((char *)work + amounts[i].offset));
    if (status != FERRY_OK)
        return status;
    if (work->reuse < 1)
        return usage_failure("--reuse is %g, but the data is used at least once", work->reuse);
    if (work->upload_bytes + work->download_bytes + work->traffic_bytes + work->flops + work->kernel_seconds == 0)
        return usage_failure("describe the work, with --up, --down, --flops or --kernel-time");
    return FERRY_OK;
}

static short_text break_even_size(const ferry_predict_options *work, const ferry_prediction *cost)
{
    const double bytes = cost->break_even_scale * (work->upload_bytes + work->download_bytes);
    short_text result = {"never"};
    if (bytes > 0 && bytes < 0x1p63)
        snprintf(result.text, sizeof result.text, "%s", byte_count((size_t)bytes + 1).text);
    else if (cost->break_even_scale > 0)
        snprintf(result.text, sizeof result.text, "%.3g x", cost->break_even_scale);
    return result;
}

static void print_row(const ferry_predict_options *work, const ferry_prediction *cost)
{
    printf("%-10s", ferry_strategy_name(cost->strategy));
    if (!cost->fits) {
        puts("  does not fit the device's memory");
        return;
    }
    printf("%10s%10s  %-14s", format_seconds(cost->seconds).text,
           cost->setup_seconds > 0 ? format_seconds(cost->setup_seconds).text : "-",
           ferry_bottleneck_name(cost->bottleneck));
    if (work->cpu_seconds > 0)
        printf("%8.2fx%12s", cost->speedup, break_even_size(work, cost).text);
    putchar('\n');
}

static void print_advice(const ferry_predict_options *work, const predictions *found)
{
    const ferry_prediction *best = &found->of[FERRY_STRATEGY_FASTEST];
    const ferry_prediction *resident = &found->of[FERRY_STRATEGY_RESIDENT];
    printf("\nThe fastest is %s, at %s, bound by %s.\n", ferry_strategy_name(best->strategy),
           format_seconds(best->seconds).text, ferry_bottleneck_name(best->bottleneck));
    if (work->cpu_seconds == 0) {
        puts("Give the CPU's time, with --cpu-time, to see whether that pays.");
        return;
    }
    const short_text cpu = format_seconds(work->reuse * work->cpu_seconds);
    if (best->speedup > 1) {
        printf("The offload pays: the CPU takes %s.\n", cpu.text);
        const double runs = best->setup_seconds / (work->reuse * work->cpu_seconds - best->seconds);
        if (runs > 1)
            printf("Its set-up is earned back in about %.0f such offloads.\n", runs);
        return;
    }
    printf("The offload does not pay: the CPU takes %s.\n", cpu.text);
    const ferry_prediction *soonest = NULL;
    for (const ferry_prediction *cost = best + 1; cost <= resident; cost++)
        if (cost->break_even_scale > 0 && (!soonest || cost->break_even_scale < soonest->break_even_scale))
            soonest = cost;
    if (soonest)
        printf("It starts to pay at %.3g times this size, if %s.\n", soonest->break_even_scale,
               ferry_strategy_name(soonest->strategy));
    if (resident->break_even_reuse > 0)
        printf("It starts to pay at %.0f uses of data that stays on the device.\n", resident->break_even_reuse);
    if (!soonest && resident->break_even_reuse == 0)
        puts("It never does, with more data or with more reuse.");
}

static void print_for_people(const ferry_predict_options *work, const predictions *found)
{
    printf("%-10s%10s%10s  %-14s", "strategy", "time", "set-up", "bound by");
    if (work->cpu_seconds > 0)
        printf("%9s%12s", "speed-up", "pays from");
    putchar('\n');
    for (size_t i = FERRY_STRATEGY_PAGEABLE; i < COUNT_OF(found->of); i++)
        print_row(work, &found->of[i]);
    print_advice(work, found);
    if (work->kernel_seconds == 0)
        puts("The kernel is taken to run at the device's peak; --kernel-time gives its real time.");
}

/* The keys are the members of ferry_prediction. */
static void print_json(const predictions *found)
{
    printf("{\n  \"fastest\": \"%s\"", ferry_strategy_name(found->of[FERRY_STRATEGY_FASTEST].strategy));
    for (size_t i = FERRY_STRATEGY_PAGEABLE; i < COUNT_OF(found->of); i++) {
        const ferry_prediction *cost = &found->of[i];
        printf(",\n  \"%s\": {\"fits\": %s, \"bottleneck\": \"%s\", \"seconds\": %.6g, \"latency_seconds\": %.6g, "
               "\"upload_seconds\": %.6g, \"kernel_seconds\": %.6g, \"download_seconds\": %.6g, \"setup_seconds\": "
               "%.6g, \"speedup\": %.6g, \"break_even_scale\": %.6g, \"break_even_reuse\": %.0f}",
               ferry_strategy_name(cost->strategy), cost->fits ? "true" : "false",
               ferry_bottleneck_name(cost->bottleneck), cost->seconds, cost->latency_seconds, cost->upload_seconds,
               cost->kernel_seconds, cost->download_seconds, cost->setup_seconds, cost->speedup, cost->break_even_scale,
               cost->break_even_reuse);
    }
    puts("\n}");
}

static ferry_status advise(int argc, char **argv)
{
    advice_request asked = {.work = {.struct_size = sizeof asked.work, .reuse = 1}};
    ferry_status status = read_request(&asked, argc, argv);
    if (status != FERRY_OK)
        return status;
    asked.opened.device = ferry_open(asked.opened.selector);
    ferry_measurements measured;
    status = asked.opened.device ? ferry_measure(asked.opened.device, &measured) : ferry_last_status();

    predictions found;
    for (size_t i = 0; i < COUNT_OF(found.of) && status == FERRY_OK; i++) {
        asked.work.strategy = (ferry_strategy)i;
        status = ferry_predict_at(FERRY_NOWHERE, &measured, &found.of[i], sizeof found.of[i], &asked.work);
    }
    if (status == FERRY_OK && asked.json) {
        print_json(&found);
    } else if (status == FERRY_OK) {
        printf("%s\n\n", ferry_device_describe(asked.opened.device)->name);
        print_for_people(&asked.work, &found);
    }
    return source_close(&asked.opened, status);
}

const command advise_command = {
    .name = "advise",
    .summary = "predict an offload's time, and whether it pays",
    .synopsis = "[--up BYTES] [--down BYTES] [--flops N] [--cpu-time TIME] [OPTION...]",
    .help =
        "Predicts an offload's time for each way of moving its data, and says from what size or reuse it beats\n"
        "the CPU. The first use measures the device, as 'ferry bench' does. Amounts are for one use of the kernel.\n"
        "\n"
        "  --up BYTES              to the device, such as 4096, 64M (MiB) or 1.5GB\n"
        "  --down BYTES            back from it\n"
        "  --up-arrays N           the copies that --up is split among; by default 1\n"
        "  --down-arrays N         the same for --down\n"
        "  --traffic BYTES         that the kernel reads and writes; by default --up and --down together\n"
        "  --flops N               its operations, such as 2e9 or 2G; a multiply-add is two\n"
        "  --f64                   they are in double precision\n"
        "  --threads N             in its grid; by default enough to fill the device\n"
        "  --kernel-time TIME      its measured time on the device, in place of an estimate\n"
        "  --reuse N               how many times it runs on the same data; by default 1\n"
        "  --cpu-time TIME         the time without the device, such as 2s or 40ms\n"
        "  --json                  print each strategy's figures as an object\n" DEVICE_OPTION_HELP "\n"
        "Example:\n"
        "  ferry advise --up 800MB --down 400MB --flops 200M --cpu-time 30ms\n",
    .run = advise,
};
