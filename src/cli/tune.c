/* ferry tune */
#include "command.h"
#include "fault.h"
#include "offload.h"
#include "quantity.h"

#define USUAL_LIBRARY_SECONDS 90.0

typedef struct tuning_job {
    request launch;
    ferry_tune_options options;
    size_t parameter_count;
    const char *seconds, *tolerance, *absolute_tolerance, *only, *count;
    bool library, forget, quiet;
} tuning_job;

static ferry_status add_tuned_macro(void *job, const char *values)
{
    tuning_job *asked = job;
    if (asked->parameter_count == FERRY_MAX_TUNED_PARAMETERS)
        return usage_failure("at most %d macros can be tuned at once", FERRY_MAX_TUNED_PARAMETERS);
    asked->options.parameters[asked->parameter_count++] = values;
    return FERRY_OK;
}

static ferry_status read_job(tuning_job *asked, int argc, char **argv)
{
    ferry_tune_options *options = &asked->options;
    const command_option table[] = {
        {"try", .add = add_tuned_macro, .context = asked},
        {"time-limit", .value = &asked->seconds},
        {"tolerance", .value = &asked->tolerance},
        {"absolute-tolerance", .value = &asked->absolute_tolerance},
        {"only", .value = &asked->only},
        {"count", .value = &asked->count},
        {"library", .flag = &asked->library},
        {"forget", .flag = &asked->forget},
        {"dry-run", .flag = &options->dry_run},
        {"quiet", .flag = &asked->quiet},
        REQUEST_OPTIONS(&asked->launch),
    };
    if (command_line_read(argc, argv, table, COUNT_OF(table)) != FERRY_OK ||
        quantity_read("--time-limit", asked->seconds, QUANTITY_SECONDS, &options->limit_seconds) != FERRY_OK ||
        quantity_read("--tolerance", asked->tolerance, QUANTITY_NUMBER, &options->tolerance) != FERRY_OK ||
        quantity_read("--absolute-tolerance", asked->absolute_tolerance, QUANTITY_NUMBER,
                      &options->absolute_tolerance) != FERRY_OK)
        return ferry_last_status();
    const request *launch = &asked->launch;
    if (asked->seconds && options->limit_seconds == 0)
        return usage_failure("--time-limit %s leaves no time", asked->seconds);
    if (asked->forget && options->dry_run)
        return usage_failure("--forget and --dry-run contradict each other");
    if (asked->library && (launch->code.path || launch->code.options.length > 0 || launch->grid_text ||
                           launch->block_text || launch->round_up || launch->outputs.count > 0 ||
                           asked->parameter_count > 0 || asked->tolerance || asked->absolute_tolerance))
        return usage_failure("--library tunes Ferry's own kernels, so it takes no file and no options of a launch");
    if (!asked->library && (asked->only || asked->count))
        return usage_failure("--only and --count go with --library");
    return FERRY_OK;
}

static void print_variant(FILE *to, const ferry_variant *variant)
{
    const size_t *block = variant->block;
    fputs(*variant->settings || block[0] > 0 ? variant->settings : "the default", to);
    if (block[0] > 0)
        fprintf(to, "%sblock %zu", *variant->settings ? ", " : "", block[0]);
    for (size_t i = 1; i < 3 && block[i] * block[2] > 1; i++)
        fprintf(to, " x %zu", block[i]);
}

static ferry_status show_trial(const ferry_trial *trial, void *user)
{
    static const char *const verdicts[] = {
        [FERRY_TRIAL_WRONG] = "wrong", [FERRY_TRIAL_NOT_BUILT] = "no build", [FERRY_TRIAL_REFUSED] = "refused"};
    (void)user;
    const bool is_timed = trial->verdict == FERRY_TRIAL_TIMED;
    fprintf(stderr, "%4zu %9s %c ", trial->number,
            is_timed ? format_seconds(trial->variant.seconds).text : verdicts[trial->verdict],
            trial->leads ? '*' : ' ');
    print_variant(stderr, &trial->variant);
    fprintf(stderr, "%s%s\n", is_timed ? "" : ": ", trial->reason);
    return FERRY_OK;
}

static void print_result(const char *name, const ferry_tune_result *result)
{
    const ferry_variant *winner = &result->winner;
    printf("%s: ", name);
    print_variant(stdout, winner);
    printf(" wins, at %s", format_seconds(winner->seconds).text);
    if (winner->seconds < result->default_seconds)
        printf(", %.2f times as fast as the default", result->default_seconds / winner->seconds);
    printf(" (%zu tried, %zu rejected%s)\n", result->tried, result->rejected,
           result->complete ? "" : ", then the time ran out");
    fflush(stdout);
}

static ferry_status search(offload *work, tuning_job *asked)
{
    size_t bytes = 0;
    ferry_status status = offload_check_block(work, asked->launch.grid);
    if (status == FERRY_OK)
        status = offload_upload(work, &bytes);
    if (status != FERRY_OK)
        return status;
    for (size_t i = 0; i < work->argument_count && i < FERRY_MAX_ARGUMENTS; i++)
        asked->options.args[i] = argument_for_launch(&work->arguments[i]);

    ferry_tune_result result;
    fault_explain_as_kernel(true);
    status = ferry_tune_at(FERRY_NOWHERE, work->stream, work->kernel, asked->launch.grid, &result, sizeof result,
                           &asked->options);
    fault_explain_as_kernel(false);
    if (status == FERRY_OK || status == FERRY_ERR_IO)
        print_result(asked->launch.kernel, &result);
    return status;
}

/* Tuning leaves the buffers alone, so --output gets what `ferry run` would have saved. */
static ferry_status save_outputs(offload *work, const request *launch)
{
    size_t bytes = 0;
    ferry_status status = offload_launch(work, launch->grid);
    if (status == FERRY_OK)
        status = offload_download(work, &bytes);
    return status == FERRY_OK ? offload_save(work) : status;
}

static ferry_status tune_file(tuning_job *asked)
{
    offload work = {0};
    ferry_status status = request_finish(&asked->launch);
    if (status == FERRY_OK)
        status = offload_prepare(&work, &asked->launch);
    if (status == FERRY_OK)
        status = search(&work, asked);
    if (status == FERRY_OK && work.output_count > 0)
        status = save_outputs(&work, &asked->launch);
    offload_free(&work);
    return status;
}

static ferry_status forget_file(source *code)
{
    const ferry_status status = source_build(code);
    return status == FERRY_OK ? ferry_forget_tuning(code->program) : status;
}

static ferry_status tune_library(tuning_job *asked)
{
    size_t algorithms = 0;
    while (ferry_tunable_algorithm(algorithms))
        algorithms++;
    if (asked->only)
        algorithms = 1;
    double count = 0;
    if (quantity_read("--count", asked->count, QUANTITY_NUMBER, &count) != FERRY_OK)
        return ferry_last_status();
    if (asked->count && count < 1)
        return usage_failure("--count is %s, but must be at least 1", asked->count);
    source *opened = &asked->launch.code;
    opened->device = ferry_open(opened->selector);
    ferry_status status = opened->device ? FERRY_OK : ferry_last_status();

    const double seconds = asked->seconds ? asked->options.limit_seconds : USUAL_LIBRARY_SECONDS;
    for (size_t i = 0; i < algorithms && status == FERRY_OK; i++) {
        const char *name = asked->only ? asked->only : ferry_tunable_algorithm(i);
        ferry_tune_result result;
        status = ferry_tune_library(opened->device, &result, .algorithm = name,
                                    .limit_seconds = seconds / (double)algorithms,
                                    .count = count < 0x1p63 ? (size_t)count : SIZE_MAX, .forget = asked->forget,
                                    .dry_run = asked->options.dry_run, .progress = asked->options.progress);
        if (!asked->forget && (status == FERRY_OK || status == FERRY_ERR_IO))
            print_result(name, &result);
    }
    return status;
}

static ferry_status tune(int argc, char **argv)
{
    tuning_job asked = {.options.struct_size = sizeof asked.options};
    ferry_status status = read_job(&asked, argc, argv);
    asked.options.progress = asked.quiet ? NULL : show_trial;
    if (status == FERRY_OK && asked.library)
        status = tune_library(&asked);
    else if (status == FERRY_OK)
        status = asked.forget ? forget_file(&asked.launch.code) : tune_file(&asked);
    return request_close(&asked.launch, status);
}

const command tune_command = {
    .name = "tune",
    .summary = "find and remember a kernel's fastest block and macros",
    .synopsis = "FILE.cl KERNEL --grid X[,Y[,Z]] [--try NAME=A,B...]... [OPTION...] name=VALUE...\n"
                "       ferry tune --library [--only ALGORITHM] [OPTION...]",
    .help =
        "Runs variants of a kernel, rejects those whose output differs from the default's, and remembers the\n"
        "fastest for this device and driver. Later builds of the same source and options take its macros, and\n"
        "launches that leave the block to Ferry take its block. The arguments are those of 'ferry run'.\n"
        "\n"
        "  --try NAME=A,B...       values for a macro, whose default the source sets under #ifndef; may be repeated\n"
        "  --time-limit TIME       start no trial later than this; by default 10s, or 90s for the library\n"
        "  --tolerance R           let a float differ from the default's x by R |x|\n"
        "  --absolute-tolerance A  and by A more\n"
        "  --library               tune Ferry's own algorithms instead\n"
        "  --only ALGORITHM        only this one, such as scan\n"
        "  --count N               on this many elements\n"
        "  --dry-run               remember nothing\n"
        "  --forget                forget the tuning results of the file, or of the library\n"
        "  --quiet                 do not show each trial on standard error\n" REQUEST_OPTIONS_HELP "\n"
        "Example:\n"
        "  ferry tune blur.cl blur --grid 4096,4096 --try UNROLL=1,2,4 src=in.npy dst=zeros:4096,4096\n",
    .run = tune,
};
