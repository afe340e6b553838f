/* A histogram's bins, checked and put into the form that cl/kernels/histogram_bins.h reads. */
#ifndef FERRY_ALGORITHMS_BINS_H
#define FERRY_ALGORITHMS_BINS_H

#include "../../cl/kernels/histogram_layout.h"
#include "algorithms/job.h"

typedef struct {
    unsigned rule; /* the kernels' RULE */
    bin_range range;
} bin_layout;

/* Refuses bins that make no sense for the samples' type, which has been checked. */
bool bins_lay_out(job *work, const ferry_histogram_options *options, bin_layout *layout);

#endif
