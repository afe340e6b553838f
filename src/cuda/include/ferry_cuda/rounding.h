/* Conversions and arithmetic that round in a stated direction: to nearest, to zero, up and down. */
#ifndef FERRY_CUDA_ROUNDING_H
#define FERRY_CUDA_ROUNDING_H

#include "math.h"

namespace ferry_cuda
{
/* OpenCL makes 0 of a NaN. CUDA does only from a float to 32 bits, and otherwise sets the highest bit. */
template <class To, class From> FERRY_CUDA_DEVICE_ To converted(From x, To by_opencl)
{
    const bool marks_nan = __is_integral(To) && (sizeof(To) == 8 || sizeof(From) == 8);
    return marks_nan && x != x ? (To)(1ULL << (8 * sizeof(To) - 1)) : by_opencl;
}
} // namespace ferry_cuda

#define FERRY_CUDA_CONVERSION_(name, To, From, Opencl, conversion)      \
    namespace __ferry_cl                                                \
    {                                                                   \
    __device__ Opencl conversion(From);                                 \
    }                                                                   \
    FERRY_CUDA_DEVICE_ To name(From x)                                  \
    {                                                                   \
        return ferry_cuda::converted<To>(x, __ferry_cl::conversion(x)); \
    }
#define FERRY_CUDA_CONVERSIONS_(name, To, From, Opencl, conversion)       \
    FERRY_CUDA_CONVERSION_(name##_rn, To, From, Opencl, conversion##_rte) \
    FERRY_CUDA_CONVERSION_(name##_rz, To, From, Opencl, conversion##_rtz) \
    FERRY_CUDA_CONVERSION_(name##_ru, To, From, Opencl, conversion##_rtp) \
    FERRY_CUDA_CONVERSION_(name##_rd, To, From, Opencl, conversion##_rtn)
#define FERRY_CUDA_REAL_CONVERSIONS_(T)                                                           \
    FERRY_CUDA_CONVERSIONS_(__##T##2int, int, T, int, convert_int_sat)                            \
    FERRY_CUDA_CONVERSIONS_(__##T##2uint, unsigned, T, unsigned, convert_uint_sat)                \
    FERRY_CUDA_CONVERSIONS_(__##T##2ll, long long, T, long, convert_long_sat)                     \
    FERRY_CUDA_CONVERSIONS_(__##T##2ull, unsigned long long, T, unsigned long, convert_ulong_sat) \
    FERRY_CUDA_CONVERSIONS_(__int2##T, T, int, T, convert_##T)                                    \
    FERRY_CUDA_CONVERSIONS_(__uint2##T, T, unsigned, T, convert_##T)                              \
    FERRY_CUDA_CONVERSIONS_(__ll2##T, T, long, T, convert_##T)                                    \
    FERRY_CUDA_CONVERSIONS_(__ull2##T, T, unsigned long, T, convert_##T)
FERRY_CUDA_REAL_CONVERSIONS_(float)
FERRY_CUDA_REAL_CONVERSIONS_(double)
FERRY_CUDA_CONVERSIONS_(__double2float, float, double, float, convert_float)

namespace ferry_cuda
{
enum direction {
    nearest,
    toward_zero,
    upward,
    downward
};

/* OpenCL only rounds to nearest. So each operation finds the sign of what that lost, and then takes one step.
 * Products are scaled to about 1 for that, where the loss cannot underflow. */
template <direction way, class T> FERRY_CUDA_DEVICE_ T redirect(T rounded, T lost)
{
    const bool goes_up = way == upward || (way == toward_zero && rounded < 0);
    const bool goes_down = way == downward || (way == toward_zero && rounded > 0);
    if ((goes_up && lost > 0) || (goes_down && lost < 0))
        return __ferry_cl::nextafter(rounded, goes_up ? (T)__builtin_inff() : -(T)__builtin_inff());
    return rounded;
}

template <direction way, class T> FERRY_CUDA_DEVICE_ T add(T x, T y)
{
#pragma clang fp contract(off)
    const T sum = way == downward ? -(-x - y) : x + y; /* which gives x - x the sign that IEEE 754 asks for */
    const bool x_leads = (x < 0 ? -x : x) >= (y < 0 ? -y : y);
    return redirect<way>(sum, x_leads ? y - (sum - x) : x - (sum - y));
}

template <direction way, class T> FERRY_CUDA_DEVICE_ T multiply(T x, T y)
{
#pragma clang fp contract(off)
    const T product = x * y;
    if (way == nearest)
        return product;
    int x_scale, y_scale;
    x = frexp(x, &x_scale), y = frexp(y, &y_scale);
    return redirect<way>(product, fma(x, y, -__ferry_cl::ldexp(product, -x_scale - y_scale)));
}

template <direction way, class T> FERRY_CUDA_DEVICE_ T divide(T x, T y)
{
#pragma float_control(precise, on)
    const T quotient = x / y;
    if (way == nearest)
        return quotient;
    int x_scale, y_scale;
    x = frexp(x, &x_scale), y = frexp(y, &y_scale);
    return redirect<way>(quotient, fma(-__ferry_cl::ldexp(quotient, y_scale - x_scale), y, x) * y);
}

template <direction way, class T> FERRY_CUDA_DEVICE_ T square_root(T x)
{
#pragma float_control(precise, on)
    const T root = __builtin_elementwise_sqrt(x);
    if (way == nearest)
        return root;
    int scale;
    const T fraction = frexp(root, &scale);
    return redirect<way>(root, fma(-fraction, fraction, __ferry_cl::ldexp(x, -2 * scale)));
}
} // namespace ferry_cuda

/* clang-format off */
#define FERRY_CUDA_ARITHMETIC_(T, letter, mode, way) \
    FERRY_CUDA_DEVICE_ T __##letter##add_##mode(T x, T y) { return ferry_cuda::add<ferry_cuda::way>(x, y); } \
    FERRY_CUDA_DEVICE_ T __##letter##sub_##mode(T x, T y) { return ferry_cuda::add<ferry_cuda::way>(x, -y); } \
    FERRY_CUDA_DEVICE_ T __##letter##mul_##mode(T x, T y) { return ferry_cuda::multiply<ferry_cuda::way>(x, y); } \
    FERRY_CUDA_DEVICE_ T __##letter##div_##mode(T x, T y) { return ferry_cuda::divide<ferry_cuda::way>(x, y); } \
    FERRY_CUDA_DEVICE_ T __##letter##rcp_##mode(T x) { return ferry_cuda::divide<ferry_cuda::way>(T(1), x); } \
    FERRY_CUDA_DEVICE_ T __##letter##sqrt_##mode(T x) { return ferry_cuda::square_root<ferry_cuda::way>(x); }
/* clang-format on */
#define FERRY_CUDA_EACH_WAY_(T, letter)                \
    FERRY_CUDA_ARITHMETIC_(T, letter, rn, nearest)     \
    FERRY_CUDA_ARITHMETIC_(T, letter, rz, toward_zero) \
    FERRY_CUDA_ARITHMETIC_(T, letter, ru, upward)      \
    FERRY_CUDA_ARITHMETIC_(T, letter, rd, downward)
FERRY_CUDA_EACH_WAY_(float, f)
FERRY_CUDA_EACH_WAY_(double, d)

FERRY_CUDA_DEVICE_ float __fmaf_rn(float x, float y, float z)
{
    return fmaf(x, y, z);
}

FERRY_CUDA_DEVICE_ double __fma_rn(double x, double y, double z)
{
    return fma(x, y, z);
}

/* Within two units in the last place, where CUDA's is the nearest float. */
FERRY_CUDA_DEVICE_ float __frsqrt_rn(float x)
{
    return rsqrtf(x);
}

#endif
