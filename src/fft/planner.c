#include "planner.h"

#include "generator.h"
#include "self_test.h"
#include "sources.h"

#include <ferry/fft.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct cached_plan {
    fft_plan plan;
    atomic_size_t references; /* the list's, and those of calls */
    struct cached_plan *next;
} cached_plan;

typedef struct {
    pthread_mutex_t lock;
    cached_plan *first; /* the most recently used */
    /* Held while a plan is made, so that threads which want the same one compile it once. */
    pthread_mutex_t making;
} plan_list;

/* From the fastest to the simplest. */
typedef enum {
    METHOD_DIRECT,
    METHOD_THROUGH_COMPLEX,
    METHOD_CAUTIOUS,
    METHOD_COUNT
} plan_method;

static ferry_status add_conversion(fft_plan *plan, ferry_program *program, const char *kernel, fft_array from,
                                   fft_array to)
{
    const fft_problem *problem = &plan->problem;
    const size_t count = problem->sizes[0] * problem_rows(problem);
    const size_t numbers[] = {count, problem->sizes[0], problem->sizes[1], problem->sizes[2],
                              problem_signal_row(problem)};
    fft_step step = {ferry_kernel_get_at(FERRY_NOWHERE, program, kernel), ferry_at_least(count), from, to,
                     .arg_count = 2};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        step.args[step.arg_count++] = ferry_arg_of(numbers[i]);
    return plan_add_step(plan, &step);
}

static ferry_status add_steps_through_complex(fft_plan *plan, generator_request request)
{
    const fft_problem *problem = &plan->problem;
    const ferry_build_options source = source_for(SOURCE_REAL, problem);
    ferry_program *program =
        plan_build(request.site, plan, ferry_stream_device_at(FERRY_NOWHERE, request.stream), &source);
    if (!program)
        return ferry_last_status();
    request.problem.is_real = request.problem.is_padded = false;
    if (problem->sizes[0] == 1) /* which VkFFT does not take */
        memcpy(request.problem.sizes, (size_t[]){problem->sizes[1], problem->sizes[2], 1}, sizeof problem->sizes);
    request.from = request.to = ARRAY_SPECTRUM;
    plan->bytes[ARRAY_SPECTRUM] = problem_spectrum_bytes(&request.problem);
    const char *before = problem->is_inverse ? "fft_mirror_half" : "fft_from_real";
    const char *after = problem->is_inverse ? "fft_to_real" : "fft_keep_half";
    ferry_status status = add_conversion(plan, program, before, ARRAY_IN, ARRAY_SPECTRUM);
    if (status == FERRY_OK && problem_points(problem) > 1)
        status = generator_add_steps(plan, &request);
    return status == FERRY_OK ? add_conversion(plan, program, after, ARRAY_SPECTRUM, ARRAY_OUT) : status;
}

static ferry_status try_method(ferry_site site, ferry_stream *stream, fft_plan *plan, plan_method method)
{
    const fft_problem *problem = &plan->problem;
    const generator_request request = {site, stream, *problem, ARRAY_IN, ARRAY_OUT, method == METHOD_CAUTIOUS};
    plan->bytes[ARRAY_IN] = problem_in_bytes(problem);
    plan->bytes[ARRAY_OUT] = problem_out_bytes(problem);
    ferry_status status = problem->is_real && method != METHOD_DIRECT ? add_steps_through_complex(plan, request)
                                                                      : generator_add_steps(plan, &request);
    const ferry_status tables_status = ferry_wait_at(site, stream);
    if (status == FERRY_OK)
        status = tables_status == FERRY_OK ? self_test_run(site, stream, plan) : tables_status;
    if (status != FERRY_OK)
        plan_clear(plan);
    return status;
}

static bool is_worth_trying(const fft_problem *problem, plan_method method)
{
    return method == METHOD_THROUGH_COMPLEX ? problem->is_real
                                            : method != METHOD_DIRECT || !problem->is_real || problem->sizes[0] > 1;
}

/* A plan is made on a stream of its own, which neither waits behind the caller's commands nor is recorded with them. */
static cached_plan *make(ferry_site site, ferry_device *device, const fft_problem *problem)
{
    cached_plan *cached = calloc(1, sizeof *cached);
    if (!cached) {
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return NULL;
    }
    cached->plan.problem = *problem;
    ferry_stream *stream = ferry_stream_create_at(site, device);
    ferry_status status = FERRY_ERR_UNSUPPORTED;
    for (plan_method method = 0;
         stream && method < METHOD_COUNT && status != FERRY_OK && status != FERRY_ERR_OUT_OF_MEMORY; method++) {
        if (is_worth_trying(problem, method))
            status = try_method(site, stream, &cached->plan, method);
    }
    ferry_stream_release(stream);
    if (status == FERRY_OK)
        return cached;
    free(cached);
    return NULL;
}

void planner_release(const fft_plan *plan)
{
    cached_plan *cached = (cached_plan *)plan;
    if (cached && atomic_fetch_sub(&cached->references, 1) == 1) {
        plan_clear(&cached->plan);
        free(cached);
    }
}

static void release_all(plan_list *list)
{
    (void)pthread_mutex_lock(&list->lock);
    cached_plan *next = list->first;
    list->first = NULL;
    (void)pthread_mutex_unlock(&list->lock);
    while (next) {
        const cached_plan *cached = next;
        next = cached->next;
        planner_release(&cached->plan);
    }
}

static void *create_list(ferry_device *device)
{
    (void)device;
    plan_list *list = malloc(sizeof *list);
    if (list)
        *list = (plan_list){PTHREAD_MUTEX_INITIALIZER, NULL, PTHREAD_MUTEX_INITIALIZER};
    else
        ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    return list;
}

static void destroy_list(void *list)
{
    release_all(list);
    free(list);
}

static plan_list *list_of(ferry_site site, ferry_device *device)
{
    static const ferry_state_type type = {create_list, destroy_list};
    return ferry_device_state_at(site, device, &type);
}

static bool is_same(const fft_problem *a, const fft_problem *b)
{
    return memcmp(a->sizes, b->sizes, sizeof a->sizes) == 0 && a->batches == b->batches &&
           a->is_interleaved == b->is_interleaved && a->is_double == b->is_double && a->is_real == b->is_real &&
           a->is_padded == b->is_padded && a->is_inverse == b->is_inverse && a->normalizes == b->normalizes;
}

/* Needs the list's lock. */
static void put_first(plan_list *list, cached_plan *cached)
{
    cached->next = list->first;
    list->first = cached;
    cached->references++;
}

static cached_plan *find(plan_list *list, const fft_problem *problem)
{
    (void)pthread_mutex_lock(&list->lock);
    cached_plan **link = &list->first;
    while (*link && !is_same(&(*link)->plan.problem, problem))
        link = &(*link)->next;
    cached_plan *cached = *link;
    if (cached) {
        *link = cached->next;
        put_first(list, cached);
    }
    (void)pthread_mutex_unlock(&list->lock);
    return cached;
}

static cached_plan *add(ferry_site site, ferry_device *device, plan_list *list, const fft_problem *problem)
{
    cached_plan *cached = make(site, device, problem);
    if (cached) {
        cached->references = 1;
        (void)pthread_mutex_lock(&list->lock);
        put_first(list, cached);
        (void)pthread_mutex_unlock(&list->lock);
    }
    return cached;
}

const fft_plan *planner_acquire(ferry_site site, ferry_device *device, const fft_problem *problem)
{
    plan_list *list = list_of(site, device);
    const cached_plan *cached = list ? find(list, problem) : NULL;
    if (list && !cached) {
        (void)pthread_mutex_lock(&list->making);
        cached = find(list, problem);
        if (!cached)
            cached = add(site, device, list, problem);
        (void)pthread_mutex_unlock(&list->making);
    }
    return cached ? &cached->plan : NULL;
}

ferry_status ferry_fft_release_plans_at(ferry_site site, ferry_device *device)
{
    plan_list *list = list_of(site, device);
    if (!list)
        return ferry_last_status();
    release_all(list);
    return FERRY_OK;
}
