/* Refuses a caller's text unless it is one expression, so that it cannot leave the function that it is written into. */
#include "algorithms/expression_names.h"

bool expression_is_name(const char *name)
{
    const size_t length = word_length(name);
    return length > 0 && name[length] == '\0' && !(*name >= '0' && *name <= '9');
}

bool expression_mentions(const char *words, const char *name)
{
    FOR_EACH_NAME (at, words) {
        if (is_use_of(at, name))
            return true;
    }
    return false;
}

bool expression_calls_a_function(const char *words)
{
    FOR_EACH_NAME (at, words) {
        if (*after_name(at) == '(')
            return true;
    }
    return false;
}

bool expression_has_pointer_cast(const char *words)
{
    for (const char *star = strchr(words, '*'); star; star = strchr(star + 1, '*')) {
        const char *next = star + 1 + strspn(star + 1, spaces);
        if (*next == ')' || is_word(next, word_length(next), "const"))
            return true;
    }
    return false;
}

/* The length of what stands at `at` if it could end the expression or hide text; or 0. */
static size_t forbidden_length(const char *at)
{
    static const char *const pairs[] = {"/*", "*/", "//", "??", "<%", "%>", "%:", "<:", ":>"};
    if (is_word_character(*at))
        return 0;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (at[0] == pairs[i][0] && at[1] == pairs[i][1])
            return 2;
    }
    return strchr("()[]+-*/%<>=!&|^~?:,.", *at) || strchr(spaces, *at) ? 0 : 1;
}

static bool refuse_part(job *work, const char *option, const char *words, const char *at, size_t length)
{
    return job_refuse(work, FERRY_ERR_INVALID,
                      "the %s \"%s\" has '%.*s' at column %td. It must be one expression, with no statement, "
                      "comment, quote or directive.",
                      option, words, (int)length, at, at - words + 1);
}

static bool check_characters(job *work, const char *option, const char *words)
{
    for (const char *at = words; *at; at += larger(1, word_length(at))) {
        const size_t length = forbidden_length(at);
        if (length > 0 && (*at < ' ' || *at > '~'))
            return job_refuse(work, FERRY_ERR_INVALID,
                              "the %s has the byte 0x%02x at column %td. Write it in printable ASCII.", option,
                              (unsigned char)*at, at - words + 1);
        if (length > 0)
            return refuse_part(work, option, words, at, length);
    }
    return true;
}

static bool check_brackets(job *work, const char *option, const char *words)
{
    const char *open[MAX_DEPTH];
    size_t depth = 0;
    const char *stray = NULL;
    for (const char *at = words; *at && !stray; at++) {
        if (*at == '(' || *at == '[') {
            if (depth == MAX_DEPTH)
                return job_refuse(work, FERRY_ERR_LIMIT, "the %s nests more than %d brackets.", option, MAX_DEPTH);
            open[depth++] = at;
        } else if (*at == ')' || *at == ']') {
            if (depth == 0 || *open[--depth] != (*at == ')' ? '(' : '['))
                stray = at;
        } else if (*at == ',' && depth == 0) {
            return job_refuse(work, FERRY_ERR_INVALID,
                              "the %s \"%s\" has ',' at column %td, which would discard what stands before it.", option,
                              words, at - words + 1);
        }
    }
    if (!stray && depth > 0)
        stray = open[depth - 1];
    return !stray || job_refuse(work, FERRY_ERR_INVALID, "the %s \"%s\" has an unmatched '%c' at column %td.", option,
                                words, *stray, stray - words + 1);
}

static bool starts_with(const char *at, const char *start)
{
    return *at == *start && strncmp(at, start, strlen(start)) == 0;
}

static bool is_directive(const char *at)
{
    static const char *const directives[] = {"_Pragma", "__pragma", "asm", "__asm", "__asm__"};
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (is_word(at, word_length(at), directives[i]))
            return true;
    }
    return false;
}

/* These compile, but a thread does many elements, in an order that differs between devices. */
static bool is_about_threads(const char *at)
{
    static const char *const starts[] = {"get_global_", "get_local_",    "get_group_",
                                         "get_num_",    "get_enqueued_", "get_sub_group_",
                                         "sub_group_",  "work_group_",   "intel_sub_group_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (starts_with(at, starts[i]))
            return true;
    }
    return is_word(at, word_length(at), "barrier");
}

static bool check_names(job *work, const char *option, const char *words, const expression_parameter *parameters,
                        size_t count)
{
    FOR_EACH_NAME (at, words) {
        const expression_parameter *used = parameter_at(at, parameters, count);
        if (used && input_is_table(used->kind) && *after_name(at) != '[')
            return job_refuse(work, FERRY_ERR_INVALID,
                              "the %s \"%s\" uses the table '%s' without an index, at column %td. Write %s[i], or pass "
                              "it with ferry_array.",
                              option, words, used->name, at - words + 1, used->name);
        if (used && !input_is_table(used->kind) && *after_name(at) == '[')
            return job_refuse(work, FERRY_ERR_BUILD,
                              "the %s \"%s\" indexes '%s', which is one number there. To index an array, pass it with "
                              "ferry_table, and its length.",
                              option, words, used->name);
        if (used)
            continue;
        if (starts_with(at, "ferry_") || starts_with(at, "FERRY_"))
            return job_refuse(work, FERRY_ERR_BUILD, "the %s \"%s\" uses '%.*s', which is not one of its inputs.",
                              option, words, (int)word_length(at), at);
        if (is_directive(at))
            return refuse_part(work, option, words, at, word_length(at));
        if (is_about_threads(at))
            return job_refuse(work, FERRY_ERR_INVALID,
                              "the %s \"%s\" uses '%.*s', but an element has no thread of its own. Its index is 'i'.",
                              option, words, (int)word_length(at), at);
    }
    return true;
}

bool expression_check(job *work, const char *option, const char *words, const expression_parameter *parameters,
                      size_t parameter_count)
{
    if (!job_ok(work))
        return false;
    if (!words || words[strspn(words, spaces)] == '\0')
        return job_refuse(work, FERRY_ERR_INVALID, "the %s is %s.", option, words ? "empty" : "not set");
    return check_characters(work, option, words) && check_brackets(work, option, words) &&
           check_names(work, option, words, parameters, parameter_count);
}
