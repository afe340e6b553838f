/* Reads options structs, which may come from a program that was built against another release. */
#include "base/answer.h"
#include "base/error.h"
#include "base/numbers.h"

#include <string.h>

ferry_status ferry_read_options_at(ferry_site site, void *full, size_t full_size, const void *given)
{
    if (!given)
        return error_null(site, "the options struct");
    size_t given_size;
    memcpy(&given_size, given, sizeof given_size);
    const size_t larger_than_any_options = 4096;
    if (given_size < sizeof given_size || given_size > larger_than_any_options)
        return ferry_set_error_at(
            site, FERRY_ERR_INVALID,
            "the options' struct_size is %zu. Set it to the size of the struct, or use the macro.", given_size);

    const unsigned char *bytes = given;
    for (size_t i = full_size; i < given_size; i++) {
        if (bytes[i] != 0)
            return ferry_set_error_at(site, FERRY_ERR_UNSUPPORTED,
                                      "an option is set that Ferry %s does not have. Run with the release of the "
                                      "library that the program was built against, or a later one.",
                                      ferry_version());
    }
    answer_store(full, full_size, given, given_size); /* NOLINT(readability-suspicious-call-argument) */
    return FERRY_OK;
}

/* Past the initialiser that starts at `at`, and the comma after it. */
static const char *next_initialiser(const char *at)
{
    size_t depth = 0;
    for (char quote = '\0'; *at; at++) {
        if (quote) {
            if (*at == quote)
                quote = '\0';
            else if (*at == '\\' && at[1])
                at++;
        } else if (*at == '"' || *at == '\'') {
            quote = *at;
        } else if (*at == ',' && depth == 0) {
            return at + 1;
        } else if (strchr("([{", *at)) {
            depth++;
        } else if (strchr(")]}", *at)) {
            depth--;
        }
    }
    return at;
}

/* Moves past `word`, and the spaces before it, if it comes next. */
static bool skip_word(const char **at, const char *word)
{
    const char *start = *at + strspn(*at, " ");
    if (strncmp(start, word, strlen(word)) != 0)
        return false;
    *at = start + strlen(word);
    return true;
}

static bool is_computed(const char *member, const char *written)
{
    if (!strstr(written, member))
        return false;
    for (const char *next = written; *next; next = next_initialiser(next)) {
        const char *at = next;
        if (skip_word(&at, ".") && skip_word(&at, member) && skip_word(&at, "="))
            return !(skip_word(&at, "0") && strchr(",", at[strspn(at, "uUlL ")]));
    }
    return false;
}

/* C cannot tell a member that was left out from one that was set to 0. A default in front of the caller's initialisers
 * would, but overriding it draws a warning that no pragma can reach. So the call's text decides. */
void *ferry_keep_zero(void *options, size_t offset, const char *member, const char *written)
{
    size_t *value = (size_t *)((char *)options + offset);
    if (*value == 0 && is_computed(member, written))
        *value = FERRY_ZERO;
    return options;
}
