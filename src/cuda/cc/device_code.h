/* From the device's bitcode to files. Each function prints the translator's errors and ends the process on any. */
#ifndef FERRY_CUDA_CC_DEVICE_CODE_H
#define FERRY_CUDA_CC_DEVICE_CODE_H

#include "string_list.h"

/* As cuda/image.h describes it. */
void write_image(string_list bitcode_files, const char *path);

void write_opencl(string_list bitcode_files, const char *path);

#endif
