/* What inputs.c must know before it makes a snapshot of a small input. */
#ifndef FERRY_STREAM_HOST_WRITES_H
#define FERRY_STREAM_HOST_WRITES_H

#include "stream/command.h"

/* Ordinary memory that unfinished commands may write. When the list is full, an entry grows to cover several. */
typedef struct {
    uintptr_t start;
    uintptr_t end;
    stream_point writer;
} host_write;

typedef struct {
    size_t count;
    host_write entries[16];
} host_writes;

#endif
