#include "property/model.h"

#include "base/numbers.h"
#include "support/testing.h"

#include <stdio.h>
#include <string.h>

void model_values(const step *done, unsigned char *values, size_t bytes)
{
    uint64_t seed = done->salt;
    for (size_t i = 0; i < bytes; i++)
        values[i] = (unsigned char)next_random(&seed);
}

void model_scramble(const step *done, unsigned char *to)
{
    for (size_t i = 0; i < done->row_bytes; i++)
        to[i] = (unsigned char)(to[i] * 5U + done->salt);
}

static void compute(const step *done, uint32_t *to, const uint32_t *from)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < done->row_bytes / sizeof *to; i++) {
        if (done->kind == STEP_PREFIX_SUM)
            to[i] = sum;
        else if (done->kind != STEP_SUM)
            to[i] = (done->kind == STEP_ASSIGN ? 0 : to[i] * 3) + (from[i] ^ done->salt);
        sum += from[i];
    }
    if (done->kind == STEP_SUM)
        *to = sum;
}

static void fill_with_value(const step *fill, unsigned char *to)
{
    model_values(fill, to, fill->value_bytes);
    for (size_t done = fill->value_bytes; done < fill->row_bytes; done *= 2)
        memcpy(to + done, to, smaller(done, fill->row_bytes - done));
}

static size_t row_at(const step *copy, step_end end, size_t row)
{
    return row / copy->rows * end.slice_pitch + row % copy->rows * end.row_pitch;
}

void model_apply(const step *done, unsigned char *const *arrays)
{
    _Alignas(uint32_t) unsigned char brief[BRIEF_BYTES];
    model_values(done, brief, sizeof brief);
    unsigned char *to = arrays[done->to.array] + done->to.offset;
    const unsigned char *from = done->has_brief_input ? brief : arrays[done->from.array] + done->from.offset;
    switch (done->kind) {
    case STEP_COPY:
    case STEP_STRIDED_COPY:
        for (size_t row = 0; row < done->rows * done->slices; row++)
            memcpy(to + row_at(done, done->to, row), from + row_at(done, done->from, row), done->row_bytes);
        break;
    case STEP_FILL:
    case STEP_REALLOCATE:
        fill_with_value(done, to);
        break;
    case STEP_HOST_FUNCTION:
    case STEP_HOST_ACCESS:
        model_scramble(done, to);
        break;
    case STEP_PREFETCH:
        break;
    default:
        compute(done, (void *)to, (const void *)from);
    }
}

static void print_end(const char *role, step_end end)
{
    if (end.span > 0)
        fprintf(stderr, ", %s array %u from %zu to %zu%s", role, end.array, end.offset, end.offset + end.span,
                end.is_bare ? " (bare)" : "");
}

void model_print_history(const graph *plan, unsigned array, size_t byte)
{
    static const char *const names[STEP_KINDS] = {
        "copy", "strided copy", "fill", "mix",      "assign",        "scribble",    "through a table",
        "map",  "prefix sum",   "sum",  "prefetch", "host function", "host access", "reallocate",
    };
    for (size_t i = 0; i < STEPS; i++) {
        const step *done = &plan->steps[i];
        if (done->to.array != array || done->to.span == 0)
            continue;
        fprintf(stderr, "%c step %zu on stream %u: %s", byte - done->to.offset < done->to.span ? '*' : ' ', i,
                done->stream, names[done->kind]);
        print_end("writes", done->to);
        print_end("reads", done->from);
        fputs(done->has_brief_input ? ", reads a brief input\n" : "\n", stderr);
    }
}
