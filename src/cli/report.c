/* ferry report */
#include "command.h"
#include "files.h"
#include "system.h"

#include <stdlib.h>

#ifdef HAVE_JANSSON
#include "page.h"

static void warn_of_gaps(const char *path, const trace_digest *digest)
{
    if (digest->is_cut_short)
        fprintf(stderr, "ferry report: %s: it is cut short or damaged, so the page ends early\n", path);
    if (digest->damaged_count > 0)
        fprintf(stderr, "ferry report: %s: damaged events left out: %zu\n", path, digest->damaged_count);
    if (digest->left_out_count > 0)
        fprintf(stderr, "ferry report: %s: events left out beyond %d devices or %d tracks: %zu\n", path,
                DIGEST_MAX_PROCESSES - 1, DIGEST_MAX_TRACKS, digest->left_out_count);
}

static ferry_status save_page(atomic_file *file, const trace_digest *digest, const char *trace_path)
{
    text page = {0};
    page_write(&page, digest, system_last_name(trace_path));
    ferry_status status = page.failed ? memory_failure() : atomic_file_write(file, "", 0, page.characters, page.length);
    if (status == FERRY_OK)
        status = atomic_file_commit(file);
    text_free(&page);
    return status;
}

static ferry_status convert(const char *trace_path, const char *page_path)
{
    atomic_file file;
    unsigned char *bytes = NULL;
    size_t size = 0;
    trace_digest *digest = NULL;
    ferry_status status = failure_within(atomic_file_prepare(&file, page_path), page_path);
    if (status == FERRY_OK)
        status = failure_within(file_read(trace_path, &bytes, &size), trace_path);
    if (status == FERRY_OK)
        status = failure_within(trace_read((const char *)bytes, size, &digest), trace_path);
    if (status == FERRY_OK) {
        warn_of_gaps(trace_path, digest);
        status = failure_within(save_page(&file, digest, trace_path), page_path);
    }
    if (status == FERRY_OK)
        printf("wrote %s\n", page_path);
    trace_digest_free(digest);
    free(bytes);
    atomic_file_free(&file);
    return status;
}
#else
static ferry_status convert(const char *trace_path, const char *page_path)
{
    (void)trace_path, (void)page_path;
    return failure(FERRY_ERR_UNSUPPORTED,
                   "this Ferry was built without Jansson, which reads the trace. Install it (libjansson-dev on Debian) "
                   "and build Ferry again with -Djansson=enabled, or open the trace in Perfetto.");
}
#endif

static ferry_status report(int argc, char **argv)
{
    const char *trace_path = NULL;
    const char *page_path = NULL;
    const command_option options[] = {{"output", 'o', .value = &page_path}, {.value = &trace_path}};
    if (command_line_read(argc, argv, options, COUNT_OF(options)) != FERRY_OK)
        return ferry_last_status();
    if (!trace_path)
        return usage_failure("name a trace. A program writes one when it runs with FERRY_TRACE=trace.json.");
    page_path = page_path ? page_path : "report.html";
    if (system_is_same_file(trace_path, page_path))
        return usage_failure("%s is the trace itself, which the page would replace. Choose another with -o.",
                             page_path);
    return convert(trace_path, page_path);
}

const command report_command = {
    .name = "report",
    .summary = "turn a trace into a page with its timeline, breakdown and findings",
    .synopsis = "TRACE.json [-o PAGE.html]",
    .help = "Reads a trace that a program wrote under FERRY_TRACE=TRACE.json, and writes one page that needs no other\n"
            "file and no network. A trace that is damaged or cut short gives a page of what can be read.\n"
            "\n"
            "  -o, --output PAGE.html   where to write the page; by default report.html\n",
    .run = report,
};
