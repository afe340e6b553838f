#include "pipeline/layout.h"

#include "base/error.h"
#include "base/numbers.h"

static size_t bytes_of(const ferry_arg *array)
{
    return capped_product(array->count, array->element_bytes);
}

static ferry_status check_place(const ferry_arg *array, item_layout *layout)
{
    ferry_pointer_info place;
    if (ferry_pointer_describe_at(FERRY_NOWHERE, array->as.pointer, &place, sizeof place) != FERRY_OK)
        return ferry_last_status();
    const uintptr_t start = (uintptr_t)array->as.pointer;
    if (place.kind == FERRY_MEM_HOST) {
        layout->is_all_direct = false;
        if (bytes_of(array) > smaller(PTRDIFF_MAX, UINTPTR_MAX - start))
            return error_set(FERRY_ERR_INVALID, "no memory holds %zu elements.", array->count);
        return FERRY_OK;
    }
    const size_t room = place.bytes - (start - (uintptr_t)place.base);
    if (bytes_of(array) > room)
        return error_set(FERRY_ERR_INVALID, "it has %zu bytes, but its allocation ends after %zu.", bytes_of(array),
                         room);
    return FERRY_OK;
}

static ferry_status add_array(const ferry_arg *array, item_layout *layout)
{
    if (array->kind != FERRY_ARG_IN && array->kind != FERRY_ARG_OUT && array->kind != FERRY_ARG_INOUT)
        return error_set(FERRY_ERR_INVALID, "it is not from ferry_in, ferry_out or ferry_inout. Pass other arguments "
                                            "to the work through .user.");
    if (layout->count == 0)
        return FERRY_OK;
    if (bytes_of(array) == 0 || array->count % layout->count != 0)
        return error_set(FERRY_ERR_INVALID,
                         "its %zu elements do not divide into %zu items. Set .count to the rows that all arrays have.",
                         array->count, layout->count);
    layout->arrays[layout->array_count++] = (layout_array){
        .start = (char *)array->as.pointer,
        .item_bytes = bytes_of(array) / layout->count,
        .is_read = array->kind != FERRY_ARG_OUT,
        .is_written = array->kind != FERRY_ARG_IN,
    };
    return check_place(array, layout);
}

/* One chunk is downloaded while others are uploaded, so an output may share memory with an input only item for item. */
static ferry_status check_pair(const ferry_arg *arrays, size_t first, size_t second, item_layout *layout)
{
    const ferry_arg *a = &arrays[first];
    const ferry_arg *b = &arrays[second];
    const bool one_is_input = a->kind == FERRY_ARG_IN || b->kind == FERRY_ARG_IN;
    if ((one_is_input && a->kind == b->kind) ||
        !ranges_overlap((uintptr_t)a->as.pointer, bytes_of(a), (uintptr_t)b->as.pointer, bytes_of(b)))
        return FERRY_OK;
    layout->overwrites = true;
    if (!one_is_input || a->as.pointer != b->as.pointer || bytes_of(a) != bytes_of(b))
        return error_set(FERRY_ERR_INVALID, "arrays %zu and %zu overlap. Give each output memory of its own.", first,
                         second);
    if (layout->halo > 0)
        return error_set(FERRY_ERR_INVALID,
                         "arrays %zu and %zu are the same, so one chunk would overwrite the next one's halo. Give the "
                         "output memory of its own.",
                         first, second);
    return FERRY_OK;
}

static ferry_status add_arrays(const ferry_arg *arrays, item_layout *layout)
{
    size_t count = FERRY_MAX_ARRAYS;
    while (count > 0 && arrays[count - 1].kind == 0)
        count--;
    for (size_t i = 0; i < count; i++) {
        if (add_array(&arrays[i], layout) != FERRY_OK)
            return error_prefix("array %zu: ", i);
        layout->overwrites |= arrays[i].kind == FERRY_ARG_INOUT;
        for (size_t earlier = 0; earlier < i; earlier++) {
            if (check_pair(arrays, earlier, i, layout) != FERRY_OK)
                return ferry_last_status();
        }
    }
    return FERRY_OK;
}

static bool any_has_halo(const item_layout *layout)
{
    for (size_t i = 0; i < layout->array_count; i++) {
        if (layout_has_halo(&layout->arrays[i]))
            return true;
    }
    return false;
}

static size_t item_count(const ferry_pipeline_options *options)
{
    if (options->count == FERRY_ZERO)
        return 0;
    if (options->count > 0)
        return options->count;
    if (options->arrays[0].kind != 0)
        return options->arrays[0].count;
    return options->produce ? SIZE_MAX : 0;
}

ferry_status layout_read(const ferry_pipeline_options *options, item_layout *layout)
{
    *layout = (item_layout){
        .count = item_count(options),
        .multiple = larger(options->multiple, 1),
        .is_all_direct = true,
    };
    layout->halo = smaller(options->halo, layout->count);
    if (!options->work)
        return error_set(FERRY_ERR_INVALID, ".work is not set. Give the function that queues one chunk's kernels.");
    if (!options->produce != !options->produced_bytes)
        return error_set(FERRY_ERR_INVALID, "set both .produce and .produced_bytes, the size of one of its items.");
    if (!options->consume != !options->consumed_bytes)
        return error_set(FERRY_ERR_INVALID, "set both .consume and .consumed_bytes, the size of one of its items.");

    if (options->produce)
        layout->arrays[layout->array_count++] = (layout_array){.item_bytes = options->produced_bytes, .is_read = true};
    if (add_arrays(options->arrays, layout) != FERRY_OK)
        return ferry_last_status();
    if (options->consume)
        layout->arrays[layout->array_count++] =
            (layout_array){.item_bytes = options->consumed_bytes, .is_written = true};
    if (layout->halo > 0 && !any_has_halo(layout))
        return error_set(FERRY_ERR_INVALID, ".halo is set, but no array is only read. A stencil reads a ferry_in array "
                                            "and writes a ferry_out one.");
    return FERRY_OK;
}
