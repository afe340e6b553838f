#include "page.h"

#include <string.h>

/* Each of these returns NULL if memory runs out, and json_pack fails on a NULL. */
static json_t *append(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *array_of(json_t *const *values, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        array = append(array, json_incref(values[i]));
    return array;
}

/* A file's name need not be UTF-8, which json_string insists on. */
static json_t *string_of(const char *characters)
{
    text literal = {0};
    text_add(&literal, "\"");
    format_json_escaped(&literal, characters);
    text_add(&literal, "\"");
    json_t *string = json_loads(text_view(&literal), JSON_DECODE_ANY, NULL);
    text_free(&literal);
    return string;
}

static json_t *data_of(const trace_digest *digest, const char *title)
{
    json_t *processes = json_array();
    for (const digest_process *one = digest->processes; one < digest->processes + digest->process_count; one++)
        processes =
            append(processes, json_pack("{sf sO? sO?}", "id", one->id, "name", one->name, "profile", one->profile));
    json_t *tracks = json_array();
    for (const digest_track *one = digest->tracks; one < digest->tracks + digest->track_count; one++)
        tracks =
            append(tracks, json_pack("{si sf sO?}", "process", (int)one->process, "id", one->id, "name", one->name));
    json_t *slices = json_array();
    for (const digest_slice *one = digest->slices; one < digest->slices + digest->slice_count; one++)
        slices = append(slices, json_pack("[ii fff I O?O?]", (int)one->track, (int)one->category, one->start, one->end,
                                          one->busy, (json_int_t)one->count, one->name, one->arguments));
    return json_pack("{so sI sI sb sf so so so so so so}", "title", string_of(title), "damaged",
                     (json_int_t)digest->damaged_count, "leftOut", (json_int_t)digest->left_out_count, "cutShort",
                     digest->is_cut_short, "mergedBelow", digest->merged_below, "processes", processes, "tracks",
                     tracks, "categories", array_of(digest->categories, digest->category_count), "samples",
                     array_of(digest->samples, digest->sample_count), "arrowEnds",
                     array_of(digest->arrow_ends, digest->arrow_end_count), "slices", slices);
}

/* A '<' could end the script that holds the data. In JSON it can only be in a string, where an escape means the same.
 */
static int add_to_script(const char *json, size_t size, void *page)
{
    for (const char *mark; (mark = memchr(json, '<', size)) != NULL; json = mark + 1) {
        text_add_bytes(page, json, (size_t)(mark - json));
        text_add(page, "\\u003c");
        size -= (size_t)(mark + 1 - json);
    }
    text_add_bytes(page, json, size);
    return 0;
}

static void add_data(text *page, const trace_digest *digest, const char *title)
{
    json_t *data = data_of(digest, title);
    /* Sixteen digits hold any id, and do not turn 0.1 into 0.10000000000000001. */
    if (json_dump_callback(data, add_to_script, page, JSON_COMPACT | JSON_REAL_PRECISION(16)) != 0)
        page->failed = true;
    json_decref(data);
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
void page_write(text *page, const trace_digest *digest, const char *title)
{
    const char *rest = file_called("report.html", strlen("report.html"));
    for (const char *mark; (mark = strstr(rest, "{{")) != NULL;) {
        text_add_bytes(page, rest, (size_t)(mark - rest));
        const size_t length = strcspn(mark + 2, "}");
        const char *included = file_called(mark + 2, length);
        if (included)
            text_add(page, included);
        else
            add_data(page, digest, title);
        rest = mark + 2 + length + 2;
    }
    text_add(page, rest);
}
