/* An algorithm's expression is refused, or stays inside the `return ( );` that it is put in. */
#include "algorithms/expression.h"
#include "fuzz.h"

static void check_is_enclosed(const char *source)
{
    static const char opening[] = "return (";
    static const char closing[] = ");\n}\n";
    const char *at = strstr(source, opening);
    HOLDS(at != NULL);
    at += strlen(opening);
    for (size_t depth = 1;; at++) {
        HOLDS(*at != '\0' && !strchr(";{}#\"'\\", *at));
        HOLDS(at[0] != '/' || (at[1] != '/' && at[1] != '*'));
        depth += *at == '(';
        if (*at == ')' && --depth == 0)
            break;
    }
    HOLDS(strcmp(at, closing) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *words = string_of(data, size);
    HOLDS(!expression_is_name(words) || expression_mentions(words, words));

    job work = {.name = "ferry_map"};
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
