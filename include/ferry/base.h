/* What every part of Ferry shares: handles, statuses, call sites and number types.
 *
 * A call that can fail is a macro over an exported function of the same name plus `_at`, whose first parameter is the
 * call site that messages quote. A library calls the `_at` form to pass on its own caller's site. */
#ifndef FERRY_BASE_H
#define FERRY_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* On Windows the same declarations serve the DLL and the static library, and formats are C99's, not Microsoft's. */
#if defined(_WIN32) && defined(__clang__)
#define FERRY_VISIBLE_
#define FERRY_PRINTF_(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#elif defined(_WIN32) && defined(__GNUC__)
#define FERRY_VISIBLE_
#define FERRY_PRINTF_(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined(__GNUC__)
#define FERRY_VISIBLE_ __attribute__((visibility("default")))
#define FERRY_PRINTF_(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define FERRY_VISIBLE_
#define FERRY_PRINTF_(format_index)
#endif

/* ISO C promises strings of only 4,095 characters. */
#if defined(__GNUC__)
#define FERRY_LONG_TEXT_ __extension__
#else
#define FERRY_LONG_TEXT_
#endif

/* FERRY_OPTIONS makes a pointer to a temporary options struct from designated initialisers, and records the struct's
 * size so that a later release can add members. A member that is left out is zero, which is its default. */
#ifdef __cplusplus
#define FERRY_API extern "C" FERRY_VISIBLE_
#define FERRY_CAST_(type, value) static_cast<type>(value)
#include <ferry/options_cpp.h>
#else
#define FERRY_API extern FERRY_VISIBLE_
#define FERRY_CAST_(type, value) ((type)(value))
#define FERRY_OPTIONS(type, ...) (&(const type){.struct_size = sizeof(type), __VA_ARGS__})
#define FERRY_WRITABLE_OPTIONS_(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})
#endif

/* Handles. Each may be shared between threads, and none outlives the device that it was made from. */
typedef struct ferry_device ferry_device;
typedef struct ferry_stream ferry_stream;
typedef struct ferry_event ferry_event;
typedef struct ferry_program ferry_program;
typedef struct ferry_kernel ferry_kernel;

/* How a call ended. There is one failure for each way that a caller would react. */
typedef enum ferry_status {
    FERRY_OK = 0,
    FERRY_PENDING,           /* a timed wait ran out; not a failure */
    FERRY_ERR_INVALID,       /* a mistake in the call: change the program */
    FERRY_ERR_NO_DEVICE,     /* no OpenCL, or no such device: fall back to the CPU */
    FERRY_ERR_BUILD,         /* the kernel source does not compile: the text holds the compiler's log */
    FERRY_ERR_IO,            /* a file cannot be read or written */
    FERRY_ERR_OUT_OF_MEMORY, /* free something, or work in parts */
    FERRY_ERR_LIMIT,         /* over a fixed limit of the device or of Ferry: ask for less */
    FERRY_ERR_UNSUPPORTED,   /* the device lacks a feature: take another path */
    FERRY_ERR_DRIVER,        /* the driver refused a call; the device is still usable */
    FERRY_ERR_DEVICE_LOST,   /* the driver failed while running a command: close the device */
    FERRY_ERR_FORKED,        /* called in a child forked after OpenCL started: exec, or fork earlier */
    FERRY_ERR_CHECK,         /* FERRY_CHECK found a mistake that a GPU could punish: change the program */
    FERRY_ERR_USER           /* never made by Ferry: for host functions and libraries to fail with */
} ferry_status;

/* Where a call was made. `file` must outlive the work that the call queues; NULL leaves the site out of messages. */
typedef struct ferry_site {
    const char *file;
    int line;
} ferry_site;

/* Make a site: any, the line where the macro stands, or none. */
static inline ferry_site ferry_site_of(const char *file, int line)
{
    const ferry_site site = {file, line};
    return site;
}
#define FERRY_HERE ferry_site_of(__FILE__, __LINE__)
#define FERRY_NOWHERE ferry_site_of(NULL, 0)

/* This thread's latest failure as a sentence, or "" before the first. Success leaves it alone. A call that fails
 * because it was given NULL adds to the text, so the first cause stays in front, unless a wait has returned that.
 * The pointer is valid until this thread's next failure. */
FERRY_API const char *ferry_last_error(void);

/* The status that goes with ferry_last_error, for calls that return a handle. */
FERRY_API ferry_status ferry_last_status(void);

/* Sets this thread's error and returns `status`: how a host function or a library says why it failed.
 * The arguments may include ferry_last_error(). */
FERRY_API ferry_status ferry_set_error_at(ferry_site site, ferry_status status, const char *format, ...)
    FERRY_PRINTF_(3);
#define ferry_set_error(...) ferry_set_error_at(FERRY_HERE, __VA_ARGS__)

/* For a library's own options: copies a struct made by FERRY_OPTIONS, of any release, into `full`, which is this
 * release's. Members that the caller did not know are zero. Fails if one that this release does not know is set. */
FERRY_API ferry_status ferry_read_options_at(ferry_site site, void *full, size_t full_size, const void *given);

/* No elements, in an option whose 0 stands for a larger default, such as the `capacity` of a selection. The macros put
 * it in for a value that is computed and turns out to be 0, so only code that fills a struct itself needs it. */
#define FERRY_ZERO (SIZE_MAX - 1)

/* How they do that, for a library's own macros: makes the size_t at `offset` FERRY_ZERO if it is 0, and the text of the
 * initialisers, `written`, gives `member` anything but a plain 0. Returns `options`. */
FERRY_API void *ferry_keep_zero(void *options, size_t offset, const char *member, const char *written);
#define FERRY_KEEP_ZERO_(type, member, written, options) \
    FERRY_CAST_(const type *, ferry_keep_zero(options, offsetof(type, member), #member, FERRY_LONG_TEXT_ written))

/* The enumerator's own name, such as "FERRY_ERR_BUILD". */
FERRY_API const char *ferry_status_name(ferry_status status);

/* The version of the library that is running, as "MAJOR.MINOR.PATCH". */
FERRY_API const char *ferry_version(void);

/* Each level includes those before it. */
typedef enum ferry_log_level {
    FERRY_LOG_OFF,
    FERRY_LOG_WARN, /* Ferry took a slower way round something */
    FERRY_LOG_INFO, /* devices opened, programs built */
    FERRY_LOG_DEBUG
} ferry_log_level;

/* Chooses what the whole process prints on standard error, in place of FERRY_LOG. */
FERRY_API void ferry_set_log_level(ferry_log_level level);

/* The type of an element: a signed integer, an unsigned one or a floating-point number, of so many bits.
 * <ferry/numbers.h> has the host's types for the 16-bit and complex ones. */
typedef enum ferry_type {
    FERRY_UNTYPED, /* no type given, or void */
    FERRY_I8,
    FERRY_U8,
    FERRY_I16,
    FERRY_U16,
    FERRY_I32,
    FERRY_U32,
    FERRY_I64,
    FERRY_U64,
    FERRY_F32,
    FERRY_F64,
    FERRY_F16,              /* half precision */
    FERRY_STRUCT,           /* describes arguments and parameters that are known by their size alone */
    FERRY_BF16,             /* bfloat16 */
    FERRY_COMPLEX_F32 = 16, /* a real part, then an imaginary one */
    FERRY_COMPLEX_F64
} ferry_type;

/* The bytes in one number of this type; 0 for what is not a number. */
FERRY_API size_t ferry_type_size(ferry_type type);

/* The type's name in OpenCL C, such as "uint"; "void" and "struct" for what is not a number.
 * Those that OpenCL C lacks are "bfloat16", "complex float" and "complex double". */
FERRY_API const char *ferry_type_name(ferry_type type);

#endif
