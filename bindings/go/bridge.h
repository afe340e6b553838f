/* The C that several of the package's files share, and the functions through which C calls Go. */
#ifndef FERRY_GO_BRIDGE_H
#define FERRY_GO_BRIDGE_H

#include <ferry.h>

/* cgo allows no Go pointer in memory that Go passes or fills, so addresses travel beside the arguments, by value. */
typedef struct {
    char *of[FERRY_MAX_ARGUMENTS];
} addresses;

static inline void join_addresses(ferry_arg *args, const ferry_arg *given, const addresses *starts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        args[i] = given[i];
        if (starts->of[i])
            args[i].as.pointer = starts->of[i];
    }
}

/* In callbacks.go. Each `user` is a cgo.Handle. */
ferry_status ferryGoWork(ferry_chunk *chunk, uintptr_t user);
ferry_status ferryGoProduce(void *items, size_t *count, uintptr_t user);
ferry_status ferryGoConsume(void *items, size_t first, size_t count, uintptr_t user);
ferry_status ferryGoProgress(size_t done, uintptr_t user);
void ferryGoPinned(uintptr_t user);

static inline ferry_status call_work(const ferry_chunk *chunk, void *user)
{
    return ferryGoWork((ferry_chunk *)chunk, (uintptr_t)user);
}

#endif
