#include "algorithms/gather.h"
#include "algorithms/self_tests/self_tests.h"

/* An index of any type reaches them all. */
#define BOUND ((size_t)101)

/* An element of the dense array equals the one that it indexes. So each is the other's answer, whichever of a scatter's
 * repeated indices wins. */
void self_test_of_indexed(self_test *test, const void *options)
{
    const element_shape *shape = test->hints.plan;
    const bool scatters = test->hints.path == INDEXED_SCATTER;
    /* An odd number of words makes no wider word. */
    const size_t width = shape->width > 1 ? 3 : 1;
    const size_t count = 2 * test->hints.span / width + BOUND + RAGGED_END;
    const reference_array indices = self_test_array(test, ((const ferry_indexed_options *)options)->index_type, count);
    const reference_array dense = self_test_array(test, shape->word, count * width);
    const reference_array indexed = self_test_array(test, shape->word, BOUND * width);
    for (size_t i = 0; i < count; i++) {
        const size_t index = i < BOUND ? BOUND - 1 - i : reference_noise(i) % BOUND;
        reference_set(&indices, i, reference_of((int64_t)index));
        for (size_t k = 0; k < width; k++) {
            const reference_number word = {.whole = reference_noise(index * width + k)};
            reference_set(&dense, i * width + k, word);
            reference_set(&indexed, index * width + k, word);
        }
    }
    const reference_array *expected = scatters ? &indexed : &dense;
    ferry_indexed_options copy = {.struct_size = sizeof copy,
                                  .element_bytes = width * ferry_type_size(shape->word),
                                  .index_type = indices.type,
                                  .count = count,
                                  .bound = BOUND,
                                  .skip_invalid = true};
    copy.out = self_test_output(test, shape->word, expected->count);
    copy.in = self_test_upload(test, scatters ? &dense : &indexed);
    copy.indices = self_test_upload(test, &indices);
    self_test_call(test, &(indexed_call){&copy, scatters});
    self_test_expect(test, "word", copy.out, expected, 0);
}
