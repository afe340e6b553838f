/* Keys, which kernels compare as bits: the host's side of cl/kernels/key_order.h. */
#ifndef FERRY_ALGORITHMS_KEY_ORDER_H
#define FERRY_ALGORITHMS_KEY_ORDER_H

#include "algorithms/types.h"
#include "algorithms/variant.h"

/* Doubles need no double precision here. */
static inline bool key_order_check(job *work, const char *what, ferry_type type)
{
    return type == FERRY_F64 ? job_ok(work) : job_check_number_type(work, what, type);
}

static inline void key_order_define(variant *source, ferry_type type)
{
    variant_define(source, "KEY", ferry_type_name(type_of_bits(ferry_type_size(type))));
    variant_define_number(source, "FLOATING", type_is_real(type) ? 8 * ferry_type_size(type) : 0);
}

/* The second argument of `ordered`. */
static inline uint64_t key_order_flip(ferry_type type, bool descending)
{
    const uint64_t all = type_greatest_integer(type_of_bits(ferry_type_size(type)));
    const uint64_t sign = all - all / 2;
    if (type_is_real(type))
        return descending ? sign : 0;
    return (type_is_signed_integer(type) ? sign : 0) ^ (descending ? all : 0);
}

#endif
