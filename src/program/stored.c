/* A built program as the contents of a cache entry. One walk both writes and reads it, so the two cannot disagree.
 * Whoever changes the layout or its meaning gives the keys' kinds in build.c a new number. */
#include "program/build.h"

#include "signature/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No kernel or parameter takes fewer, which bounds what a count can make the parser allocate. */
enum {
    LEAST_ITEM_BYTES = 48
};

/* A walk writes to `to`. If that is NULL, it reads from `from`. */
typedef struct {
    text *to;
    record_reader from;
} archive;

#define NUMBER(entry, member, largest)                    \
    ((entry)->to ? record_add_number((entry)->to, member) \
                 : (void)((member) = (__typeof__(member))record_number(&(entry)->from, largest)))
#define STRING(entry, member) \
    ((entry)->to ? record_add_string((entry)->to, member) : (void)((member) = record_string(&(entry)->from)))

/* Returns the array, which is new if it is being read. */
static void *walk_count(archive *entry, void *items, size_t item_bytes, size_t *count)
{
    NUMBER(entry, *count, entry->from.rest.count / LEAST_ITEM_BYTES);
    if (entry->to || (items = calloc(*count + 1, item_bytes)) != NULL)
        return items;
    *count = 0;
    entry->from.failed = true;
    return NULL;
}

static void walk_parameter(archive *entry, parameter_signature *parameter)
{
    ferry_parameter *described = &parameter->described;
    STRING(entry, described->name);
    STRING(entry, described->declaration);
    NUMBER(entry, described->kind, FERRY_PARAMETER_SAMPLER);
    NUMBER(entry, described->type, FERRY_STRUCT);
    NUMBER(entry, described->lanes, 16);
    NUMBER(entry, described->bytes, SIZE_MAX);
    NUMBER(entry, described->row_bytes, SIZE_MAX);
    NUMBER(entry, described->read_only, 1);
    NUMBER(entry, parameter->alignment, SIZE_MAX);
    if (described->kind == FERRY_PARAMETER_IMAGE) {
        NUMBER(entry, described->write_only, 1);
        NUMBER(entry, described->image_dimensions, 3);
        NUMBER(entry, parameter->pixel_functions, PIXELS_ANY);
    }

    ferry_parameter number;
    type_set_number(&number, described->type, described->lanes);
    if (described->lanes == 0 || (described->type != FERRY_STRUCT && described->bytes != number.bytes))
        entry->from.failed = true;
}

static void walk_collectives(archive *entry, collective_use *use)
{
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++) {
        char *words = use->divergences[way];
        STRING(entry, words);
        if (!entry->to) {
            (void)snprintf(use->divergences[way], sizeof use->divergences[way], "%s", words ? words : "");
            free(words);
        }
    }
    NUMBER(entry, use->warp_size, 64);
    NUMBER(entry, use->lacks_attribute, 1);
}

static void walk_kernel(archive *entry, kernel_signature *kernel)
{
    STRING(entry, kernel->name);
    for (size_t axis = 0; axis < 3; axis++)
        NUMBER(entry, kernel->required_block[axis], SIZE_MAX);
    NUMBER(entry, kernel->has_dummy_parameter, 1);
    NUMBER(entry, kernel->traits.alignment, SIZE_MAX);
    NUMBER(entry, kernel->traits.may_drop_const, 1);
    NUMBER(entry, kernel->traits.may_have_local_variables, 1);
    NUMBER(entry, kernel->traits.may_have_barriers, 1);
    NUMBER(entry, kernel->traits.keeps_state, 1);
    walk_collectives(entry, &kernel->collectives);
    kernel->parameters = walk_count(entry, kernel->parameters, sizeof *kernel->parameters, &kernel->parameter_count);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        walk_parameter(entry, &kernel->parameters[i]);
}

void stored_program_format(text *contents, const built_program *built, byte_span binary)
{
    record_add_string(contents, text_view(&built->log));
    record_add_number(contents, built->signatures.count);
    for (size_t i = 0; i < built->signatures.count; i++)
        walk_kernel(&(archive){.to = contents}, &built->signatures.kernels[i]);
    record_add_bytes(contents, binary);
}

bool stored_program_parse(byte_span contents, built_program *built, byte_span *binary)
{
    archive entry = {.from.rest = contents};
    const byte_span log = record_bytes(&entry.from);
    text_add_bytes(&built->log, log.bytes, log.count);

    signature_list *all = &built->signatures;
    all->kernels = walk_count(&entry, NULL, sizeof *all->kernels, &all->count);
    for (size_t i = 0; i < all->count && !entry.from.failed; i++) {
        walk_kernel(&entry, &all->kernels[i]);
        if (i > 0 && !entry.from.failed)
            entry.from.failed = strcmp(all->kernels[i - 1].name, all->kernels[i].name) >= 0;
    }
    *binary = record_bytes(&entry.from);
    return !entry.from.failed && entry.from.rest.count == 0 && !built->log.failed;
}
