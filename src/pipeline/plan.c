#include "pipeline/plan.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"

/* One chunk in each of the three stages, and one more so that a late stage does not stall the others. */
#define USUAL_DEPTH 4

/* The first upload and the last download overlap nothing, so chunks should be small. But each has a fixed cost: tens of
 * microseconds, and about half a millisecond for memory that is staged. The sizes count all of a chunk's arrays. */
#define SMALL_CHUNK (8 * MIB)
#define DIRECT_CHUNK (16 * MIB)
#define STAGED_CHUNK (128 * MIB)
#define LEAST_DIRECT_CHUNKS 12

/* The pool may round an allocation up by this fraction, and then to a multiple of this many bytes. */
#define POOL_WASTE_DIVISOR 8
#define POOL_GRAIN 256

size_t plan_buffer_bytes(const item_layout *layout, const layout_array *array, size_t chunk)
{
    const size_t halos = layout_has_halo(array) ? capped_product(2, layout->halo) : 0;
    return capped_product(smaller(capped_sum(chunk, halos), layout->count), array->item_bytes);
}

/* SIZE_MAX if a buffer would be larger than the device allows. */
static size_t memory_for(const item_layout *layout, pipeline_plan plan, size_t largest_allocation)
{
    size_t total = 0;
    for (size_t i = 0; i < layout->array_count; i++) {
        const size_t bytes = plan_buffer_bytes(layout, &layout->arrays[i], plan.chunk);
        if (bytes > largest_allocation - POOL_GRAIN)
            return SIZE_MAX;
        total += round_up(bytes + bytes / POOL_WASTE_DIVISOR, POOL_GRAIN);
    }
    return capped_product(total, plan.depth);
}

static size_t whole_multiples(const item_layout *layout, size_t items, size_t count)
{
    if (items >= count)
        return count;
    return smaller(count, larger(items / layout->multiple, 1) * layout->multiple);
}

static size_t usual_chunk(const item_layout *layout, size_t count)
{
    size_t item_bytes = 0;
    bool has_callback_array = false;
    for (size_t i = 0; i < layout->array_count; i++) {
        item_bytes = capped_sum(item_bytes, layout->arrays[i].item_bytes);
        has_callback_array |= !layout->arrays[i].start;
    }
    if (item_bytes == 0)
        return count;
    size_t bytes = capped_product(count, item_bytes) >= LEAST_DIRECT_CHUNKS * DIRECT_CHUNK ? DIRECT_CHUNK : SMALL_CHUNK;
    if (has_callback_array)
        bytes = SMALL_CHUNK; /* pinning is slow, and a callback finds a small chunk still in the cache */
    else if (!layout->is_all_direct)
        bytes = STAGED_CHUNK;
    /* A halo is uploaded twice, so it should be a small part of a chunk. A power of two fills whole blocks. */
    return power_of_two_down(larger(larger(bytes / item_bytes, 1), capped_product(layout->halo, 16)));
}

/* Halves the chunk, then the depth, until the plan fits. */
static bool shrink_to_fit(const item_layout *layout, size_t room, size_t largest_allocation, pipeline_plan *plan)
{
    const size_t deepest = plan->depth;
    for (;;) {
        plan->depth = smaller(plan->depth, divide_up(plan->count, plan->chunk));
        if (memory_for(layout, *plan, largest_allocation) <= room)
            return true;
        const size_t half = whole_multiples(layout, plan->chunk / 2, plan->count);
        if (half < plan->chunk)
            *plan = (pipeline_plan){plan->count, half, deepest};
        else if (plan->depth > 1)
            plan->depth--;
        else
            return false;
    }
}

ferry_status plan_pipeline(ferry_device *device, const item_layout *layout, size_t count,
                           const ferry_pipeline_options *options, pipeline_plan *plan)
{
    const size_t chunk = options->chunk;
    const size_t depth = options->depth;
    if (depth > FERRY_MAX_PIPELINE_DEPTH)
        return error_set(FERRY_ERR_LIMIT, ".depth is %zu, and the most is %d.", depth, FERRY_MAX_PIPELINE_DEPTH);
    if (chunk > 0 && chunk < smaller(layout->multiple, count))
        return error_set(FERRY_ERR_INVALID, ".chunk is %zu, which is less than .multiple, %zu.", chunk,
                         layout->multiple);
    ferry_memory_usage usage;
    if (ferry_memory_describe_at(FERRY_NOWHERE, device, &usage, sizeof usage) != FERRY_OK)
        return ferry_last_status();
    const size_t largest = ferry_device_describe_at(FERRY_NOWHERE, device)->largest_allocation;

    *plan = (pipeline_plan){
        .count = count,
        .chunk = whole_multiples(layout, chunk ? chunk : usual_chunk(layout, count), count),
        .depth = depth ? depth : USUAL_DEPTH,
    };
    /* The other half is for the work's own scratch memory. */
    if (shrink_to_fit(layout, usage.available / 2, largest, plan) ||
        shrink_to_fit(layout, usage.available, largest, plan))
        return FERRY_OK;
    return error_set(FERRY_ERR_OUT_OF_MEMORY,
                     "the smallest chunk, of %zu items and a halo of %zu, needs %s of device memory, and %s is free. "
                     "Free some, or use smaller items.",
                     plan->chunk, layout->halo, byte_count(memory_for(layout, *plan, SIZE_MAX / 32)).text,
                     byte_count(usage.available).text);
}
