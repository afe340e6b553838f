/* What NVIDIA's OpenCL compiler refuses, and its assembler takes for the target sm_90a. Such a line of PTX passes
 * through the compiler as a comment, and src/driver/retarget.c uncovers it. The program needs -DFERRY_SM_90A_. */
#ifndef FERRY_KERNELS_SM_90A_H
#define FERRY_KERNELS_SM_90A_H

#define SM_90A(line) "\n//sm_90a " line "\n"

/* Sets the uint `address` to that of local memory, up to the device's extended_local_bytes and aligned to 1,024 bytes.
 * It must stand once, at the top of a kernel. In a program that was not retargeted it returns, and so fails the
 * self-test.
 */
#define CLAIM_EXTENDED_LOCAL(address, bytes)                                               \
    address = UINT_MAX;                                                                    \
    __asm__ volatile(SM_90A(".shared .align 1024 .b8 extended[%1]; mov.u32 %0, extended;") \
                     : "+r"(address)                                                       \
                     : "n"(bytes));                                                        \
    if (address == UINT_MAX)                                                               \
    return

#endif
