#include "request.h"

#include "files.h"
#include "number.h"

#include <stdlib.h>
#include <string.h>

static ferry_status add_assignment(assignment_list *list, const char *word, const char *form)
{
    const char *equals = strchr(word, '=');
    if (!equals || equals == word || equals[1] == '\0')
        return usage_failure("'%s' is not of the form %s", word, form);
    assignment *grown = realloc(list->items, (list->count + 1) * sizeof *grown);
    if (!grown)
        return memory_failure();
    list->items = grown;
    list->items[list->count++] = (assignment){word, (int)(equals - word), equals + 1};
    return FERRY_OK;
}

ferry_status request_add_argument(void *arguments, const char *word)
{
    return add_assignment(arguments, word, "name=VALUE");
}

ferry_status request_add_output(void *outputs, const char *word)
{
    return add_assignment(outputs, word, "--output name=FILE");
}

static ferry_status read_grid(request *asked)
{
    size_t threads[3] = {1, 1, 1};
    size_t dimensions = 0;
    ferry_status status = number_read_sizes(asked->grid_text, COUNT_OF(threads), threads, &dimensions);
    if (status != FERRY_OK)
        return failure_within(status, "--grid");
    asked->grid = ferry_grid_of(asked->round_up, (unsigned)dimensions, threads[0], threads[1], threads[2]);
    if (!asked->block_text)
        return FERRY_OK;

    size_t block[3] = {1, 1, 1};
    status = number_read_sizes(asked->block_text, COUNT_OF(block), block, &dimensions);
    if (status != FERRY_OK)
        return failure_within(status, "--block");
    for (size_t i = 0; i < dimensions; i++) {
        if (block[i] == 0)
            return usage_failure("--block %s has no threads", asked->block_text);
        if (i >= asked->grid.dimensions && block[i] > 1)
            return usage_failure("--block %s has more dimensions than --grid %s", asked->block_text, asked->grid_text);
    }
    asked->grid = ferry_grid_with_block(asked->grid, block[0], block[1], block[2]);
    return FERRY_OK;
}

ferry_status request_finish(request *asked)
{
    if (!asked->kernel || strchr(asked->kernel, '='))
        return usage_failure("name a .cl file, then one of its kernels. 'ferry build FILE.cl' lists them");
    if (!asked->grid_text)
        return usage_failure("say how many threads to run, with --grid");
    for (size_t i = 0; i < asked->outputs.count; i++) {
        const char *path = asked->outputs.items[i].value;
        if (!file_has_suffix(path, ".npy") && !file_has_suffix(path, ".bin"))
            return usage_failure("--output: '%s' must end in .npy or .bin, which chooses its format", path);
    }
    return read_grid(asked);
}

ferry_status request_close(request *asked, ferry_status status)
{
    free(asked->arguments.items);
    free(asked->outputs.items);
    return source_close(&asked->code, status);
}
