/* The library's own OpenCL C, which the build embeds. */
#ifndef FERRY_FFT_SOURCES_H
#define FERRY_FFT_SOURCES_H

#include "problem.h"

/* In the order of their names. */
typedef enum {
    SOURCE_REAL,
    SOURCE_SELF_TEST
} fft_source;

extern const ferry_header fft_sources[];
extern const char fft_sources_digest[];

static inline ferry_build_options source_for(fft_source source, const fft_problem *problem)
{
    return (ferry_build_options){.struct_size = sizeof(ferry_build_options),
                                 .text = fft_sources[source].text,
                                 .name = fft_sources[source].name,
                                 .options = problem->is_double ? "-w -DREAL=double -DCOMPLEX=double2"
                                                               : "-w -DREAL=float -DCOMPLEX=float2"};
}

#endif
