/* Clang compiles a .cu file twice, and `#ifdef __CUDA_ARCH__` can make the two sides disagree about a kernel. */
#ifndef FERRY_CUDA_CC_SIDES_H
#define FERRY_CUDA_CC_SIDES_H

/* Ends the process, with the line of a launch, if the host would launch another kernel than it means to, or would lay
 * out an argument otherwise than the kernel reads it. The host's bitcode must have line tables. */
void require_sides_agree(const char *host_bitcode, const char *device_bitcode);

#endif
