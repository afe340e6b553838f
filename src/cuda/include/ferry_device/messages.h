/* Part of <cuda_runtime.h>: printf and assert in kernels. The host formats what they leave in a cuda_messages, whose
 * layout is in the translator's module.h. */
#ifndef FERRY_DEVICE_MESSAGES_H
#define FERRY_DEVICE_MESSAGES_H

struct __ferry_message_buffer {
    unsigned used;
    unsigned dropped;
    unsigned char failure[32 + 1024];
    unsigned char records[1 << 20];
};

extern "C" {
__device__ __ferry_message_buffer *__ferry_messages();
__device__ const char *__ferry_printed_text(unsigned long address);
[[noreturn]] __device__ void __ferry_assert_fail(const char *condition, const char *function);

/* Clang packs the arguments, each aligned to its size, and calls vprintf. */
__device__ int printf(const char *format, ...);
}

/* Adds to a record, or only measures it while `record` is null. */
struct __ferry_printer {
    unsigned char *record;
    unsigned bytes;
    const unsigned char *arguments;
    unsigned taken;
    int count;

    /* With a precision, as in "%.*s", a text need not end within its array. */
    __device__ void add_text(const char *text, unsigned most_letters)
    {
        char letter = 1;
#pragma nounroll
        for (; letter || bytes % 8; bytes++) {
            letter = letter && most_letters-- ? *text++ : 0;
            if (record)
                record[bytes] = (unsigned char)letter;
        }
    }

    __device__ unsigned long take(bool is_wide)
    {
        /* As in printf("50% done"). */
        if (!arguments)
            return 0;
        taken += is_wide ? taken % 8 : 0;
        const unsigned *words = (const unsigned *)(arguments + taken);
        taken += is_wide ? 8 : 4;
        count++;
        return is_wide ? words[0] | (unsigned long)words[1] << 32 : words[0];
    }

    static __device__ bool is_real(char conversion)
    {
        const char small = conversion | 0x20;
        return small == 'a' || (small >= 'e' && small <= 'g');
    }

    __device__ unsigned add_argument(char conversion, bool is_long, unsigned precision)
    {
        const unsigned long value = take(is_long || is_real(conversion) || conversion == 's' || conversion == 'p');
        if (conversion == 's') {
            add_text(value ? __ferry_printed_text(value) : "(null)", precision);
            return 0;
        }
        if (record)
            *(unsigned long *)(record + bytes) = value;
        bytes += 8;
        return (unsigned)value;
    }

    static __device__ bool is_layout(char letter)
    {
        return letter == '-' || letter == '+' || letter == ' ' || letter == '#' || letter == 'h' || letter == 'L';
    }

    static __device__ bool is_conversion(char letter)
    {
        return is_real(letter) || (letter | 0x20) == 'x' || letter == 'c' || letter == 'd' || letter == 'i' ||
               letter == 'o' || letter == 'p' || letter == 's' || letter == 'u';
    }

    /* It must take an argument for just those conversions for which the host does. */
    __device__ void add_all(const char *format)
    {
        const unsigned unlimited = ~0u;
        add_text(format, unlimited);
        unsigned precision = unlimited;
        bool is_open = false;
        bool is_long = false;
#pragma nounroll
        for (char letter; (letter = *format++);) {
            if (!is_open) {
                is_open = letter == '%';
                is_long = false;
                precision = unlimited;
            } else if (letter == '.') {
                precision = 0;
            } else if (letter >= '0' && letter <= '9') {
                precision = precision == unlimited ? unlimited : 10 * precision + (letter - '0');
            } else if (letter == 'l' || letter == 'z' || letter == 'j' || letter == 't') {
                is_long = true;
            } else if (!is_layout(letter)) {
                is_open = letter == '*';
                if (!is_open && !is_conversion(letter))
                    continue;
                const unsigned value = add_argument(letter, is_long && letter != 'c', precision);
                precision = is_open && precision == 0 ? value : precision;
            }
        }
    }
};

#ifdef __CUDA_ARCH__
/* Returns the number of arguments, as CUDA's does. */
extern "C" __device__ inline __attribute__((used)) int vprintf(const char *format, const char *arguments)
{
    __ferry_message_buffer *messages = __ferry_messages();
    unsigned char *record = nullptr;
#pragma nounroll
    for (;;) {
        __ferry_printer printer = {record, 0, (const unsigned char *)arguments, 0, 0};
        printer.add_all(format);
        if (record)
            return printer.count;
        unsigned start = 0;
        for (unsigned guess = 1; guess != start;) {
            guess = start;
            if (printer.bytes > sizeof messages->records - guess) {
                atomicAdd(&messages->dropped, 1u);
                return -2;
            }
            start = atomicCAS(&messages->used, guess, guess + printer.bytes);
        }
        record = messages->records + start;
    }
}
#endif

[[noreturn]] static __device__ inline void __assert_fail(const char *condition, const char *, unsigned,
                                                         const char *function)
{
    __ferry_assert_fail(condition, function);
}

#endif
