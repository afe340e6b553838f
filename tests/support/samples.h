/* Arrays of any number type, read and written as plain C numbers, for the reference results of sort and histogram. */
#ifndef FERRY_TESTS_SAMPLES_H
#define FERRY_TESTS_SAMPLES_H

#include <ferry.h>

#define SAMPLE_TYPES(X)    \
    X(FERRY_I8, int8_t)    \
    X(FERRY_U8, uint8_t)   \
    X(FERRY_I16, int16_t)  \
    X(FERRY_U16, uint16_t) \
    X(FERRY_I32, int32_t)  \
    X(FERRY_U32, uint32_t) \
    X(FERRY_I64, int64_t)  \
    X(FERRY_U64, uint64_t) \
    X(FERRY_F32, float)    \
    X(FERRY_F64, double)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type name cannot stand in parentheses */

/* A long double holds every value of all types but the complex ones. */
static inline long double sample_at(ferry_type type, const void *array, size_t i)
{
#define SAMPLE_READ(name, T) \
    case name:               \
        return (long double)((const T *)array)[i];
    switch (type) {
        SAMPLE_TYPES(SAMPLE_READ)
    case FERRY_F16:
        return ferry_from_f16(((const ferry_f16 *)array)[i]);
    case FERRY_BF16:
        return ferry_from_bf16(((const ferry_bf16 *)array)[i]);
    default:
        return 0;
    }
}

/* `value` is within the type's range. */
static inline void sample_set(ferry_type type, void *array, size_t i, long double value)
{
#define SAMPLE_WRITE(name, T)       \
    case name:                      \
        ((T *)array)[i] = (T)value; \
        break;
    switch (type) {
        SAMPLE_TYPES(SAMPLE_WRITE)
    case FERRY_F16:
        ((ferry_f16 *)array)[i] = ferry_to_f16((double)value);
        break;
    case FERRY_BF16:
        ((ferry_bf16 *)array)[i] = ferry_to_bf16((double)value);
        break;
    default:
        break;
    }
}

/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool sample_is_real(ferry_type type)
{
    return type == FERRY_F32 || type == FERRY_F64 || type == FERRY_F16 || type == FERRY_BF16;
}

#endif
