/* A trace is refused, or gives a page in which nothing from it can open or close an element. */
#include "cli/page.h"
#include "fuzz.h"

static void check_digest(const trace_digest *digest)
{
    for (size_t i = 0; i < digest->track_count; i++)
        HOLDS(digest->tracks[i].process < digest->process_count);
    for (size_t i = 0; i < digest->slice_count; i++) {
        const digest_slice *slice = &digest->slices[i];
        HOLDS(slice->track < digest->track_count && slice->category < digest->category_count);
        HOLDS(slice->start >= 0 && slice->end >= slice->start);
    }
}

static size_t count_tags_in_page(const trace_digest *digest)
{
    char *page = NULL;
    size_t size = 0;
    FILE *to = open_memstream(&page, &size);
    HOLDS(to != NULL);
    page_write(to, digest, "trace.json");
    HOLDS(fclose(to) == 0 && strlen(page) == size);
    size_t count = 0;
    for (const char *tag = memchr(page, '<', size); tag; tag = memchr(tag + 1, '<', size - (size_t)(tag + 1 - page)))
        count++;
    free(page);
    return count;
}

static void check_page(const trace_digest *digest)
{
    static trace_digest empty;
    static size_t own_tags;
    if (own_tags == 0)
        own_tags = count_tags_in_page(&empty);
    HOLDS(count_tags_in_page(digest) == own_tags);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    trace_digest *digest = NULL;
    if (trace_read((const char *)data, size, &digest) == FERRY_OK) {
        check_digest(digest);
        check_page(digest);
    }
    free(digest);
    return 0;
}
