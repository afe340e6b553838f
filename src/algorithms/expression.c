#include "algorithms/expression.h"

#include "base/numbers.h"

#include <string.h>

enum {
    MAX_DEPTH = 100 /* compilers overflow their stacks, or give up, not far past this */
};

static const char spaces[] = " \t\r\n\f\v";

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static size_t word_length(const char *words)
{
    size_t length = 0;
    while (is_word_character(words[length]))
        length++;
    return length;
}

bool expression_is_name(const char *name)
{
    const size_t length = word_length(name);
    return length > 0 && length <= EXPRESSION_MAX_NAME && name[length] == '\0' && !(*name >= '0' && *name <= '9');
}

static bool is_word(const char *start, size_t length, const char *word)
{
    return strncmp(start, word, length) == 0 && word[length] == '\0';
}

bool expression_mentions(const char *words, const char *name)
{
    for (const char *at = words; *at;) {
        const size_t length = word_length(at);
        if (length > 0 && is_word(at, length, name) && (at == words || at[-1] != '.'))
            return true;
        at += larger(1, length);
    }
    return false;
}

/* The length of what stands at `at` if it could end the expression, hide text, or direct the compiler; or 0. */
static size_t forbidden_length(const char *at)
{
    static const char *const pairs[] = {"/*", "*/", "//", "??", "<%", "%>", "%:", "<:", ":>"};
    static const char *const directives[] = {"_Pragma", "__pragma", "asm", "__asm", "__asm__"};
    const size_t length = word_length(at);
    if (length > 0) {
        for (size_t i = 0; i < COUNT_OF(directives); i++) {
            if (is_word(at, length, directives[i]))
                return length;
        }
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (at[0] == pairs[i][0] && at[1] == pairs[i][1])
            return 2;
    }
    return strchr("()[]+-*/%<>=!&|^~?:,.", *at) || strchr(spaces, *at) ? 0 : 1;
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
            return job_refuse(work, FERRY_ERR_INVALID,
                              "the %s \"%s\" has '%.*s' at column %td. It must be one expression, with no statement, "
                              "comment, quote or directive.",
                              option, words, (int)length, at, at - words + 1);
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

static bool check(job *work, const char *option, const char *words)
{
    if (!words || words[strspn(words, spaces)] == '\0')
        return job_refuse(work, FERRY_ERR_INVALID, "the %s is %s.", option, words ? "empty" : "not set");
    return check_characters(work, option, words) && check_brackets(work, option, words);
}

static void add_all(text *source, const char *const *parts)
{
    for (; *parts; parts++)
        text_add(source, *parts);
}
#define ADD(source, ...) add_all(source, (const char *const[]){__VA_ARGS__, NULL})

void expression_add(job *work, expression_header *header, const char *option, const char *words, const char *result,
                    const char *function, const expression_parameter *parameters, size_t parameter_count)
{
    if (!job_ok(work) || !check(work, option, words))
        return;
    text *source = &header->source;
    ADD(source, "static inline __attribute__((always_inline)) ", result, " ", function, "(");
    const size_t start = source->length;
    for (size_t i = 0; i < parameter_count; i++)
        ADD(source, i > 0 ? ", const " : "const ", ferry_type_name(parameters[i].type), " ", parameters[i].name);

    header->functions[header->function_count].option = option;
    header->functions[header->function_count].words = words;
    header->functions[header->function_count].parameters_start = start;
    header->functions[header->function_count++].parameters_length = source->length - start;
    ADD(source, parameter_count > 0 ? "" : "void", ")\n{\n    return (\n", words, "\n    );\n}\n");
}

static void explain_build_failure(job *work, const expression_header *header)
{
    text quoted = {0};
    for (size_t i = 0; i < header->function_count; i++) {
        const size_t length = header->functions[i].parameters_length;
        text_format(&quoted, "%sthe %s \"%s\"", i > 0 ? ", or " : "", header->functions[i].option,
                    header->functions[i].words);
        if (length > 0)
            text_format(&quoted, " (of %.*s)", (int)length,
                        text_view(&header->source) + header->functions[i].parameters_start);
    }
    /* The error's first line names the library's own file, and the compiler's log follows. */
    const char *log = strchr(ferry_last_error(), '\n');
    job_refuse(work, FERRY_ERR_BUILD, "%s does not compile:\n%s", text_view(&quoted),
               log ? log + 1 : ferry_last_error());
    text_free(&quoted);
}

ferry_program *expression_build(job *work, variant *source, const expression_header *header)
{
    if (header->source.failed)
        job_refuse(work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    if (!job_ok(work))
        return NULL;
    source->header = text_view(&header->source);
    ferry_program *program = variant_try_build(work, source);
    if (!program && ferry_last_status() == FERRY_ERR_BUILD && header->function_count > 0)
        explain_build_failure(work, header);
    else if (!program)
        job_take(work, ferry_last_status());
    return program;
}

void expression_free(expression_header *header)
{
    text_free(&header->source);
}
