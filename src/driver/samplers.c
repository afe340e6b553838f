#include "driver/samplers.h"

#include "base/error.h"
#include "base/numbers.h"
#include "driver/codes.h"
#include "driver/context.h"
#include "driver/image.h"

static ferry_status read_edge(uint64_t flags, cl_addressing_mode *edge)
{
    switch (flags & ~(uint64_t)(FERRY_SAMPLE_LINEAR | FERRY_SAMPLE_NORMALIZED)) {
    case 0:
        *edge = CL_ADDRESS_CLAMP_TO_EDGE;
        return FERRY_OK;
    case FERRY_SAMPLE_BORDER:
        *edge = CL_ADDRESS_CLAMP;
        return FERRY_OK;
    case FERRY_SAMPLE_REPEAT:
    case FERRY_SAMPLE_MIRROR:
        *edge = flags & FERRY_SAMPLE_REPEAT ? CL_ADDRESS_REPEAT : CL_ADDRESS_MIRRORED_REPEAT;
        if (flags & FERRY_SAMPLE_NORMALIZED)
            return FERRY_OK;
        return error_set(FERRY_ERR_INVALID, "a sampler repeats or mirrors only coordinates that run from 0 to 1. Add "
                                            "FERRY_SAMPLE_NORMALIZED.");
    default:
        return error_set(FERRY_ERR_INVALID,
                         "the sampler's flags are %#x. Join FERRY_SAMPLE_ flags, with at most one of BORDER, REPEAT "
                         "and MIRROR.",
                         (unsigned)flags);
    }
}

ferry_status sampler_find(driver_context *context, uint64_t flags, cl_sampler *sampler)
{
    cl_addressing_mode edge = CL_ADDRESS_NONE;
    if (images_check_support(context) != FERRY_OK || read_edge(flags, &edge) != FERRY_OK)
        return ferry_last_status();
    _Atomic(cl_sampler) *kept = &context->samplers.made[flags];
    *sampler = *kept;
    if (*sampler)
        return FERRY_OK;

    cl_int code = CL_SUCCESS;
    cl_sampler made = cl.CreateSampler(context->handle, (flags & FERRY_SAMPLE_NORMALIZED) != 0, edge,
                                       flags & FERRY_SAMPLE_LINEAR ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &code);
    if (code != CL_SUCCESS)
        return driver_error(code, "make the sampler");
    if (atomic_compare_exchange_strong(kept, sampler, made))
        *sampler = made;
    else
        cl.ReleaseSampler(made);
    return FERRY_OK;
}

void samplers_destroy(sampler_set *samplers)
{
    for (size_t i = 0; i < COUNT_OF(samplers->made); i++) {
        if (samplers->made[i])
            cl.ReleaseSampler(samplers->made[i]);
    }
}
