/* One kernel argument, from the text after `name=` to what a launch takes. */
#ifndef FERRY_CLI_ARGUMENT_H
#define FERRY_CLI_ARGUMENT_H

#include "array.h"

typedef enum argument_form {
    ARGUMENT_VALUE,  /* the parameter's own bytes */
    ARGUMENT_BUFFER, /* a buffer that starts as a file's data */
    ARGUMENT_ZEROS,  /* a buffer that starts as zeros */
    ARGUMENT_LOCAL,  /* only the size counts */
    ARGUMENT_NULL
} argument_form;

typedef struct argument {
    const ferry_parameter *parameter;
    const char *text;
    argument_form form;
    array values;
    void *buffer;       /* on the device */
    size_t guard_bytes; /* in it, behind the values */
} argument;

#define ARGUMENT_HELP                                                                                      \
    "  name=2.5           a number, such as -1, 1e6, 0x10 or 2^20; for a vector, name=1,2,3,4\n"           \
    "  name=FILE.npy      a NumPy array of the parameter's type\n"                                         \
    "  name=FILE.bin      raw bytes, as the kernel will see them\n"                                        \
    "  name=zeros:SHAPE   so many elements of the parameter's type, such as zeros:1024 or zeros:480,640\n" \
    "  name=local:SHAPE   so many elements for each block, for a pointer to local memory\n"                \
    "  name=null          no buffer\n"

/* Reads `text` for `parameter`, and the file if it names one. A failure names both. */
ferry_status argument_load(argument *given);

/* If `status` is a failure, puts the parameter's name in front of the error. Returns `status`. */
ferry_status argument_prefix_error(const argument *given, ferry_status status);

bool argument_has_buffer(const argument *given);

ferry_arg argument_for_launch(const argument *given);

#endif
