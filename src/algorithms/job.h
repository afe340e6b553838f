/* One call of an algorithm. Its first failure sticks and later steps do nothing, so the steps need no checks:
 *
 *     job_check_number_type(work, "the type", type);
 *     operand in = operand_check(work, "in", from, type, n, OPERAND_READ);
 *     operand out = operand_check(work, "out", to, type, n, OPERAND_WRITE);
 *     operand_check_same_or_apart(work, &out, &in);
 *
 *     variant source = variant_of(work, "negate.cl");
 *     variant_define(&source, "T", ferry_type_name(type));
 *     ferry_program *program = variant_build(work, &source);
 *
 *     operand_ship(work, &in);
 *     operand_ship(work, &out);
 *     job_launch(work, program, "negate", ferry_at_least(n), operand_out(&out), operand_in(&in), n);
 *     operand_return(work, &out); */
#ifndef FERRY_ALGORITHMS_JOB_H
#define FERRY_ALGORITHMS_JOB_H

#include "algorithms/library.h"
#include "memory/stream_memory.h"

enum {
    JOB_MAX_SCRATCH = 32,
    SELF_TEST_PATHS = 5
};

/* The status of a job whose program is wrong on this device. It has set the error, but not failed its stream. */
#define JOB_REJECTED FERRY_PENDING

/* What a call tells the self-test of its program, beyond its options. */
typedef struct {
    size_t span;      /* the elements of one tile */
    size_t count;     /* see job_planned_count */
    unsigned path;    /* calls that launch other kernels of one program have other paths, each with its own self_test */
    const void *plan; /* of a type that the algorithm and its self-test share */
    uint32_t operators; /* of a fused kernel, whose build options do not name them: see operator_bit */
} self_test_hints;

typedef struct job {
    ferry_site site;
    const char *name; /* of the public call, for messages */
    ferry_stream *stream;
    ferry_device *device;
    const ferry_device_info *info;
    library *library;
    ferry_family family; /* FERRY_FAMILY_FAST may wait for another block only if info->has_forward_progress */
    ferry_status status;
    void *scratch[JOB_MAX_SCRATCH];
    size_t scratch_count;

    const struct algorithm *algorithm;
    const void *options;   /* as job_read_options left them */
    self_test_hints hints; /* for variant_of to pass on */
    bool is_tested;
    bool rejection_is_new;         /* and not an earlier result */
    struct program_entry *unbuilt; /* if that is why the job was rejected */
    struct repeat *repeat;         /* as long as one launch could stand for the call: see repeat.h */
    /* Set if the job is a step of a self-test. `device` is then the sandbox's. */
    struct sandbox *sandbox;
    const self_test_hints *under_test;
} job;

/* Frees all but the first so many, in stream order. */
void job_free_scratch(job *work, size_t kept);
/* Frees the scratch memory, in stream order, and returns the first failure. */
ferry_status job_end(job *work);

static inline bool job_ok(const job *work)
{
    return work->status == FERRY_OK;
}

/* Fails the job and its stream with "SITE: NAME: message". Returns false. */
bool job_refuse(job *work, ferry_status status, const char *format, ...) FERRY_PRINTF_(3);
/* Takes the status of a call that has set the error, and fails the stream if that call did not. Returns job_ok. */
bool job_take(job *work, ferry_status status);

/* ferry_read_options_at. */
bool job_read_options(job *work, void *full, size_t full_size, const void *given);
/* Refuses FERRY_REFUSED_TYPE, with the error that came with it. The next four begin with this. */
bool job_check_pointees(job *work, ferry_type type);
/* For elements that are only moved, which any device can do. */
bool job_check_any_type(job *work, const char *what, ferry_type type);
/* Any number type that the device can compute with. */
bool job_check_computed_type(job *work, const char *what, ferry_type type);
/* Refuses all but the ten number types, and FERRY_F64 on a device without it. */
bool job_check_number_type(job *work, const char *what, ferry_type type);
bool job_check_integer_type(job *work, const char *what, ferry_type type);
/* Refuses FERRY_F64 and FERRY_COMPLEX_F64 on a device without them. */
bool job_check_double_precision(job *work, const char *what, ferry_type type);

/* Device memory that lasts until job_end. NULL once the job has failed. */
void *job_scratch(job *work, size_t bytes);
/* STREAM_ZEROS_BYTES of device memory for counters and flags. It is zero when a launch starts, and that same launch
 * must leave it so. Kernels take it whole, from its start. NULL once the job has failed. */
void *job_zeros(job *work);
/* ferry_bind. What is still bound at job_end is freed, and not brought back. */
void *job_bind(job *work, ferry_arg range);
/* If `from` is scratch memory, from job_scratch or job_bind, copies and frees it. */
void job_bring_back(job *work, void *to, void *from, size_t bytes);
void job_zero(job *work, void *memory, size_t bytes);
void job_copy(job *work, void *to, const void *from, size_t bytes);

/* The count by which to choose a program: `count` itself, or in a self-test that of the call under test. */
size_t job_planned_count(job *work, size_t count);

/* The largest power of two, at most `wanted`, that a block of this device may have. */
size_t job_block_threads(const job *work, size_t wanted);

/* In place of ferry_null() a kernel may get a few bytes of scratch memory, so a pointer that is not NULL may still have
 * room for only one element. */
void job_launch_args(job *work, ferry_program *program, const char *kernel, ferry_grid grid, const ferry_arg *args,
                     size_t count);
/* job_launch(work, program, "kernel", grid, arguments...), with the arguments of ferry_launch. */
#define job_launch(work, program, kernel, ...)                                                \
    job_launch_args(work, program, kernel, FERRY_FIRST_(__VA_ARGS__, 0),                      \
                    &(const ferry_arg[]){ferry_null() FERRY_EACH_BUT_FIRST_(__VA_ARGS__)}[1], \
                    FERRY_COUNT_BUT_FIRST_(__VA_ARGS__))

#endif
