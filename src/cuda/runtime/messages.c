#include "messages.h"

#include "base/numbers.h"
#include "margins.h"

#include <ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNTERS_BYTES offsetof(cuda_messages, failure_text)

typedef struct {
    const unsigned char *next;
    const unsigned char *end; /* a zero stands here */
} record_reader;

static const char *read_text(record_reader *reader)
{
    const char *start = (const char *)reader->next;
    reader->next += smaller(round_up(strlen(start) + 1, 8), (size_t)(reader->end - reader->next));
    return start;
}

typedef union {
    int integer;
    long long wide;
    double real;
    void *pointer;
} printed_value;

static printed_value read_value(record_reader *reader)
{
    printed_value value = {.wide = 0};
    const size_t bytes = smaller(sizeof value, (size_t)(reader->end - reader->next));
    memcpy(&value, reader->next, bytes);
    reader->next += bytes;
    return value;
}

/* Copies a conversion's flags, width and precision behind `own`, with each `*` filled in. Returns what follows them. */
static const char *copy_layout(const char *format, record_reader *reader, char *own, size_t room)
{
    size_t length = strlen(own);
    for (; *format && strchr("-+ #0123456789.*", *format) && length + 16 < room; format++) {
        const int number = *format == '*' ? read_value(reader).integer : 0;
        if (*format != '*')
            own[length++] = *format;
        else if (number < 0 && own[length - 1] == '.')
            length--;
        else
            length += (size_t)snprintf(own + length, room - length, "%d", number);
    }
    own[length] = '\0';
    return format;
}

static const char *integer_length(const char *modifiers, size_t count)
{
    if (count == 0)
        return "";
    if (*modifiers != 'h')
        return "ll";
    return count == 1 ? "h" : "hh";
}

/* The C library does the conversion, from a format that has the length which the value really has. Returns what
 * follows in `format`. */
static const char *print_conversion(const char *format, record_reader *reader)
{
    char own[64] = "%";
    format = copy_layout(format, reader, own, sizeof own);
    const size_t modifiers = strspn(format, "hlLzjt");
    const char letter = format[modifiers];
    if (letter == '\0')
        return format + modifiers;
    const bool is_integer = strchr("diouxX", letter) != NULL;
    const char *length = is_integer ? integer_length(format, modifiers) : "";
    snprintf(own + strlen(own), sizeof own - strlen(own), "%s%c", length, letter);

    if (*length == 'l')
        printf(own, read_value(reader).wide);
    else if (is_integer || letter == 'c')
        printf(own, read_value(reader).integer);
    else if (strchr("aAeEfFgG", letter))
        printf(own, read_value(reader).real);
    else if (letter == 'p')
        printf(own, read_value(reader).pointer);
    else if (letter == 's')
        printf(own, read_text(reader));
    else
        fputs(letter == '%' ? "%" : own, stdout);
    return format + modifiers + 1;
}

static void print_records(record_reader reader)
{
    flockfile(stdout);
    while (reader.next < reader.end) {
        for (const char *format = read_text(&reader); *format;) {
            if (*format == '%')
                format = print_conversion(format + 1, &reader);
            else
                putchar(*format++);
        }
    }
    funlockfile(stdout);
    fflush(stdout);
}

static cudaError_t report_failure(context *owner, const cuda_messages *messages)
{
    if (messages->dropped > 0)
        fprintf(stderr, "ferry: %u calls of printf in kernels were dropped: %d bytes are kept between two waits.\n",
                messages->dropped, CUDA_RECORD_BYTES);
    if (messages->failure == CUDA_FAILURE_NONE)
        return cudaSuccess;
    const uint32_t *block = messages->block;
    const uint32_t *thread = messages->thread;
    fprintf(stderr, "ferry: block [%u,%u,%u], thread [%u,%u,%u]: %.*s\n", block[0], block[1], block[2], thread[0],
            thread[1], thread[2], CUDA_FAILURE_BYTES, messages->failure_text);
    owner->fatal = messages->failure == CUDA_FAILURE_ASSERT ? cudaErrorAssert : cudaErrorLaunchFailure;
    return fail_again(owner->fatal);
}

cudaError_t messages_create(const context *owner, cuda_messages **on_device)
{
    /* The caller's stream may be capturing. */
    ferry_stream *stream = ferry_stream_create_at(here(), owner->device);
    cuda_messages *made = stream ? allocate_with_margins(owner, FERRY_MEM_DEVICE, sizeof *made) : NULL;
    const bool is_empty = made &&
                          ferry_fill_at(here(), stream, made, &(uint32_t){0}, 4, sizeof *made / 4) == FERRY_OK &&
                          ferry_wait_at(here(), stream) == FERRY_OK;
    const cudaError_t error = is_empty ? cudaSuccess : fail_as(cudaErrorMemoryAllocation);
    if (is_empty)
        *on_device = made;
    else if (made)
        ferry_free_at(here(), made);
    ferry_stream_release(stream);
    return error;
}

cudaError_t messages_deliver(context *owner, ferry_stream *stream, cuda_messages *on_device)
{
    uint32_t counters[3]; /* used, dropped and failure */
    TRY(from_ferry(ferry_copy_wait_at(here(), stream, counters, on_device, sizeof counters)));
    if ((counters[0] | counters[1] | counters[2]) == 0)
        return cudaSuccess;

    const size_t used = smaller(counters[0], CUDA_RECORD_BYTES);
    cuda_messages *messages = calloc(1, sizeof *messages + 1);
    if (!messages)
        return fail_out_of_memory();
    ferry_copy_at(here(), stream, messages, on_device, offsetof(cuda_messages, records) + used);
    ferry_fill_at(here(), stream, on_device, &(char){0}, 1, COUNTERS_BYTES);
    cudaError_t error = from_ferry(ferry_wait_at(here(), stream));
    if (error == cudaSuccess) {
        print_records((record_reader){messages->records, messages->records + used});
        error = report_failure(owner, messages);
    }
    free(messages);
    return error;
}
