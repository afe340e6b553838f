#include "tune/test_data.h"

#include "base/error.h"
#include "base/numbers.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Output ranges start as this byte, so that an element which a variant leaves unwritten is noticed. */
#define POISON ((unsigned char)0xA5)

/* An argument that a launch would refuse gets no span, and so reaches the launch as it is. */
static argument_span span_of(const ferry_arg *arg, argument_role role)
{
    argument_span span = {.role = role};
    const bool is_range = arg->kind == FERRY_ARG_IN || arg->kind == FERRY_ARG_OUT || arg->kind == FERRY_ARG_INOUT;
    ferry_pointer_info owner;
    if ((!is_range && arg->kind != FERRY_ARG_POINTER) || !arg->as.pointer ||
        ferry_pointer_describe_at(FERRY_NOWHERE, arg->as.pointer, &owner, sizeof owner) != FERRY_OK)
        return span;
    span.role.may_write &= arg->kind != FERRY_ARG_IN;
    if (is_range) {
        span.start = arg->as.pointer;
        span.bytes = capped_product(arg->count, arg->element_bytes);
        if (span.bytes > UINTPTR_MAX - (uintptr_t)span.start)
            span.bytes = 0;
    } else if (owner.kind != FERRY_MEM_HOST && owner.kind != FERRY_MEM_PINNED) {
        span.start = owner.base;
        span.bytes = owner.bytes;
    }
    return span;
}

/* The lowest span that has no region yet. */
static argument_span *next_span(test_data *data)
{
    argument_span *lowest = NULL;
    for (argument_span *span = data->spans; span < data->spans + data->count; span++) {
        if (span->bytes > 0 && !span->region && (!lowest || (uintptr_t)span->start < (uintptr_t)lowest->start))
            lowest = span;
    }
    return lowest;
}

static void merge_spans(test_data *data)
{
    data_region *region = NULL;
    for (argument_span *span = next_span(data); span; span = next_span(data)) {
        if (!region || (uintptr_t)span->start - (uintptr_t)region->start >= region->bytes) {
            region = &data->regions[data->region_count++];
            region->start = span->start;
        }
        region->bytes = larger(region->bytes, (size_t)(span->start - region->start) + span->bytes);
        region->is_read |= data->args[span - data->spans].kind != FERRY_ARG_OUT;
        region->is_written |= span->role.may_write;
        span->region = region;
    }
}

static ferry_status copy_region(const test_data *data, ferry_device *device, data_region *region)
{
    region->working = ferry_alloc_at(data->site, device, FERRY_MEM_DEVICE, region->bytes);
    if (region->working && region->is_written)
        region->initial = ferry_alloc_at(data->site, device, FERRY_MEM_DEVICE, region->bytes);
    char *first = region->is_written ? region->initial : region->working;
    if (!first)
        return ferry_last_status();
    if (region->is_written) {
        region->expected = malloc(region->bytes);
        region->actual = malloc(region->bytes);
        if (!region->expected || !region->actual)
            return error_out_of_host_memory();
    }
    if (region->is_read)
        ferry_copy_at(data->site, data->stream, first, region->start, region->bytes);
    else
        ferry_fill_at(data->site, data->stream, first, &(const unsigned char){POISON}, 1, region->bytes);
    return ferry_wait_at(data->site, data->stream);
}

ferry_status test_data_open(test_data *data, ferry_device *device, const ferry_arg *args, const argument_role *roles,
                            size_t count)
{
    data->stream = ferry_stream_create_at(data->site, device);
    if (!data->stream)
        return ferry_last_status();
    data->count = count;
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == FERRY_ARG_IMAGE && roles[i].may_write)
            return error_set(FERRY_ERR_UNSUPPORTED,
                             "the kernel writes the image '%s', and tuning copies and compares only memory. Tune a "
                             "form of it that writes through a pointer.",
                             roles[i].name);
        data->args[i] = args[i];
        data->spans[i] = span_of(&args[i], roles[i]);
    }
    merge_spans(data);
    for (size_t i = 0; i < data->region_count; i++) {
        const ferry_status status = copy_region(data, device, &data->regions[i]);
        if (status != FERRY_OK)
            return status;
    }
    for (size_t i = 0; i < count; i++) {
        const data_region *region = data->spans[i].region;
        if (region)
            data->args[i].as.pointer = region->working + ((const char *)args[i].as.pointer - region->start);
    }
    return FERRY_OK;
}

void test_data_close(test_data *data)
{
    failure *earlier = error_capture();
    if (data->stream)
        ferry_wait_at(data->site, data->stream);
    for (const data_region *region = data->regions; region < data->regions + data->region_count; region++) {
        ferry_free_at(data->site, region->working);
        ferry_free_at(data->site, region->initial);
        free(region->expected);
        free(region->actual);
    }
    ferry_stream_release(data->stream);
    error_restore(earlier);
}

void test_data_reset(const test_data *data)
{
    for (const data_region *region = data->regions; region < data->regions + data->region_count; region++) {
        if (region->is_written)
            ferry_copy_at(data->site, data->stream, region->working, region->initial, region->bytes);
    }
}

static ferry_status fetch(const test_data *data, bool as_expected)
{
    for (const data_region *region = data->regions; region < data->regions + data->region_count; region++) {
        if (region->is_written)
            ferry_copy_at(data->site, data->stream, as_expected ? region->expected : region->actual, region->working,
                          region->bytes);
    }
    return ferry_wait_at(data->site, data->stream);
}

ferry_status test_data_keep_output(const test_data *data)
{
    return fetch(data, true);
}

static double real_at(const char *place, ferry_type type)
{
    float single;
    double wide;
    if (type == FERRY_F32) {
        memcpy(&single, place, sizeof single);
        return single;
    }
    memcpy(&wide, place, sizeof wide);
    return wide;
}

static bool is_close(const test_data *data, double actual, double expected)
{
    if (__builtin_isnan(expected))
        return __builtin_isnan(actual);
    const double size = __builtin_fabs(expected);
    return size <= DBL_MAX && __builtin_fabs(actual - expected) <= data->absolute_tolerance + data->tolerance * size;
}

static ferry_status compare_span(const test_data *data, size_t index)
{
    const argument_span *span = &data->spans[index];
    const data_region *region = span->region;
    const size_t first = (size_t)(span->start - region->start);
    const size_t end = first + span->bytes;
    if (memcmp(region->actual + first, region->expected + first, span->bytes) == 0)
        return FERRY_OK;

    /* Elements are counted from the argument's pointer, which may lie inside the span. */
    const ferry_type type = span->role.type;
    const size_t width = larger(ferry_type_size(type), 1);
    const size_t origin = (size_t)((const char *)data->args[index].as.pointer - region->working);
    for (size_t at = first + (origin - first) % width; at + width <= end; at += width) {
        if (memcmp(region->actual + at, region->expected + at, width) == 0)
            continue;
        const ptrdiff_t element = ((ptrdiff_t)at - (ptrdiff_t)origin) / (ptrdiff_t)width;
        if (type != FERRY_F32 && type != FERRY_F64)
            return error_set(FERRY_ERR_USER, "%s differs at %s %td", span->role.name,
                             ferry_type_size(type) > 0 ? "element" : "byte", element);
        const double actual = real_at(region->actual + at, type);
        const double expected = real_at(region->expected + at, type);
        if (!is_close(data, actual, expected))
            return error_set(FERRY_ERR_USER, "%s[%td] is %.*g instead of %.*g", span->role.name, element,
                             type == FERRY_F32 ? 9 : 17, actual, type == FERRY_F32 ? 9 : 17, expected);
    }
    return FERRY_OK;
}

ferry_status test_data_compare_output(const test_data *data)
{
    ferry_status status = fetch(data, false);
    for (size_t i = 0; i < data->count && status == FERRY_OK; i++) {
        if (data->spans[i].region && data->spans[i].role.may_write)
            status = compare_span(data, i);
    }
    return status;
}
