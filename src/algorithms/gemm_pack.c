#include "algorithms/gemm_pack.h"

#include "algorithms/algorithm.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"
#include "algorithms/variant.h"
#include "base/numbers.h"

enum {
    EACH = 8,
    ROW_ALIGNMENT = 16,
    SECTOR_BYTES = 32,
    /* A row that starts within a cache line costs the tensor copies a second one. */
    PACKED_ALIGNMENT = 128
};

ferry_type gemm_pack_type(const gemm_packing *pack)
{
    const size_t bytes = pack->from.span.element_bytes;
    return pack->form == PACK_COPY ? type_of_bits(bytes) : bytes == 2 * sizeof(float) ? FERRY_F32 : FERRY_F64;
}

static void queue_pack(job *work, const void *call)
{
    static const char *const forms[] = {"-DPACK_COPY", "-DPACK_PLANES", "-DPACK_BLOCKS", "-DPACK_SUM"};
    const gemm_packing *pack = call;
    work->options = call;
    variant source = variant_of(work, "gemm_pack.cl");
    variant_add_option(&source, forms[pack->form]);
    variant_define(&source, "ELEMENT", ferry_type_name(gemm_pack_type(pack)));
    variant_define_number(&source, "EACH", EACH);
    ferry_program *program = variant_build(work, &source);

    const matrix_layout to = pack->to.layout;
    const matrix_layout from = pack->from.layout;
    const size_t threads = job_block_threads(work, 256);
    const unsigned team_bits = log2_down(smaller(smaller(64, threads), from.columns));
    const size_t teams = from.batches * from.rows * divide_up(from.columns, (size_t)EACH << team_bits);
    const size_t stored_at_once = pack->form == PACK_BLOCKS ? 2 : 1;
    const uint64_t sizes[4] = {from.rows, from.columns, from.batches, team_bits};
    const uint64_t steps[4] = {to.batch_step / stored_at_once, to.pitch / stored_at_once, from.batch_step, from.pitch};
    const double *factors = pack->factors;
    const bool reads = pack->form == PACK_SUM && (factors[2] != 0 || factors[3] != 0);
    job_launch(work, program, "gemm_pack", ferry_blocks(divide_up(teams << team_bits, threads), threads),
               matrix_output(&pack->to, reads), operand_in(&pack->from.span), ferry_value(sizes), ferry_value(steps),
               factors[0], factors[1], factors[2], factors[3]);
}

void gemm_pack(job *work, const gemm_packing *pack)
{
    static const algorithm step = {.name = "gemm_pack", .queue = queue_pack, .self_test = self_test_of_gemm_pack};
    algorithm_step(work, &step, pack);
}

bool gemm_rows_are_aligned(const matrix *array)
{
    const uint64_t steps = (uint64_t)(array->layout.pitch | array->layout.batch_step) * array->span.element_bytes;
    return ((uintptr_t)array->span.address | steps) % ROW_ALIGNMENT == 0 && steps >> 40 == 0;
}

void gemm_align_rows(job *work, matrix *array, bool to_sectors)
{
    if (!job_ok(work))
        return;
    const matrix_layout layout = array->layout;
    const size_t bytes = array->span.element_bytes;
    const size_t unit =
        (layout.columns * bytes < 4 * (size_t)PACKED_ALIGNMENT ? ROW_ALIGNMENT : PACKED_ALIGNMENT) / bytes;
    const size_t places = (uintptr_t)array->span.address / bytes | layout.pitch | layout.batch_step;
    if (gemm_rows_are_aligned(array) && (!to_sectors || places * bytes % SECTOR_BYTES == 0))
        return;
    gemm_packing pack = {.form = PACK_COPY, .from = *array};
    pack.to = matrix_scratch(work, bytes, layout.rows, round_up(layout.columns, unit), layout.batches);
    pack.to.layout.columns = layout.columns;
    gemm_pack(work, &pack);
    *array = pack.to;
}
