#include "observe/trace_file.h"

#include "base/error.h"
#include "base/list.h"
#include "base/log.h"
#include "base/numbers.h"
#include "os/clock.h"
#include "os/output.h"
#include "os/process.h"
#include "os/thread.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_BUFFER (128 * KIB)
#define LONGEST_DELAY 0.5
#define FIRST_ID 1000000

static const char ending[] = "\n]}\n";

/* Kept when its last device closes, so that one which opens later adds to the same timeline. */
struct trace_file {
    list_link link;
    unsigned users;
    text path;
    double origin;
    _Atomic uint64_t last_id;

    os_mutex lock;
    os_output output; /* open while it has users */
    uint64_t length;  /* without the ending */
    text buffer;
    double written_at;
    os_reason failure; /* empty so far */
};

static os_mutex files_lock = OS_MUTEX_INIT;
static list files;

static void stop_tracing(trace_file *file, os_reason reason)
{
    file->failure = reason;
    log_line(FERRY_LOG_WARN, "the trace '%s' ends here: %s", text_view(&file->path), reason.text);
    if (file->length > 0 && os_output_write(file->output, file->length, ending, strlen(ending)) == 0)
        (void)os_output_cut(file->output, file->length + strlen(ending));
}

static void write_buffer(trace_file *file)
{
    text *buffer = &file->buffer;
    const size_t added = buffer->length;
    text_add(buffer, ending);
    if (!file->failure.text[0] && buffer->failed) {
        stop_tracing(file, (os_reason){"out of host memory"});
    } else if (!file->failure.text[0] && added > 0) {
        const os_file_error error = os_output_write(file->output, file->length, buffer->characters, buffer->length);
        if (error)
            stop_tracing(file, os_file_reason(error));
        else
            file->length += added;
    }
    buffer->length = 0;
    file->written_at = os_now();
}

/* Perfetto's older readers stop at a key that they do not know, so the version is an event. */
static void start_file(trace_file *file)
{
    file->length = 0;
    file->failure = (os_reason){0};
    file->origin = os_now();
    file->last_id = FIRST_ID;
    const os_file_error error = os_output_cut(file->output, 0);
    if (error)
        stop_tracing(file, os_file_reason(error));
    text_format(&file->buffer,
                "{\"traceEvents\":[\n"
                "{\"ph\":\"M\",\"name\":\"ferry_trace\",\"pid\":%d,\"args\":{\"version\":%d,\"library\":\"%s\"}},\n"
                "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":%d,\"args\":{\"name\":\"host\"}}",
                TRACE_HOST, TRACE_VERSION, ferry_version(), TRACE_HOST);
    write_buffer(file);
}

static trace_file *find_or_add(os_output output)
{
    for (list_link *link = files.first; link; link = link->next) {
        trace_file *known = CONTAINER_OF(link, trace_file, link);
        if (known->output.identity.volume == output.identity.volume &&
            known->output.identity.number == output.identity.number)
            return known;
    }
    trace_file *added = calloc(1, sizeof *added);
    if (added) {
        os_mutex_init(&added->lock);
        added->output = output;
        list_append(&files, &added->link);
    }
    return added;
}

static ferry_status refuse(const char *path, const char *reason)
{
    return error_set(FERRY_ERR_IO, "cannot write the trace '%s': %s. Set FERRY_TRACE to a file that can be written.",
                     path, reason);
}

/* Keeps `output` only if it succeeds. */
static ferry_status claim_file(trace_file *file, const char *path, os_output output)
{
    if (!os_output_claim(output))
        return error_set(FERRY_ERR_IO,
                         "another process is writing the trace '%s'. Put %%p in FERRY_TRACE, which stands for the "
                         "process id.",
                         path);
    file->output = output;
    text_free(&file->path);
    text_add(&file->path, path);
    if (file->failure.text[0] || file->length == 0 || output.bytes != file->length + strlen(ending))
        start_file(file);
    if (!file->failure.text[0])
        return FERRY_OK;
    text_free(&file->buffer);
    return refuse(path, file->failure.text);
}

static trace_file *open_shared(const char *path)
{
    os_output output;
    const os_file_error error = os_output_open(path, &output);
    if (error) {
        refuse(path, os_file_reason(error).text);
        return NULL;
    }
    trace_file *file = find_or_add(output);
    ferry_status status = file ? FERRY_OK : error_out_of_host_memory();
    const bool is_first = file && file->users == 0;
    if (is_first)
        status = claim_file(file, path, output);
    if (!is_first || status != FERRY_OK)
        os_output_close(output);
    if (status != FERRY_OK)
        return NULL;
    file->users++;
    return file;
}

trace_file *trace_file_open(const char *path)
{
    text expanded = {0};
    for (const char *mark; (mark = strstr(path, "%p")) != NULL; path = mark + 2) {
        text_add_bytes(&expanded, path, (size_t)(mark - path));
        text_format(&expanded, "%ld", os_process_id());
    }
    text_add(&expanded, path);
    trace_file *file = NULL;
    if (expanded.failed) {
        error_out_of_host_memory();
    } else {
        os_lock(&files_lock);
        file = open_shared(text_view(&expanded));
        os_unlock(&files_lock);
    }
    text_free(&expanded);
    return file;
}

void trace_file_release(trace_file *file)
{
    trace_file_flush(file);
    os_lock(&files_lock);
    if (--file->users == 0) {
        os_output_close(file->output);
        text_free(&file->buffer);
    }
    os_unlock(&files_lock);
}

double trace_file_origin(const trace_file *file)
{
    return file->origin;
}

uint64_t trace_file_new_id(trace_file *file)
{
    return ++file->last_id;
}

text *trace_file_begin(trace_file *file)
{
    os_lock(&file->lock);
    return &file->buffer;
}

void trace_file_end(trace_file *file)
{
    if (file->buffer.length >= LARGEST_BUFFER || os_now() - file->written_at >= LONGEST_DELAY)
        write_buffer(file);
    os_unlock(&file->lock);
}

void trace_file_flush(trace_file *file)
{
    os_lock(&file->lock);
    write_buffer(file);
    os_unlock(&file->lock);
}

ferry_status trace_file_check(trace_file *file)
{
    os_lock(&file->lock);
    const os_reason reason = file->failure;
    os_unlock(&file->lock);
    if (!reason.text[0])
        return FERRY_OK;
    return error_set(FERRY_ERR_IO, "the trace '%s' ends early, as it could not be written: %s", text_view(&file->path),
                     reason.text);
}
