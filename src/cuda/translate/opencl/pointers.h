/* Every pointer is to uchar, and takes a type only where it is followed. CUDA code reads memory as any type. */

#define DEFINE_ALIAS(T) typedef T __attribute__((may_alias)) any_##T;
#define DEFINE_ALIASES(T) DEFINE_ALIAS(T) DEFINE_ALIAS(T##2) DEFINE_ALIAS(T##4) DEFINE_ALIAS(T##8) DEFINE_ALIAS(T##16)
DEFINE_ALIASES(uchar)
DEFINE_ALIASES(ushort)
DEFINE_ALIASES(uint)
DEFINE_ALIASES(ulong)
DEFINE_ALIASES(float)
#ifdef HAS_DOUBLE
DEFINE_ALIASES(double)
#endif

#define AT(space, T, address) (*(space any_##T *)(address))
#define ELEMENT(space, bytes, array, index) ((space uchar *)((space uchar(*)[bytes])(array) + (index)))

/* A driver aligns a `local` parameter only for its type. On NVIDIA's devices one takes 16 bytes more than its size, so
 * a launch that needs all of the memory has the kernel built for that size. */
#ifdef FIXED_SHARED_BYTES
#define AND_DYNAMIC_SHARED
#define DECLARE_FIXED_SHARED local uint4 dynamic_shared[FIXED_SHARED_BYTES / 16];
#else
#define AND_DYNAMIC_SHARED , local uint4 *dynamic_shared
#define DECLARE_FIXED_SHARED
#endif

/* A pointer as a ulong. A global one is its address, and the others have a tag in the top three bits, which no global
 * address has. Each tag lies in the middle of its range, so that a pointer may stray before its array. A private one
 * counts from the kernel's `frame`, since a thread's variables need not have addresses that last. */
#define LOCAL_TAG 0x5000000000000000ul
#define PRIVATE_TAG 0x7000000000000000ul
#define FROM_LOCAL(pointer) (LOCAL_TAG + (ulong)(pointer))
#define FROM_PRIVATE(pointer) (PRIVATE_TAG + (ulong)((pointer)-frame))
#define FROM_CONSTANT(pointer) ((ulong)(constants_as_global + ((pointer) - (constant uchar *)constants)))
#define IS_LOCAL(number) ((number) >> 61 == LOCAL_TAG >> 61)
#define IS_PRIVATE(number) ((number) >> 61 == PRIVATE_TAG >> 61)
#define TO_GLOBAL(number) ((global uchar *)(number))
#define TO_LOCAL(number) ((local uchar *)((number)-LOCAL_TAG))
#define TO_PRIVATE(number) (frame + (long)((number)-PRIVATE_TAG))
