/* What the peers that are written in CUDA share. */
#ifndef FERRY_BENCH_SUPPORT_CUDA_H
#define FERRY_BENCH_SUPPORT_CUDA_H

#include "support/report.h"

#include <cuda_runtime.h>

inline void cuda_check_at(ferry_site site, cudaError_t error)
{
    if (error != cudaSuccess)
        bench_stop_at(site, cudaGetErrorString(error));
}
#define cuda_ok(call) cuda_check_at(FERRY_HERE, call)

/* Makes CUDA use the GPU that Ferry opened. Returns false if CUDA does not have that device. */
inline bool cuda_choose(const ferry_device_info *device)
{
    if (device->warp_ops != FERRY_WARP_PTX)
        return false;
    int index = 0;
    if (*device->pci_address)
        cuda_ok(cudaDeviceGetByPCIBusId(&index, device->pci_address));
    cuda_ok(cudaSetDevice(index));
    return true;
}

#endif
