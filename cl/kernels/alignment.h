/* All that the library's kernels may ask about an address. Vulkan, and so clvk, has no cast from a pointer to a number:
 * there no address counts as aligned, and the kernels take their paths for single elements. */
#ifndef FERRY_KERNELS_ALIGNMENT_H
#define FERRY_KERNELS_ALIGNMENT_H

#ifdef VULKAN
#define HAS_ADDRESSES 0
#define BYTES_PAST(pointer, alignment) 0U
#else
#define HAS_ADDRESSES 1
#define BYTES_PAST(pointer, alignment) ((uint)((size_t)(pointer) % (alignment)))
#endif

#define IS_ALIGNED_TO(pointer, alignment) (HAS_ADDRESSES && BYTES_PAST(pointer, alignment) == 0)
/* The elements before the first aligned one, or `otherwise` where that cannot be known. */
#define ELEMENTS_BEFORE_ALIGNED(pointer, alignment, otherwise) \
    (HAS_ADDRESSES ? -BYTES_PAST(pointer, alignment) % (alignment) / (uint)sizeof *(pointer) : (otherwise))

#endif
