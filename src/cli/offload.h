/* A request made ready to run: its kernel built, its files read and its buffers allocated. Each step waits. */
#ifndef FERRY_CLI_OFFLOAD_H
#define FERRY_CLI_OFFLOAD_H

#include "argument.h"
#include "files.h"
#include "request.h"

typedef struct output {
    const char *path;
    argument *saved;
    atomic_file file;
} output;

typedef struct offload {
    ferry_stream *stream;
    ferry_kernel *kernel;
    argument *arguments; /* in the order of the parameters */
    size_t argument_count;
    output *outputs;
    size_t output_count;
} offload;

/* Finds every mistake that can be found before the kernel runs. `work` needs offload_free even after a failure. */
ferry_status offload_prepare(offload *work, request *asked);

/* Gives every buffer its first contents. Until a download, it can be repeated to start afresh. */
ferry_status offload_upload(offload *work, size_t *bytes);

/* Refuses, in the command line's terms, a grid that lacks a block or does not divide by it. */
ferry_status offload_check_block(const offload *work, ferry_grid grid);

ferry_status offload_launch(offload *work, ferry_grid grid);

/* Fetches the buffers that the outputs name. */
ferry_status offload_download(offload *work, size_t *bytes);

/* Fails if the kernel wrote past the end of a buffer. No file is replaced until all are written. */
ferry_status offload_save(offload *work);

/* Call this before the request is closed. */
void offload_free(offload *work);

#endif
