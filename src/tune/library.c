/* Tunes the algorithms of the kernel library. Each one names its parameters and a workload, which runs on random
 * input. */
#include "algorithms/catalogue.h"
#include "base/error.h"
#include "base/list.h"
#include "base/numbers.h"
#include "base/origin.h"
#include "base/text.h"
#include "tune/search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FEWEST_ELEMENTS ((size_t)4096)
#define MOST_ELEMENTS ((size_t)1 << 29)
/* Tiles change the order in which a product's positive terms are added. */
#define PRODUCT_TOLERANCE 1e-4

enum {
    OUT,
    IN,
    ARRAYS
};

typedef struct {
    tuning_search search;
    const workload *work;
    size_t count;
} library_search;

const char *ferry_tunable_algorithm(size_t index)
{
    const algorithm *const *each = tunable_algorithms;
    for (; *each && index > 0; index--)
        each++;
    return *each ? (*each)->name : NULL;
}

static const algorithm *find_algorithm(const char *name)
{
    text names = {0};
    const algorithm *const *each = tunable_algorithms;
    for (; *each && (!name || strcmp((*each)->name, name) != 0); each++)
        text_format(&names, "%s%s", each > tunable_algorithms ? ", " : "", (*each)->name);
    if (!*each)
        error_set(FERRY_ERR_INVALID, "there is no algorithm '%s' to tune. There are: %s", name ? name : "",
                  text_view(&names));
    text_free(&names);
    return *each;
}

static ferry_status select_variant(tuning_search *search, const choices *chosen, ferry_variant *variant)
{
    size_t length = 0;
    for (size_t i = 0; i < search->axis_count; i++) {
        if (chosen->on[i] > 0)
            length += (size_t)snprintf(variant->settings + length, sizeof variant->settings - length, "%s%s=%s",
                                       length > 0 ? "," : "", search->axes[i].name,
                                       search->axes[i].values[chosen->on[i] - 1]);
    }
    return tuning_try(variant->settings);
}

static void launch_variant(tuning_search *search)
{
    const library_search *tuning = CONTAINER_OF(search, library_search, search);
    const test_data *data = &search->data;
    tuning->work->queue(&(workload_call){data->site, data->stream, (void *)data->args[OUT].as.pointer,
                                         data->args[IN].as.pointer, tuning->count});
}

/* Both arrays are declared as outputs, so that nothing is copied. The input is then generated in the test data's own
 * array. */
static ferry_status make_data(library_search *tuning, ferry_device *device)
{
    const workload *work = tuning->work;
    test_data *data = &tuning->search.data;
    const size_t count = tuning->count;
    const size_t results = work->results > 0 ? work->results : count;
    const ferry_type type = work->input == INPUT_FLOATS ? FERRY_F32 : FERRY_U32;
    uint32_t *arrays = ferry_alloc_at(data->site, device, FERRY_MEM_DEVICE, (results + count) * sizeof *arrays);
    if (!arrays)
        return ferry_last_status();
    const ferry_arg args[ARRAYS] = {[OUT] = ferry_out(arrays, results), [IN] = ferry_out(arrays + results, count)};
    const argument_role roles[ARRAYS] = {[OUT] = {"out", type, true}, [IN] = {"in", type, false}};
    const ferry_status status = test_data_open(data, device, args, roles, ARRAYS);
    ferry_free_at(data->site, arrays);
    if (status != FERRY_OK)
        return status;

    void *in = (void *)data->args[IN].as.pointer;
    const ferry_random_options *seeded = FERRY_OPTIONS(ferry_random_options, .seed = 1);
    if (work->input == INPUT_FLOATS)
        ferry_random_uniform_at(data->site, data->stream, type, in, count, 0, 1, seeded);
    else if (work->input == INPUT_INDICES)
        ferry_random_below_at(data->site, data->stream, type, in, count, count, seeded);
    else
        ferry_random_bits_at(data->site, data->stream, type, in, count, seeded);
    return ferry_wait_at(data->site, data->stream);
}

static size_t usual_count(ferry_device *device)
{
    ferry_memory_usage usage = {0};
    ferry_memory_describe_at(FERRY_NOWHERE, device, &usage, sizeof usage);
    const ferry_device_info *info = ferry_device_describe_at(FERRY_NOWHERE, device);
    const size_t wanted = info->kind == FERRY_CPU || info->kind == FERRY_SIMULATOR ? 4 * MIB : 32 * MIB;
    const size_t room = smaller(usage.available / 8, info->largest_allocation / 4) / sizeof(uint32_t);
    return larger(smaller(wanted, room), FEWEST_ELEMENTS);
}

static ferry_status run_search(ferry_site site, ferry_device *device, const workload *work,
                               const ferry_tune_library_options *options, ferry_tune_result *result)
{
    library_search *tuning = calloc(1, sizeof *tuning);
    if (!tuning)
        return error_out_of_host_memory();
    tuning->work = work;
    tuning->count = options->count > 0 ? options->count : usual_count(device);
    tuning_search *search = &tuning->search;
    *search = (tuning_search){
        .data = {.site = site, .tolerance = PRODUCT_TOLERANCE},
        .select = select_variant,
        .launch = launch_variant,
        .seconds = options->limit_seconds,
        .progress = options->progress,
        .user = options->user,
    };
    const char *const *parameters = ferry_get_family_at(site, device) == FERRY_FAMILY_CPU ? work->on_cpu : work->on_gpu;
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < WORKLOAD_PARAMETERS && parameters[i] && status == FERRY_OK; i++)
        status = axis_read(&search->axes[search->axis_count++], parameters[i]);
    if (status == FERRY_OK)
        status = make_data(tuning, device);
    choices winner;
    if (status == FERRY_OK)
        status = search_run(search, &winner, result);
    tuning_try(NULL);
    test_data_close(&search->data);
    free(tuning);
    return status;
}

static ferry_status tune(ferry_site site, ferry_device *device, const ferry_tune_library_options *options,
                         ferry_tune_result *result)
{
    library *state = library_of(site, device);
    const algorithm *tuned = state ? find_algorithm(options->algorithm) : NULL;
    if (!tuned || search_check_option(".limit_seconds", options->limit_seconds) != FERRY_OK)
        return ferry_last_status();
    if (options->count > 0 && (options->count < FEWEST_ELEMENTS || options->count > MOST_ELEMENTS))
        return error_set(FERRY_ERR_INVALID, "the count is %zu. Tune on %zu to %zu elements.", options->count,
                         FEWEST_ELEMENTS, MOST_ELEMENTS);
    const ferry_status status = options->forget ? FERRY_OK : run_search(site, device, &tuned->tuning, options, result);
    if (status != FERRY_OK || options->dry_run)
        return status;
    if (tuning_remember(state, tuned->name, result->winner.settings) != FERRY_OK)
        return error_prefix("the tuning of %s is not remembered: ", tuned->name);
    return FERRY_OK;
}

ferry_status ferry_tune_library_at(ferry_site site, ferry_device *device, ferry_tune_result *result, size_t struct_size,
                                   const ferry_tune_library_options *options)
{
    failure *earlier = error_capture();
    ferry_tune_library_options full;
    ferry_tune_result found = {0};
    ferry_status status = ferry_read_options_at(site, &full, sizeof full, options);
    if (status == FERRY_OK)
        WITH_ORIGIN (ORIGIN_INTERNAL, "ferry_tune_library")
            status = tune(site, device, &full, &found);
    search_store_result(&found, result, struct_size);
    return search_finish_call(site, status, earlier);
}
