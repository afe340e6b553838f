/* The addresses that kernels see. With them, a kernel takes a pointer into a buffer and needs no second build. */
#ifndef FERRY_DRIVER_ADDRESSES_H
#define FERRY_DRIVER_ADDRESSES_H

#include "driver/buffer.h"
#include "os/thread.h"

typedef enum {
    ADDRESSES_NONE,
    ADDRESSES_OF_HOST,   /* under the quirk uses_host_memory_in_place */
    ADDRESSES_LEARNT,    /* from a kernel, under the quirk buffers_keep_addresses; only real ones, never arguments */
    ADDRESSES_EXTENSION, /* cl_ext_buffer_device_address */
    ADDRESSES_SVM        /* each buffer lies in shared virtual memory */
} address_method;

typedef struct {
    address_method method;
    bool are_real; /* the program holds them, so a kernel may reach any buffer */
    os_mutex lock;

    /* For ADDRESSES_LEARNT. */
    cl_command_queue queue;
    cl_kernel probe;
    cl_mem answer;

    /* For real addresses in shared virtual memory, which a GPU's driver must be told of at each launch. */
    void **reachable;
    size_t **places; /* for each, where its buffer keeps that index */
    size_t reachable_count;
} address_state;

/* Chooses the method. Fails if `real` addresses are asked for and cannot be had. */
ferry_status addresses_open(driver_context *context, bool real);
void addresses_close(driver_context *context);

/* Whether a kernel's argument can be an address in this buffer. NULL stands for any buffer of Ferry's own. */
bool address_is_available(const driver_context *context, const driver_buffer *buffer);
/* Sets the buffer's address, if it is not known. `queue` is one that may use it now. Only ADDRESSES_LEARNT waits. */
ferry_status address_learn(driver_context *context, cl_command_queue queue, driver_buffer *buffer);

/* For buffer.c: keep the list of what is reachable. */
ferry_status addresses_add_svm(driver_context *context, driver_buffer *made);
void addresses_remove_svm(driver_context *context, const driver_buffer *unused);
/* For launch.c. */
cl_int address_set_argument(const driver_context *context, cl_kernel kernel, cl_uint index, uintptr_t address);
cl_int addresses_declare_reachable(driver_context *context, cl_kernel kernel);

#endif
