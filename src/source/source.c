#include "source/source.h"

#include "base/array.h"
#include "preprocessor/preprocessor.h"

enum {
    MAX_OPEN_CONDITIONS = 1024,
    OUTERMOST_BRANCH = 1
};

typedef struct {
    /* Each branch of each #if has a number. A guard that is sure to be passed shares that of the branch round it. */
    size_t branch;
    size_t spans_before;
} condition;

typedef struct {
    program_source *source;
    source_files *files;
    size_t next_line; /* of the assembled text */
    condition conditions[MAX_OPEN_CONDITIONS];
    size_t condition_count;
    size_t branches_made;
    symbol_table defined; /* the name in each #define so far */
    predefined *known;
    preprocessor *macros; /* made when a macro first names a header */
    size_t followed;      /* how much of the text it has read */
    bool macros_may_test_headers;
    size_t include_count;
    unsigned depth;
    bool needs_line_marks;
    bool writes_line_marks;
} assembler;

/* One inclusion of a file. */
typedef struct {
    source_file *file;
    lexer reader;
    const char *copied; /* up to here, the file is in the text or has been replaced */
    size_t line;        /* of `copied` */
    size_t conditions_before;
    bool passes_guard; /* the next #if is the file's guard, and true */
} inclusion;

static size_t count_lines(const char *from, const char *to)
{
    size_t lines = 0;
    for (; from < to; from++)
        lines += *from == '\n';
    return lines;
}

static void copy_up_to(assembler *state, inclusion *in, const char *end)
{
    const size_t lines = count_lines(in->copied, end);
    text_add_bytes(&state->source->code, in->copied, (size_t)(end - in->copied));
    state->next_line += lines;
    in->line += lines;
    in->copied = end;
}

static void drop_up_to(inclusion *in, const char *end)
{
    in->line += count_lines(in->copied, end);
    in->copied = end;
}

FERRY_PRINTF_(2) static void write_line(assembler *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&state->source->code, format, arguments);
    va_end(arguments);
    text_add(&state->source->code, "\n");
    state->next_line++;
}

/* Octal escapes keep a name from ending its string or its line, or from forming a trigraph. */
static void write_line_mark(assembler *state, const inclusion *in)
{
    text *code = &state->source->code;
    text_format(code, "#line %zu \"", in->line);
    for (const char *at = in->file->name; *at; at++) {
        if ((unsigned char)*at < ' ' || (unsigned char)*at > '~' || strchr("\"\\?", *at))
            text_format(code, "\\%03o", (unsigned char)*at);
        else
            text_add_bytes(code, at, 1);
    }
    write_line(state, "\"");
}

/* The lines that follow are `in`'s. */
static void start_span(assembler *state, const inclusion *in)
{
    if (state->writes_line_marks)
        write_line_mark(state, in);
    source_span *span = ARRAY_ADD(state->source->spans, state->source->span_count);
    if (span)
        *span = (source_span){.first_line = state->next_line, .file = in->file->number, .line = in->line};
    else
        state->source->code.failed = true;
}

static size_t current_branch(const assembler *state)
{
    return state->condition_count ? state->conditions[state->condition_count - 1].branch : OUTERMOST_BRANCH;
}

/* Whether the compiler cannot be here without having been in `branch`. */
static bool is_inside(const assembler *state, size_t branch)
{
    for (size_t i = 0; i < state->condition_count; i++) {
        if (state->conditions[i].branch == branch)
            return true;
    }
    return branch == OUTERMOST_BRANCH;
}

static ferry_status locate(const inclusion *in)
{
    return error_prefix("%s:%zu: ", in->file->name, in->line);
}

/* The error that is set fails the build if the compiler gets to this place. */
static ferry_status fail_if_reached(assembler *state, const inclusion *in)
{
    const ferry_status status = locate(in);
    /* A bundle's builds may take other branches than were guessed, and so name other headers. */
    const bool may_go_otherwise = state->files->followed && state->known->has_guessed;
    if ((current_branch(state) == OUTERMOST_BRANCH && !may_go_otherwise) || status == FERRY_ERR_OUT_OF_MEMORY)
        return status;
    failure **fault = ARRAY_ADD(state->source->faults, state->source->fault_count);
    if (!fault)
        return error_out_of_host_memory();
    *fault = error_capture();
    write_line(state, "#error " SOURCE_FAULT "%zu", state->source->fault_count - 1);
    return FERRY_OK;
}

/* Whether no branch so far has a #define of this name. With `adds`, this is one. */
static bool is_new_macro(assembler *state, token macro, bool adds)
{
    text name = {0};
    token_spell(macro, &name);
    const bool is_new = !symbols_find(&state->defined, text_view(&name));
    if (name.failed || (adds && !symbols_add(&state->defined, text_view(&name), name.length)))
        state->source->code.failed = true;
    text_free(&name);
    return is_new;
}

static void note_undef(const assembler *state, token macro)
{
    for (size_t i = 0; i < state->files->count; i++) {
        source_file *file = state->files->files[i];
        if (file->guard.kind == TOKEN_WORD && tokens_match(file->guard, macro))
            file->guarded_in = 0;
    }
}

static ferry_status open_condition(assembler *state, bool is_sure)
{
    if (state->condition_count == MAX_OPEN_CONDITIONS)
        return error_set(FERRY_ERR_LIMIT, "#if is nested more than %d deep", MAX_OPEN_CONDITIONS);
    const size_t branch = is_sure ? current_branch(state) : ++state->branches_made;
    state->conditions[state->condition_count++] = (condition){branch, state->source->span_count};
    return FERRY_OK;
}

/* Adds what the rest of a directive expands to after the first `written` bytes of the text. */
static ferry_status expand(assembler *state, size_t written, const char *rest, text *expanded)
{
    text *code = &state->source->code;
    if (!state->macros)
        state->macros = preprocessor_create(state->known);
    char *more = code->failed ? NULL : strndup(code->characters + state->followed, written - state->followed);
    ferry_status status = state->macros && more ? preprocessor_follow(state->macros, more) : error_out_of_host_memory();
    free(more);
    state->followed = written;
    state->source->lines_that_name_headers = state->next_line;
    return status == FERRY_OK ? preprocessor_expand_line(state->macros, rest, expanded) : status;
}

/* Reads the ("name") of __has_include, and gives " 1 " or " 0 "; or NULL, if something else follows. */
static ferry_status test_header(assembler *state, const inclusion *in, lexer *reader, const char **result)
{
    text name = {0};
    source_file *found = NULL;
    const bool has_operand = token_is(lexer_next(reader), "(");
    const char opening = (char)(has_operand ? lexer_header_name(reader, &name) : 0);
    const bool is_written_out = opening && token_is(lexer_next(reader), ")");
    ferry_status status = name.failed ? error_out_of_host_memory() : FERRY_OK;
    if (status == FERRY_OK && is_written_out)
        status = source_files_find(state->files, in->file, text_view(&name), opening == '"', &found);
    state->macros_may_test_headers |= has_operand && !is_written_out;
    *result = !is_written_out ? NULL : found ? " 1 " : " 0 ";
    text_free(&name);
    return status;
}

/* __has_include would look at the disk behind the cache's back, so it is answered here. */
static ferry_status answer_has_include(assembler *state, inclusion *in, token word)
{
    lexer ahead = in->reader;
    const char *result = NULL;
    const ferry_status status = test_header(state, in, &ahead, &result);
    if (!result)
        return status;
    copy_up_to(state, in, word.start);
    text_add(&state->source->code, result);
    for (size_t lines = count_lines(word.start, ahead.next); lines > 0; lines--)
        write_line(state, "\\");
    drop_up_to(in, ahead.next);
    in->reader = ahead;
    return status;
}

/* Replaces an #if or #elif, from `name` on, in which macros give __has_include its operand. */
static ferry_status answer_through_macros(assembler *state, inclusion *in, token name)
{
    text expanded = {0};
    text answered = {0};
    ferry_status status = expand(state, state->source->code.length, name.end, &expanded);
    lexer reader = {.next = text_view(&expanded), .inside_line = true};
    const char *copied = reader.next;
    for (token word = lexer_next(&reader); status == FERRY_OK && word.kind != TOKEN_END; word = lexer_next(&reader)) {
        lexer ahead = reader;
        const char *result = NULL;
        if (token_is(word, "__has_include"))
            status = test_header(state, in, &ahead, &result);
        if (result) {
            text_format(&answered, "%.*s%s", (int)(word.start - copied), copied, result);
            reader = ahead;
            copied = reader.next;
        }
    }
    state->source->code.failed |= answered.failed;
    if (answered.length > 0) {
        text_format(&state->source->code, "#%s %s%s", token_is(name, "if") ? "if" : "elif", text_view(&answered),
                    copied);
        const char *start = in->copied;
        while (lexer_peek(&in->reader).kind != TOKEN_DIRECTIVE_END)
            lexer_next(&in->reader);
        drop_up_to(in, in->reader.next);
        for (size_t lines = count_lines(start, in->copied); lines > 0; lines--)
            write_line(state, "\\");
    }
    text_free(&answered);
    text_free(&expanded);
    return status == FERRY_OK ? FERRY_OK : locate(in);
}

static bool tests_header_through_macros(const assembler *state, lexer rest)
{
    for (token word = lexer_next(&rest); word.kind != TOKEN_DIRECTIVE_END; word = lexer_next(&rest)) {
        lexer ahead = rest;
        if (token_is(word, "__has_include") && token_is(lexer_next(&ahead), "(") &&
            lexer_next(&ahead).kind == TOKEN_WORD)
            return true;
    }
    return state->macros_may_test_headers;
}

static ferry_status read_word(assembler *state, inclusion *in, token word)
{
    if (*word.start != '_')
        return FERRY_OK;
    state->needs_line_marks |= TOKEN_IS_ANY(word, "__LINE__", "__FILE__");
    return token_is(word, "__has_include") ? answer_has_include(state, in, word) : FERRY_OK;
}

static ferry_status report_open_comment(assembler *state, inclusion *in, token comment)
{
    copy_up_to(state, in, comment.start);
    error_set(FERRY_ERR_BUILD, "this comment is never closed");
    return locate(in);
}

/* Reads up to a token of the kind `until`, or to the end of the file. */
static ferry_status read_until(assembler *state, inclusion *in, token_kind until, token *last)
{
    ferry_status status = FERRY_OK;
    do {
        *last = lexer_next(&in->reader);
        if (last->kind == TOKEN_WORD)
            status = read_word(state, in, *last);
        else if (last->kind == TOKEN_OPEN_COMMENT)
            status = report_open_comment(state, in, *last);
    } while (status == FERRY_OK && last->kind != until && last->kind != TOKEN_END);
    return status;
}

static ferry_status finish_directive(assembler *state, inclusion *in)
{
    token last;
    return in->reader.in_directive ? read_until(state, in, TOKEN_DIRECTIVE_END, &last) : FERRY_OK;
}

static ferry_status leave_branch(assembler *state, inclusion *in, bool is_last)
{
    if (state->condition_count == in->conditions_before) {
        error_set(FERRY_ERR_BUILD, "this directive has no #if before it");
        return locate(in);
    }
    condition *open = &state->conditions[state->condition_count - 1];
    open->branch = ++state->branches_made;
    state->condition_count -= is_last;
    const ferry_status status = finish_directive(state, in);
    /* The compiler does not see the line marks in a branch that it skips. */
    if (status == FERRY_OK && state->writes_line_marks && open->spans_before != state->source->span_count) {
        copy_up_to(state, in, in->reader.next);
        start_span(state, in);
    }
    return status;
}

static ferry_status write_file(assembler *state, source_file *file);

static ferry_status find_included(assembler *state, inclusion *in, source_file **found)
{
    text name = {0};
    text expanded = {0};
    ferry_status status = FERRY_OK;
    char opening = lexer_header_name(&in->reader, &name);
    if (!opening) {
        text_free(&name);
        status = expand(state, state->source->code.length, in->reader.next, &expanded);
        if (status == FERRY_OK && preprocessor_is_reached(state->macros))
            opening = lexer_header_name(&(lexer){.next = text_view(&expanded)}, &name);
    }
    if (status == FERRY_OK && name.failed)
        status = error_out_of_host_memory();
    if (status == FERRY_OK && !opening)
        status =
            error_set(FERRY_ERR_BUILD, "#include needs \"a name\" or <a name>, and with its macros expanded it has: %s",
                      text_view(&expanded));
    text_free(&expanded);
    if (status == FERRY_OK)
        status = source_files_find(state->files, in->file, text_view(&name), opening == '"', found);
    if (status == FERRY_OK && !*found)
        status = source_files_report_missing(state->files, in->file, text_view(&name));
    text_free(&name);
    return status;
}

static ferry_status check_nesting(const assembler *state, const source_file *file)
{
    if (file->original->times_open == MAX_SELF_INCLUSION)
        return error_set(FERRY_ERR_LIMIT, "%s includes itself, %d deep. Give it an include guard or #pragma once.",
                         file->name, MAX_SELF_INCLUSION);
    if (state->depth > MAX_INCLUDE_DEPTH)
        return error_set(FERRY_ERR_LIMIT, "includes are nested more than %d deep", MAX_INCLUDE_DEPTH);
    return FERRY_OK;
}

static ferry_status include(assembler *state, inclusion *in)
{
    if (++state->include_count > MAX_INCLUDES || state->source->code.length > MAX_SOURCE_BYTES)
        return error_set(FERRY_ERR_LIMIT,
                         "%s:%zu: with its includes written out, the source is over the limit of %s or %d includes. "
                         "Give headers an include guard or #pragma once.",
                         in->file->name, in->line, byte_count(MAX_SOURCE_BYTES).text, MAX_INCLUDES);
    source_file *file = NULL;
    if (find_included(state, in, &file) != FERRY_OK || !file)
        return fail_if_reached(state, in);
    /* Left out where it is sure to be empty: headers that share headers would otherwise multiply. */
    if (is_inside(state, file->original->guarded_in) || is_inside(state, file->original->once_in))
        return FERRY_OK;
    return check_nesting(state, file) == FERRY_OK ? write_file(state, file) : fail_if_reached(state, in);
}

static ferry_status replace_directive(assembler *state, inclusion *in, token name)
{
    ferry_status status = FERRY_OK;
    if (token_is(name, "include")) {
        status = include(state, in);
    } else if (token_is(name, "pragma")) {
        write_line(state, "#define FERRY_ONCE_%zu", in->file->original->number);
        in->file->original->once_in = current_branch(state);
    } else {
        error_set(FERRY_ERR_BUILD, "this directive is not supported. Use #include.");
        status = fail_if_reached(state, in);
    }
    lexer_finish_directive(&in->reader);
    drop_up_to(in, in->reader.next);
    start_span(state, in);
    return status;
}

static ferry_status read_directive(assembler *state, inclusion *in, token hash)
{
    copy_up_to(state, in, hash.start);
    const token name = lexer_next(&in->reader);
    /* The user's own #line would upset the numbers that spans translate. */
    state->needs_line_marks |= name.kind == TOKEN_NUMBER || token_is(name, "line");
    if (name.kind != TOKEN_WORD)
        return name.kind == TOKEN_OPEN_COMMENT ? report_open_comment(state, in, name) : finish_directive(state, in);
    const token first = lexer_peek(&in->reader);
    if (TOKEN_IS_ANY(name, "include", "include_next", "import", "embed") ||
        (token_is(name, "pragma") && token_is(first, "once")))
        return replace_directive(state, in, name);
    if (TOKEN_IS_ANY(name, "if", "elif") && tests_header_through_macros(state, in->reader) &&
        answer_through_macros(state, in, name) != FERRY_OK)
        return ferry_last_status();
    if (TOKEN_IS_ANY(name, "else", "elif", "elifdef", "elifndef", "endif"))
        return leave_branch(state, in, token_is(name, "endif"));

    ferry_status status = FERRY_OK;
    if (TOKEN_IS_ANY(name, "if", "ifdef", "ifndef")) {
        status = open_condition(state, in->passes_guard) == FERRY_OK ? FERRY_OK : locate(in);
        in->passes_guard = false;
    } else if (token_is(name, "define")) {
        is_new_macro(state, first, true);
    } else if (token_is(name, "undef")) {
        note_undef(state, first);
    } else if (token_is(name, "pragma") && token_is(first, "pop_macro")) {
        lexer ahead = in->reader;
        lexer_next(&ahead);
        lexer_next(&ahead);
        const token quoted = lexer_next(&ahead);
        if (quoted.kind == TOKEN_QUOTED)
            note_undef(state, (token){TOKEN_WORD, quoted.start + 1, quoted.end - 1});
    }
    return status == FERRY_OK ? finish_directive(state, in) : status;
}

static ferry_status write_contents(assembler *state, inclusion *in)
{
    in->conditions_before = state->condition_count;
    start_span(state, in);
    token last = {.kind = TOKEN_DIRECTIVE};
    ferry_status status = FERRY_OK;
    while (status == FERRY_OK && last.kind != TOKEN_END) {
        status = read_until(state, in, TOKEN_DIRECTIVE, &last);
        if (status == FERRY_OK && last.kind == TOKEN_DIRECTIVE)
            status = read_directive(state, in, last);
    }
    if (status != FERRY_OK)
        return status;
    copy_up_to(state, in, last.end);
    if (state->condition_count > in->conditions_before)
        return error_set(FERRY_ERR_BUILD, "%s has an #if without an #endif", in->file->name);
    write_line(state, "%s", ""); /* which a backslash at the file's end joins, rather than the includer's line */
    return FERRY_OK;
}

static ferry_status write_file(assembler *state, source_file *file)
{
    source_file *notes = file->original;
    const bool is_first = !notes->was_examined;
    if (is_first) {
        notes->guard = guard_macro_of(notes->characters);
        notes->has_pragma_once = guard_has_pragma_once(notes->characters);
        notes->was_examined = true;
    }
    inclusion in = {.file = file, .reader = lexer_start(file->characters), .copied = file->characters, .line = 1};
    const size_t branch = current_branch(state);
    if (notes->guard.kind == TOKEN_WORD) {
        in.passes_guard = is_first && is_new_macro(state, notes->guard, false);
        notes->guarded_in = branch;
    }
    const bool may_be_repeated = notes->has_pragma_once && !is_first;
    if (may_be_repeated) {
        if (open_condition(state, false) != FERRY_OK)
            return locate(&in);
        write_line(state, "#ifndef FERRY_ONCE_%zu", notes->number);
    }

    notes->times_open++;
    state->depth++;
    const ferry_status status = write_contents(state, &in);
    state->depth--;
    notes->times_open--;

    if (may_be_repeated && status == FERRY_OK) {
        if (notes->once_in == current_branch(state))
            notes->once_in = branch;
        state->condition_count--;
        write_line(state, "#endif");
    }
    return status;
}

static ferry_status keep_names(program_source *source, const source_files *files)
{
    source->names = (char **)calloc(files->count, sizeof *source->names);
    bool has_memory = source->names && !source->code.failed;
    for (; has_memory && source->name_count < files->count; source->name_count++)
        has_memory = (source->names[source->name_count] = strdup(files->files[source->name_count]->name)) != NULL;
    return has_memory ? FERRY_OK : error_out_of_host_memory();
}

static ferry_status write_program(program_source *source, source_files *files, predefined *known, bool *has_line_marks)
{
    assembler *state = calloc(1, sizeof *state);
    if (!state)
        return error_out_of_host_memory();
    state->source = source;
    state->files = files;
    state->known = known;
    state->branches_made = OUTERMOST_BRANCH;
    state->next_line = 1;
    state->writes_line_marks = *has_line_marks;
    for (size_t i = 0; i < files->count; i++) {
        files->files[i]->was_examined = false;
        files->files[i]->guarded_in = files->files[i]->once_in = 0;
    }
    write_line(state, "#line 2 \"" SOURCE_NAME "\"");
    ferry_status status = write_file(state, files->files[FILE_OF_OPTIONS]);
    if (status == FERRY_OK)
        status = write_file(state, files->files[MAIN_FILE]);
    *has_line_marks = state->needs_line_marks;
    preprocessor_destroy(state->macros);
    symbols_free(&state->defined);
    free(state);
    return status;
}

ferry_status source_assemble(program_source *source, source_files *files, predefined *known)
{
    const source_file *main_file = files->files[MAIN_FILE];
    *source = (program_source){.is_spirv = main_file->is_spirv};
    if (source->is_spirv) {
        text_add_bytes(&source->code, main_file->characters, main_file->bytes);
        return keep_names(source, files);
    }
    /* Without line marks, the text and so the cache's key hold no path. */
    bool has_line_marks = false;
    ferry_status status = write_program(source, files, known, &has_line_marks);
    if (status == FERRY_OK && has_line_marks) {
        source_free(source);
        status = write_program(source, files, known, &has_line_marks);
    }
    return status == FERRY_OK ? keep_names(source, files) : status;
}

void source_free(program_source *source)
{
    text_free(&source->code);
    for (size_t i = 0; i < source->name_count; i++)
        free(source->names[i]);
    free((void *)source->names);
    free(source->spans);
    for (size_t i = 0; i < source->fault_count; i++)
        failure_release(source->faults[i]);
    free((void *)source->faults);
    *source = (program_source){0};
}

const char *source_locate(const program_source *source, size_t *line)
{
    size_t index = source->span_count - 1;
    while (index > 0 && source->spans[index].first_line > *line)
        index--;
    const source_span *span = &source->spans[index];
    *line = span->line + (larger(*line, span->first_line) - span->first_line);
    return source->names[span->file];
}
