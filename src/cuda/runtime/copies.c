/* Every argument is checked here first, since an error in Ferry's copy would stop the stream's other work. */
#include "copies.h"

#include "base/numbers.h"
#include "modules.h"
#include "registered.h"
#include "streams.h"

#include <ferry.h>

#define TAKEN_AT_THE_CALL (64 * KIB)

static size_t span_of(copy_end end, struct cudaExtent shape)
{
    const size_t last_row =
        capped_sum(capped_product(shape.depth - 1, end.slice_pitch), capped_product(shape.height - 1, end.row_pitch));
    return capped_sum(last_row, shape.width);
}

/* Describes registered memory as pinned, with no `base`. */
static cudaError_t check_end(const char *name, copy_end end, struct cudaExtent shape, ferry_pointer_info *info)
{
    if (!end.start)
        return fail_null(name);
    if (shape.height > 1 && end.row_pitch < shape.width)
        return fail(cudaErrorInvalidPitchValue, "the pitch of %s is %zu, less than a row's %zu bytes", name,
                    end.row_pitch, shape.width);
    if (shape.depth > 1 && end.slice_pitch < span_of(end, make_cudaExtent(shape.width, shape.height, 1)))
        return fail(cudaErrorInvalidValue, "%s has fewer than %zu rows in a slice", name, shape.height);
    TRY(from_ferry(ferry_pointer_describe_at(here(), end.start, info, sizeof *info)));
    const size_t span = span_of(end, shape);
    const size_t offset = info->base ? (size_t)(end.start - (char *)info->base) : 0;
    if (info->base && span > info->bytes - offset)
        return fail(cudaErrorInvalidValue, "%s has %zu bytes, and %zu at offset %zu run past its end", name,
                    info->bytes, span, offset);
    if (span >> 47)
        return fail(cudaErrorInvalidValue, "%zu bytes is more than any array holds. Is a size negative?", span);
    if (info->kind == FERRY_MEM_HOST && registered_by(end.start, span))
        info->kind = FERRY_MEM_PINNED;
    return cudaSuccess;
}

static ferry_status queue_box(ferry_stream *queue, copy_end to, copy_end from, struct cudaExtent shape)
{
    if (shape.height == 1 && shape.depth == 1)
        return ferry_copy_at(here(), queue, to.start, from.start, shape.width);
    const bool has_rows = shape.height > 1;
    const bool has_slices = shape.depth > 1;
    return ferry_copy_strided_at(here(), queue,
                                 FERRY_OPTIONS(ferry_copy_strided_options, .to = to.start, .from = from.start,
                                               .row_bytes = shape.width, .rows = shape.height, .slices = shape.depth,
                                               .to_row_pitch = has_rows ? to.row_pitch : 0,
                                               .to_slice_pitch = has_slices ? to.slice_pitch : 0,
                                               .from_row_pitch = has_rows ? from.row_pitch : 0,
                                               .from_slice_pitch = has_slices ? from.slice_pitch : 0));
}

static size_t bytes_in(struct cudaExtent shape)
{
    return shape.width * shape.height * shape.depth;
}

static copy_end packed(char *start, struct cudaExtent shape)
{
    return (copy_end){start, shape.width, shape.width * shape.height};
}

/* CUDA leaves a copy between overlapping ranges undefined, and programs shift arrays with it all the same. */
static ferry_status queue_through_scratch(ferry_stream *queue, const copy_request *copy)
{
    char *scratch = ferry_scratch_at(here(), queue, bytes_in(copy->shape));
    if (!scratch)
        return ferry_last_status();
    queue_box(queue, packed(scratch, copy->shape), copy->from, copy->shape);
    const ferry_status status = queue_box(queue, copy->to, packed(scratch, copy->shape), copy->shape);
    ferry_free_at(here(), scratch);
    return status;
}

static ferry_status queue_copy(const copy_request *copy, bool waits)
{
    ferry_stream *queue = copy->stream->queue;
    if (ranges_overlap((uintptr_t)copy->to.start, span_of(copy->to, copy->shape), (uintptr_t)copy->from.start,
                       span_of(copy->from, copy->shape)))
        return queue_through_scratch(queue, copy);
    if (waits && copy->shape.height == 1 && copy->shape.depth == 1)
        return ferry_copy_wait_at(here(), queue, copy->to.start, copy->from.start, copy->shape.width);
    return queue_box(queue, copy->to, copy->from, copy->shape);
}

static bool is_on_host(ferry_memory_kind kind)
{
    return kind != FERRY_MEM_DEVICE && kind != FERRY_MEM_MANAGED;
}

/* The program may reuse an ordinary source, or read an ordinary destination, as soon as any copy returns. So it may
 * with both ends of a copy within the host, even if they are pinned. */
static bool must_wait(const copy_request *copy, ferry_memory_kind to, ferry_memory_kind from)
{
    if (!copy->is_async)
        return to != FERRY_MEM_DEVICE || from != FERRY_MEM_DEVICE;
    if (to == FERRY_MEM_HOST || (is_on_host(to) && is_on_host(from)))
        return true;
    return from == FERRY_MEM_HOST &&
           (span_of(copy->from, copy->shape) > TAKEN_AT_THE_CALL || stream_may_follow_host_function(copy->stream));
}

static void do_nothing(void *unused)
{
    (void)unused;
}

/* The host may write registered memory until the copy's turn. Ferry would take a snapshot of a small source at the
 * call, but takes none behind a host function. */
static ferry_status prevent_snapshot(const copy_request *copy, const ferry_pointer_info *from)
{
    if (from->kind != FERRY_MEM_PINNED || from->base || copy->stream->capture ||
        span_of(copy->from, copy->shape) > TAKEN_AT_THE_CALL)
        return FERRY_OK;
    const ferry_status status = ferry_defer_at(here(), copy->stream->queue, do_nothing, NULL);
    stream_note_host_function(copy->stream);
    return status;
}

typedef enum {
    BEFORE_THE_WORK,
    AFTER_THE_WORK
} moment;

/* As in CUDA, the default stream's work on another device's memory is ordered with that device's default stream too. */
static cudaError_t order_with_owner(cudaStream_t stream, const ferry_pointer_info *memory, moment now)
{
    if (is_on_host(memory->kind) || memory->device == stream->owner->device)
        return cudaSuccess;
    const int ordinal = context_ordinal_of(memory->device);
    cudaStream_t own = NULL;
    cudaStream_t other = NULL;
    TRY(stream_default_of(stream->owner, &own));
    if (stream != own || ordinal < 0)
        return cudaSuccess;
    TRY(stream_default_of(context_if_open(ordinal), &other));
    return now == BEFORE_THE_WORK ? stream_follow(own, other) : stream_follow(other, own);
}

cudaError_t copy_box(copy_request copy)
{
    if (copy.kind > cudaMemcpyDefault)
        return fail(cudaErrorInvalidMemcpyDirection, "%u is no cudaMemcpyKind", (unsigned)copy.kind);
    TRY(stream_resolve(&copy.stream));
    if (copy.shape.width == 0 || copy.shape.height == 0 || copy.shape.depth == 0)
        return cudaSuccess;
    ferry_pointer_info to;
    ferry_pointer_info from;
    TRY(check_end("the copy's destination", copy.to, copy.shape, &to));
    TRY(check_end("the copy's source", copy.from, copy.shape, &from));
    if (to.kind == FERRY_MEM_HOST && from.kind == FERRY_MEM_HOST && copy.kind != cudaMemcpyHostToHost &&
        copy.kind != cudaMemcpyDefault)
        return fail(cudaErrorInvalidValue, "the copy's kind names the device, but neither %p nor %p is from cudaMalloc",
                    (void *)copy.to.start, (void *)copy.from.start);

    TRY(order_with_owner(copy.stream, &to, BEFORE_THE_WORK));
    TRY(order_with_owner(copy.stream, &from, BEFORE_THE_WORK));
    TRY(stream_begin_work(copy.stream));
    const bool waits = !copy.stream->capture && must_wait(&copy, to.kind, from.kind);
    ferry_status status = waits ? FERRY_OK : prevent_snapshot(&copy, &from);
    if (status == FERRY_OK)
        status = queue_copy(&copy, waits);
    TRY(stream_end_work(copy.stream, status));
    TRY(order_with_owner(copy.stream, &to, AFTER_THE_WORK));
    TRY(order_with_owner(copy.stream, &from, AFTER_THE_WORK));
    return waits ? stream_wait(copy.stream) : cudaSuccess;
}

static copy_request rows_of(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes,
                            size_t rows, enum cudaMemcpyKind kind)
{
    return (copy_request){
        .to = {to, to_pitch, 0}, .from = {(char *)from, from_pitch, 0}, .shape = {row_bytes, rows, 1}, .kind = kind};
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes, size_t rows,
                         enum cudaMemcpyKind kind)
{
    return copy_box(rows_of(to, to_pitch, from, from_pitch, row_bytes, rows, kind));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t row_bytes,
                              size_t rows, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    copy_request copy = rows_of(to, to_pitch, from, from_pitch, row_bytes, rows, kind);
    copy.stream = stream;
    copy.is_async = true;
    return copy_box(copy);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return cudaMemcpy2D(to, bytes, from, bytes, bytes, 1, kind);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, bytes, from, bytes, bytes, 1, kind, stream);
}

/* As in CUDA, it follows the work of both devices. */
cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    const int ends[] = {to_device, from_device};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        const ferry_device_info *info = NULL;
        TRY(context_describe(ends[i], &info));
        if (context_if_open(ends[i]))
            TRY(streams_wait_for_all(context_if_open(ends[i])));
    }
    TRY(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToDevice));
    return cudaStreamSynchronize(NULL);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream)
{
    (void)to_device, (void)from_device;
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream);
}

static ferry_status queue_fill(ferry_stream *queue, copy_end to, unsigned char value, struct cudaExtent shape)
{
    const size_t bytes = bytes_in(shape);
    if (span_of(to, shape) == bytes)
        return ferry_fill_at(here(), queue, to.start, &value, 1, bytes);
    char *scratch = ferry_scratch_at(here(), queue, bytes);
    if (!scratch)
        return ferry_last_status();
    ferry_fill_at(here(), queue, scratch, &value, 1, bytes);
    const ferry_status status = queue_box(queue, to, packed(scratch, shape), shape);
    ferry_free_at(here(), scratch);
    return status;
}

static cudaError_t fill_box(copy_end to, int value, struct cudaExtent shape, cudaStream_t stream, bool is_async)
{
    ferry_pointer_info memory;
    TRY(stream_resolve(&stream));
    if (shape.width == 0 || shape.height == 0 || shape.depth == 0)
        return cudaSuccess;
    TRY(check_end("the memory to set", to, shape, &memory));
    if (memory.kind == FERRY_MEM_HOST)
        return fail(cudaErrorInvalidValue, "%p is not from cudaMalloc or another CUDA allocator. Use memset.",
                    (void *)to.start);
    TRY(order_with_owner(stream, &memory, BEFORE_THE_WORK));
    TRY(stream_begin_work(stream));
    TRY(stream_end_work(stream, queue_fill(stream->queue, to, (unsigned char)value, shape)));
    TRY(order_with_owner(stream, &memory, AFTER_THE_WORK));
    return is_async || memory.kind == FERRY_MEM_DEVICE ? cudaSuccess : stream_wait(stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return cudaMemset2D(to, bytes, value, bytes, 1);
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int value, size_t row_bytes, size_t rows)
{
    return fill_box((copy_end){to, pitch, 0}, value, make_cudaExtent(row_bytes, rows, 1), NULL, false);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t row_bytes, size_t rows, cudaStream_t stream)
{
    return fill_box((copy_end){to, pitch, 0}, value, make_cudaExtent(row_bytes, rows, 1), stream, true);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr to, int value, struct cudaExtent extent)
{
    return fill_box((copy_end){to.ptr, to.pitch, to.pitch * to.ysize}, value, extent, NULL, false);
}

/* The address of a part of a variable, on the device of `stream`. */
static cudaError_t locate_symbol(const void *symbol, size_t offset, size_t bytes, cudaStream_t stream, char **address)
{
    const registry_entry *entry = NULL;
    TRY(registry_find_variable(symbol, &entry));
    const cuda_variable *variable = entry->variable;
    if (capped_sum(offset, bytes) > variable->bytes)
        return fail(cudaErrorInvalidValue, "variable %s has %zu bytes, and %zu at offset %zu run past its end",
                    variable->symbol, variable->bytes, bytes, offset);
    TRY(stream_resolve(&stream));
    TRY(module_segment(stream->owner, entry, variable->segment, address));
    *address += variable->offset + offset;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    char *address = NULL;
    if (!pointer)
        return fail_null("the pointer for the address");
    TRY(locate_symbol(symbol, 0, 0, NULL, &address));
    *pointer = address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    const registry_entry *entry = NULL;
    if (!bytes)
        return fail_null("the pointer for the size");
    TRY(registry_find_variable(symbol, &entry));
    *bytes = entry->variable->bytes;
    return cudaSuccess;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    char *to = NULL;
    TRY(locate_symbol(symbol, offset, bytes, NULL, &to));
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    char *from = NULL;
    TRY(locate_symbol(symbol, offset, bytes, NULL, &from));
    return cudaMemcpy(to, from, bytes, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    char *to = NULL;
    TRY(locate_symbol(symbol, offset, bytes, stream, &to));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    char *from = NULL;
    TRY(locate_symbol(symbol, offset, bytes, stream, &from));
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}
