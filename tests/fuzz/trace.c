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
    text page = {0};
    page_write(&page, digest, "trace.json");
    HOLDS(!page.failed && strlen(page.characters) == page.length);
    size_t count = 0;
    for (size_t i = 0; i < page.length; i++)
        count += page.characters[i] == '<';
    text_free(&page);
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
    trace_digest_free(digest);
    return 0;
}
