#include "multi/tally.h"

#include "base/origin.h"
#include "pipeline/callback.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* X(ferry_type, C type, member of tally_number, lowest, highest) */
#define EACH_TYPE(X)                                   \
    X(FERRY_I8, int8_t, whole, INT8_MIN, INT8_MAX)     \
    X(FERRY_U8, uint8_t, natural, 0, UINT8_MAX)        \
    X(FERRY_I16, int16_t, whole, INT16_MIN, INT16_MAX) \
    X(FERRY_U16, uint16_t, natural, 0, UINT16_MAX)     \
    X(FERRY_I32, int32_t, whole, INT32_MIN, INT32_MAX) \
    X(FERRY_U32, uint32_t, natural, 0, UINT32_MAX)     \
    X(FERRY_I64, int64_t, whole, INT64_MIN, INT64_MAX) \
    X(FERRY_U64, uint64_t, natural, 0, UINT64_MAX)     \
    X(FERRY_F32, float, real, -INFINITY, INFINITY)     \
    X(FERRY_F64, double, real, -INFINITY, INFINITY)

/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-signed-char-misuse,cert-str34-c): types, and int8_t is a number */
#define DEFINE_TYPE(name, T, member, lowest, highest)                                                               \
    static void begin_##name(team_tally *tally)                                                                     \
    {                                                                                                               \
        if (tally->op == FERRY_OP_MIN)                                                                              \
            tally->total.member = highest;                                                                          \
        else if (tally->op == FERRY_OP_MAX)                                                                         \
            tally->total.member = lowest;                                                                           \
    }                                                                                                               \
    static void add_##name(team_tally *tally, const void *bytes)                                                    \
    {                                                                                                               \
        T value;                                                                                                    \
        memcpy(&value, bytes, sizeof value);                                                                        \
        const tally_number wide = {.member = value};                                                                \
        if (tally->op == FERRY_OP_SUM)                                                                              \
            add_to_sum(tally, wide);                                                                                \
        else if (tally->op == FERRY_OP_MIN ? wide.member < tally->total.member : wide.member > tally->total.member) \
            tally->total = wide;                                                                                    \
    }                                                                                                               \
    static void store_##name(const team_tally *tally)                                                               \
    {                                                                                                               \
        const T value = (T)tally->total.member;                                                                     \
        memcpy(tally->result, &value, sizeof value);                                                                \
    }
#define LIST_TYPE(name, T, member, lowest, highest) [name] = {begin_##name, add_##name, store_##name},

/* Integers of either sign wrap alike. */
static void add_to_sum(team_tally *tally, tally_number value)
{
    if (tally->type == FERRY_F32 || tally->type == FERRY_F64)
        tally->total.real += value.real;
    else
        tally->total.natural += value.natural;
}

EACH_TYPE(DEFINE_TYPE)
/* NOLINTEND(bugprone-macro-parentheses,bugprone-signed-char-misuse,cert-str34-c) */

static const struct {
    void (*begin)(team_tally *tally);
    void (*add)(team_tally *tally, const void *bytes);
    void (*store)(const team_tally *tally);
} types[] = {EACH_TYPE(LIST_TYPE)};

typedef struct tally_cell {
    tally_number bytes;
    struct tally_cell *older;
} tally_cell;

ferry_status tally_begin(team_tally *tally, void *result, ferry_type type, ferry_operator op)
{
    *tally = (team_tally){.result = result, .type = type, .op = op};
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
    types[type].begin(tally);
    return FERRY_OK;
}

ferry_status tally_work(ferry_site site, const team_tally *tally, tally_sheet *sheet, ferry_work *work,
                        ferry_chunk chunk, void *user)
{
    if (tally->result) {
        tally_cell *cell = calloc(1, sizeof *cell);
        if (!cell)
            return error_out_of_host_memory();
        cell->older = sheet->newest;
        sheet->newest = cell;
        chunk.result = ferry_scratch_at(site, chunk.stream, sizeof cell->bytes);
        if (!chunk.result)
            return ferry_last_status();
        /* The work may accumulate into it, or have nothing to add. A failure sticks to the stream. */
        tally_number identity = {0};
        team_tally empty = {.result = &identity, .type = tally->type, .op = tally->op};
        types[empty.type].begin(&empty);
        types[empty.type].store(&empty);
        ferry_fill_at(site, chunk.stream, chunk.result, &identity, ferry_type_size(empty.type), 1);
    }
    void *value = chunk.result;
    failure *earlier = error_capture();
    ferry_status status = callback_check(earlier, "work", work(&chunk, user));
    if (status == FERRY_OK && value)
        WITH_ORIGIN (ORIGIN_INTERNAL, "the team")
            status = ferry_copy_at(site, chunk.stream, &sheet->newest->bytes, value, ferry_type_size(tally->type));
    ferry_free_at(site, value);
    return status;
}

void tally_add(team_tally *tally, tally_sheet *sheet)
{
    for (const tally_cell *cell = sheet->newest; cell; cell = cell->older)
        types[tally->type].add(tally, &cell->bytes);
    tally_discard(sheet);
}

void tally_discard(tally_sheet *sheet)
{
    for (tally_cell *cell; (cell = sheet->newest) != NULL;) {
        sheet->newest = cell->older;
        free(cell);
    }
}

void tally_store(const team_tally *tally)
{
    if (tally->result)
        types[tally->type].store(tally);
}
