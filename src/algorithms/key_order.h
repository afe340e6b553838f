/* Keys, which kernels compare as bits: the host's side of cl/kernels/key_order.h. */
#ifndef FERRY_ALGORITHMS_KEY_ORDER_H
#define FERRY_ALGORITHMS_KEY_ORDER_H

#include "algorithms/types.h"
#include "algorithms/variant.h"

/* Doubles need no double precision here. */
static inline bool key_order_check(job *work, const char *what, ferry_type type)
{
    if (job_check_any_type(work, what, type) && type_is_complex(type))
        job_refuse(work, FERRY_ERR_INVALID, "%s is %s, which has no order. Take real keys.", what, type_constant(type));
    return job_ok(work);
}

static inline void key_order_define(variant *source, ferry_type type)
{
    variant_define(source, "KEY", ferry_type_name(type_of_bits(ferry_type_size(type))));
    variant_define_number(source, "FLOATING", type_is_floating(type) ? 8 * ferry_type_size(type) : 0);
    if (type_is_narrow(type))
        variant_define_number(source, "INFINITY_BITS", type_bits_of_infinity(type));
}

/* The second argument of `ordered`. */
static inline uint64_t key_order_flip(ferry_type type, bool descending)
{
    const uint64_t all = type_greatest_integer(type_of_bits(ferry_type_size(type)));
    const uint64_t sign = all - all / 2;
    if (type_is_floating(type))
        return descending ? sign : 0;
    return (type_is_signed_integer(type) ? sign : 0) ^ (descending ? all : 0);
}

#endif
