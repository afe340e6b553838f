#include "algorithms/self_tests/samples.h"
#include "algorithms/types.h"

static const int64_t numbers[SAMPLES] = {1, 2, 5, 7};

enum {
    /* A long segment holds a whole span of segments.cl, and a warp shares out several short ones. */
    LONG_SEGMENT = 16384 + RAGGED_END,
    SHORT_SEGMENT = 7,
    SHORT_SEGMENTS = 18, /* as many as offsets of a byte can reach */
    /* The best sample is this far apart, so that a minimum or maximum is wrong if any part is lost. */
    RARITY = 1531
};

typedef struct {
    sampler from;
    ferry_reduce_options like; /* the caller's */
    reference_number values[SAMPLES];
} reducer;

static const void *upload_offsets(self_test *test, ferry_type type, size_t segments, size_t length)
{
    const reference_array offsets = self_test_array(test, type, segments + 1);
    for (size_t k = 0; k <= segments; k++)
        reference_set(&offsets, k, reference_of((int64_t)(k * length)));
    return self_test_upload(test, &offsets);
}

static ferry_reduce_options reduce(const reducer *task, const reference_array *samples, size_t segments, size_t length)
{
    self_test *test = task->from.test;
    ferry_reduce_options call = task->like;
    call.struct_size = sizeof call;
    call.out = self_test_output(test, call.type, segments);
    call.index = call.index ? self_test_output(test, FERRY_U64, segments) : NULL;
    call.in = sampler_upload(&task->from, samples, call.inputs);
    call.in_type = task->from.given.in_type;
    call.expression = task->from.given.expression;
    call.count = segments * length;
    call.segments = call.segments > 0 ? segments : 0;
    call.offsets = call.offsets ? upload_offsets(test, call.offset_type, segments, length) : NULL;
    self_test_call(test, &call);
    return call;
}

static bool find_values(reducer *task)
{
    self_test *test = task->from.test;
    for (size_t k = 0; k < SAMPLES; k++) {
        const reference_array one = samples_one(test, k);
        task->values[k] = reference_of(numbers[k]);
        if (test->expression == EXPRESSION_TRIED)
            self_test_fetch(test, reduce(task, &one, 1, 1).out, task->like.type, &task->values[k]);
    }
    return test->expression != EXPRESSION_UNKNOWN && samples_differ(test, task->like.type, task->values);
}

static void make_the_best_rare(const reducer *task, const reference_array *samples)
{
    const ferry_reduce_options *like = &task->like;
    int64_t best = 0;
    int64_t worst = 0;
    for (int64_t k = 0; k < SAMPLES; k++) {
        best = reference_beats(like->type, like->op, task->values[k], task->values[best]) ? k : best;
        worst = reference_beats(like->type, like->op, task->values[worst], task->values[k]) ? k : worst;
    }
    for (size_t i = 0; i < samples->count; i++) {
        if (i > samples->count / 3 && i % RARITY == 0)
            reference_set(samples, i, reference_of(best));
        else if ((int64_t)reference_get(samples, i).whole == best)
            reference_set(samples, i, reference_of(worst));
    }
}

/* Sums of small whole numbers are exact in any order. Others have the bound that <ferry/reduce.h> states. */
static double tolerance_of(const reducer *task, size_t length)
{
    bool are_whole = true;
    double largest = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        const double size = task->values[k].real < 0 ? -task->values[k].real : task->values[k].real;
        are_whole = are_whole && size < 0x1p24 && size == (double)(int32_t)size;
        largest = size > largest ? size : largest;
    }
    const double total = largest * (task->like.op == FERRY_OP_SUM ? (double)length : 1);
    return are_whole && total < 0x1p24 ? 0 : 256 * 0x1p-24 * total;
}

static void check(const reducer *task, size_t segments, size_t length)
{
    self_test *test = task->from.test;
    const ferry_reduce_options *like = &task->like;
    const reference_array samples = samples_mixed(test, segments * length);
    if (like->op != FERRY_OP_SUM)
        make_the_best_rare(task, &samples);
    const reference_array totals = self_test_array(test, like->type, segments);
    const reference_array places = self_test_array(test, FERRY_U64, segments);
    for (size_t k = 0; k < segments; k++) {
        size_t place = k * length;
        reference_number total = task->values[reference_get(&samples, place).whole];
        for (size_t i = place + 1; i < (k + 1) * length; i++) {
            const reference_number value = task->values[reference_get(&samples, i).whole];
            place = reference_beats(like->type, like->op, value, total) ? i : place;
            total = reference_combine(like->type, like->op, total, value);
        }
        reference_set(&totals, k, total);
        reference_set(&places, k, reference_of((int64_t)place));
    }
    const ferry_reduce_options call = reduce(task, &samples, segments, length);
    self_test_expect(test, "result", call.out, &totals, tolerance_of(task, length));
    if (call.index)
        self_test_expect(test, "index", call.index, &places, 0);
}

void self_test_of_reduce(self_test *test, const void *options)
{
    const ferry_reduce_options *call = options;
    const input_options given = inputs_of_reduction(call);
    reducer task = {.from = sampler_of(test, &given, call->type, numbers), .like = *call};
    if (!self_test_knows_operator(test, &task.like.combine, &task.like.identity) || !find_values(&task))
        return;
    if (call->segments == 0) {
        /* Up to four tiles take one block. */
        check(&task, 1, 5 * test->hints.span + RAGGED_END);
        return;
    }
    check(&task, SHORT_SEGMENTS, SHORT_SEGMENT);
    if (!call->offsets || type_greatest_integer(call->offset_type) >= 2 * (uint64_t)LONG_SEGMENT)
        check(&task, 2, LONG_SEGMENT);
}
