/* FFTW on a thread for each of the device's cores, with plans that it has measured for up to two seconds. */
#include "algorithms/fft_peer.h"

#include <fftw3.h>
#include <string.h>

static struct {
    fft_workload workload;
    fftwf_plan singles;
    fftw_plan doubles;
    void *in, *out;
} peer;

static const char *open_fftw(const ferry_device *same_as)
{
    const ferry_device_info *info = ferry_device_describe(same_as);
    if (info->kind != FERRY_CPU || !fftwf_init_threads() || !fftw_init_threads())
        return NULL;
    fftwf_plan_with_nthreads((int)info->compute_units);
    fftw_plan_with_nthreads((int)info->compute_units);
    fftwf_set_timelimit(2);
    fftw_set_timelimit(2);
    return "FFTW on all cores";
}

static void load(const fft_workload *workload, const void *in)
{
    const fft_workload w = peer.workload = *workload;
    peer.in = fftw_malloc(w.in_bytes);
    peer.out = fftw_malloc(w.out_bytes);
    bench_require(peer.in && peer.out, "there is memory for FFTW");
    const int from = (int)(w.in_bytes / ferry_type_size(w.type)) / w.batches;
    const int to = w.type == FERRY_F32 ? (int)(w.out_bytes / sizeof(fftwf_complex)) / w.batches : from;
    const unsigned flags = bench_is_quick() ? FFTW_ESTIMATE : FFTW_MEASURE;
    if (w.type == FERRY_F32)
        peer.singles = fftwf_plan_many_dft_r2c(w.dimensions, w.sizes, w.batches, peer.in, NULL, 1, from, peer.out, NULL,
                                               1, to, flags);
    else if (w.type == FERRY_COMPLEX_F32)
        peer.singles = fftwf_plan_many_dft(w.dimensions, w.sizes, w.batches, peer.in, NULL, 1, from, peer.out, NULL, 1,
                                           to, FFTW_FORWARD, flags);
    else
        peer.doubles = fftw_plan_many_dft(w.dimensions, w.sizes, w.batches, peer.in, NULL, 1, from, peer.out, NULL, 1,
                                          to, FFTW_FORWARD, flags);
    bench_require(peer.singles || peer.doubles, "FFTW makes a plan");
    memcpy(peer.in, in, w.in_bytes);
}

static void run(size_t times)
{
    for (size_t i = 0; i < times; i++) {
        if (peer.singles)
            fftwf_execute(peer.singles);
        else
            fftw_execute(peer.doubles);
    }
}

static void unload(void *out)
{
    memcpy(out, peer.out, peer.workload.out_bytes);
    fftwf_destroy_plan(peer.singles);
    fftw_destroy_plan(peer.doubles);
    fftw_free(peer.in);
    fftw_free(peer.out);
    peer.singles = NULL;
    peer.doubles = NULL;
}

const fft_peer fftw_peer = {open_fftw, load, run, unload};
