#include "multi/reduction.h"

#include "base/origin.h"
#include "pipeline/callback.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* X(ferry_type, C type, member of reduction_number, lowest, highest) */
#define EACH_TYPE(X)                                       \
    X(FERRY_I8, int8_t, as_signed, INT8_MIN, INT8_MAX)     \
    X(FERRY_U8, uint8_t, as_unsigned, 0, UINT8_MAX)        \
    X(FERRY_I16, int16_t, as_signed, INT16_MIN, INT16_MAX) \
    X(FERRY_U16, uint16_t, as_unsigned, 0, UINT16_MAX)     \
    X(FERRY_I32, int32_t, as_signed, INT32_MIN, INT32_MAX) \
    X(FERRY_U32, uint32_t, as_unsigned, 0, UINT32_MAX)     \
    X(FERRY_I64, int64_t, as_signed, INT64_MIN, INT64_MAX) \
    X(FERRY_U64, uint64_t, as_unsigned, 0, UINT64_MAX)     \
    X(FERRY_F32, float, as_double, -INFINITY, INFINITY)    \
    X(FERRY_F64, double, as_double, -INFINITY, INFINITY)

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-signed-char-misuse,cert-str34-c): types, and int8_t is a number */
#define DEFINE_TYPE(name, T, member, lowest, highest)                                   \
    static void begin_##name(team_reduction *reduction)                                 \
    {                                                                                   \
        if (reduction->op == FERRY_OP_MIN)                                              \
            reduction->total.member = highest;                                          \
        else if (reduction->op == FERRY_OP_MAX)                                         \
            reduction->total.member = lowest;                                           \
    }                                                                                   \
    static void add_##name(team_reduction *reduction, const void *bytes)                \
    {                                                                                   \
        T value;                                                                        \
        memcpy(&value, bytes, sizeof value);                                            \
        const reduction_number wide = {.member = value};                                \
        if (reduction->op == FERRY_OP_SUM)                                              \
            add_to_sum(reduction, wide);                                                \
        else if (reduction->op == FERRY_OP_MIN ? wide.member < reduction->total.member  \
                                               : wide.member > reduction->total.member) \
            reduction->total = wide;                                                    \
    }                                                                                   \
    static void store_##name(const team_reduction *reduction)                           \
    {                                                                                   \
        const T value = (T)reduction->total.member;                                     \
        memcpy(reduction->result, &value, sizeof value);                                \
    }
#define LIST_TYPE(name, T, member, lowest, highest) [name] = {begin_##name, add_##name, store_##name},

/* Signed and unsigned sums wrap in the same way, so both are added as unsigned. */
static void add_to_sum(team_reduction *reduction, reduction_number value)
{
    if (reduction->type == FERRY_F32 || reduction->type == FERRY_F64)
        reduction->total.as_double += value.as_double;
    else
        reduction->total.as_unsigned += value.as_unsigned;
}

EACH_TYPE(DEFINE_TYPE)
/* NOLINTEND(bugprone-macro-parentheses,bugprone-signed-char-misuse,cert-str34-c) */

static const struct {
    void (*begin)(team_reduction *reduction);
    void (*add)(team_reduction *reduction, const void *bytes);
    void (*store)(const team_reduction *reduction);
} types[] = {EACH_TYPE(LIST_TYPE)};

typedef struct partial_result {
    reduction_number bytes;
    struct partial_result *older;
} partial_result;

ferry_status reduction_begin(team_reduction *reduction, void *result, ferry_type type, ferry_operator op)
{
    *reduction = (team_reduction){.result = result, .type = type, .op = op};
    if (!result)
        return type == FERRY_UNTYPED ? FERRY_OK
                                     : error_set(FERRY_ERR_INVALID, ".result_type is set, but .result is not.");
    if (type < FERRY_I8 || type > FERRY_F64)
        return error_set(FERRY_ERR_INVALID, ".result needs a .result_type, one of FERRY_I8 to FERRY_F64.");
    if (op != FERRY_OP_SUM && op != FERRY_OP_MIN && op != FERRY_OP_MAX)
        return error_set(FERRY_ERR_INVALID, ".op is %d, which is not a ferry_operator.", (int)op);
    ferry_pointer_info place;
    if (ferry_pointer_describe_at(FERRY_NOWHERE, result, &place, sizeof place) != FERRY_OK)
        return error_prefix(".result: ");
    if (place.kind == FERRY_MEM_DEVICE)
        return error_set(FERRY_ERR_INVALID, ".result is device memory. Give a variable of the host's.");
    types[type].begin(reduction);
    return FERRY_OK;
}

ferry_status reduction_run_work(ferry_site site, const team_reduction *reduction, partial_results *partials,
                                ferry_work *work, ferry_chunk chunk, void *user)
{
    if (reduction->result) {
        partial_result *partial = calloc(1, sizeof *partial);
        if (!partial)
            return error_out_of_host_memory();
        partial->older = partials->newest;
        partials->newest = partial;
        chunk.result = ferry_scratch_at(site, chunk.stream, sizeof partial->bytes);
        if (!chunk.result)
            return ferry_last_status();
        /* The result starts as the operator's identity, since the work may accumulate into it or leave it alone. The
         * stream keeps any error of the fill. */
        reduction_number identity = {0};
        team_reduction empty = {.result = &identity, .type = reduction->type, .op = reduction->op};
        types[empty.type].begin(&empty);
        types[empty.type].store(&empty);
        ferry_fill_at(site, chunk.stream, chunk.result, &identity, ferry_type_size(empty.type), 1);
    }
    void *value = chunk.result;
    failure *earlier = error_capture();
    ferry_status status = callback_check(earlier, "work", work(&chunk, user));
    if (status == FERRY_OK && value)
        WITH_ORIGIN (ORIGIN_INTERNAL, "the team")
            status =
                ferry_copy_at(site, chunk.stream, &partials->newest->bytes, value, ferry_type_size(reduction->type));
    ferry_free_at(site, value);
    return status;
}

void reduction_add(team_reduction *reduction, partial_results *partials)
{
    for (const partial_result *partial = partials->newest; partial; partial = partial->older)
        types[reduction->type].add(reduction, &partial->bytes);
    reduction_discard(partials);
}

void reduction_discard(partial_results *partials)
{
    for (partial_result *partial; (partial = partials->newest) != NULL;) {
        partials->newest = partial->older;
        free(partial);
    }
}

void reduction_store(const team_reduction *reduction)
{
    if (reduction->result)
        types[reduction->type].store(reduction);
}
