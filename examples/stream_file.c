/* Counts the words of a file through 8 MiB of device memory, whatever its size. Usage: stream_file [FILE]
 * With no file, it makes one of four times that budget, and checks the count. */
#include <ferry.h>

#include <stdio.h>

#define BUDGET (8 << 20)
#define SPAN 64 /* characters for each thread */

typedef struct {
    FILE *file;
    ferry_kernel *count_words;
    uint32_t *words; /* on the device */
    size_t bytes;
} counter;

static ferry_status read_more(void *text, size_t *count, void *user)
{
    const counter *job = user;
    *count = fread(text, 1, *count, job->file);
    return ferror(job->file) ? ferry_set_error(FERRY_ERR_IO, "the file cannot be read") : FERRY_OK;
}

/* The halo is the character before the chunk, which says whether a word was cut in two. */
static ferry_status count_chunk(const ferry_chunk *chunk, void *user)
{
    const counter *job = user;
    return ferry_launch(chunk->stream, job->count_words, ferry_at_least(chunk->count / SPAN + 1), job->words,
                        chunk->arrays[0], chunk->count, chunk->before, SPAN);
}

static ferry_status note_progress(size_t done, void *user)
{
    counter *job = user;
    job->bytes = done;
    return FERRY_OK;
}

static FILE *make_file(uint32_t *words)
{
    FILE *file = tmpfile();
    for (int bytes = 0; file && bytes < 4 * BUDGET; *words += 6)
        bytes += fprintf(file, "the ferry crosses the river  again\n");
    if (file)
        rewind(file);
    return file;
}

int main(int argc, char **argv)
{
    uint32_t expected = 0;
    counter job = {.file = argc > 1 ? fopen(argv[1], "rb") : make_file(&expected)};
    if (!job.file) {
        perror(argc > 1 ? argv[1] : "a temporary file");
        return 1;
    }

    ferry_device *gpu = ferry_open_with(.memory_limit = BUDGET);
    ferry_stream *s = ferry_default_stream(gpu);
    job.count_words = ferry_kernel_get(ferry_build_file(gpu, "stream_file.cl", NULL), "count_words");
    job.words = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *job.words);

    uint32_t words = 0;
    ferry_fill(s, job.words, &words, sizeof words, 1);
    ferry_pipeline(s, .work = count_chunk, .user = &job, .halo = 1, .produce = read_more, .produced_bytes = 1,
                   .progress = note_progress);
    ferry_copy(s, &words, job.words, sizeof words);
    fclose(job.file);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    printf("stream_file: %u words in %zu bytes, through a budget of %d\n", words, job.bytes, BUDGET);
    return argc > 1 || words == expected ? 0 : 1;
}
