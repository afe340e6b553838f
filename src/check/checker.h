/* The checks, shared by the files of this folder alone. */
#ifndef FERRY_CHECK_CHECKER_H
#define FERRY_CHECK_CHECKER_H

#include "driver/layout.h"
#include "memory/allocation.h"
#include "stream/listener.h"

/* The bytes that one range of a command is sure to touch. */
typedef struct {
    const char *start;
    extent shape;
    pitches pitch;
    bool writes;
} footprint;

/* A command in a message: "kernel 'blur'", or for one of Ferry's own, what the user called. */
typedef struct {
    char words[120];
} command_words;

/* checker.c */
footprint footprint_of(const command *record, size_t range);
command_words name_command(const command *record);

/* order.c: which commands the host and each stream know to have finished. One order covers all devices. */
ferry_status order_vet(const command *record, stream_point point);
void order_note(const command *record, stream_point point);
void order_synchronise(stream_point point);
/* The host has waited for whatever wrote these bytes or, if it `writes`, used them at all. */
void order_synchronise_with(const char *start, size_t bytes, bool writes);
void order_forget(const char *start, size_t bytes);

/* written.c: which bytes of device memory hold anything. */
ferry_status written_vet(const command *record);
void written_note(const command *record);
void written_forget(allocation *freed);

/* kernels.c: runs a launch, and looks at what the kernel did round its arguments. */
ferry_status kernels_run_inspected(const command *record, command_turn *turn);

#endif
