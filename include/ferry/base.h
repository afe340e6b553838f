/* What every part of Ferry shares: handles, statuses, call sites and number types.
 *
 * A call that can fail is a macro over an exported function of the same name plus `_at`, whose first parameter is the
 * call site that error messages quote. A library calls the `_at` form to pass on its own caller's site, and other
 * languages call it directly: see <ferry/functions.h>. */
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

/* FERRY_API marks an exported function. FERRY_OPTIONS makes a pointer to a temporary options struct from designated
 * initialisers, and sets `struct_size` so that a later release can add members. A member that is left out is zero,
 * which selects its default. */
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

/* Marks a function that C and C++ compile inline, and that the library also exports for other languages. */
#ifndef FERRY_API_INLINE_
#define FERRY_API_INLINE_ static inline
#endif

/* Handles. Each may be shared between threads, and none outlives the device that it was made from. */
typedef struct ferry_device ferry_device;
typedef struct ferry_stream ferry_stream;
typedef struct ferry_event ferry_event;
typedef struct ferry_program ferry_program;
typedef struct ferry_kernel ferry_kernel;

/* The result of a call. Each error calls for a different reaction from the caller. */
typedef enum ferry_status {
    FERRY_OK = 0,
    FERRY_PENDING,           /* a wait timed out; not an error */
    FERRY_ERR_INVALID,       /* a mistake in the call: change the program */
    FERRY_ERR_NO_DEVICE,     /* no OpenCL, or no such device: fall back to the CPU */
    FERRY_ERR_BUILD,         /* the kernel source does not compile: the message holds the compiler's log */
    FERRY_ERR_IO,            /* a file cannot be read or written */
    FERRY_ERR_OUT_OF_MEMORY, /* free something, or work in parts */
    FERRY_ERR_LIMIT,         /* over a fixed limit of the device or of Ferry: ask for less */
    FERRY_ERR_UNSUPPORTED,   /* the device lacks a feature: take another path */
    FERRY_ERR_DRIVER,        /* the driver refused a call; the device is still usable */
    FERRY_ERR_DEVICE_LOST,   /* the driver failed while running a command: close the device */
    FERRY_ERR_FORKED,        /* called in a child forked after OpenCL started: exec, or fork earlier */
    FERRY_ERR_CHECK,         /* check mode found a bug, such as a race or an overrun: change the program */
    FERRY_ERR_USER           /* for your host functions and libraries to fail with */
} ferry_status;

/* Where a call was made. `file` must outlive the work that the call queues; NULL leaves the site out of messages. */
typedef struct ferry_site {
    const char *file;
    int line;
} ferry_site;

/* ferry_site_of makes a site from a file and a line. FERRY_HERE is the current line, and FERRY_NOWHERE is no site. */
FERRY_API_INLINE_ ferry_site ferry_site_of(const char *file, int line)
{
    const ferry_site site = {file, line};
    return site;
}
#define FERRY_HERE ferry_site_of(__FILE__, __LINE__)
#define FERRY_NOWHERE ferry_site_of(NULL, 0)

/* The message of this thread's latest error, or "" before the first. A successful call does not clear it.
 * A call that fails on a NULL handle appends to the message, so the error that caused the NULL stays in front, unless a
 * wait has already returned that error. The pointer is valid until this thread's next error. */
FERRY_API const char *ferry_last_error(void);

/* The status of this thread's latest error, for calls that return a handle. FERRY_OK before the first. */
FERRY_API ferry_status ferry_last_status(void);

/* Sets this thread's error from a printf format, and returns `status`. A host function or a library uses it to say why
 * it failed. The arguments may include ferry_last_error(). */
FERRY_API ferry_status ferry_set_error_at(ferry_site site, ferry_status status, const char *format, ...)
    FERRY_PRINTF_(3);
#define ferry_set_error(...) ferry_set_error_at(FERRY_HERE, __VA_ARGS__)

/* The same with a plain string in place of a format, for languages that cannot call variadic functions. */
FERRY_API ferry_status ferry_set_error_text_at(ferry_site site, ferry_status status, const char *text);
#define ferry_set_error_text(...) ferry_set_error_text_at(FERRY_HERE, __VA_ARGS__)

/* For a library that takes options: copies `given`, which FERRY_OPTIONS made with any version of the struct, into
 * `full`, which is the library's version. Members that the caller's version lacks become zero. Fails with
 * FERRY_ERR_UNSUPPORTED if the caller set a member that the library's version lacks. */
FERRY_API ferry_status ferry_read_options_at(ferry_site site, void *full, size_t full_size, const void *given);

/* Means "no elements" in an option where 0 selects a default, such as the `capacity` of a selection. Only code that
 * fills an options struct itself needs it: the macros store it when an option is computed and comes out as 0. They find
 * that from the text of the call, so write such an option in the call, not inside a macro of your own. */
#define FERRY_ZERO (SIZE_MAX - 1)

/* For a library's own macros: replaces a 0 in the size_t at `offset` with FERRY_ZERO, if the source text of the
 * initialisers, `written`, sets `member` to anything but a literal 0. Returns `options`. */
FERRY_API void *ferry_keep_zero(void *options, size_t offset, const char *member, const char *written);
#define FERRY_KEEP_ZERO_(type, member, written, options) \
    FERRY_CAST_(const type *, ferry_keep_zero(options, offsetof(type, member), #member, FERRY_LONG_TEXT_ written))

/* The enumerator's own name, such as "FERRY_ERR_BUILD". */
FERRY_API const char *ferry_status_name(ferry_status status);

/* The version of the library that is running, as "MAJOR.MINOR.PATCH". */
FERRY_API const char *ferry_version(void);

/* The value of a constant that <ferry.h> defines as a macro, such as "FERRY_MAX_INPUTS" or "FERRY_ZERO", for languages
 * that cannot read macros. None of them is 0: for any other name, it returns 0 and sets the error. */
FERRY_API uint64_t ferry_constant(const char *name);

/* How much Ferry logs. Each level includes those before it. */
typedef enum ferry_log_level {
    FERRY_LOG_OFF,
    FERRY_LOG_WARN, /* Ferry fell back to a slower path */
    FERRY_LOG_INFO, /* devices opened, programs built */
    FERRY_LOG_DEBUG
} ferry_log_level;

/* Sets the level of the log on standard error, for the whole process. Overrides FERRY_LOG. */
FERRY_API void ferry_set_log_level(ferry_log_level level);

/* The type of an element: a signed integer (I), an unsigned integer (U) or a floating-point number (F), and its width
 * in bits. <ferry/numbers.h> has the host's types for the 16-bit floating-point and complex ones. */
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
