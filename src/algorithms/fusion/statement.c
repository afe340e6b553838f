/* Stores a statement in a recording and reads it back, and makes statements of fills and copies. */
#include "algorithms/fusion/statement.h"

#include "algorithms/types.h"
#include "base/numbers.h"
#include "stream/recording.h"

enum {
    MOST_TEXTS = FERRY_MAX_INPUTS + 3 * FERRY_MAX_OUTPUTS
};

static size_t list_texts(statement *all, const char **texts[MOST_TEXTS])
{
    size_t count = 0;
    for (size_t slot = 0; slot < all->inputs.count; slot++)
        texts[count++] = &all->inputs.parameters[slot].name;
    for (statement_output *output = all->outputs; output < all->outputs + all->output_count; output++) {
        texts[count++] = &output->expression;
        if (output->choice.combine) {
            texts[count++] = &output->choice.combine;
            texts[count++] = &output->choice.identity;
        }
    }
    return count;
}

size_t statement_begin(const job *work)
{
    return ferry_is_recording(work->stream) ? recording_mark(work->stream) : NOT_RECORDED;
}

/* One launch needs all its arrays on the device at once, where separate calls take turns, or work in parts. */
static bool travels_far(const job *work, const void *pointer, size_t bytes)
{
    const operand array = {.given = (void *)pointer, .count = bytes};
    const ferry_memory_kind kind = parts_kind_of(&array);
    return bytes > MIB && kind != FERRY_MEM_DEVICE && !work->info->uses_host_memory_in_place;
}

/* Past the count, a fused sum would leave its bound. */
static bool suits_fusion(const job *work, const statement *said)
{
    bool suits = said->count > 0 && said->count <= (size_t)1 << 31;
    for (const operand *array = said->inputs.arrays; array < said->inputs.arrays + said->inputs.count; array++)
        suits &= !travels_far(work, array->given, array->count * array->element_bytes);
    for (size_t slot = 0; slot < said->inputs.count; slot++)
        suits &= type_is_plain(said->inputs.parameters[slot].type);
    for (const statement_output *output = said->outputs; output < said->outputs + said->output_count; output++)
        suits &= type_is_plain(output->choice.type) &&
                 (output->reduces ||
                  !travels_far(work, output->pointer, said->count * ferry_type_size(output->choice.type)));
    return suits;
}

/* A description is the statement, and then its texts in order. */
void statement_describe(job *work, size_t start, const statement *said)
{
    if (start == NOT_RECORDED || !job_ok(work) || !suits_fusion(work, said))
        return;
    statement copy = *said;
    copy.site = work->site;
    copy.call = work->name;
    const char **texts[MOST_TEXTS];
    text words = {0};
    text_add_bytes(&words, (const char *)&copy, sizeof copy);
    for (size_t i = 0, count = list_texts(&copy, texts); i < count; i++)
        text_add_bytes(&words, *texts[i], strlen(*texts[i]) + 1);
    if (!words.failed)
        recording_describe(work->stream, start, words.characters, words.length);
    text_free(&words);
}

void statement_describe_one(job *work, size_t start, const input_set *inputs, size_t count, statement_output output)
{
    if (start != NOT_RECORDED)
        statement_describe(work, start,
                           &(statement){.count = count, .inputs = *inputs, .output_count = 1, .outputs = {output}});
}

statement statement_read(const void *description)
{
    statement said = *(const statement *)description;
    const char *next = (const char *)description + sizeof said;
    const char **texts[MOST_TEXTS];
    for (size_t i = 0, count = list_texts(&said, texts); i < count; i++) {
        *texts[i] = next;
        next += strlen(next) + 1;
    }
    for (size_t slot = 0; slot < said.inputs.count; slot++)
        said.inputs.arrays[slot].name = said.inputs.parameters[slot].name;
    return said;
}

statement statement_of_move(ferry_site site, void *to, const void *from, uint64_t value, size_t element_bytes,
                            size_t count)
{
    const ferry_type type = type_of_bits(element_bytes);
    return (statement){
        .site = site,
        .call = from ? "ferry_copy" : "ferry_fill",
        .count = count,
        .inputs = {.count = 1,
                   .parameters = {{"x", type, from ? FERRY_INPUT_ARRAY : FERRY_INPUT_SCALAR},
                                  {.name = "i", .type = FERRY_U64}},
                   .arrays = {{.given = (void *)from, .element_bytes = element_bytes, .count = from ? count : 0}},
                   .numbers = {ferry_arg_unsigned(value)}},
        .has_no_names = true,
        .output_count = 1,
        .outputs = {{.pointer = to, .expression = "x", .choice.type = type}},
    };
}
