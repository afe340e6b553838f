/* Images and samplers. An image is a buffer with a shape: its pixels lie row after row. */
#ifndef FERRY_TESTS_ICD_IMAGE_H
#define FERRY_TESTS_ICD_IMAGE_H

#include "icd/driver/driver.h"

enum {
    MOST_WRITTEN_IMAGES = 8 /* in one launch */
};

struct _cl_sampler { /* NOLINT(bugprone-reserved-identifier): OpenCL's name */
    object base;
    cl_bool normalized;
    cl_addressing_mode addressing;
    cl_filter_mode filter;
    cl_sampler backing;
};

/* Answers a device's queries about images. CL_INVALID_VALUE for any other. */
cl_int image_describe_limit(const model *limits, cl_device_info name, info_request asked);

/* pocl's own, made on first use, once a program has been built. */
cl_mem image_backing(cl_mem image);
cl_sampler sampler_backing(cl_sampler sampler);

#endif
