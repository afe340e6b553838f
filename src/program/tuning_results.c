#include "program/tuning_results.h"

#include "base/error.h"

#include <ferry/remember.h>

#include <stdio.h>
#include <string.h>

static const char macro_word[] = "#define ";
static const char block_word[] = "block ";

typedef struct {
    char text[24 + sizeof(digest_words)];
} tuning_results_key;

/* The number is the format's version. */
static tuning_results_key key_of(const digest *identity)
{
    tuning_results_key key;
    (void)snprintf(key.text, sizeof key.text, "ferry winners 1 %s", hash_in_hex(identity).digits);
    return key;
}

digest tuning_results_identity(const char *code, const char *options)
{
    hasher identity = hash_start();
    hash_add_string(&identity, options);
    hash_add_string(&identity, code);
    return hash_finish(&identity);
}

void tuning_results_recall(ferry_device *device, const digest *identity, tuning_results *found)
{
    size_t length = 0;
    if (ferry_recall_at(FERRY_NOWHERE, device, key_of(identity).text, found->lines, TUNING_RESULTS_BYTES - 1,
                        &length) != FERRY_OK ||
        length >= TUNING_RESULTS_BYTES)
        length = 0;
    found->lines[length] = '\0';
}

ferry_status tuning_results_remember(ferry_device *device, const digest *identity, const tuning_results *chosen)
{
    return ferry_remember_at(FERRY_NOWHERE, device, key_of(identity).text, chosen->lines, strlen(chosen->lines));
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return *line ? line + 1 : line;
}

/* What follows `start`, or NULL if the line does not begin with it. */
static const char *after(const char *line, const char *start)
{
    return line && text_starts_with(line, start) ? line + strlen(start) : NULL;
}

/* The end of the text if there is no such line. */
static const char *find_line(const tuning_results *chosen, const char *kind, const char *name)
{
    const char *line = chosen->lines;
    while (*line && !after(after(after(line, kind), name), " "))
        line = next_line(line);
    return line;
}

static ferry_status set_line(tuning_results *chosen, const char *kind, const char *name, const char *rest)
{
    const char *old = find_line(chosen, kind, name);
    memmove(chosen->lines + (old - chosen->lines), next_line(old), strlen(next_line(old)) + 1);
    if (!rest)
        return FERRY_OK;
    const size_t length = strlen(chosen->lines);
    if ((size_t)snprintf(chosen->lines + length, TUNING_RESULTS_BYTES - length, "%s%s %s\n", kind, name, rest) <
        TUNING_RESULTS_BYTES - length)
        return FERRY_OK;
    chosen->lines[length] = '\0';
    return error_set(FERRY_ERR_LIMIT, "one program's tuning is over the limit of %d bytes. Split its source.",
                     TUNING_RESULTS_BYTES);
}

ferry_status tuning_results_set_macro(tuning_results *chosen, const char *name, const char *value)
{
    return set_line(chosen, macro_word, name, value);
}

ferry_status tuning_results_set_block(tuning_results *chosen, const char *kernel, tuned_block tuned)
{
    char numbers[32];
    (void)snprintf(numbers, sizeof numbers, "%zu %zu %zu %zu", tuned_block_field(tuned, 3), tuned_block_field(tuned, 0),
                   tuned_block_field(tuned, 1), tuned_block_field(tuned, 2));
    return set_line(chosen, block_word, kernel, tuned ? numbers : NULL);
}

tuned_block tuning_results_block(const tuning_results *chosen, const char *kernel)
{
    const char *cursor = after(after(find_line(chosen, block_word, kernel), block_word), kernel);
    size_t numbers[4];
    for (size_t i = 0; i < 4; i++) {
        cursor = after(cursor, " ");
        if (!cursor || !text_read_size(&cursor, &numbers[i]) || numbers[i] == 0 || numbers[i] > UINT16_MAX)
            return 0;
    }
    return tuned_block_of(numbers[0], numbers + 1);
}

size_t tuning_results_write_macros(const tuning_results *chosen, text *source)
{
    size_t count = 0;
    for (const char *line = chosen->lines; *line; line = next_line(line)) {
        if (after(line, macro_word)) {
            text_format(source, "%.*s\n", (int)strcspn(line, "\n"), line);
            count++;
        }
    }
    return count;
}

bool tuning_results_next_macro(const char **cursor, tuned_macro *macro)
{
    while (**cursor) {
        const char *name = after(*cursor, macro_word);
        *cursor = next_line(*cursor);
        const size_t name_length = name ? strcspn(name, " \n") : 0;
        const char *value = name ? after(name + name_length, " ") : NULL;
        const size_t value_length = value ? strcspn(value, "\n") : 0;
        if (value && name_length < sizeof macro->name && value_length < sizeof macro->value) {
            *macro = (tuned_macro){0};
            memcpy(macro->name, name, name_length);
            memcpy(macro->value, value, value_length);
            return true;
        }
    }
    return false;
}

void tuning_results_write_options(const tuning_results *chosen, text *options)
{
    tuned_macro each;
    for (const char *cursor = chosen->lines; tuning_results_next_macro(&cursor, &each);)
        text_format(options, "%s-D%s=%s", options->length > 0 ? " " : "", each.name, each.value);
}
