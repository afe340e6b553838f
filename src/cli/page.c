#include "page.h"

#include "format.h"

#include <string.h>

static void write_value(FILE *to, json_span value)
{
    if (value.at)
        format_json_for_page(to, value.at, (size_t)(value.end - value.at));
    else
        fputs("null", to);
}

static void write_values(FILE *to, const char *key, const json_span *values, size_t count)
{
    fprintf(to, ",\n\"%s\":[", key);
    for (size_t i = 0; i < count; i++) {
        fputs(i > 0 ? "," : "", to);
        write_value(to, values[i]);
    }
    fputc(']', to);
}

static void write_places(FILE *to, const trace_digest *digest)
{
    fputs(",\n\"processes\":[", to);
    for (size_t i = 0; i < digest->process_count; i++) {
        fprintf(to, "%s{\"id\":%.0f,\"name\":", i > 0 ? "," : "", digest->processes[i].id);
        write_value(to, digest->processes[i].name);
        fputs(",\"profile\":", to);
        write_value(to, digest->processes[i].profile);
        fputc('}', to);
    }
    fputs("],\n\"tracks\":[", to);
    for (size_t i = 0; i < digest->track_count; i++) {
        const digest_track *track = &digest->tracks[i];
        fprintf(to, "%s{\"process\":%zu,\"id\":%.0f,\"name\":", i > 0 ? "," : "", track->process, track->id);
        write_value(to, track->name);
        fputc('}', to);
    }
    fputc(']', to);
}

static void write_slices(FILE *to, const trace_digest *digest)
{
    fputs(",\n\"slices\":[", to);
    for (size_t i = 0; i < digest->slice_count; i++) {
        const digest_slice *slice = &digest->slices[i];
        fprintf(to, "%s\n[%zu,%zu,%.3f,%.3f,%.3f,%zu,", i > 0 ? "," : "", slice->track, slice->category, slice->start,
                slice->end, slice->busy, slice->count);
        write_value(to, slice->name);
        fputc(',', to);
        write_value(to, slice->arguments);
        fputc(']', to);
    }
    fputc(']', to);
}

static void write_data(FILE *to, const trace_digest *digest, const char *title)
{
    fputs("{\"title\":", to);
    format_json_string(to, title);
    fprintf(to, ",\"damaged\":%zu,\"leftOut\":%zu,\"cutShort\":%s,\"mergedBelow\":%.0f", digest->damaged_count,
            digest->left_out_count, digest->is_cut_short ? "true" : "false", digest->merged_below);
    write_places(to, digest);
    write_values(to, "categories", digest->categories, digest->category_count);
    write_values(to, "samples", digest->samples, digest->sample_count);
    write_values(to, "arrowEnds", digest->arrow_ends, digest->arrow_end_count);
    write_slices(to, digest);
    fputc('}', to);
}

/* NULL if there is no such file. */
static const char *file_called(const char *name, size_t length)
{
    const ferry_header *file = page_files;
    while (file->name && (strlen(file->name) != length || memcmp(file->name, name, length) != 0))
        file++;
    return file->text;
}

/* In report.html, {{NAME}} stands for the file of that name, and {{data}} for the digest. */
void page_write(FILE *to, const trace_digest *digest, const char *title)
{
    const char *rest = file_called("report.html", strlen("report.html"));
    for (const char *mark; (mark = strstr(rest, "{{")) != NULL;) {
        fprintf(to, "%.*s", (int)(mark - rest), rest);
        const size_t length = strcspn(mark + 2, "}");
        const char *included = file_called(mark + 2, length);
        if (included)
            fputs(included, to);
        else
            write_data(to, digest, title);
        rest = mark + 2 + length + 2;
    }
    fputs(rest, to);
}
