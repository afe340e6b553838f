#include "algorithms/gather.h"
#include "algorithms/proofs/proofs.h"

/* An index of any type reaches them all. */
#define BOUND ((size_t)101)

/* An element of the dense array equals the one that it indexes. So each is the other's answer, whichever of a scatter's
 * repeated indices wins. */
void prove_indexed(proof *trial, const void *options)
{
    const element_shape *shape = trial->hints.plan;
    const bool scatters = trial->hints.path == INDEXED_SCATTER;
    /* An odd number of words makes no wider word. */
    const size_t width = shape->width > 1 ? 3 : 1;
    const size_t count = 2 * trial->hints.span / width + BOUND + RAGGED_END;
    const known_array indices = proof_array(trial, ((const ferry_indexed_options *)options)->index_type, count);
    const known_array dense = proof_array(trial, shape->word, count * width);
    const known_array indexed = proof_array(trial, shape->word, BOUND * width);
    for (size_t i = 0; i < count; i++) {
        const size_t index = i < BOUND ? BOUND - 1 - i : known_noise(i) % BOUND;
        known_set(&indices, i, known_of((int64_t)index));
        for (size_t k = 0; k < width; k++) {
            const known_number word = {.whole = known_noise(index * width + k)};
            known_set(&dense, i * width + k, word);
            known_set(&indexed, index * width + k, word);
        }
    }
    const known_array *expected = scatters ? &indexed : &dense;
    ferry_indexed_options copy = {.struct_size = sizeof copy,
                                  .element_bytes = width * ferry_type_size(shape->word),
                                  .index_type = indices.type,
                                  .count = count,
                                  .bound = BOUND,
                                  .skip_invalid = true};
    copy.out = proof_room(trial, shape->word, expected->count);
    copy.in = proof_upload(trial, scatters ? &dense : &indexed);
    copy.indices = proof_upload(trial, &indices);
    proof_call(trial, &(indexed_call){&copy, scatters});
    proof_expect(trial, "word", copy.out, expected, 0);
}
