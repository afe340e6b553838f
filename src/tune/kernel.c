#include "tune/kernel.h"

#include "base/origin.h"
#include "device/device.h"
#include "launch/grid.h"
#include "program/contents.h"
#include "program/program.h"
#include "tune/blocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_BUILDS = 16384
};

/* The program for one choice of the parameters. */
typedef struct {
    ferry_program *program;
    bool is_broken;
} build;

/* The block is the axis after the parameters. */
typedef struct {
    tuning_search search;
    ferry_kernel *original;
    ferry_grid grid;
    size_t parameter_count;
    block_list blocks;
    tuning_results known; /* earlier results, whose other macros and blocks are kept */
    build *builds;
    size_t build_count;
    ferry_kernel *selected;
    ferry_grid selected_grid;
} kernel_search;

static ferry_status add_parameter(kernel_search *tuning, const char *words)
{
    axis *added = &tuning->search.axes[tuning->parameter_count++];
    if (axis_read(added, words) != FERRY_OK ||
        program_check_tunable(tuning->original->program, added->name) != FERRY_OK)
        return ferry_last_status();
    for (const axis *earlier = tuning->search.axes; earlier < added; earlier++) {
        if (strcmp(earlier->name, added->name) == 0)
            return error_set(FERRY_ERR_INVALID, "parameter %s is given twice", added->name);
    }
    tuning->build_count *= added->count + 1;
    if (tuning->build_count > MAX_BUILDS)
        return error_set(FERRY_ERR_LIMIT,
                         "the parameters and their defaults make over %d programs. Tune fewer at once.", MAX_BUILDS);
    return FERRY_OK;
}

static ferry_status lay_out_axes(kernel_search *tuning, const ferry_tune_options *options)
{
    tuning->build_count = 1;
    for (size_t i = 0; i < FERRY_MAX_TUNED_PARAMETERS; i++) {
        if (options->parameters[i] && add_parameter(tuning, options->parameters[i]) != FERRY_OK)
            return ferry_last_status();
    }
    if (!tuning->grid.has_block && tuning->original->info.required_block[0] == 0)
        blocks_for(&tuning->grid, &tuning->original->device->info, &tuning->blocks);
    tuning->search.axes[tuning->parameter_count].count = tuning->blocks.count;
    tuning->search.axis_count = tuning->parameter_count + 1;
    tuning->builds = calloc(tuning->build_count, sizeof *tuning->builds);
    return tuning->builds ? FERRY_OK : error_out_of_host_memory();
}

static ferry_status set_macros(const kernel_search *tuning, const choices *chosen, tuning_results *macros)
{
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < tuning->parameter_count && status == FERRY_OK; i++) {
        const axis *parameter = &tuning->search.axes[i];
        status = tuning_results_set_macro(macros, parameter->name,
                                          chosen->on[i] ? parameter->values[chosen->on[i] - 1] : NULL);
    }
    return status;
}

static build *build_of(const kernel_search *tuning, const choices *chosen)
{
    size_t index = 0;
    for (size_t i = 0; i < tuning->parameter_count; i++)
        index = index * (tuning->search.axes[i].count + 1) + chosen->on[i];
    return &tuning->builds[index];
}

static void describe(const kernel_search *tuning, const choices *chosen, ferry_variant *variant)
{
    size_t length = 0;
    for (size_t i = 0; i < tuning->parameter_count; i++) {
        const axis *parameter = &tuning->search.axes[i];
        if (chosen->on[i] > 0)
            length += (size_t)snprintf(variant->settings + length, sizeof variant->settings - length, "%s-D%s=%s",
                                       length > 0 ? " " : "", parameter->name, parameter->values[chosen->on[i] - 1]);
    }
    const size_t block = chosen->on[tuning->parameter_count];
    if (block > 0)
        memcpy(variant->block, tuning->blocks.sides[block - 1], sizeof variant->block);
}

/* A block size is worth trying only if the kernel accepts it, and it is not what Ferry would choose anyway. */
static bool is_worth_trying(const kernel_search *tuning, const size_t block[3])
{
    const ferry_kernel_info *info = &tuning->selected->info;
    ferry_grid usual = tuning->grid;
    return info->required_block[0] == 0 && block[0] * block[1] * block[2] <= info->max_block_threads &&
           grid_resolve(&usual, tuning->selected, info->local_memory_bytes > 0, NULL) == FERRY_OK &&
           memcmp(usual.block, block, sizeof usual.block) != 0;
}

static ferry_status select_variant(tuning_search *search, const choices *chosen, ferry_variant *variant)
{
    kernel_search *tuning = CONTAINER_OF(search, kernel_search, search);
    build *made = build_of(tuning, chosen);
    if (made->is_broken)
        return FERRY_PENDING;
    describe(tuning, chosen, variant);
    tuning_results macros = tuning->known;
    if (!made->program && set_macros(tuning, chosen, &macros) == FERRY_OK)
        made->program = program_vary(tuning->original->program, &macros);
    tuning->selected =
        made->program ? ferry_kernel_get_at(FERRY_NOWHERE, made->program, tuning->original->info.name) : NULL;
    made->is_broken = !tuning->selected;
    if (made->is_broken)
        return ferry_last_status();

    const size_t *block = variant->block;
    tuning->selected_grid =
        block[0] > 0 ? ferry_grid_with_block(tuning->grid, block[0], block[1], block[2]) : tuning->grid;
    return block[0] == 0 || is_worth_trying(tuning, block) ? FERRY_OK : FERRY_PENDING;
}

static void launch_variant(tuning_search *search)
{
    const kernel_search *tuning = CONTAINER_OF(search, kernel_search, search);
    const test_data *data = &search->data;
    ferry_launch_args_at(data->site, data->stream, tuning->selected, tuning->selected_grid, data->args, data->count);
}

static ferry_status copy_data(kernel_search *tuning, const ferry_tune_options *options)
{
    const ferry_kernel_info *info = &tuning->original->info;
    argument_role roles[FERRY_MAX_ARGUMENTS] = {0};
    size_t count = 0;
    for (; count < FERRY_MAX_ARGUMENTS && options->args[count].kind != 0; count++) {
        const ferry_parameter *parameter = count < info->parameter_count ? info->parameters[count] : NULL;
        if (parameter)
            roles[count] = (argument_role){parameter->name, parameter->type, !parameter->read_only};
    }
    return test_data_open(&tuning->search.data, tuning->original->device, options->args, roles, count);
}

static ferry_status remember(kernel_search *tuning, const choices *winner, const ferry_variant *variant)
{
    ferry_kernel *kernel = tuning->original;
    const ferry_program *program = kernel->program;
    const tuned_block block = variant->block[0] > 0 ? tuned_block_of(tuning->grid.dimensions, variant->block) : 0;
    /* A block size was checked only together with its macros, so it applies to this kernel at once only if it was built
     * with them. */
    if (strcmp(build_of(tuning, winner)->program->info.tuned_options, program->info.tuned_options) == 0 &&
        !tuning->grid.has_block)
        kernel->tuned = block;

    ferry_status status = set_macros(tuning, winner, &tuning->known);
    if (status == FERRY_OK && !tuning->grid.has_block)
        status = tuning_results_set_block(&tuning->known, kernel->info.name, block);
    if (status == FERRY_OK)
        status = tuning_results_remember(kernel->device, &program->identity, &tuning->known);
    return status == FERRY_OK ? FERRY_OK : error_prefix("the tuning result is not remembered: ");
}

ferry_status tune_kernel(ferry_site site, ferry_kernel *kernel, ferry_grid grid, const ferry_tune_options *options,
                         search_clock *test_clock, ferry_tune_result *result)
{
    kernel_search *tuning = calloc(1, sizeof *tuning);
    if (!tuning)
        return error_out_of_host_memory();
    tuning->original = kernel;
    tuning->grid = grid;
    tuning->search = (tuning_search){
        .data = {.site = site, .tolerance = options->tolerance, .absolute_tolerance = options->absolute_tolerance},
        .select = select_variant,
        .launch = launch_variant,
        .seconds = options->limit_seconds,
        .progress = options->progress,
        .user = options->user,
        .test_clock = test_clock,
    };
    tuning_results_recall(kernel->device, &kernel->program->identity, &tuning->known);

    choices winner = {0};
    ferry_status status = lay_out_axes(tuning, options);
    if (status == FERRY_OK)
        status = copy_data(tuning, options);
    if (status == FERRY_OK)
        status = search_run(&tuning->search, &winner, result);
    if (status == FERRY_OK && !options->dry_run)
        status = remember(tuning, &winner, &result->winner);

    test_data_close(&tuning->search.data);
    for (size_t i = 0; tuning->builds && i < tuning->build_count; i++)
        ferry_program_release(tuning->builds[i].program);
    free(tuning->builds);
    free(tuning);
    return status;
}

static ferry_status check_call(ferry_site site, const ferry_stream *stream, const ferry_kernel *kernel,
                               const ferry_grid *grid, const ferry_tune_options *options)
{
    const ferry_device *device = ferry_stream_device_at(site, stream);
    if (!device || kernel_check(site, kernel) != FERRY_OK)
        return ferry_last_status();
    if (kernel->device != device)
        return error_set(FERRY_ERR_INVALID, "kernel '%s' was built for another device than the stream's",
                         kernel->info.name);
    if (kernel->signature->traits.keeps_state)
        return error_set(FERRY_ERR_INVALID,
                         "kernel '%s' uses a program-scope or static variable. Each variant would have its own, so "
                         "their results cannot be checked. Pass the data as an argument.",
                         kernel->info.name);
    if (grid_is_empty(grid))
        return error_set(FERRY_ERR_INVALID, "the grid has no threads, so there is nothing to time");
    if (search_check_option(".limit_seconds", options->limit_seconds) != FERRY_OK ||
        search_check_option(".tolerance", options->tolerance) != FERRY_OK)
        return ferry_last_status();
    return search_check_option(".absolute_tolerance", options->absolute_tolerance);
}

ferry_status ferry_tune_at(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
                           ferry_tune_result *result, size_t struct_size, const ferry_tune_options *options)
{
    failure *earlier = error_capture();
    ferry_tune_options full;
    ferry_tune_result found = {0};
    ferry_status status = ferry_read_options_at(site, &full, sizeof full, options);
    if (status == FERRY_OK)
        status = check_call(site, stream, kernel, &grid, &full);
    if (status == FERRY_OK)
        status = ferry_wait_at(site, stream);
    if (status == FERRY_OK)
        WITH_ORIGIN (ORIGIN_INTERNAL, "ferry_tune")
            status = tune_kernel(site, kernel, grid, &full, NULL, &found);
    search_store_result(&found, result, struct_size);
    return search_finish_call(site, status, earlier);
}

ferry_status ferry_forget_tuning_at(ferry_site site, ferry_program *program)
{
    const ferry_status status = program_check(site, program);
    if (status != FERRY_OK)
        return status;
    for (size_t i = 0; i < program->info.kernel_count; i++)
        program->kernels[i]->tuned = 0;
    tuning_results known;
    tuning_results_recall(program->compiler.device, &program->identity, &known);
    if (!*known.lines)
        return FERRY_OK;
    known.lines[0] = '\0';
    return tuning_results_remember(program->compiler.device, &program->identity, &known) == FERRY_OK
               ? FERRY_OK
               : error_locate(site);
}
