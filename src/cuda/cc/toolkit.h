/* ferry cc --make-toolkit. */
#ifndef FERRY_CUDA_CC_TOOLKIT_H
#define FERRY_CUDA_CC_TOOLKIT_H

/* Makes a new folder in the shape of a CUDA toolkit, for a makefile that calls bin/nvcc and links -lcudart itself. */
void make_toolkit(const char *folder);

#endif
