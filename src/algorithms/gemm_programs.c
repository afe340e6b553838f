#include "algorithms/gemm_programs.h"

#include "algorithms/variant.h"

static variant source_of(const job *work, const char *file, const gemm_product *product, const gemm_plan *plan)
{
    variant source = variant_of(work, file);
    variant_define(&source, "REAL", ferry_type_name(product->type));
    variant_define(&source, "A_TYPE", ferry_type_name(product->a.type));
    variant_define(&source, "B_TYPE", ferry_type_name(product->b.type));
    variant_define(&source, "C_TYPE", ferry_type_name(product->c_type));
    variant_define(&source, "OUT_TYPE", ferry_type_name(plan->splits > 1 ? product->type : product->c_type));
    if (product->scales.type != FERRY_UNTYPED)
        variant_define(&source, "SCALE_TYPE", ferry_type_name(product->scales.type));
    return source;
}

static void define_tile(variant *source, const gemm_product *product, const gemm_tile *tile)
{
    variant_define_number(source, "TILE_M", tile->m);
    variant_define_number(source, "TILE_N", tile->n);
    variant_define_number(source, "A_ALONG_DEPTH", product->a.along_depth);
    variant_define_number(source, "B_ALONG_DEPTH", product->b.along_depth);
}

static size_t load_width(const gemm_product *product, const gemm_plan *plan, const gemm_factor *factor)
{
    /* An asynchronous copy transposes one element at a time. */
    if (plan->async_copy && factor->along_depth && !plan->tile.transposes_in_registers)
        return 1;
    return gemm_loads_vectors(product, factor) ? 16 / ferry_type_size(product->type) : 1;
}

static ferry_program *build_tiled(job *work, const gemm_product *product, const gemm_plan *plan)
{
    const size_t a_width = load_width(product, plan, &product->a);
    const size_t b_width = load_width(product, plan, &product->b);
    /* What passes through registers is only ever one panel ahead. */
    const bool is_held = (product->a.along_depth && a_width > 1) || (product->b.along_depth && b_width > 1);
    variant source = source_of(work, "gemm_tiled.cl", product, plan);
    define_tile(&source, product, &plan->tile);
    variant_define_number(&source, "TILE_K", plan->tile.k);
    variant_define_number(&source, "THREAD_M", plan->tile.thread_m);
    variant_define_number(&source, "THREAD_N", plan->tile.thread_n);
    variant_define_number(&source, "STAGES", is_held ? 2 : plan->tile.stages);
    variant_define_number(&source, "A_WIDTH", a_width);
    variant_define_number(&source, "B_WIDTH", b_width);
    variant_define_number(&source, "ASYNC_COPY", plan->async_copy);
    variant_define_number(&source, "MATRIX_UNITS", plan->matrix_units);
    return variant_build(work, &source);
}

static ferry_program *build_for_units(job *work, const gemm_product *product, const gemm_plan *plan)
{
    const bool is_hoppers = plan->method == GEMM_HOPPER;
    variant source = source_of(work, is_hoppers ? "gemm_hopper.cl" : "gemm_warps.cl", product, plan);
    define_tile(&source, product, &plan->tile);
    variant_define_number(&source, "WARP_M", plan->tile.thread_m);
    variant_define_number(&source, "WARP_N", plan->tile.thread_n);
    variant_define_number(&source, "STAGES", plan->tile.stages);
    if (is_hoppers)
        variant_add_option(&source, "-DFERRY_SM_90A_");
    else
        variant_define_number(&source, "TILE_K", plan->tile.k);
    return variant_build(work, &source);
}

static ferry_program *build_weights(job *work, const gemm_product *product, const gemm_plan *plan)
{
    variant source = source_of(work, "gemm_weights.cl", product, plan);
    variant_define_number(&source, "THREADS", gemm_weights_threads(work, product->a.along_depth));
    variant_define_number(&source, "A_ALONG_DEPTH", product->a.along_depth);
    variant_define_number(&source, "RUN", plan->tile.k);
    variant_define_number(&source, "ROWS", plan->tile.m);
    variant_define_number(&source, "IN_FLIGHT", plan->tile.stages);
    return variant_build(work, &source);
}

/* It has every kernel of the CPU's family, or else the direct one too. */
ferry_program *gemm_build_combiner(job *work, const gemm_product *product, const gemm_plan *plan)
{
    if (work->family != FERRY_FAMILY_CPU) {
        variant source = source_of(work, "gemm_direct.cl", product, plan);
        variant_define_number(&source, "THREADS", gemm_direct_threads(work));
        return variant_build(work, &source);
    }
    const size_t lanes = gemm_cpu_lanes(work, ferry_type_size(product->type));
    variant source = source_of(work, "gemm_cpu.cl", product, plan);
    variant_define_number(&source, "LANES", lanes);
    variant_define_number(&source, "ROWS", plan->tile.thread_m);
    variant_define_number(&source, "VECTORS", plan->tile.thread_n / lanes);
    variant_define_number(&source, "STRIP", GEMM_CPU_STRIP);
    variant_define_number(&source, "DEPTH", plan->tile.k);
    variant_define_number(&source, "VECTOR_RUN", GEMM_CPU_VECTOR_RUN);
    return variant_build(work, &source);
}

ferry_program *gemm_build(job *work, const gemm_product *product, const gemm_plan *plan)
{
    switch (product->k > 0 ? plan->method : GEMM_DIRECT) {
    case GEMM_TILED:
        return build_tiled(work, product, plan);
    case GEMM_WARPS:
    case GEMM_HOPPER:
        return build_for_units(work, product, plan);
    case GEMM_WEIGHTS:
        return build_weights(work, product, plan);
    default:
        return gemm_build_combiner(work, product, plan);
    }
}
