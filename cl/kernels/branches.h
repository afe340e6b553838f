/* For Intel's CPU compiler alone. It crashes if it vectorises a call of a built-in function whose argument comes
 * straight from two branches, as in fabs(x[i + 1]) or exp(a > 0 ? sin(a) : a). So expression.c passes each load from a
 * table, and each conditional in parentheses, through this. It keeps the type and the bits, since the library's
 * launches have no offset, but the compiler cannot know that. */
#ifndef FERRY_KERNELS_BRANCHES_H
#define FERRY_KERNELS_BRANCHES_H

#define ferry_after_branch(...)                                        \
    ({                                                                 \
        __auto_type ferry_value = (__VA_ARGS__);                       \
        *(private uchar *)&ferry_value ^= (uchar)get_global_offset(0); \
        ferry_value;                                                   \
    })

#endif
