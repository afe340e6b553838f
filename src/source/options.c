#include "source/options.h"

#include "base/array.h"
#include "base/error.h"
#include "os/paths.h"
#include "preprocessor/tokens.h"

static const char spaces[] = " \t\r\n";

/* Where it separates folders, a backslash escapes nothing but a double quote. */
static bool is_escaped(char next, char quote)
{
    if (os_backslash_separates || quote)
        return quote != '\'' && strchr(os_backslash_separates ? "\"" : "\"\\$`", next);
    return true;
}

/* Reads one word as a POSIX shell would, but expands nothing. */
static ferry_status read_word(const char **cursor, text *word)
{
    const char *at = *cursor + strspn(*cursor, spaces);
    char quote = 0;
    for (; *at && (quote || !strchr(spaces, *at)); at++) {
        if (quote ? *at == quote : *at == '"' || *at == '\'') {
            quote = (char)(quote ? 0 : *at);
            continue;
        }
        if (*at == '\\' && at[1] && is_escaped(at[1], quote))
            at++;
        text_add_bytes(word, at, 1);
    }
    *cursor = at;
    if (quote)
        return error_set(FERRY_ERR_INVALID, "the options open a quote (%c) and do not close it", quote);
    return word->failed ? error_out_of_host_memory() : FERRY_OK;
}

static ferry_status add_folder(compiler_options *options, const char *folder)
{
    char **added = ARRAY_ADD(options->folders, options->folder_count);
    if (added)
        *added = strdup(folder);
    return added && *added ? FERRY_OK : error_out_of_host_memory();
}

/* A newline, an open comment or a last backslash would reach into the source that follows. */
static bool is_one_macro(const char *directive)
{
    lexer reader = lexer_start(directive);
    lexer_next(&reader);
    lexer_next(&reader);
    if (lexer_next(&reader).kind != TOKEN_WORD)
        return false;
    token last = lexer_next(&reader);
    while (last.kind != TOKEN_DIRECTIVE_END)
        last = lexer_next(&reader);
    return last.start == strpbrk(directive, "\r\n") && !*last.end;
}

static ferry_status add_macro(compiler_options *options, char letter, const char *macro)
{
    const size_t start = options->macros.length;
    const size_t name_length = strcspn(macro, "=");
    if (letter == 'U')
        text_format(&options->macros, "#undef %s\n", macro);
    else
        text_format(&options->macros, "#define %.*s %s\n", (int)name_length, macro,
                    macro[name_length] ? macro + name_length + 1 : "1");
    if (options->macros.failed)
        return error_out_of_host_memory();
    if (name_length == 0 || !is_one_macro(options->macros.characters + start))
        return error_set(FERRY_ERR_INVALID, "the option -%c%s is not a macro. Write -%cNAME%s on one line.", letter,
                         macro, letter, letter == 'D' ? " or -DNAME=VALUE" : "");
    return FERRY_OK;
}

/* The value is the rest of the option, or else the next word. */
static ferry_status add_with_value(compiler_options *options, const char *option, const char **cursor)
{
    text next = {0};
    ferry_status status = option[2] ? FERRY_OK : read_word(cursor, &next);
    const char *value = option[2] ? option + 2 : text_view(&next);
    if (status == FERRY_OK && !*value)
        status = error_set(FERRY_ERR_INVALID, "the option %s needs a %s after it", option,
                           option[1] == 'I' ? "folder" : "macro");
    if (status == FERRY_OK)
        status = option[1] == 'I' ? add_folder(options, value) : add_macro(options, option[1], value);
    text_free(&next);
    return status;
}

/* The cache would not see these files change. */
static bool reads_files(const char *option)
{
    static const char *const starts[] = {"-include", "--include", "-imacros", "-isystem", "-iquote", "-idirafter", "@"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (text_starts_with(option, starts[i]))
            return true;
    }
    return false;
}

static ferry_status add_option(compiler_options *options, const char *option, const char **cursor)
{
    if (option[0] == '-' && option[1] && strchr("IDU", option[1]))
        return add_with_value(options, option, cursor);
    if (reads_files(option))
        return error_set(FERRY_ERR_INVALID, "the option %s is not supported. Use -I and #include.", option);
    if (strpbrk(option, spaces))
        return error_set(FERRY_ERR_INVALID, "the option '%s' holds a space, which only -I and -D may", option);
    if (*option)
        text_format(&options->others, " %s", option);
    return options->others.failed ? error_out_of_host_memory() : FERRY_OK;
}

ferry_status options_read(compiler_options *options, const char *line)
{
    *options = (compiler_options){0};
    ferry_status status = FERRY_OK;
    while (status == FERRY_OK && line && *line) {
        text word = {0};
        status = read_word(&line, &word);
        if (status == FERRY_OK)
            status = add_option(options, text_view(&word), &line);
        text_free(&word);
    }
    return status;
}

void options_free(compiler_options *options)
{
    for (size_t i = 0; i < options->folder_count; i++)
        free(options->folders[i]);
    free((void *)options->folders);
    text_free(&options->macros);
    text_free(&options->others);
}
