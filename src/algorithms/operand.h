/* An array that the caller gave an algorithm, in any kind of memory. To ship one is to make it reachable by kernels, by
 * an upload if need be, and to return one is to download it. A call checks all, ships all, launches, and returns the
 * outputs. */
#ifndef FERRY_ALGORITHMS_OPERAND_H
#define FERRY_ALGORITHMS_OPERAND_H

#include "algorithms/job.h"

typedef enum {
    OPERAND_READ,
    OPERAND_WRITE, /* every element gets written */
    OPERAND_UPDATE /* read and written, or written in part */
} operand_use;

typedef struct {
    const char *name;
    void *given;
    size_t element_bytes;
    size_t count;
    operand_use use;
    bool is_shipped;
    /* Where kernels find it. Only its elements are sure to be aligned, so a kernel that wants wider accesses tests the
     * address. */
    void *address;
} operand;

/* Refuses NULL, misalignment, another device's memory and a range that leaves its allocation. Queues nothing.
 * An array of no elements is never refused. */
operand operand_check(job *work, const char *name, const void *pointer, ferry_type type, size_t count, operand_use use);
/* The same for elements that are known by their size. */
operand operand_check_sized(job *work, const char *name, const void *pointer, size_t element_bytes, size_t alignment,
                            size_t count, operand_use use);
/* A temporary array, so that a pass can take it or the caller's array alike. */
operand operand_scratch(job *work, size_t element_bytes, size_t count);

/* `count` of its elements, from `first` on. Every part of an empty array is empty. */
operand operand_part(const operand *array, size_t first, size_t count);

/* C aligns a complex number as its parts, and kernels as a whole. So such an array is accepted, and must be shipped. */
bool operand_is_misaligned(const operand *array);

bool operand_is_same(const operand *a, const operand *b);
/* Refuses any overlap. */
bool operand_check_apart(job *work, const operand *a, const operand *b);
/* Allows work in place, and refuses any other overlap. */
bool operand_check_same_or_apart(job *work, const operand *a, const operand *b);

/* If kernels cannot use the array where it is, gives it scratch memory, and queues the upload unless it is only
 * written. */
void operand_ship(job *work, operand *array);
/* The same for an output, which shares the memory of `shipped` if the two are the same array. */
void operand_ship_beside(job *work, operand *array, const operand *shipped);
/* Queues the download of an output that was shipped. */
void operand_return(job *work, const operand *array);

/* The array as a launch argument of kind FERRY_ARG_IN, _OUT or _INOUT; ferry_null() if it is empty or zeroed. */
ferry_arg operand_range(const operand *array, ferry_arg_kind kind);

static inline ferry_arg operand_in(const operand *array)
{
    return operand_range(array, FERRY_ARG_IN);
}

/* For a launch that writes every element. */
static inline ferry_arg operand_out(const operand *array)
{
    return operand_range(array, FERRY_ARG_OUT);
}

static inline ferry_arg operand_inout(const operand *array)
{
    return operand_range(array, FERRY_ARG_INOUT);
}

#endif
