#include "algorithms/operand.h"

#include "algorithms/types.h"
#include "base/error.h"
#include "base/numbers.h"

#include <stdio.h>

static size_t bytes_of(const operand *array)
{
    return capped_product(array->count, array->element_bytes);
}

/* If a failed allocation gave the NULL, its error starts the message. */
static void refuse_null(job *work, const operand *array)
{
    char what[128];
    (void)snprintf(what, sizeof what, "%s's '%s'", work->name, array->name);
    job_take(work, error_null(work->site, "%s", what));
}

static bool check_bounds(job *work, const operand *array, const ferry_pointer_info *place)
{
    const uintptr_t start = (uintptr_t)array->given;
    if (place->kind == FERRY_MEM_HOST) {
        if (bytes_of(array) > PTRDIFF_MAX || bytes_of(array) > UINTPTR_MAX - start)
            return job_refuse(work, FERRY_ERR_INVALID, "'%s' cannot have %zu elements: no memory is that large.",
                              array->name, array->count);
        return true;
    }
    const size_t room = place->bytes - (start - (uintptr_t)place->base);
    if (bytes_of(array) > room)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "'%s' needs %zu elements of %zu bytes, but its allocation ends after %zu.", array->name,
                          array->count, array->element_bytes, room / array->element_bytes);
    if (place->kind != FERRY_MEM_PINNED && place->device != work->device)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "'%s' is memory of another device. Copy it to this stream's device with ferry_copy.",
                          array->name);
    return true;
}

operand operand_check_sized(job *work, const char *name, const void *pointer, size_t element_bytes, size_t alignment,
                            size_t count, operand_use use)
{
    operand array = {.name = name, .element_bytes = element_bytes, .count = count, .use = use};
    array.address = array.given = (void *)pointer;
    if (!job_ok(work) || count == 0)
        return array;
    ferry_pointer_info place;
    if (!pointer)
        refuse_null(work, &array);
    else if (ferry_pointer_describe_at(FERRY_NOWHERE, pointer, &place, sizeof place) != FERRY_OK)
        job_refuse(work, ferry_last_status(), "'%s': %s", name, ferry_last_error());
    else if ((uintptr_t)pointer % alignment != 0)
        job_refuse(work, FERRY_ERR_INVALID, "'%s' is at %p, which is not aligned to the %zu bytes of its type.", name,
                   pointer, alignment);
    else if (check_bounds(work, &array, &place))
        array.is_shipped =
            (place.kind == FERRY_MEM_HOST || place.kind == FERRY_MEM_PINNED) && !work->info->uses_host_memory_in_place;
    return array;
}

operand operand_check(job *work, const char *name, const void *pointer, ferry_type type, size_t count, operand_use use)
{
    const size_t bytes = larger(1, ferry_type_size(type));
    const size_t alignment = larger(1, ferry_type_size(type_of_parts(type)));
    operand array = operand_check_sized(work, name, pointer, bytes, alignment, count, use);
    array.is_shipped |= job_ok(work) && operand_is_misaligned(&array);
    return array;
}

bool operand_is_misaligned(const operand *array)
{
    return array->count > 0 && (uintptr_t)array->address % array->element_bytes != 0;
}

operand operand_scratch(job *work, size_t element_bytes, size_t count)
{
    operand array = {.name = "scratch", .element_bytes = element_bytes, .count = count, .use = OPERAND_UPDATE};
    array.address = array.given = job_scratch(work, bytes_of(&array));
    return array;
}

operand operand_part(const operand *array, size_t first, size_t count)
{
    operand part = *array;
    if (array->count == 0 || !array->address)
        return part;
    part.given = (char *)array->given + first * array->element_bytes;
    part.address = (char *)array->address + first * array->element_bytes;
    part.count = count;
    return part;
}

bool operand_is_same(const operand *a, const operand *b)
{
    return a->given == b->given && a->element_bytes == b->element_bytes && a->count == b->count;
}

static bool overlap(const operand *a, const operand *b)
{
    return a->count > 0 && b->count > 0 &&
           ranges_overlap((uintptr_t)a->given, bytes_of(a), (uintptr_t)b->given, bytes_of(b));
}

bool operand_check_apart(job *work, const operand *a, const operand *b)
{
    if (overlap(a, b))
        return job_refuse(work, FERRY_ERR_INVALID, "'%s' and '%s' overlap. Give them separate memory.", a->name,
                          b->name);
    return job_ok(work);
}

bool operand_check_same_or_apart(job *work, const operand *a, const operand *b)
{
    if (overlap(a, b) && !operand_is_same(a, b))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "'%s' and '%s' overlap in part. Give them separate memory, or the same array with elements "
                          "of the same size.",
                          a->name, b->name);
    return job_ok(work);
}

static ferry_arg given_range(const operand *array)
{
    static const ferry_arg_kind kinds[] = {
        [OPERAND_READ] = FERRY_ARG_IN, [OPERAND_WRITE] = FERRY_ARG_OUT, [OPERAND_UPDATE] = FERRY_ARG_INOUT};
    return ferry_arg_memory(kinds[array->use], array->given, FERRY_UNTYPED, 1, bytes_of(array));
}

void operand_ship(job *work, operand *array)
{
    if (!array->is_shipped)
        return;
    array->address = job_bind(work, given_range(array));
    /* The algorithm itself wants a copy of what kernels could reach. */
    if (array->address == array->given) {
        array->address = job_scratch(work, bytes_of(array));
        if (array->use != OPERAND_WRITE)
            job_copy(work, array->address, array->given, bytes_of(array));
    }
}

void operand_ship_beside(job *work, operand *array, const operand *shipped)
{
    if (operand_is_same(array, shipped))
        array->address = shipped->address;
    else
        operand_ship(work, array);
}

void operand_return(job *work, const operand *array)
{
    if (array->is_shipped && array->use != OPERAND_READ)
        job_bring_back(work, (void *)array->given, array->address, bytes_of(array));
}

ferry_arg operand_range(const operand *array, ferry_arg_kind kind)
{
    if (array->count == 0)
        return ferry_null();
    return ferry_arg_memory(kind, array->address, FERRY_UNTYPED, 1, bytes_of(array));
}
