/* An algorithm's expression is refused, or stays inside the brackets that it is put in. */
#include "algorithms/expression.h"
#include "fuzz.h"

static const char *after(const char *at, const char *expected)
{
    HOLDS(strncmp(at, expected, strlen(expected)) == 0);
    return at + strlen(expected);
}

/* `at` follows an opening bracket. Returns what follows the bracket that matches it. */
static const char *after_brackets(const char *at)
{
    for (size_t depth = 1; depth > 0; at++) {
        HOLDS(*at != '\0' && !strchr(";{}#\"'\\", *at));
        HOLDS(at[0] != '/' || (at[1] != '/' && at[1] != '*'));
        depth += *at == '(';
        depth -= *at == ')';
    }
    return at;
}

static void check_is_enclosed(const char *source)
{
    const char *at = strchr(source, '{');
    HOLDS(at != NULL);
    /* A complex expression stands twice: first where only its types are checked. */
    const char *include = strstr(source, "/complex.h>");
    if (include && include < at)
        at = after(after_brackets(after(at, "{\n    (void)sizeof(")), ";");
    else
        at = after(at, "{");
    HOLDS(strcmp(after_brackets(after(at, "\n    return (")), ";\n}\n") == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *words = string_of(data, size);
    HOLDS(!expression_is_name(words) || expression_mentions(words, words));

    const ferry_device_info info = {.crashes_on_conditional_arguments = size % 2 == 0};
    job work = {.name = "ferry_map", .info = &info};
    expression_header header = {0};
    const expression_parameter x = {.name = "x", .type = FERRY_F32};
    expression_add(&work, &header, "expression", words, FERRY_F32, "apply", &x, 1);
    if (work.status == FERRY_OK)
        check_is_enclosed(text_view(&header.source));
    else
        HOLDS((work.status == FERRY_ERR_INVALID || work.status == FERRY_ERR_LIMIT || work.status == FERRY_ERR_BUILD) &&
              header.source.length == 0);
    expression_free(&header);
    free(words);
    return 0;
}
