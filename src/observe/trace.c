#include "observe/trace.h"

#include "base/format.h"
#include "os/thread.h"

#include <inttypes.h>

static const char *const categories[] = {
    [OBSERVED_LAUNCH] = "kernel",   [OBSERVED_UPLOAD] = "upload",      [OBSERVED_DOWNLOAD] = "download",
    [OBSERVED_COPY] = "copy",       [OBSERVED_HOST_FUNCTION] = "call", [OBSERVED_EVENT] = "event",
    [OBSERVED_AFTER] = "after",     [OBSERVED_OTHER] = "other",        [OBSERVED_MIGRATION] = "migration",
    [OBSERVED_STAGING] = "staging", [OBSERVED_PINNING] = "pinning",    [OBSERVED_BUILD] = "build",
    [OBSERVED_WAIT] = "wait",       [OBSERVED_RANGE] = "range",
};

typedef struct {
    uint64_t process;
    uint64_t thread;
} track_name;

/* Whole nanoseconds, so that slices which touch do not overlap once they are rounded. */
static uint64_t nanoseconds_at(const trace *timeline, double at)
{
    const double since = at - trace_file_origin(timeline->file);
    return since > 0 ? (uint64_t)(since * 1e9) : 0;
}

static void add_microseconds(text *out, const char *key, uint64_t nanoseconds)
{
    text_format(out, ",\"%s\":%" PRIu64 ".%03u", key, nanoseconds / 1000, (unsigned)(nanoseconds % 1000));
}

static void add_string(text *out, const char *key, const char *value)
{
    text_format(out, ",\"%s\":\"", key);
    format_json_escaped(out, value);
    text_add(out, "\"");
}

static void add_site(text *out, ferry_site site)
{
    text_add(out, "\"site\":\"");
    if (site.file) {
        format_json_escaped(out, site.file);
        text_format(out, ":%d", site.line);
    }
    text_add(out, "\"");
}

static void begin_event(text *out, char type, const char *name, track_name track)
{
    text_format(out, ",\n{\"ph\":\"%c\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64, type, track.process, track.thread);
    add_string(out, "name", name);
}

static void name_track(text *out, const char *what, track_name track, const char *name)
{
    begin_event(out, 'M', what, track);
    text_add(out, ",\"args\":{\"name\":\"");
    format_json_escaped(out, name);
    text_add(out, "\"}}");
}

ferry_status trace_open(trace *timeline, const char *path, const ferry_device_info *device)
{
    timeline->file = trace_file_open(path);
    if (!timeline->file)
        return ferry_last_status();
    timeline->process = trace_file_new_id(timeline->file);
    name_track(trace_file_begin(timeline->file), "process_name", (track_name){timeline->process, timeline->process},
               device->name);
    trace_file_end(timeline->file);
    return FERRY_OK;
}

uint64_t trace_add_stream(const trace *timeline, const char *name)
{
    const track_name track = {timeline->process, trace_file_new_id(timeline->file)};
    name_track(trace_file_begin(timeline->file), "thread_name", track, name);
    trace_file_end(timeline->file);
    return track.thread;
}

static track_name track_of_this_thread(const trace *timeline, text *out)
{
    static _Thread_local double named_in;
    const track_name track = {TRACE_HOST, os_thread_id()};
    if (named_in != trace_file_origin(timeline->file))
        name_track(out, "thread_name", track, os_thread_name().text);
    named_in = trace_file_origin(timeline->file);
    return track;
}

static void add_arguments(text *out, const observation *seen)
{
    text_add(out, ",\"args\":{");
    add_site(out, seen->site);
    if (seen->kind == OBSERVED_LAUNCH && seen->grid.dimensions > 0) {
        const size_t *threads = seen->grid.threads;
        const size_t *block = seen->grid.block;
        text_format(out, ",\"threads\":\"%zu x %zu x %zu\",\"block\":\"%zu x %zu x %zu\"", threads[0], threads[1],
                    threads[2], block[0], block[1], block[2]);
    }
    if (seen->bytes > 0)
        text_format(out, ",\"bytes\":%zu", seen->bytes);
    if (seen->bytes > 0 && seen->kind != OBSERVED_OTHER && observation_seconds(seen) > 0)
        text_format(out, ",\"GB/s\":%s",
                    format_decimal((double)seen->bytes / observation_seconds(seen) * 1e-9, 3).text);
    if (seen->route != FERRY_ROUTE_NONE)
        add_string(out, "route", ferry_route_name(seen->route));
    if (seen->issued > 0)
        add_microseconds(out, "queued_us", (uint64_t)((seen->start - seen->issued) * 1e9));
    text_add(out, "}}");
}

/* An arrow runs from the start of an event's slice to the end of each slice that awaits it. */
static void add_arrow_end(text *out, const observation *seen, track_name track, uint64_t start, uint64_t end)
{
    const bool is_tail = seen->kind == OBSERVED_EVENT;
    begin_event(out, is_tail ? 's' : 'f', "dependency", track);
    add_microseconds(out, "ts", is_tail || end == start ? start : end - 1);
    text_format(out, ",\"cat\":\"dependency\",\"id\":%" PRIu64 "%s}", seen->link, is_tail ? "" : ",\"bp\":\"e\"");
}

void trace_write(const trace *timeline, uint64_t track, const observation *seen)
{
    const uint64_t start = nanoseconds_at(timeline, seen->start);
    const uint64_t end = nanoseconds_at(timeline, seen->end);
    text *out = trace_file_begin(timeline->file);
    const track_name where =
        track == THIS_THREAD ? track_of_this_thread(timeline, out) : (track_name){timeline->process, track};
    begin_event(out, 'X', seen->name, where);
    add_string(out, "cat", categories[seen->kind]);
    add_microseconds(out, "ts", start);
    add_microseconds(out, "dur", end - start);
    add_arguments(out, seen);
    if (seen->link != 0)
        add_arrow_end(out, seen, where, start, end);
    trace_file_end(timeline->file);
}

static text *begin_device_event(const trace *timeline, char type, const char *name, double at)
{
    text *out = trace_file_begin(timeline->file);
    begin_event(out, type, name, (track_name){timeline->process, timeline->process});
    add_microseconds(out, "ts", nanoseconds_at(timeline, at));
    return out;
}

void trace_write_memory(const trace *timeline, double at, const size_t bytes[MEMORY_KINDS])
{
    text_format(begin_device_event(timeline, 'C', "memory in use", at),
                ",\"args\":{\"device\":%zu,\"pinned\":%zu,\"mapped\":%zu,\"managed\":%zu}}", bytes[FERRY_MEM_DEVICE],
                bytes[FERRY_MEM_PINNED], bytes[FERRY_MEM_MAPPED], bytes[FERRY_MEM_MANAGED] + bytes[FERRY_MEM_MIRRORED]);
    trace_file_end(timeline->file);
}

static void add_seconds(text *out, const char *key, double seconds)
{
    text_format(out, ",\"%s\":%s", key, format_decimal(seconds, 9).text);
}

static void add_figures(text *out, const ferry_profile *figures)
{
    text_format(out,
                "\"launches\":%zu,\"uploads\":%zu,\"downloads\":%zu,\"upload_bytes\":%zu,\"download_bytes\":%zu,"
                "\"waits\":%zu",
                figures->launches, figures->uploads, figures->downloads, figures->upload_bytes, figures->download_bytes,
                figures->waits);
    add_seconds(out, "wall_seconds", figures->wall_seconds);
    add_seconds(out, "kernel_seconds", figures->kernel_seconds);
    add_seconds(out, "upload_seconds", figures->upload_seconds);
    add_seconds(out, "download_seconds", figures->download_seconds);
    add_seconds(out, "other_seconds", figures->other_seconds);
    add_seconds(out, "build_seconds", figures->build_seconds);
    add_seconds(out, "idle_seconds", figures->idle_seconds);
    add_seconds(out, "transfer_seconds", figures->transfer_seconds);
    add_seconds(out, "overlap_seconds", figures->overlap_seconds);
    add_seconds(out, "wait_seconds", figures->wait_seconds);
}

static void add_kernel(text *out, const ferry_kernel_times *kernel)
{
    text_format(out, "{\"launches\":%zu", kernel->launches);
    add_string(out, "name", kernel->name);
    add_seconds(out, "seconds", kernel->seconds);
    add_seconds(out, "shortest_seconds", kernel->shortest_seconds);
    add_seconds(out, "longest_seconds", kernel->longest_seconds);
    text_add(out, "}");
}

static void add_finding(text *out, const ferry_finding *finding)
{
    text_add(out, "{");
    add_site(out, finding->site);
    add_string(out, "kind", ferry_finding_kind_name(finding->kind));
    add_seconds(out, "seconds", finding->seconds);
    text_format(out, ",\"count\":%zu,\"bytes\":%zu", finding->count, finding->bytes);
    add_string(out, "problem", finding->problem);
    add_string(out, "remedy", finding->remedy);
    text_add(out, "}");
}

void trace_write_profile(const trace *timeline, double at, const ferry_profile *figures)
{
    const size_t most = 100;
    text *out = begin_device_event(timeline, 'i', "profile", at);
    text_add(out, ",\"cat\":\"profile\",\"s\":\"p\",\"args\":{");
    add_figures(out, figures);
    add_microseconds(out, "start_us", nanoseconds_at(timeline, at - figures->wall_seconds));
    text_add(out, ",\"kernels\":[");
    for (size_t i = 0; i < figures->kernel_count && i < most; i++) {
        text_add(out, i > 0 ? "," : "");
        add_kernel(out, figures->kernels[i]);
    }
    text_add(out, "],\"findings\":[");
    for (size_t i = 0; i < figures->finding_count && i < most; i++) {
        text_add(out, i > 0 ? "," : "");
        add_finding(out, figures->findings[i]);
    }
    text_add(out, "]}}");
    trace_file_end(timeline->file);
}
